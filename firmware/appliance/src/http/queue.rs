//! The queue and its search.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::Json;
use axum::extract::{Query, State};
use jiff::civil::Date;
use schema::{Seq, leading_flag};
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::server::Shared;
use super::view::RecordView;
use crate::appliance::Appliance;
use crate::catalog::{Progress, Source, sender_key};
use crate::reports::Selection;
use crate::sessions::Staff;

/// How long one request spends on records that it does not show. A small store is read whole in this time.
const READING_TIME: Duration = Duration::from_millis(250);

const PAGE: usize = 25;
const MAX_PAGE: usize = 1_000;
const SHOWN_OF_SENDER: usize = 3;
const SPOT_CHECKS: u32 = 3;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    state: Option<schema::State>,
    q: String,
    /// Only the messages of this record's sender.
    sender_of: Option<Seq>,
    /// The same, by a record's `sender_key`, which still serves when that record is erased.
    sender_key: Option<String>,
    site: Option<String>,
    /// Only the messages behind a count or a signal: those of the reports that have all of these.
    drug: Option<String>,
    reaction: Option<String>,
    pair: Option<String>,
    lot: Option<String>,
    since: Option<Date>,
    /// Whether a sender's further messages stand under the first.
    group: bool,
    offset: usize,
    limit: Option<usize>,
}

#[derive(Serialize)]
pub struct Page {
    messages: Vec<Entry>,
    total: usize,
    /// A few unflagged messages from beyond this page, so that the model's misses get noticed.
    spot_checks: Vec<RecordView>,
    /// Those of the page's messages that answer a reply.
    answers: Vec<Seq>,
    catalog: Progress,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    first: RecordView,
    same_sender: Vec<RecordView>,
    same_sender_total: usize,
}

pub async fn list(State(server): Shared, staff: Staff, Query(filter): Query<Filter>) -> Result<Json<Page>, Error> {
    server.staff.run(move |appliance| page(appliance, &staff, &filter).map(Json)).await
}

fn page(appliance: &Appliance, staff: &Staff, filter: &Filter) -> Result<Page> {
    let (store, key, limit) = (&appliance.store, &staff.unlocked.key, filter.limit.unwrap_or(PAGE).min(MAX_PAGE));
    // A search that missed a record would be a wrong answer, so it waits for all of them.
    let searching = !filter.q.trim().is_empty();
    let sender = match filter.sender_of {
        Some(seq) => sender_key(&store.record(key, seq)?),
        None => filter.sender_key.clone(),
    };
    let by_sender = filter.sender_of.is_some() || sender.is_some();
    let Filter { site, drug, reaction, pair, lot, since, .. } = filter;
    let selection = Selection {
        drug: drug.as_deref(),
        reaction: reaction.as_deref(),
        pair: pair.as_deref(),
        lot: lot.as_deref(),
        since: *since,
    };
    let by_report = selection != Selection::default();
    let deadline = (!searching && !by_sender && !by_report && site.is_none()).then(|| Instant::now() + READING_TIME);

    let mut order = store.queue(filter.state)?;
    let first: Vec<_> = order.iter().skip(filter.offset).take(limit).copied().collect();
    let mut catalog = staff.unlocked.catalog.lock();
    let coder = appliance.coder();
    let progress = catalog.refresh(Source { store, key, coder: &coder }, &first, deadline)?;
    catalog.drop_repeats(&mut order);
    if searching {
        catalog.search(&mut order, &filter.q);
    }
    if by_sender {
        order.retain(|&seq| sender.is_some() && catalog.sender(seq) == sender.as_deref());
    }
    if let Some(site) = site {
        order.retain(|&seq| catalog.site(seq) == Some(site));
    }
    if by_report {
        let selected = selection.messages(&catalog.reports(None), catalog.names());
        order.retain(|seq| selected.contains(seq));
    }
    let answers = catalog.answers();
    if filter.state == Some(schema::State::New) && !answers.is_empty() {
        // An answer such as "yes, since Monday" has a low score, so it stands next after the urgent and the serious.
        let pressing: HashSet<_> = store.pressing()?.into_iter().collect();
        order.sort_by_key(|seq| (!pressing.contains(seq)).then(|| !answers.contains(seq)));
    }
    let groups = if filter.group { catalog.group(&order) } else { order.iter().map(|&seq| vec![seq]).collect() };
    drop(catalog);

    let mut messages = Vec::new();
    for group in groups.iter().skip(filter.offset).take(limit) {
        let records = store.records(key, &group[..group.len().min(1 + SHOWN_OF_SENDER)])?;
        let mut records = records.into_iter().map(|record| RecordView::new(record, &coder));
        if let Some(first) = records.next() {
            messages.push(Entry { first, same_sender: records.collect(), same_sender_total: group.len() - 1 });
        }
    }
    let offers = filter.state == Some(schema::State::New) && filter.offset == 0 && deadline.is_some();
    let spot_checks = if offers { spot_checks(appliance, staff, &messages)? } else { Vec::new() };
    let listed = groups.iter().skip(filter.offset).take(limit).flatten();
    let answers = listed.copied().filter(|seq| answers.contains(seq)).collect();
    Ok(Page { messages, total: groups.len(), spot_checks, answers, catalog: progress })
}

fn spot_checks(appliance: &Appliance, staff: &Staff, page: &[Entry]) -> Result<Vec<RecordView>> {
    let Ok(model) = appliance.model.get() else { return Ok(Vec::new()) };
    let flags = &model.engine.manifest().flags;
    let leading = leading_flag(flags.iter().map(|flag| flag.name));
    let threshold = flags.iter().find(|flag| Some(flag.name) == leading).map_or(0.0, |flag| flag.threshold);
    let shown: Vec<_> = page.iter().flat_map(|entry| entry.same_sender.iter().chain([&entry.first])).collect();
    // The sample stays the same through a session.
    let seed = u16::from_str_radix(&staff.token[..4], 16)?;
    let mut sample = appliance.store.unflagged(threshold, seed, SPOT_CHECKS + shown.len() as u32)?;
    sample.retain(|&seq| shown.iter().all(|view| view.record.seq != seq));
    sample.truncate(SPOT_CHECKS as usize);
    let (records, coder) = (appliance.store.records(&staff.unlocked.key, &sample)?, appliance.coder());
    Ok(records.into_iter().map(|record| RecordView::new(record, &coder)).collect())
}

/// Reads some more records, so that the page can show how far a large store has been read.
pub async fn read_on(State(server): Shared, staff: Staff) -> Result<Json<Progress>, Error> {
    let progress = server.staff.run(move |appliance| {
        let source = Source { store: &appliance.store, key: &staff.unlocked.key, coder: &appliance.coder() };
        staff.unlocked.catalog.lock().refresh(source, &[], Some(Instant::now() + 2 * READING_TIME))
    });
    progress.await.map(Json)
}
