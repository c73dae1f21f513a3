//! Writes results, each as soon as it is ready.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum, ValueHint};
use same_file::Handle;
use schema::Screening;
use shared::manifest::Manifest;
use tables::{CsvWriter, Highlight, MAX_XLSX_ROWS, XlsxWriter};

use super::input::Sources;
use super::pretty;
use super::progress::Progress;
use super::result_table::ResultTable;
use super::screened::Screened;
use super::terminal::{note, printable, printable_json};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The message with its spans in colour, for people
    Pretty,
    /// A JSON object on each line, for programs
    Jsonl,
    /// A table, for spreadsheets
    Csv,
    /// An Excel workbook, with filters and with urgent and serious rows in colour
    Xlsx,
}

#[derive(Args)]
pub struct OutputOptions {
    /// The form of the results [default: by the extension of --output; pretty on a terminal; otherwise jsonl]
    #[arg(long, short)]
    format: Option<Format>,
    /// The file to write the results to [default: standard output]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

impl OutputOptions {
    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    pub fn is_terminal(&self) -> bool {
        self.path().is_none() && io::stdout().is_terminal()
    }

    pub fn format(&self) -> Result<Format> {
        let extension = self.path().and_then(Path::extension).map(|end| end.to_string_lossy().to_lowercase());
        Ok(match (self.format, extension.as_deref()) {
            (Some(Format::Xlsx), _) if self.is_terminal() => {
                bail!("a workbook needs a file; add --output results.xlsx")
            }
            (Some(format), _) => format,
            (None, Some("xlsx")) => Format::Xlsx,
            (None, Some("csv")) => Format::Csv,
            (None, Some(other @ ("xls" | "ods" | "tsv"))) => bail!("Tamiz does not write .{other}; use .xlsx or .csv"),
            (None, Some("json")) => bail!("the results are JSON Lines, with an object on each line; use .jsonl"),
            (None, _) if self.is_terminal() => Format::Pretty,
            (None, _) => Format::Jsonl,
        })
    }

    /// Fails if writing the results would destroy one of the inputs.
    pub fn check_spares(&self, inputs: &[PathBuf]) -> Result<()> {
        // Opening a named pipe to compare it would wait for its other end.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let appended_to = || Handle::stdout().ok().filter(|out| out.as_file().metadata().is_ok_and(|it| it.is_file()));
        let Some(output) = self.path().map_or_else(appended_to, handle) else { return Ok(()) };
        let is_output = |input: &&PathBuf| {
            if *input == "-" { Handle::stdin().ok() } else { handle(input) }.is_some_and(|input| input == output)
        };
        if let Some(input) = inputs.iter().find(is_output) {
            bail!("{} is an input too; give --output another name", input.display());
        }
        Ok(())
    }

    /// Makes the file, and writes any header.
    pub fn open(&self, format: Format, manifest: &Manifest<'_>, timing: bool, sources: &Sources) -> Result<Output> {
        ensure!(
            format != Format::Xlsx || sources.total().is_none_or(|total| total <= MAX_XLSX_ROWS),
            "a sheet holds at most {MAX_XLSX_ROWS} rows; split the messages, or write --format csv"
        );
        let out: Box<dyn Write + Send> = match self.path() {
            Some(path) => Box::new(File::create(path).with_context(|| format!("cannot write {}", path.display()))?),
            None => Box::new(io::stdout()),
        };
        let table = || ResultTable::new(manifest, timing, sources.other_columns());
        let output = match format {
            // These streams drop our colours where they are not wanted.
            Format::Pretty if self.path().is_none() => Ok(Output::Pretty(Box::new(anstream::stdout()))),
            Format::Pretty => Ok(Output::Pretty(Box::new(anstream::StripStream::new(out as Box<dyn Write>)))),
            Format::Jsonl => Ok(Output::Jsonl(out)),
            Format::Csv => Output::csv(out, table(), self.is_terminal()),
            Format::Xlsx => Output::xlsx(out, table()),
        };
        output.context("cannot write the results")
    }
}

pub enum Output {
    Pretty(Box<dyn Write>),
    Jsonl(Box<dyn Write>),
    Csv { writer: Box<CsvWriter<Box<dyn Write>>>, table: ResultTable, to_terminal: bool },
    Xlsx { writer: Box<XlsxWriter>, table: ResultTable },
}

impl Output {
    fn csv(out: Box<dyn Write>, table: ResultTable, to_terminal: bool) -> io::Result<Self> {
        let mut writer = CsvWriter::new(out, table.names().map(|name| shown(name, to_terminal)))?;
        writer.flush()?;
        Ok(Self::Csv { writer: Box::new(writer), table, to_terminal })
    }

    fn xlsx(out: Box<dyn Write + Send>, table: ResultTable) -> io::Result<Self> {
        let columns: Vec<(&str, u16)> = table.names().map(|name| (name, width(name))).collect();
        Ok(Self::Xlsx { writer: Box::new(XlsxWriter::new(out, "Results", &columns)?), table })
    }

    pub fn write(&mut self, result: &Screened, progress: &Progress) -> io::Result<()> {
        let left_out = |name: &str| {
            let advice = "to keep it, name the input as a file, or write --format jsonl";
            progress.aside(|| note(format_args!("the column {name:?} came after the header was written\n{advice}")));
        };
        match self {
            Self::Pretty(out) => out.write_all(pretty::render(result).as_bytes()),
            Self::Jsonl(out) => out.write_all((printable_json(result) + "\n").as_bytes()),
            Self::Csv { writer, table, to_terminal } => {
                writer.write_row(table.row(result, left_out).iter().map(|cell| shown(&cell.text, *to_terminal)))?;
                writer.flush()
            }
            Self::Xlsx { writer, table } => {
                writer.write_row(&table.row(result, left_out), highlight(&result.screening))
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Xlsx { writer, .. } => writer.finish(),
            Self::Pretty(_) | Self::Jsonl(_) | Self::Csv { .. } => Ok(()),
        }
    }
}

fn shown(cell: &str, to_terminal: bool) -> String {
    if to_terminal { printable(cell) } else { cell.into() }
}

/// A column's width in characters, with room for its filter's button.
fn width(name: &str) -> u16 {
    match name {
        "text" => 60,
        _ => (name.chars().count() + 4).clamp(20, 40) as u16,
    }
}

/// No row is green, which would read as "all is well".
fn highlight(screening: &Screening) -> Option<Highlight> {
    match screening {
        Screening { urgent: true, .. } => Some(Highlight::Red),
        Screening { serious: true, .. } => Some(Highlight::Orange),
        Screening { unreadable: true, .. } => Some(Highlight::Grey),
        _ => None,
    }
}
