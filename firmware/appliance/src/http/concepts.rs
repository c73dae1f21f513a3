//! Searches the terminology, for staff who are choosing a code.

use axum::Json;
use axum::extract::{Query, State};
use schema::Concept;
use serde::Deserialize;

use super::error::Error;
use super::server::Shared;
use crate::sessions::Staff;

const FOUND: usize = 20;

#[derive(Deserialize)]
pub struct Search {
    label: String,
    q: String,
}

pub async fn search(
    State(server): Shared,
    _: Staff,
    Query(Search { label, q }): Query<Search>,
) -> Result<Json<Vec<Concept>>, Error> {
    server
        .staff
        .run(move |appliance| Ok(Json(appliance.model.get()?.engine.terminology().search(&label, &q, FOUND))))
        .await
}
