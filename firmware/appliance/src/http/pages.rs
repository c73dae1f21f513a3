//! The two pages and their files, all built into the program.

use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse};

use super::error::Error;
use super::server::Shared;
use super::session;

macro_rules! assets {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../pages/", $name)))),*] };
}

#[rustfmt::skip]
const ASSETS: &[(&str, &str)] = assets![
    "base.css", "kiosk.css", "staff.css", "case.css", "icon.svg",
    "api.js", "dom.js", "frame.js", "idle.js", "keyboard.js", "language.js",
    "kiosk.js", "kiosk-words.js",
    "staff.js", "staff-words.js", "trouble-words.js", "sign-names.js", "labels.js", "notices.js", "refresh.js",
    "queue.js", "record.js", "review-form.js", "marks.js", "history.js", "drafts.js", "edits.js",
    "codes.js", "picker.js", "record-cases.js", "save-bar.js", "filters.js", "text-pieces.js",
    "thread.js", "reply-box.js", "reply-words.js",
    "cases.js", "case.js", "case-fields.js", "case-form.js", "case-labels.js", "case-sheet.js", "case-words.js",
    "signals.js", "sites.js", "headquarters-words.js",
    "overview.js", "chart.js", "clock.js", "device.js", "export.js", "import.js",
    "e2b-faults.js", "report-words.js"
];

/// The next person at this screen is not staff.
pub async fn kiosk(State(server): Shared, headers: HeaderMap) -> Html<&'static str> {
    if let Some(screen) = session::screen(&headers) {
        server.appliance.sessions.sign_out(|staff| staff.screen == screen);
    }
    Html(include_str!("../../pages/kiosk.html"))
}

pub async fn staff() -> Html<&'static str> {
    Html(include_str!("../../pages/staff.html"))
}

pub async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse, Error> {
    let &(_, content) = ASSETS.iter().find(|(known, _)| *known == name).ok_or_else(Error::not_found)?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], content))
}
