//! `tamiz-trainer encode`

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result};
use corpus::ReadOptions;
use engine::{Engine, Inputs};
use serde_json::{Map, Value, json};
use shared::inputs::Encoded;
use shared::windows::Window;

#[derive(clap::Args)]
pub struct Args {
    /// The bundle whose text path is used
    bundle: PathBuf,
    /// The messages
    file: PathBuf,
    #[command(flatten, next_help_heading = "Reading the file")]
    read: ReadOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let (engine, mut out) = (Engine::open(&args.bundle)?, BufWriter::new(stdout().lock()));
    for row in corpus::read(&args.file, &args.read)? {
        let message = engine.tokenise(&row.text).with_context(|| row.location())?;
        let encoded = message.encoded();
        let windows = encoded.windows(engine.manifest().window);
        let windows: Vec<_> = windows.map(|window| describe(&encoded, window)).collect();
        writeln!(out, "{}", json!({"id": row.id, "windows": windows}))?;
    }
    Ok(out.flush()?)
}

/// A window's inputs, and for each word its place in the text and the step that gives its scores.
fn describe(encoded: &Encoded<'_>, window: Window) -> Value {
    let inputs = Inputs::new(encoded, window.words).0.into_iter();
    let inputs: Map<_, _> =
        inputs.map(|(name, shape, values)| (name.into(), json!({"shape": shape, "values": values}))).collect();
    let words = window.words.indices().map(|index| {
        let word = &encoded.words[index];
        json!({
            "start": word.start.code_point.0,
            "end": word.end.code_point.0,
            "step": encoded.step_of(window.words, index),
            "owned": window.owned.indices().contains(&index),
        })
    });
    json!({"inputs": inputs, "words": Vec::from_iter(words)})
}
