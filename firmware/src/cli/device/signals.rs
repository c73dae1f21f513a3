//! `tamiz signals`.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use appliance::settings::Language;
use appliance::signals::{Analysis, Cluster, Measures, Signal};
use appliance::{Period, Periods};
use clap::{Args, ValueEnum};
use store::Keyring;
use tables::CsvWriter;

use super::data::DataOption;
use super::open_folder::OpenFolder;
use super::secrets::Unlock;
use crate::cli::terminal::printable;

/// How many pairs a person is shown, unless more are marked.
const SHOWN: usize = 20;

const CAUTION: &str = "A signal is a question, not a finding: read its messages before you act on it.";

#[rustfmt::skip]
const COLUMNS: [&str; 14] = [
    "drug", "reaction", "reports", "sites", "prr", "ror", "ic", "ic025",
    "ror_low", "ror_high", "expected", "marked", "drug_code", "reaction_code",
];

/// Rank the pairs of a drug and a reaction that are reported more often than others, strongest first
///
/// Each person counts once. A pair is marked if three people or more have reported it and its IC025 is above zero. A
/// signal is a question, not a finding.
#[derive(Args)]
#[command(after_help = "Example: tamiz signals --data headquarters --format csv > signals.csv")]
pub struct Signals {
    #[command(flatten)]
    data: DataOption,
    #[command(flatten)]
    unlock: Unlock,
    /// The format
    #[arg(long, default_value = "pretty")]
    format: Format,
    /// Only this site's reports
    #[arg(long)]
    site: Option<String>,
    /// The language of the names [default: the data folder's]
    #[arg(long)]
    lang: Option<Language>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The strongest pairs, and the clusters of one lot
    Pretty,
    /// Every pair, for a spreadsheet
    Csv,
}

impl Signals {
    pub fn run(self) -> Result<()> {
        let folder = OpenFolder::new(&self.data.path, self.unlock.key(&Keyring::load(&self.data.path)?)?)?;
        let catalog = folder.catalog()?;
        if let Some(site) = &self.site {
            let sites: Vec<_> = catalog.sites(&Default::default()).into_iter().map(|site| site.name).collect();
            ensure!(sites.contains(site), "no message is from {site:?}; the sites are: {}", sites.join(", "));
        }
        let analysis = Analysis::new(&catalog, self.site.as_deref(), self.lang.unwrap_or(folder.settings.language));
        let (people, pairs) = analysis.pairs();
        let weeks = Periods::until_today(Period::Week)?;
        let signals: Vec<_> = pairs.iter().map(|pair| analysis.signal(pair, &weeks)).collect();
        let mut out = BufWriter::new(io::stdout().lock());
        match self.format {
            Format::Csv => write_csv(&mut out, &signals)?,
            Format::Pretty => write_pretty(&mut out, people, &signals, &analysis.clusters(&weeks))?,
        }
        Ok(out.flush()?)
    }
}

fn write_csv(out: impl Write, signals: &[Signal]) -> io::Result<()> {
    let mut csv = CsvWriter::new(out, COLUMNS)?;
    for Signal { drug, reaction, measures, marked, spread } in signals {
        let &Measures { expected, prr, ror, ror_low, ror_high, ic, ic025 } = measures;
        let mut row =
            vec![drug.name.clone(), reaction.name.clone(), spread.reports.to_string(), spread.sites.len().to_string()];
        row.extend([prr, ror, ic, ic025, ror_low, ror_high, expected].map(|value| format!("{value:.6}")));
        row.extend([marked.to_string(), drug.code().into(), reaction.code().into()]);
        csv.write_row_with_numbers(row, 2..11)?;
    }
    csv.flush()
}

fn write_pretty(mut out: impl Write, people: usize, signals: &[Signal], clusters: &[Cluster]) -> io::Result<()> {
    if signals.is_empty() {
        return writeln!(out, "No report has both a suspect drug and a reaction.");
    }
    let marked = signals.iter().filter(|signal| signal.marked).count();
    let shown = &signals[..signals.len().min(SHOWN.max(marked))];
    let row = |Signal { drug, reaction, measures, marked, spread }: &Signal| {
        let Measures { prr, ror, ror_low, ror_high, ic, ic025, .. } = measures;
        let mark = if *marked { "*" } else { "" };
        let mut row = vec![mark.into(), drug.name.clone(), reaction.name.clone()];
        row.extend([spread.reports.to_string(), spread.sites.len().to_string(), format!("{prr:.1}")]);
        row.extend([format!("{ror:.1} ({ror_low:.1} to {ror_high:.1})"), format!("{ic:.2}"), format!("{ic025:.2}")]);
        row
    };
    let header = ["", "drug", "reaction", "reports", "sites", "PRR", "ROR (95%)", "IC", "IC025"];
    write_table(&mut out, &header, 3, shown.iter().map(row))?;
    writeln!(
        out,
        "\n{} of {} pairs, from {people} people's reports. --format csv gives them all.",
        shown.len(),
        signals.len()
    )?;
    writeln!(out, "* Marked ({marked}): three reports or more, and IC025 above zero.\n{CAUTION}")?;

    if !clusters.is_empty() {
        let row = |Cluster { lot, drug, reactions, spread }: &Cluster| {
            let reactions: Vec<_> =
                reactions.iter().take(3).map(|(reaction, count)| format!("{} {count}", reaction.name)).collect();
            vec![
                lot.clone(),
                drug.name.clone(),
                reactions.join(", "),
                spread.reports.to_string(),
                spread.sites.len().to_string(),
            ]
        };
        writeln!(out)?;
        write_table(
            &mut out,
            &["lot", "drug", "commonest reactions", "reports", "sites"],
            3,
            clusters.iter().map(row),
        )?;
    }
    Ok(())
}

/// The first `texts` columns are aligned to the left, and the others to the right.
fn write_table(
    mut out: impl Write,
    header: &[&str],
    texts: usize,
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let header = header.iter().map(|name| name.to_string()).collect();
    let rows: Vec<Vec<_>> =
        [header].into_iter().chain(rows).map(|row: Vec<_>| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    for row in &rows {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if column < texts { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        };
        writeln!(out, "{}", row.iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  "))?;
    }
    Ok(())
}
