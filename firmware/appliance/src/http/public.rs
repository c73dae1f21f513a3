//! The routes that need no sign-in. None of them gives out anything that is stored.

use axum::Json;
use axum::extract::State;
use engine::MAX_CHARACTERS;
use schema::{Answers, Channel, DRUG, Message, Screening, Span, SpanKind};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::body::JsonBody;
use super::error::{Code, Error};
use super::lane::Lane;
use super::posted::Posted;
use super::server::Shared;
use crate::intake::Outcome;
use crate::notices::Trouble;
use crate::settings::Language;

/// The most characters in an id, a sender or an answer.
const MAX_FIELD: usize = 1_000;

/// How DrugBank's codes begin. Each is one medicine, where another code may be a class such as "antibiotics".
const ONE_MEDICINE: &str = "DB";

#[derive(Serialize)]
pub struct Answer {
    id: Box<RawValue>,
    text: String,
    #[serde(flatten)]
    screening: Screening,
    screened: bool,
    model: Option<String>,
}

pub async fn message(State(server): Shared, JsonBody(posted): JsonBody<Posted>) -> Result<Json<Answer>, Error> {
    let Posted { id, message } = posted;
    let text = message.text.clone();
    check(&text, [&message.client_id, &message.sender].into_iter().flatten())?;

    let outcome = take(&server.programs, message, None).await?;
    let id = id.map_or_else(|| to_raw_value(&outcome.id), Ok).map_err(anyhow::Error::from)?;
    let model = outcome.model();
    Ok(Json(Answer { id, text, screening: outcome.screening, screened: model.is_some(), model }))
}

/// The page sends the message again with its answers, so that they find it whatever has happened in between.
#[derive(Deserialize)]
pub struct Report {
    id: String,
    text: String,
    lang: Language,
    answers: Option<Answers>,
}

/// The answer has no score, since the person must draw no comfort from one.
pub async fn kiosk(State(server): Shared, JsonBody(report): JsonBody<Report>) -> Result<Json<Value>, Error> {
    let Report { id, text, lang, answers } = report;
    let answered = answers.iter().flat_map(Answers::all);
    check(&text, answered.chain([&id]))?;
    let lang = json!(lang).as_str().map(String::from);
    let message = Message { channel: Channel::Kiosk, client_id: Some(id), text, lang, ..Message::default() };

    let outcome = take(&server.kiosk, message, answers).await?;
    Ok(Json(json!({"urgent": outcome.screening.urgent, "ask_medicine": !names_its_medicines(&outcome.screening)})))
}

fn names_its_medicines(screening: &Screening) -> bool {
    let is_named = |drug: &Span| drug.concept.as_ref().is_some_and(|concept| concept.id.starts_with(ONE_MEDICINE));
    let kind = SpanKind::plain(DRUG);
    let mut drugs = screening.spans_of(&kind).peekable();
    drugs.peek().is_some() && drugs.all(is_named)
}

/// A message that could not be stored is refused, but its sender still learns whether it is urgent.
async fn take(lane: &Lane, message: Message, answers: Option<Answers>) -> Result<Outcome, Error> {
    match lane.run(|appliance| Ok(appliance.take(message, answers))).await? {
        outcome if outcome.was_erased() => Ok(outcome),
        Outcome { stored: Err(error), screening, .. } => {
            let mut refusal = Error::from(error);
            refusal.body["urgent"] = screening.urgent.into();
            Err(refusal)
        }
        outcome => Ok(outcome),
    }
}

fn check<'a>(text: &str, mut fields: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    if text.chars().count() > MAX_CHARACTERS {
        return Err(Error::too_large(format!("the text has more than {MAX_CHARACTERS} characters; split it")));
    }
    if fields.any(|field| field.chars().count() > MAX_FIELD) {
        return Err(Error::too_large(format!("an id, a sender or an answer may have {MAX_FIELD} characters at most")));
    }
    if text.trim().is_empty() { Err(Error::invalid("the text is empty")) } else { Ok(()) }
}

pub async fn health(State(server): Shared) -> Result<Json<Value>, Error> {
    let model = server.status.run(|appliance| {
        appliance.store.check_room()?;
        Ok(appliance.model.get()?.version.clone())
    });
    let model = model.await?;
    if server.appliance.notices.has(Trouble::Storage) {
        return Err(Error::new(Code::Failed, "the last write to the disk failed"));
    }
    crate::sms_health::check(&server.appliance.notices)?;
    Ok(Json(json!({"status": "ok", "model": model})))
}

/// What both pages ask every few seconds.
pub async fn status(State(server): Shared) -> Result<Json<Value>, Error> {
    let status = server.status.run(|appliance| {
        let settings = &appliance.settings;
        Ok(Json(json!({
            "urgent_waiting": appliance.urgent_waiting(),
            "serious_waiting": appliance.store.serious_waiting().map_or(0, |waiting| waiting.len()),
            "needs_attention": !appliance.list_notices().is_empty(),
            "site": settings.site,
            "language": settings.language,
            "on_screen_keyboard": settings.on_screen_keyboard,
            "idle_seconds": settings.idle_seconds,
            "danger": settings.danger,
        })))
    });
    status.await
}
