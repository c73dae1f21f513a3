//! Writes the records out, oldest first. Each format has a file.

mod csv;
mod jsonl;

use std::io::{BufWriter, Write};

use anyhow::Result;
use schema::Seq;
use serde::Deserialize;
use store::PublicKey;

use crate::catalog::{Catalog, Source};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// JSON Lines, which `tamiz import` and `tamiz-trainer train --from` read as it is
    Jsonl,
    /// CSV for Excel
    Csv,
}

/// What there is to export. It is taken from the catalog at the start, so that nobody waits for a slow download.
pub struct Contents {
    messages: Vec<Seq>,
    /// Each case, with its first message if that is stored.
    cases: Vec<(Seq, Option<Seq>)>,
}

impl Contents {
    pub fn of(catalog: &Catalog) -> Self {
        let cases = catalog.cases().map(|(seq, _, case)| (seq, catalog.messages_of(case).first().copied()));
        Self { messages: catalog.seqs(), cases: cases.collect() }
    }
}

pub struct Export<'a> {
    pub source: Source<'a>,
    pub contents: &'a Contents,
    pub settings: &'a Settings,
    pub format: Format,
    /// With this, the output is an age file that only that key's holder can open.
    pub encrypt_to: Option<&'a PublicKey>,
}

impl Export<'_> {
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        match self.encrypt_to {
            Some(key) => {
                let mut sealed = key.seal_stream(&mut out)?;
                self.write_plain(&mut sealed)?;
                sealed.finish()?;
            }
            None => self.write_plain(&mut out)?,
        }
        Ok(out.flush()?)
    }

    fn write_plain(&self, out: &mut dyn Write) -> Result<()> {
        match self.format {
            Format::Jsonl => jsonl::write(self.source, self.contents, &self.settings.site, out),
            Format::Csv => csv::write(self.source, &self.contents.messages, out),
        }
    }
}
