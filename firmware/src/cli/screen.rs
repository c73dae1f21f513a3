//! `tamiz screen`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueHint, value_parser};
use engine::DangerSigns;

use super::bundle::BundleOption;
use super::input::Input;
use super::ordered;
use super::output::{Format, OutputOptions};
use super::progress::Progress;
use super::screener::Screener;
use super::summary::Summary;
use super::terminal::{is_closed_pipe, note, report, sum_up};

/// The exit status when some rows were refused and all the others were screened.
const SOME_ROWS_REFUSED: u8 = 3;

const EXAMPLES: &str = "\
Examples:
  tamiz screen --text \"La sertralina me da náuseas\"
  tamiz screen messages.csv --format csv > results.csv
  tamiz screen reports.xlsx --text-column description --output results.xlsx
  tamiz screen \"WhatsApp Chat.txt\"
  tail -f inbox.txt | tamiz screen

Exit status:
  0  every message was screened
  1  a file or the model could not be read, its column or sheet is unclear, or the results could not be written
  2  the arguments are wrong
  3  some rows were refused, each with an error and a result marked unreadable";

/// Screen messages for side effects, and mark their drugs, reactions and diseases
///
/// There is one result for each message, in the input's order. A message can have up to 100,000 characters.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Screen {
    #[command(flatten)]
    bundle: BundleOption,
    #[command(flatten)]
    output: OutputOptions,
    /// Use the thresholds that caught this share of true messages on the dev set, such as 0.95
    #[arg(long, value_name = "SHARE", value_parser = share)]
    recall: Option<f32>,
    /// A site's own danger signs, to look for beside the built-in ones
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    danger_signs: Option<PathBuf>,
    /// A site's own brands and words, to mark and link beside the terminology's
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    terms: Option<PathBuf>,
    /// How many threads screen; the results are the same [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Add to each result the network's input length and the microseconds taken
    #[arg(long)]
    timing: bool,
    #[command(flatten)]
    input: Input,
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("give a share above 0 and up to 1, such as 0.95")
}

impl Screen {
    pub fn run(self) -> Result<ExitCode> {
        let format = self.output.format()?;
        let settings = self.bundle.model.iter().chain(&self.danger_signs).chain(&self.terms).cloned();
        self.output.check_spares(&self.input.paths().into_iter().chain(settings).collect::<Vec<_>>())?;
        let threads = self.threads.map_or_else(engine::cores, usize::from);
        let screener = Arc::new(self.screener(threads)?);
        let (sources, mut refused_files) = self.input.open(screener.complaint_test(), report);
        if sources.is_empty() {
            return Ok(ExitCode::FAILURE);
        }
        let mut output = self.output.open(format, screener.manifest(), self.timing, &sources)?;
        let progress = Progress::new(sources.total(), self.output.is_terminal());
        let wants_summary = io::stderr().is_terminal() && sources.has_files();
        let messages = sources.messages(progress.clone());
        let mut results = ordered::map(messages, threads, move |message| anyhow::Ok(screener.screen(message?)))?;

        let mut summary = Summary::default();
        let written = results.try_for_each(|result| {
            match result {
                Ok(result) => {
                    result.refusal.iter().for_each(|error| progress.aside(|| report(error)));
                    output.write(&result, &progress)?;
                    summary.add(&result);
                    progress.set_messages(summary.messages);
                }
                Err(error) => {
                    refused_files += 1;
                    progress.aside(|| report(&error));
                }
            }
            io::Result::Ok(())
        });
        // A workbook that has filled its sheet must still be ended, or none of its rows can be opened.
        let written = written.and(output.finish());
        progress.finish();
        match written.context("cannot write the results") {
            Ok(()) => close(&summary, format, wants_summary),
            Err(error) if is_closed_pipe(&error) => {}
            Err(error) => return Err(error),
        }
        Ok(match (refused_files, summary.refused) {
            (0, 0) => ExitCode::SUCCESS,
            (0, _) => ExitCode::from(SOME_ROWS_REFUSED),
            _ => ExitCode::FAILURE,
        })
    }

    fn screener(&self, threads: usize) -> Result<Screener> {
        let mut engine = self.bundle.load()?.with_threads(threads);
        let site_signs = self.danger_signs.as_deref().map(DangerSigns::open).transpose()?;
        if let Some(path) = &self.terms {
            let mistakes = engine.add_terms(&path.display().to_string(), &tables::read_to_string(path)?);
            anyhow::ensure!(mistakes.is_empty(), mistakes.join("\n"));
        }
        if let Some(recall) = self.recall {
            for (flag, point) in engine.aim_for_recall(recall)? {
                note(format_args!(
                    "{flag} is now flagged from a score of {:.3}; on the dev set that caught {:.1}% of true messages \
                     and flagged {:.1}% of all messages for review",
                    point.threshold,
                    100.0 * point.recall,
                    100.0 * point.load
                ));
            }
        }
        Ok(Screener::new(engine, site_signs, self.timing))
    }
}

/// Says what remains to be said after the last result.
fn close(summary: &Summary, format: Format, wants_summary: bool) {
    if wants_summary {
        sum_up(summary);
    }
    if (wants_summary || format == Format::Pretty) && summary.unflagged > 0 {
        note("a message below the threshold can still report harm; a person should read it too");
    }
    if summary.refused > 0 {
        let Summary { refused, messages, .. } = summary;
        report(&anyhow!("{refused} of {messages} messages could not be screened; their results are marked unreadable"));
    }
}
