//! Gives other runtimes a bundle's graph and the inputs that the engine would give it, and runs stock tract on them.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use anyhow::{Context, Result};
use engine::{Engine, Inputs};
use serde_json::json;
use shared::bundle::Tag;
use tract_onnx::prelude::*;

/// The shape and values of each input for one window.
type Window = Vec<(Vec<usize>, Vec<i64>)>;

/// Writes the graph as `model.onnx` and its f32 form as `float.onnx`. For each message it writes a line of
/// `inputs.jsonl` with its windows, and a line of `outputs.jsonl` with the engine's named outputs for each.
pub fn prepare(bundle: &Path, messages: &Path, dir: &Path) -> Result<()> {
    let engine = Engine::open(bundle)?;
    let (mut input_lines, mut output_lines) = (String::new(), String::new());
    for line in fs::read_to_string(messages)?.lines() {
        let message: serde_json::Value = serde_json::from_str(line)?;
        let message = engine.tokenise(message["text"].as_str().context("a message has no text")?)?;
        let encoded = message.encoded();
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for window in encoded.windows(engine.manifest().window) {
            let window = Inputs::new(&encoded, window.words);
            outputs.push(engine.run(&window)?.0);
            inputs.push(window.0.into_iter().map(|(_, shape, values)| (shape, values)).collect::<Window>());
        }
        input_lines += &(serde_json::to_string(&inputs)? + "\n");
        output_lines += &(serde_json::to_string(&outputs)? + "\n");
    }
    let onnx = engine.bundle().require(Tag::GRAPH)?;
    fs::write(dir.join("inputs.jsonl"), input_lines)?;
    fs::write(dir.join("outputs.jsonl"), output_lines)?;
    fs::write(dir.join("model.onnx"), onnx)?;
    Ok(fs::write(dir.join("float.onnx"), graph::export_float(&graph::architecture(onnx)?, &graph::import(onnx)?)?)?)
}

/// Answers each line of inputs with the microseconds that tract takes on it, with its own operators alone.
pub fn stock_tract(onnx: &Path) -> Result<()> {
    let plan = tract_onnx::onnx().model_for_path(onnx)?.into_optimized()?.into_runnable()?;
    for line in io::stdin().lines() {
        let windows: Vec<Window> = serde_json::from_str(&line?)?;
        let start = Instant::now();
        for window in windows {
            let inputs = window.iter().map(|(shape, ids)| Ok(Tensor::from_shape(shape, ids)?.into()));
            black_box(plan.run(inputs.collect::<Result<_>>()?)?);
        }
        let answer = json!({ "micros": start.elapsed().as_micros() }).to_string();
        println!("{answer}");
    }
    Ok(())
}
