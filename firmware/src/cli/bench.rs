//! `tamiz bench`.

use std::fs;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::bundle::BundleOption;
use super::terminal::printable;

/// Model-written messages in English and Spanish, from one sentence to a long letter.
const MESSAGES: &str = include_str!("bench/messages.txt");

/// Measure a model's latency and memory on this device
///
/// It screens built-in messages on one thread, over and over. To time your own, use `tamiz screen --timing`.
#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    bundle: BundleOption,
    /// How long to go on; a board that throttles when hot needs some minutes to show it
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(..=3600))]
    seconds: u16,
    /// Write the figures as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    model: &'a str,
    architecture: &'a str,
    kernels: &'a str,
    load_ms: f64,
    messages: usize,
    mean_tokens: f64,
    messages_per_second: f64,
    p50_ms: f64,
    p90_ms: f64,
    p99_ms: f64,
    max_ms: f64,
    peak_memory_mb: Option<f64>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let start = Instant::now();
        let engine = self.bundle.load()?.with_threads(1);
        let load_ms = milliseconds(start.elapsed());

        // Taken after one round, so that the list of times is no part of it.
        MESSAGES.lines().try_for_each(|text| engine.screen(text).map(drop))?;
        let peak_memory_mb = peak_memory_mb();

        let (mut times, mut tokens, start) = (Vec::new(), 0, Instant::now());
        while times.is_empty() || start.elapsed().as_secs() < self.seconds.into() {
            for text in MESSAGES.lines() {
                let start = Instant::now();
                tokens += engine.screen(text)?.tokens as u64;
                times.push(milliseconds(start.elapsed()));
            }
        }
        times.sort_by(f64::total_cmp);
        let report = Report {
            model: engine.manifest().name,
            architecture: std::env::consts::ARCH,
            kernels: engine.kernels(),
            load_ms,
            messages: times.len(),
            mean_tokens: tokens as f64 / times.len() as f64,
            messages_per_second: 1000.0 * times.len() as f64 / times.iter().sum::<f64>(),
            p50_ms: percentile(&times, 50),
            p90_ms: percentile(&times, 90),
            p99_ms: percentile(&times, 99),
            max_ms: percentile(&times, 100),
            peak_memory_mb,
        };
        let out = &mut io::stdout().lock();
        if self.json { writeln!(out, "{}", serde_json::to_string(&report)?) } else { report.write(out) }?;
        Ok(())
    }
}

impl Report<'_> {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { p50_ms, p90_ms, p99_ms, max_ms, .. } = self;
        writeln!(out, "Model        {}", printable(self.model))?;
        writeln!(out, "Kernels      {} on {}, one thread", self.kernels, self.architecture)?;
        writeln!(out, "Loading      {:.0} ms", self.load_ms)?;
        writeln!(out, "Messages     {}, of {:.0} tokens on average", self.messages, self.mean_tokens)?;
        writeln!(out, "Rate         {:.1} messages a second", self.messages_per_second)?;
        writeln!(out, "Latency      p50 {p50_ms:.2} ms, p90 {p90_ms:.2} ms, p99 {p99_ms:.2} ms, most {max_ms:.2} ms")?;
        match self.peak_memory_mb {
            Some(megabytes) => writeln!(out, "Peak memory  {megabytes:.1} MB resident"),
            None => writeln!(out, "Peak memory  not known on this system"),
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    1000.0 * time.as_secs_f64()
}

/// The least of the `sorted` times that at least `percent` of them do not exceed.
fn percentile(sorted: &[f64], percent: u8) -> f64 {
    sorted[(sorted.len() as u64 * u64::from(percent)).div_ceil(100) as usize - 1]
}

/// The process's peak resident memory, as Linux reports it.
fn peak_memory_mb() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_time_at_its_rank() {
        let times = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 50.0];
        assert_eq!([50, 90, 99, 100].map(|percent| percentile(&times, percent)), [5.0, 9.0, 50.0, 50.0]);
        assert_eq!(percentile(&[7.0], 50), 7.0);
    }
}
