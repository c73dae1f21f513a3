//! Every message as a line of JSON, with the cases and the erasures riding on those lines.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Result, ensure};
use schema::{ErasedRecord, ExportHeader, ExportLine, Riders, Seq};
use serde::Serialize;

use super::Contents;
use crate::catalog::Source;

pub fn write(source: Source<'_>, contents: &Contents, site: &str, out: &mut dyn Write) -> Result<()> {
    let Source { store, key, coder } = source;
    let Contents { messages, cases } = contents;
    let erasures = store.erasures(key, u32::MAX)?.into_iter().rev();
    let erased: Vec<_> =
        erasures.filter_map(|it| it.id.map(ErasedRecord::Id).or(it.seq.map(ErasedRecord::Seq))).collect();
    let mut header = Some(ExportHeader { site: site.into(), messages: messages.len() });

    let mut cases_by_line = BTreeMap::<Option<Seq>, Vec<Seq>>::new();
    for &(case, first_message) in cases {
        cases_by_line.entry(first_message.or(messages.first().copied())).or_default().push(case);
    }
    let mut shares_of_erased = erased.chunks(erased.len().div_ceil(messages.len().max(1)).max(1));
    let mut riders = |seq: Option<Seq>| -> Result<Riders> {
        let cases = cases_by_line.get(&seq).map_or(Ok(Vec::new()), |cases| store.records(key, cases))?;
        let erased = shares_of_erased.next().unwrap_or_default().to_vec();
        Ok(Riders { export: header.take(), erased, cases: cases.into_iter().map(ExportLine::from).collect() })
    };

    if messages.is_empty() && !(erased.is_empty() && cases.is_empty()) {
        return write_line(out, &riders(None)?);
    }
    let mut written = 0;
    source.each(messages, |record| {
        let (codes, riders) = (coder.codings(&record), riders(Some(record.seq))?);
        let mut line = ExportLine::from(record);
        (line.codes, line.riders) = (codes, riders);
        written += 1;
        write_line(out, &line)
    })?;
    ensure!(written == messages.len(), "a message was erased meanwhile; export again");
    Ok(())
}

fn write_line(out: &mut dyn Write, line: &impl Serialize) -> Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(line)?)?)
}
