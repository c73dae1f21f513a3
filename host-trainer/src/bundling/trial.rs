//! Runs a user's graph on the extremes of what a device can give it.

use std::panic;

use anyhow::{Context, Result};
use engine::{Engine, Inputs};

/// A message of this many words fills the longest possible window.
const LONG_MESSAGE_WORDS: usize = 520;

/// Fails, with what to change, unless the graph takes the shortest message, the highest id and the longest window.
pub fn try_extremes(engine: &Engine) -> Result<()> {
    // tract panics on an index past a table. The engine catches that, but the hook would still print it.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let result = run_each(engine);
    panic::set_hook(hook);
    result
}

fn run_each(engine: &Engine) -> Result<()> {
    let message = engine.tokenise("a")?;
    let one_word_of = |id: usize| {
        let mut inputs = Inputs::new(&message.encoded(), (0..1).into());
        inputs.0.iter_mut().filter(|input| input.0 == "input_ids").for_each(|input| input.2.fill(id as i64));
        inputs
    };
    engine.run(&one_word_of(0)).ok().context("it fails on a message of one word; pad its convolutions")?;

    let rows = engine.vocabulary_size();
    engine.run(&one_word_of(rows - 1)).ok().with_context(|| {
        format!("it fails on the highest id; give its embeddings {rows} rows, or name its vocabulary with --tokenizer")
    })?;
    engine.screen("a")?;

    let window = engine.manifest().window;
    engine.screen(&"a ".repeat(LONG_MESSAGE_WORDS)).ok().with_context(|| {
        format!("it fails on a window of {window} tokens; give it more positions, or a shorter input with --window")
    })?;
    Ok(())
}
