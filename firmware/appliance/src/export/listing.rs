//! The line listing: a workbook with a row for each case.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;
use jiff::ZonedDateTime;
use parking_lot::Mutex;
use schema::{Concept, DrugRole, Record, Sent, Seq};
use tables::{Highlight, Kind, Value, XlsxWriter};

use super::cells::{cell, each, serious_reasons};
use super::{contacts, e2b};
use crate::cases::CaseCard;
use crate::catalog::{Catalog, Source};
use crate::coder::Coder;
use crate::periods::local_day;
use crate::reports::name_in;
use crate::settings::Settings;

/// Each name, with a width in characters.
#[rustfmt::skip]
const COLUMNS: [(&str, u16); 31] = [
    ("Case", 7), ("Site", 18), ("Received", 12), ("Due", 12), ("Sent", 12), ("Serious", 9),
    ("Patient", 10), ("Age", 6), ("Age in", 8), ("Sex", 8), ("Pregnant", 10), ("Reporter", 14),
    ("Suspect drugs", 28), ("Drug terms", 28), ("Doses", 20), ("Lots", 12), ("Started", 12), ("Stopped", 12),
    ("Taken for", 20), ("Action taken", 14), ("Concomitant drugs", 24),
    ("Reactions", 28), ("Reaction terms", 24), ("MedDRA", 12), ("Onset", 12), ("Outcome", 14), ("Serious because of", 20),
    ("Narrative", 60), ("Lacks for E2B", 40), ("E2B id", 50), ("Messages", 10),
];

/// Each case, with its site.
pub struct Listing(BTreeMap<Seq, String>);

impl Listing {
    pub fn of(catalog: &Catalog) -> Self {
        Self(catalog.case_sites())
    }

    pub fn write(&self, source: Source<'_>, settings: &Settings, out: &mut dyn Write) -> Result<()> {
        let buffer = SharedBuffer::default();
        let mut workbook = XlsxWriter::new(buffer.clone(), "Cases", &COLUMNS)?;
        source.each(&Vec::from_iter(self.0.keys().copied()), |record| {
            let (cells, highlight) = row(&record, &self.0[&record.seq], source.coder, settings);
            Ok(workbook.write_row(&cells, highlight)?)
        })?;
        workbook.finish()?;
        Ok(out.write_all(&buffer.0.lock())?)
    }
}

/// The cells, and red for a case that is overdue.
fn row(record: &Record, site: &str, coder: &Coder, settings: &Settings) -> (Vec<Value>, Option<Highlight>) {
    let case = record.case_fields().to_case();
    let standing = CaseCard::new(record, &case).standing(settings.cases, ZonedDateTime::now().date());
    let sent = match record.sent() {
        Sent::At(time) => Some(local_day(time)),
        Sent::Never | Sent::ChangedSince(_) => None,
    };
    let (suspects, others): (Vec<_>, Vec<_>) = case.drugs.values().partition(|drug| drug.role == DrugRole::Suspect);
    let (patient, reactions) = (&case.patient, Vec::from_iter(case.reactions.values()));
    let term = |concept: &Option<Concept>| Some(name_in(concept.as_ref()?, Some(settings.language)).to_owned());
    let faults = e2b::faults(record, coder, settings);

    let mut cells = vec![typed(Kind::Number, cell(record.seq)), site.to_owned().into()];
    cells.extend([case.received, standing.due, sent].map(|day| typed(Kind::Date, cell(day))));
    cells.extend([standing.serious.into(), patient.initials.clone().into(), typed(Kind::Number, cell(patient.age))]);
    let texts = [
        cell(patient.age.map(|_| patient.age_unit)),
        cell(patient.sex),
        cell(patient.pregnant.map(|is_pregnant| if is_pregnant { "yes" } else { "no" })),
        cell(case.reporter.qualification),
        each(&suspects, |drug| &drug.name),
        each(&suspects, |drug| term(&drug.concept)),
        each(&suspects, |drug| &drug.dose),
        each(&suspects, |drug| &drug.lot),
        each(&suspects, |drug| &drug.started),
        each(&suspects, |drug| &drug.stopped),
        each(&suspects, |drug| &drug.indication),
        each(&suspects, |drug| drug.action),
        each(&others, |drug| term(&drug.concept).unwrap_or_else(|| drug.name.clone())),
        each(&reactions, |reaction| &reaction.words),
        each(&reactions, |reaction| term(&reaction.concept)),
        each(&reactions, |reaction| e2b::meddra_code(reaction, coder, &settings.e2b)),
        each(&reactions, |reaction| &reaction.onset),
        each(&reactions, |reaction| reaction.outcome),
        serious_reasons(&case),
        contacts::narrative(&case),
        each(&faults, ToString::to_string),
        cell((!settings.e2b.country.is_empty()).then(|| e2b::case_id(record, &settings.e2b))),
    ];
    cells.extend(texts.map(Value::from));
    cells.push(typed(Kind::Number, cell(case.messages.len())));
    (cells, standing.overdue.then_some(Highlight::Red))
}

fn typed(kind: Kind, text: String) -> Value {
    Value { text, kind }
}

/// A workbook must own what it writes to, and an export only borrows its output.
#[derive(Clone, Default)]
struct SharedBuffer(Arc<Mutex<Vec<u8>>>);

impl Write for SharedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
