//! The routes of cases. Erasing and drafts are those of any record.

use std::time::Instant;

use anyhow::{Result, ensure};
use axum::Json;
use axum::extract::{Path, Query, State};
use jiff::ZonedDateTime;
use schema::{CaseFields, Change, Edit, Record, Seq};
use serde::{Deserialize, Serialize};
use store::Refusal;
use uuid::Uuid;

use super::body::JsonBody;
use super::error::Error;
use super::review::EditBody;
use super::server::Shared;
use super::view::RecordView;
use crate::appliance::Appliance;
use crate::cases::{CaseCard, Standing, fields_from};
use crate::catalog::Source;
use crate::drafts::Draft;
use crate::export::e2b::{self, Fault};
use crate::reports::Named;
use crate::sessions::Staff;
use crate::settings::Language;

const PAGE: usize = 25;

type Answer = Result<Json<CaseView>, Error>;

#[derive(Serialize)]
pub struct CaseView {
    seq: Seq,
    id: Uuid,
    site: String,
    site_seq: Option<Seq>,
    /// The other cases that hold one of its messages.
    shares_with: Vec<Seq>,
    revision: i64,
    case: CaseFields,
    #[serde(flatten)]
    standing: Standing,
    e2b_faults: Vec<Fault>,
    messages: Vec<RecordView>,
    history: Vec<Change>,
    damaged: bool,
}

fn view(appliance: &Appliance, staff: &Staff, record: Record) -> Result<Json<CaseView>> {
    ensure!(record.is_case(), Refusal::Gone);
    let (case, coder) = (record.case_fields(), appliance.coder());
    let card = CaseCard::new(&record, &case.to_case());
    let (seqs, shares_with) = {
        let catalog = staff.unlocked.whole_catalog(&appliance.store, &coder)?;
        (catalog.messages_of(&card), catalog.cases_sharing(record.seq, &card))
    };
    let messages = appliance.store.records(&staff.unlocked.key, &seqs)?;
    let e2b_faults = e2b::faults(&record, &coder, &appliance.settings);
    let Record { seq, revision, message, history, .. } = record;
    Ok(Json(CaseView {
        seq,
        id: message.id,
        site: message.site,
        site_seq: message.site_seq,
        shares_with,
        revision,
        case,
        standing: card.standing(appliance.settings.cases, ZonedDateTime::now().date()),
        e2b_faults,
        messages: messages.into_iter().map(|message| RecordView::new(message, &coder)).collect(),
        history,
        damaged: message.damage.is_some(),
    }))
}

pub async fn read(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> Answer {
    server.staff.run(move |appliance| view(appliance, &staff, appliance.store.record(&staff.unlocked.key, seq)?)).await
}

pub async fn edit(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    JsonBody(body): JsonBody<EditBody>,
) -> Answer {
    let Draft { revision, edit } = body.check()?;
    let case = server.staff.run(move |appliance| {
        ensure!(appliance.store.record(&staff.unlocked.key, seq)?.is_case(), Refusal::Gone);
        view(appliance, &staff, appliance.store.edit(&staff.unlocked.key, seq, revision, &staff.name, edit)?)
    });
    case.await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chosen {
    message: Seq,
}

/// The fields that a message adds to those of a case.
fn added_fields(appliance: &Appliance, staff: &Staff, message: Seq, stored: &CaseFields) -> Result<CaseFields> {
    let message = appliance.store.record(&staff.unlocked.key, message)?;
    ensure!(!message.is_case() && !message.message.id.is_nil(), Refusal::Gone);
    Ok(fields_from(&message, &appliance.coder().codings(&message), stored))
}

pub async fn begin(State(server): Shared, staff: Staff, JsonBody(Chosen { message }): JsonBody<Chosen>) -> Answer {
    let case = server.staff.run(move |appliance| {
        let fields = added_fields(appliance, &staff, message, &CaseFields::default())?;
        let seq = appliance.store.add_case(&appliance.settings.site, &staff.name, fields)?;
        view(appliance, &staff, appliance.store.record(&staff.unlocked.key, seq)?)
    });
    case.await
}

pub async fn add_message(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    JsonBody(Chosen { message }): JsonBody<Chosen>,
) -> Answer {
    let case = server.staff.run(move |appliance| {
        let (store, key) = (&appliance.store, &staff.unlocked.key);
        let case = store.record(key, seq)?;
        let edit =
            Edit { case: Some(added_fields(appliance, &staff, message, &case.case_fields())?), ..Edit::default() };
        view(appliance, &staff, store.edit(key, seq, case.revision, &staff.name, edit)?)
    });
    case.await
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    q: String,
    site: Option<String>,
    /// Only the cases that hold the message with this id.
    message: Option<Uuid>,
    overdue: bool,
    lang: Option<Language>,
    offset: usize,
    limit: Option<usize>,
}

#[derive(Serialize)]
pub struct Page {
    cases: Vec<Entry>,
    total: usize,
}

#[derive(Serialize)]
struct Entry {
    seq: Seq,
    site: String,
    initials: String,
    drugs: Vec<Named>,
    reactions: Vec<Named>,
    #[serde(flatten)]
    standing: Standing,
}

/// Those that are due soonest come first, and then those that are sent, newest first.
pub async fn list(State(server): Shared, staff: Staff, Query(filter): Query<Filter>) -> Result<Json<Page>, Error> {
    server.staff.run(move |appliance| page(appliance, &staff, &filter).map(Json)).await
}

fn page(appliance: &Appliance, staff: &Staff, filter: &Filter) -> Result<Page> {
    let source = Source { store: &appliance.store, key: &staff.unlocked.key, coder: &appliance.coder() };
    let mut seqs = appliance.store.queue(Some(schema::State::Case))?;
    let mut catalog = staff.unlocked.catalog.lock();
    // A case's site is that of its first message. Unless that is asked for, no message is waited for.
    catalog.refresh(source, &seqs, filter.site.is_none().then(Instant::now))?;
    let sites = catalog.case_sites();
    catalog.search(&mut seqs, &filter.q);
    seqs.sort_unstable();

    let today = ZonedDateTime::now().date();
    let named = |keys: &[String]| keys.iter().map(|key| catalog.names().show(key, filter.lang)).collect();
    let mut cases = Vec::new();
    for (seq, card, case) in catalog.cases().filter(|(seq, ..)| seqs.binary_search(seq).is_ok()) {
        let standing = case.standing(appliance.settings.cases, today);
        let is_of_site = filter.site.as_ref().is_none_or(|site| *site == sites[&seq]);
        if is_of_site
            && filter.message.is_none_or(|id| case.messages.contains(&id))
            && (standing.overdue || !filter.overdue)
        {
            let [drugs, reactions] =
                card.facts.as_ref().map(|facts| [named(&facts.drugs), named(&facts.reactions)]).unwrap_or_default();
            cases.push(Entry {
                seq,
                site: sites[&seq].clone(),
                initials: case.initials.clone(),
                drugs,
                reactions,
                standing,
            });
        }
    }
    cases.sort_by_key(|entry| (entry.standing.due.is_none(), entry.standing.due, -entry.seq));
    let total = cases.len();
    Ok(Page { cases: cases.into_iter().skip(filter.offset).take(filter.limit.unwrap_or(PAGE)).collect(), total })
}
