//! Reads an export to its end, so that a fault anywhere in it is found before anything changes.

use std::collections::HashSet;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use schema::{Channel, Coding, ErasedRecord, ExportHeader, ExportLine, Record, Riders, State};
use store::SecretKey;

const AGE_FILE: &[u8] = b"age-encryption.org/";

/// Far more than the longest message takes, with its history and its cases.
const MAX_LINE_BYTES: u64 = 32 << 20;

/// Why a file was not imported. None of these quotes it, since it holds patients' words.
#[derive(Debug)]
pub enum BadExport {
    NeedsKey,
    WrongKey,
    Empty,
    NotAnExport,
    /// The line of this number is not a record.
    BadLine(usize),
    CutShort {
        found: usize,
        expected: usize,
    },
    Unreadable(io::Error),
}

/// All that one file holds. It may be several exports, joined end to end.
#[derive(Default)]
pub struct ExportFile {
    /// Messages and cases, as records that came from elsewhere.
    pub records: Vec<Record>,
    pub headers: Vec<ExportHeader>,
    /// Each with the site of its export.
    pub erased: Vec<(String, ErasedRecord)>,
    messages: usize,
}

impl ExportFile {
    pub fn read(input: impl Read, identity: Option<&SecretKey>) -> Result<Self, BadExport> {
        let mut start = Vec::new();
        let mut input = BufReader::new(input);
        input.by_ref().take(AGE_FILE.len() as u64).read_to_end(&mut start)?;
        let whole = (&start[..]).chain(input);
        if start == AGE_FILE {
            let plain = identity.ok_or(BadExport::NeedsKey)?.open_stream(whole);
            return Self::read_plain(plain?.ok_or(BadExport::WrongKey)?);
        }
        Some(Self::read_plain(whole)?).filter(|file| file.messages + file.headers.len() > 0).ok_or(BadExport::Empty)
    }

    fn read_plain(input: impl Read) -> Result<Self, BadExport> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let (mut input, mut file, mut line) =
            (BufReader::with_capacity(64 << 10, decoded), Self::default(), Vec::new());
        for number in 1.. {
            line.clear();
            if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            if !line.trim_ascii().is_empty() && file.add_line(&line).is_none() {
                let is_other_file = file.messages == 0 && !line.trim_ascii().starts_with(b"{");
                return Err(if is_other_file { BadExport::NotAnExport } else { BadExport::BadLine(number) });
            }
        }
        let expected = file.headers.iter().fold(0, |sum, header| header.messages.saturating_add(sum));
        if file.messages < expected { Err(BadExport::CutShort { found: file.messages, expected }) } else { Ok(file) }
    }

    fn add_line(&mut self, line: &[u8]) -> Option<()> {
        let riders = match serde_json::from_slice::<ExportLine>(line) {
            Ok(mut line) => {
                let riders = std::mem::take(&mut line.riders);
                self.records.push(imported(line, false)?);
                self.messages += 1;
                riders
            }
            // A device that has no message left writes its riders alone.
            Err(_) => serde_json::from_slice(line)
                .ok()
                .filter(|alone: &Riders| alone.export.as_ref().is_some_and(|it| it.messages == 0))?,
        };
        let Riders { export, erased, cases } = riders;
        self.headers.extend(export.filter(|header| !self.headers.contains(header)));
        let site = self.headers.last().map(|header| header.site.clone()).unwrap_or_default();
        self.erased.extend(erased.into_iter().map(|erased| (site.clone(), erased)));
        cases.into_iter().try_for_each(|case| imported(case, true).map(|case| self.records.push(case)))
    }
}

/// The record of a line, unless it is not what a device writes.
fn imported(mut line: ExportLine, is_case: bool) -> Option<Record> {
    let codes = std::mem::take(&mut line.codes);
    let mut record = Record::from(line);
    record.message.site_codes = sites_own(codes, &record);
    // The exporter's own changes overruled those that it had imported, and must do so here.
    record.history.sort_by_key(|change| !change.imported);
    record.history.iter_mut().for_each(|change| change.imported = true);
    record.message.site_seq.get_or_insert(record.seq);
    record.revision = i64::from(record.model.is_some()) + record.history.len() as i64;

    // A record that its site could not read has lost its channel with its id.
    let has_channel = record.message.id.is_nil() || (record.message.channel == Channel::Case) == is_case;
    (has_channel && (record.state == State::Case) == is_case).then_some(record)
}

/// The codes that come from neither the model nor staff, and so from a terminology that may be the site's alone.
fn sites_own(mut codes: Vec<Coding>, record: &Record) -> Vec<Coding> {
    let spans = record.message.predicted.iter().flat_map(|screening| &screening.spans);
    let models: HashSet<_> = spans.map(|span| (Some(span.place()), span.concept.as_ref())).collect();
    let is_models = |coding: &Coding| models.contains(&(coding.place, coding.concept.as_ref()));
    codes.retain(|coding| coding.concept.is_some() && !is_models(coding) && !record.codes.contains(coding));
    codes
}

impl BadExport {
    /// What the staff's page chooses its words by.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NeedsKey => "needs-key",
            Self::WrongKey => "wrong-key",
            Self::NotAnExport => "not-an-export",
            Self::Empty | Self::BadLine(_) | Self::CutShort { .. } | Self::Unreadable(_) => "damaged",
        }
    }
}

impl From<io::Error> for BadExport {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl fmt::Display for BadExport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const AGAIN: &str = "copy it again, or ask its site for a new export";
        const FORMAT: &str = "a file from `tamiz export --format jsonl`";
        match self {
            Self::NeedsKey => write!(f, "it is encrypted; name the file of headquarters' secret key with --identity"),
            Self::WrongKey => {
                write!(f, "it is encrypted to another key; give headquarters' key, or its site's recovery key")
            }
            Self::Empty => write!(f, "it is empty; unless its site has no messages yet, {AGAIN}"),
            Self::NotAnExport => write!(f, "it is not JSON Lines; import needs {FORMAT}"),
            Self::BadLine(1) => write!(f, "line 1 is not a whole record; if it is {FORMAT}, {AGAIN}"),
            Self::BadLine(number) => write!(f, "line {number} is not a whole record; {AGAIN}"),
            Self::CutShort { found, expected } => {
                write!(f, "it is cut short, with {found} of {expected} messages; {AGAIN}")
            }
            Self::Unreadable(error) => write!(f, "it cannot be read to its end ({error}); {AGAIN}"),
        }
    }
}

impl std::error::Error for BadExport {}
