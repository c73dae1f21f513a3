//! A row for each message and each case, for someone who must not learn who anyone is.
//!
//! A cell holds only a number, a day, a site, or a name or code from a fixed list. None is made from anyone's words or
//! contact, not even by a hash, which trying every telephone number would undo.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use anyhow::Result;
use schema::{Case, DISEASE, DRUG, REACTION, Record, Seq};
use tables::CsvWriter;

use super::cells::{cell, concepts, each, list, serious_reasons};
use super::e2b;
use crate::catalog::{Catalog, Source};
use crate::coder::Coder;
use crate::periods::local_day;
use crate::settings::E2bSettings;

#[rustfmt::skip]
const COLUMNS: [&str; 38] = [
    "record", "kind", "person", "cases", "site", "day", "day_doubtful",
    "channel", "state", "verdict", "flags", "urgent", "urgent_reasons", "serious", "serious_reasons",
    "drug_names", "drug_codes", "suspect_drug_names", "suspect_drug_codes",
    "reaction_names", "reaction_codes", "disease_names", "disease_codes", "uncoded",
    "age", "age_unit", "sex", "pregnant", "reporter", "drug_roles", "drug_starts", "drug_stops", "drug_actions",
    "reaction_meddra", "reaction_onsets", "reaction_outcomes", "reaction_seriousness", "missing",
];

/// Cells by their column. The other columns stay empty.
type Cells = HashMap<&'static str, String>;

/// What only the catalog knows of each record.
pub struct Subjects(BTreeMap<Seq, Subject>);

struct Subject {
    /// The number of one of the same person's records.
    person: Seq,
    /// The cases that hold a message.
    cases: Vec<Seq>,
    site: String,
}

impl Subjects {
    /// People are those that signals count. A message that is no report belongs with its sender's newest that is.
    pub fn of(catalog: &Catalog) -> Self {
        let reports = catalog.reports(None);
        let people: HashMap<_, _> =
            reports.iter().flat_map(|report| report.messages.iter().map(|&seq| (seq, report.person))).collect();
        let mut subjects = BTreeMap::new();
        for of_sender in catalog.group(&catalog.seqs()) {
            let newest = of_sender.iter().rev().find_map(|seq| people.get(seq)).unwrap_or(&of_sender[0]);
            for &seq in &of_sender {
                let (person, site) = (*people.get(&seq).unwrap_or(newest), cell(catalog.site(seq)));
                subjects.insert(seq, Subject { person, site, cases: Vec::new() });
            }
        }
        for (seq, _, case) in catalog.cases() {
            for message in catalog.messages_of(case) {
                subjects.entry(message).and_modify(|subject| subject.cases.push(seq));
            }
        }
        let cases = catalog.case_sites().into_iter();
        subjects.extend(cases.map(|(seq, site)| (seq, Subject { person: seq, site, cases: Vec::new() })));
        Self(subjects)
    }

    pub fn write(&self, source: Source<'_>, settings: &E2bSettings, out: &mut dyn Write) -> Result<()> {
        let mut csv = CsvWriter::new(out, COLUMNS)?;
        source.each(&Vec::from_iter(self.0.keys().copied()), |record| {
            let Subject { person, cases, site } = &self.0[&record.seq];
            let mut cells = Cells::from([
                ("record", cell(record.seq)),
                ("person", cell(person)),
                ("cases", list(cases)),
                ("site", site.clone()),
                ("day", cell(local_day(record.time))),
                ("day_doubtful", cell(record.time.time_doubtful)),
            ]);
            cells.extend(match record.is_case() {
                true => case_cells(&record.case_fields().to_case(), source.coder, settings),
                false => message_cells(&record, source.coder),
            });
            Ok(csv.write_row(COLUMNS.map(|column| cells.remove(column).unwrap_or_default()))?)
        })?;
        Ok(csv.flush()?)
    }
}

fn message_cells(record: &Record, coder: &Coder) -> Cells {
    let (predicted, codings) = (record.message.predicted.as_ref(), coder.codings(record));
    let flags = predicted.into_iter().flat_map(|screening| screening.shown_flags());
    let mut cells = Cells::from([
        ("kind", "message".into()),
        ("channel", cell(record.message.channel)),
        ("state", cell(record.state)),
        ("verdict", cell(record.verdict)),
        ("flags", list(flags.filter(|(_, flag)| flag.flagged).map(|(name, _)| name))),
        ("urgent", cell(record.urgent)),
        ("urgent_reasons", list(&record.message.urgent_reasons)),
        ("serious", cell(record.is_serious())),
        ("serious_reasons", list(predicted.into_iter().flat_map(|screening| &screening.serious_reasons))),
        ("uncoded", cell(codings.iter().filter(|coding| coding.concept.is_none()).count())),
    ]);
    let labels = [
        (DRUG, ["drug_names", "drug_codes"]),
        (REACTION, ["reaction_names", "reaction_codes"]),
        (DISEASE, ["disease_names", "disease_codes"]),
    ];
    for (label, columns) in labels {
        cells.extend(columns.into_iter().zip(concepts(codings.iter().filter(|coding| coding.label == label))));
    }
    let suspects = concepts(codings.iter().filter(|coding| coding.suspect));
    cells.extend(["suspect_drug_names", "suspect_drug_codes"].into_iter().zip(suspects));
    cells
}

fn case_cells(case: &Case, coder: &Coder, settings: &E2bSettings) -> Cells {
    let (drugs, reactions) = (Vec::from_iter(case.drugs.values()), Vec::from_iter(case.reactions.values()));
    let (patient, suspects) = (&case.patient, Vec::from_iter(case.suspect_drugs()));
    let concepts = drugs.iter().map(|drug| &drug.concept).chain(reactions.iter().map(|reaction| &reaction.concept));
    let mut cells = Cells::from([
        ("kind", "case".into()),
        ("serious", cell(case.is_serious())),
        ("serious_reasons", serious_reasons(case)),
        ("drug_names", each(&drugs, |drug| Some(&drug.concept.as_ref()?.name))),
        ("drug_codes", each(&drugs, |drug| Some(&drug.concept.as_ref()?.id))),
        ("suspect_drug_names", each(&suspects, |drug| Some(&drug.concept.as_ref()?.name))),
        ("suspect_drug_codes", each(&suspects, |drug| Some(&drug.concept.as_ref()?.id))),
        ("reaction_names", each(&reactions, |reaction| Some(&reaction.concept.as_ref()?.name))),
        ("reaction_codes", each(&reactions, |reaction| Some(&reaction.concept.as_ref()?.id))),
        ("uncoded", cell(concepts.filter(|concept| concept.is_none()).count())),
        ("age", cell(patient.age)),
        ("age_unit", cell(patient.age.map(|_| patient.age_unit))),
        ("sex", cell(patient.sex)),
        ("pregnant", cell(patient.pregnant)),
        ("reporter", cell(case.reporter.qualification)),
        ("drug_roles", each(&drugs, |drug| drug.role)),
        ("drug_starts", each(&drugs, |drug| &drug.started)),
        ("drug_stops", each(&drugs, |drug| &drug.stopped)),
        ("drug_actions", each(&drugs, |drug| drug.action)),
        ("reaction_meddra", each(&reactions, |reaction| e2b::meddra_code(reaction, coder, settings))),
        ("reaction_onsets", each(&reactions, |reaction| &reaction.onset)),
        ("reaction_outcomes", each(&reactions, |reaction| reaction.outcome)),
        ("reaction_seriousness", each(&reactions, |reaction| list(reaction.seriousness()))),
        ("missing", list(case.missing())),
    ]);
    cells.extend(case.received.map(|day| ("day", cell(day))));
    cells
}
