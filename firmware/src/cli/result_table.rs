//! The columns of results in CSV and in a workbook: Tamiz's own, and then the user's.

use std::collections::{HashMap, HashSet};

use schema::{Concept, DANGER, Span, SpanKind, stands_alone};
use shared::manifest::Manifest;
use tables::{Kind, Value};

use super::screened::{Screened, free_names};
use super::terminal::printable_json;

pub struct ResultTable {
    own: Vec<Column>,
    /// The user's columns, as the results name them.
    other_names: Vec<String>,
    /// Their places in a row, by the names that the user's files give them. One that has no place came too late.
    places: HashMap<String, Option<usize>>,
}

impl ResultTable {
    pub fn new(manifest: &Manifest<'_>, timing: bool, others: Vec<String>) -> Self {
        let own = columns(manifest, timing);
        let taken: Vec<&str> = own.iter().map(|column| column.name.as_str()).collect();
        let other_names = free_names(others.iter().map(String::as_str), &taken).collect();
        let places = others.into_iter().zip((own.len()..).map(Some)).collect();
        Self { own, other_names, places }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.own.iter().map(|column| &column.name).chain(&self.other_names).map(String::as_str)
    }

    /// A result's cells. `left_out` is told once of each column that a stream brought after the header was written.
    pub fn row(&mut self, result: &Screened, left_out: impl Fn(&str)) -> Vec<Value> {
        let mut cells: Vec<Value> = self.own.iter().map(|column| (column.cell)(result)).collect();
        cells.resize(self.own.len() + self.other_names.len(), Value::default());
        for (name, cell) in result.others.iter().filter(|(_, cell)| !cell.text.is_empty()) {
            match self.places.get(name) {
                Some(&Some(place)) => cells[place] = cell.clone(),
                Some(None) => {}
                None => {
                    left_out(name);
                    self.places.insert(name.clone(), None);
                }
            }
        }
        cells
    }
}

struct Column {
    name: String,
    cell: Box<dyn Fn(&Screened) -> Value>,
}

fn column<T: Into<Value>>(name: impl Into<String>, value: impl Fn(&Screened) -> Option<T> + 'static) -> Column {
    Column { name: name.into(), cell: Box::new(move |result| value(result).map(T::into).unwrap_or_default()) }
}

fn span_column(name: impl Into<String>, wanted: impl Fn(&Span) -> bool + 'static) -> Column {
    column(name, move |result| {
        let spans = result.screening.spans.iter().filter(|span| wanted(span));
        Some(spans.map(|span| &*span.text).collect::<Vec<_>>().join("; "))
    })
}

/// One part of each concept that spans of this kind link to. A concept stands once, so names and codes pair up.
fn concept_column(name: String, kind: SpanKind, part: fn(&Concept) -> &str) -> Column {
    column(name, move |result| {
        let concepts = result.screening.spans_of(&kind).filter_map(|span| span.concept.as_ref());
        let mut seen = HashSet::new();
        Some(concepts.filter(|&concept| seen.insert(concept)).map(part).collect::<Vec<_>>().join("; "))
    })
}

fn columns(manifest: &Manifest<'_>, timing: bool) -> Vec<Column> {
    let mut columns =
        vec![column("id", |result| Some(result.id.text.clone())), column("text", |result| Some(result.text.clone()))];
    let has_columns = |name: &&str| *name == DANGER || stands_alone(name);
    for name in manifest.flags.iter().map(|flag| flag.name).filter(has_columns) {
        let [key, same] = [name; 2].map(String::from);
        columns.push(column(name, move |result| Some(result.screening.flags.get(&key)?.flagged)));
        columns
            .push(column(format!("{name}_score"), move |result| Some(score(result.screening.flags.get(&same)?.score))));
    }
    for name in manifest.classes.iter().map(|class| class.name) {
        let [key, same] = [name; 2].map(String::from);
        columns.push(column(name, move |result| Some(result.screening.classes.get(&key)?.label.clone())));
        columns.push(column(format!("{name}_score"), move |result| {
            Some(score(result.screening.classes.get(&same)?.score))
        }));
    }
    columns.push(column("urgent", |result| Some(result.screening.urgent)));
    columns.push(column("urgent_reasons", |result| Some(result.screening.urgent_reasons.join("; "))));
    columns.push(column("serious", |result| Some(result.screening.serious)));
    columns.push(column("serious_reasons", |result| Some(result.screening.serious_reasons.join("; "))));
    columns.push(column("unreadable", |result| Some(result.screening.unreadable)));
    let kinds = || manifest.spans.iter().map(SpanKind::from).filter(|kind| !kind.is_negated());
    for kind in kinds() {
        columns.push(span_column(kind.to_string(), move |span| span.is(&kind)));
    }
    columns.push(span_column("denied", |span| span.negated));
    columns.push(column("spans", |result| Some(printable_json(&result.screening.spans))));
    if timing {
        columns.push(column("tokens", |result| Some(number(result.timing.as_ref()?.tokens.to_string()))));
        columns.push(column("micros", |result| Some(number(result.timing.as_ref()?.micros.to_string()))));
    }
    for kind in kinds().filter(|kind| kind.attribute.is_none()) {
        columns.push(concept_column(format!("{kind}_concepts"), kind.clone(), |concept| &concept.name));
        columns.push(concept_column(format!("{kind}_codes"), kind, |concept| &concept.id));
    }
    columns.push(column("unreadable_reason", |result| result.unreadable_reason.clone()));
    columns
}

/// Four decimals, since an Excel that is set to Spanish reads three as thousands.
fn score(score: f32) -> Value {
    number(format!("{score:.4}"))
}

fn number(text: String) -> Value {
    Value { text, kind: Kind::Number }
}
