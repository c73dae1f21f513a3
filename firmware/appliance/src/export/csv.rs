//! Every message as a row for a spreadsheet.

use std::io::Write;

use anyhow::Result;
use schema::{Coding, DISEASE, DRUG, Mention, REACTION, Record, SUSPECT, Screening, SpanKind};
use tables::CsvWriter;

use super::cells::{cell, concepts};
use crate::catalog::Source;

/// Excel's cells hold 32,767 UTF-16 units. This leaves room for the apostrophes that keep a text from being a formula.
const CELL: usize = 24_000;

const SPAN_LABELS: [&str; 3] = [DRUG, REACTION, DISEASE];

#[rustfmt::skip]
const COLUMNS: [&str; 45] = [
    "id", "part", "text", "site", "seq", "time_utc", "time_doubtful", "channel", "client_id", "sender",
    "medicine", "patient", "contact", "damaged", "state", "verdict", "notes", "changed_by", "changed_utc",
    "drugs", "reactions", "diseases", "predicted_drugs", "predicted_reactions", "predicted_diseases",
    "predicted_urgent", "predicted_urgent_reasons", "predicted_score", "model",
    "predicted_serious", "predicted_serious_reasons", "predicted_flags", "predicted_suspect_drugs",
    "received", "extra",
    "raised_urgent", "raised_serious",
    "drug_names", "drug_codes", "reaction_names", "reaction_codes", "disease_names", "disease_codes",
    "suspect_drug_names", "suspect_drug_codes",
];

pub fn write(source: Source<'_>, seqs: &[schema::Seq], out: &mut dyn Write) -> Result<()> {
    let mut csv = CsvWriter::new(out, COLUMNS)?;
    source.each(seqs, |record| {
        let rows = rows(&record, &source.coder.codings(&record));
        Ok(rows.into_iter().try_for_each(|row| csv.write_row(row))?)
    })?;
    Ok(csv.flush()?)
}

/// One row, and one more for each further cell that a very long text needs.
fn rows(record: &Record, codings: &[Coding]) -> Vec<Vec<String>> {
    let (message, answers) = (&record.message, &record.answers);
    let utc = |time: schema::Time| time.time.strftime("%F %T").to_string();
    let list = |mentions: Vec<Mention>| mentions.into_iter().map(|mention| mention.text).collect::<Vec<_>>().join(", ");
    let latest = record.history.iter().rfind(|change| change.author.is_some());
    let notes: Vec<_> = record.history.iter().filter_map(|change| change.edit.note.as_deref()).collect();

    let mut cells = vec![message.site.clone(), record.seq.to_string(), utc(record.time)];
    cells.extend([cell(record.time.time_doubtful), cell(message.channel), keep_digits(cell(&message.client_id))]);
    cells.extend([keep_digits(cell(&message.sender)), answers.medicine.clone(), answers.patient.clone()]);
    cells.extend([keep_digits(answers.contact.clone()), cell(message.damage.is_some()), cell(record.state)]);
    cells.extend([cell(record.verdict), notes.join("\n"), cell(latest.map(|change| &change.author))]);
    cells.push(latest.map(|change| utc(change.time)).unwrap_or_default());
    cells.extend(SPAN_LABELS.map(|label| list(record.asserted_mentions(&SpanKind::plain(label)).unwrap_or_default())));
    cells.extend(SPAN_LABELS.map(|label| list(record.predicted_mentions(&SpanKind::plain(label)))));
    cells.push(cell(record.predicted_urgent()));
    cells.extend([message.urgent_reasons.join(", "), cell(record.score), cell(&record.model)]);
    let unscreened = Screening::default();
    let screening = message.predicted.as_ref().unwrap_or(&unscreened);
    let raised: Vec<_> =
        screening.shown_flags().filter(|(_, flag)| flag.flagged).map(|(name, _)| name.as_str()).collect();
    cells.extend([cell(screening.serious), screening.serious_reasons.join(", "), raised.join(", ")]);
    cells.push(list(record.predicted_mentions(&SpanKind::with(DRUG, SUSPECT))));
    cells.extend([keep_digits(cell(&message.received)), cell((!message.extra.is_empty()).then_some(&message.extra))]);
    cells.extend([cell(record.raised_urgent()), cell(record.raised_serious())]);
    cells.extend(SPAN_LABELS.iter().flat_map(|label| concepts(codings.iter().filter(|coding| coding.label == *label))));
    cells.extend(concepts(codings.iter().filter(|coding| coding.suspect)));

    let columns: Vec<_> = [&message.text].into_iter().chain(&cells).map(|cell| pieces(cell)).collect();
    let row = |part: usize| {
        let cells = columns.iter().map(|pieces| pieces.get(part).copied().unwrap_or_default().to_owned());
        [message.id.to_string(), (part + 1).to_string()].into_iter().chain(cells).collect()
    };
    (0..columns.iter().map(Vec::len).max().unwrap_or(1)).map(row).collect()
}

/// Excel would drop a telephone number's leading zeros, and round a long one.
fn keep_digits(cell: String) -> String {
    let would_change = cell.bytes().all(|byte| byte.is_ascii_digit()) && (cell.starts_with('0') || cell.len() > 11);
    if would_change { format!("'{cell}") } else { cell }
}

/// A code point never has more UTF-16 units than bytes.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary(CELL));
        pieces.push(piece);
    }
    pieces
}
