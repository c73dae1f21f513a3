//! The routes. `docs/appliance.md` and `docs/staff-routes.md` describe each.

mod admin;
mod body;
mod cases;
mod clock;
mod concepts;
mod error;
mod guard;
mod lane;
mod listen;
mod pages;
mod posted;
mod public;
mod queue;
mod replies;
mod review;
mod server;
mod session;
mod tallies;
mod transfer;
mod view;

use std::sync::Arc;

use axum::routing::{delete, get, post, put};
use axum::{Router, middleware};
use tokio::net::TcpListener;

pub use self::error::Code;
pub use self::listen::stop_signal;
use self::server::Server;
use crate::appliance::Appliance;

pub async fn serve(appliance: Arc<Appliance>, listener: TcpListener, stop: impl Future<Output = ()>) {
    let server = Arc::new(Server::new(appliance));
    let router = Router::new()
        .route("/", get(pages::kiosk))
        .route("/staff", get(pages::staff))
        .route("/assets/{name}", get(pages::asset))
        .route("/healthz", get(public::health))
        .route("/v1/status", get(public::status))
        .route("/v1/kiosk", post(public::kiosk))
        .route("/v1/messages", post(public::message).get(queue::list))
        .route("/v1/messages/{seq}", get(review::read).patch(review::edit).delete(review::erase))
        .route("/v1/messages/{seq}/open", post(review::open))
        .route("/v1/threads/{seq}", get(replies::read).post(replies::send))
        .route("/v1/threads/{seq}/draft", put(replies::keep_draft))
        .route("/v1/drafts", get(review::drafts))
        .route("/v1/drafts/{seq}", put(review::keep_draft).delete(review::discard_draft))
        .route("/v1/session", post(session::sign_in).get(session::keep).delete(session::sign_out))
        .route("/v1/catalog", post(queue::read_on))
        .route("/v1/concepts", get(concepts::search))
        .route("/v1/cases", get(cases::list).post(cases::begin))
        .route("/v1/cases/{seq}", get(cases::read).patch(cases::edit).delete(review::erase))
        .route("/v1/cases/{seq}/messages", post(cases::add_message))
        .route("/v1/counts", get(tallies::counts))
        .route("/v1/signals", get(tallies::signals))
        .route("/v1/sites", get(tallies::sites))
        .route("/v1/overview", get(admin::overview))
        .route("/v1/notices", delete(admin::acknowledge))
        .route("/v1/notices/{id}", delete(admin::acknowledge))
        .route("/v1/clock", post(clock::set_or_vouch))
        .route("/v1/export", get(transfer::export))
        .route("/v1/export/e2b", get(transfer::preview_e2b))
        .route("/v1/import", post(transfer::import))
        .route("/v1/model", post(admin::update))
        .route("/v1/model/rollback", get(admin::plan_rollback).post(admin::roll_back))
        .fallback(async || error::Error::not_found())
        .layer(middleware::map_response(error::as_json))
        .layer(middleware::from_fn_with_state(server.clone(), guard::guard))
        .with_state(server);
    listen::accept(listener, router, stop).await;
}
