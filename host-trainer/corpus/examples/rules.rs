//! Scores danger signs and denials on labelled messages, and times them with linking.
//!
//! `cargo run -p corpus --example rules -- LEXICONS FILE... [--errors]` takes the trainer's files, such as
//! `models/written/en.dev.txt`.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use corpus::Example;
use corpus::terminology::{build, gather};
use lexicon::concepts::Concepts;
use lexicon::{DangerSigns, Passage};
use schema::{REACTION, SpanKind};
use shared::units::CodePoint;

fn main() -> Result<()> {
    let (options, files): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--errors");
    let (folder, files) = files.split_first().context("give the folder of lexicons, and then the labelled files")?;
    let section = build(&gather(folder.as_ref())?)?;
    let (signs, concepts) = (DangerSigns::builtin(), Concepts::from_bytes(&section)?);
    println!("reading the danger signs: {:.2?}", best_time(|| _ = black_box(DangerSigns::builtin())));

    for file in files {
        let examples = corpus::read(file, &Default::default())?;
        println!("{file}");
        score(&examples, &signs, &concepts, !options.is_empty());
        let total: Duration = examples.iter().map(|example| best_time(|| annotate(example, &signs, &concepts))).sum();
        println!("  mean time for a message: {:.1?}", total / examples.len().max(1) as u32);
    }
    Ok(())
}

fn best_time(work: impl Fn()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..5).map(time).min().unwrap_or_default()
}

fn annotate(example: &Example, signs: &DangerSigns, concepts: &Concepts<'_>) {
    let passage = Passage::new(&example.text);
    black_box(signs.find_in(&passage));
    for (kind, span) in spans(example) {
        black_box(passage.denial(CodePoint(span.0)..CodePoint(span.1)));
        black_box(concepts.link(&kind.label, &example.slice(span)));
    }
}

fn spans(example: &Example) -> impl Iterator<Item = (SpanKind, (usize, usize))> {
    example.spans.iter().flat_map(|(label, spans)| spans.iter().map(move |&span| (label.clone(), span)))
}

fn score(examples: &[Example], signs: &DangerSigns, concepts: &Concepts<'_>, show_errors: bool) {
    let mut counts = BTreeMap::<&str, (u32, u32)>::new();
    for example in examples {
        let passage = Passage::new(&example.text);
        let mut count = |what, says: bool, is: bool, detail: &str| {
            let (yes, all) = counts.entry(what).or_default();
            (*yes, *all) = (*yes + u32::from(says), *all + 1);
            if show_errors && says != is {
                println!("  {what}\t{detail}\t{}", example.text);
            }
        };
        if let Some(is_urgent) = example.urgent {
            let found = signs.find_in(&passage);
            let what = if is_urgent { "urgent messages raised" } else { "other messages raised" };
            count(what, !found.is_empty(), is_urgent, &found.join(", "));
        }
        for (kind, span) in spans(example).filter(|(kind, _)| kind.label == REACTION) {
            let says = passage.denial(CodePoint(span.0)..CodePoint(span.1)).is_some();
            let is_denied = kind.is_negated();
            let what = if is_denied { "denied reactions negated" } else { "true reactions negated" };
            let words = example.slice(span);
            count(what, says, is_denied, &words);
            count("reactions linked", concepts.link(REACTION, &words).is_some(), true, &words);
        }
    }
    for (what, (yes, all)) in counts {
        println!("  {what}: {yes} of {all} ({:.1}%)", 100.0 * f64::from(yes) / f64::from(all));
    }
}
