//! Writes the records out, oldest first. Each format has a file.

mod analysts;
mod cells;
mod contacts;
mod csv;
pub mod e2b;
mod jsonl;
mod listing;

use std::io::{BufWriter, Write};

use anyhow::Result;
use schema::Seq;
use serde::Deserialize;
use store::PublicKey;

use self::analysts::Subjects;
use self::e2b::{Batch, Choice};
use self::listing::Listing;
use crate::catalog::{Catalog, Source};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// JSON Lines, which `tamiz import` and `tamiz-trainer train --from` read as it is
    Jsonl,
    /// CSV for Excel
    Csv,
    /// Cases for a national centre, as ICH E2B(R3) XML
    E2b,
    /// A line listing: an Excel workbook with a row for each case
    #[value(alias = "xlsx")]
    Listing,
    /// CSV for analysts, without senders, contacts or free text
    Analysts,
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

/// A format, with what goes into it.
pub enum Document {
    Jsonl(Contents),
    Csv(Contents),
    E2b(Batch),
    Listing(Listing),
    Analysts(Subjects),
}

impl Document {
    /// `choice` is for E2B. The other formats hold all that there is.
    pub fn new(
        format: Format,
        choice: &Choice,
        catalog: &Catalog,
        source: Source<'_>,
        settings: &Settings,
    ) -> Result<Self> {
        Ok(match format {
            Format::Jsonl => Self::Jsonl(Contents::of(catalog)),
            Format::Csv => Self::Csv(Contents::of(catalog)),
            Format::E2b => Self::E2b(Batch::gather(source, settings, choice)?),
            Format::Listing => Self::Listing(Listing::of(catalog)),
            Format::Analysts => Self::Analysts(Subjects::of(catalog)),
        })
    }
}

pub struct Export<'a> {
    pub source: Source<'a>,
    pub document: &'a Document,
    pub settings: &'a Settings,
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
        let Self { source, settings, .. } = *self;
        match self.document {
            Document::Jsonl(contents) => jsonl::write(source, contents, &settings.site, out),
            Document::Csv(contents) => csv::write(source, &contents.messages, out),
            Document::E2b(batch) => batch.write(settings, out),
            Document::Listing(listing) => listing.write(source, settings, out),
            Document::Analysts(subjects) => subjects.write(source, &settings.e2b, out),
        }
    }
}
