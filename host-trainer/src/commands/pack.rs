//! `tamiz-trainer pack`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use corpus::ReadOptions;
use engine::Engine;
use schema::head_names;
use shared::bundle::Tag;
use shared::manifest::Manifest;

use crate::bundling::graph_heads::GraphHeads;
use crate::bundling::parts::BundleParts;
use crate::bundling::{probes, trial};
use crate::data::dataset::Dataset;
use crate::evaluation::calibration::{self, DevScores};
use crate::evaluation::predictor::Predictor;
use crate::files;
use crate::labels::LabelSet;
use crate::recipe::training::Training;
use crate::text::vocabulary::{self, HubVocabulary};

#[derive(clap::Args)]
#[command(
    after_help = "Example: tamiz-trainer pack model.onnx --from models/default.tamiz --dev dev.csv --out new.tamiz"
)]
pub struct Args {
    /// The ONNX graph, with its weights in the same file
    graph: PathBuf,
    /// The bundle that gives the text path, the heads and the terminology
    #[arg(long, value_name = "BUNDLE")]
    from: PathBuf,
    /// The new bundle, whose file name is also the model's name
    #[arg(long, value_name = "BUNDLE")]
    out: PathBuf,
    /// A TOML file that lists the graph's heads, in place of the bundle's
    #[arg(long, value_name = "FILE")]
    heads: Option<PathBuf>,
    /// A WordPiece or Unigram vocabulary in place of the bundle's: an encoder's folder or hub name
    #[arg(long, value_name = "ENCODER")]
    tokenizer: Option<String>,
    /// The most tokens that the graph is given at once, special tokens left out [default: the bundle's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(8..=510))]
    window: Option<u16>,
    /// Labelled files on which to calibrate and score the graph
    #[arg(long, value_name = "FILE", num_args = 1..)]
    dev: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Reading --dev")]
    read: ReadOptions,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        args.out.canonicalize().ok().is_none_or(|out| args.from.canonicalize().ok() != Some(out)),
        "--out would replace {}, and its weights with it; name another file",
        args.from.display()
    );
    let (base, graph) = (Engine::open(&args.from)?, files::read(&args.graph)?);
    let vocabulary = args.tokenizer.as_deref().map(device_vocabulary).transpose()?;
    let parts = BundleParts {
        vocabulary: vocabulary.as_deref().unwrap_or(base.bundle().require(Tag::VOCAB)?),
        compounds: base.bundle().require(Tag::COMPOUNDS)?,
        lists: base.bundle().require(Tag::LISTS)?,
        graph: &graph,
        training: None,
        concepts: base.bundle().get(Tag::CONCEPTS),
        linker: None,
    };
    let mut heads = GraphHeads::of_manifest(base.manifest());
    if let Some(path) = &args.heads {
        heads = GraphHeads::read(path, &heads)?;
    }
    let name = args.out.file_stem().unwrap_or_default().to_string_lossy();
    let graph_name = args.graph.file_name().unwrap_or_default().display();
    let Manifest { name: base_name, provenance, .. } = base.manifest();
    let provenance = format!(
        "{name} runs {graph_name}, which was trained elsewhere. Only its text path and terminology are from \
         {base_name}, whose own provenance follows.\n{provenance}"
    );
    let window = args.window.unwrap_or(base.manifest().window);
    let manifest =
        Manifest { name: &name, window, provenance: provenance.trim(), scores: "", ..base.manifest().clone() };

    let graph_path = args.graph.display();
    let mut draft = parts.load(&heads.put_into(&manifest)?, &[]).map_err(|error| {
        anyhow!(
            "{graph_path} cannot be packed: {error:#}\n  \
             docs/bundle.md gives a graph's inputs, outputs and operators, and docs/training.md how to export \
             one from PyTorch\n  \
             the inputs are those of --from; name other outputs with --heads"
        )
    })?;
    trial::try_extremes(&draft).with_context(|| format!("{graph_path} cannot be packed"))?;
    let mut scores = String::new();
    if !args.dev.is_empty() {
        let dev = Dataset::of_files(&args.dev, &args.read)?;
        heads.labels = calibrated(&draft, &heads, &dev)?;
        draft = parts.load(&heads.put_into(&manifest)?, &[])?;
        scores = score(&draft, &dev)?;
        eprint!("{scores}");
    }
    let packed = parts.load(&Manifest { scores: &scores, ..draft.manifest().clone() }, &probes::choose(&draft)?)?;
    packed.self_test()?;

    files::write(&args.out, packed.bytes())?;
    eprintln!("wrote {} ({:.1} MB), which is not signed", args.out.display(), packed.bytes().len() as f64 / 1e6);
    warn_of_lost_heads(base.manifest(), packed.manifest());
    warn_of_uncalibrated_flags(packed.manifest());
    Ok(())
}

fn warn_of_lost_heads(base: &Manifest<'_>, packed: &Manifest<'_>) {
    let lost = Vec::from_iter(head_names(base).difference(&head_names(packed)).cloned());
    if !lost.is_empty() {
        eprintln!(
            "warning: the new bundle lacks {}\n  \
             `urgent`, `serious` and `unreadable` rest on some of those, and a device that has them refuses it",
            lost.join(", ")
        );
    }
}

fn warn_of_uncalibrated_flags(packed: &Manifest<'_>) {
    let uncalibrated = Vec::from_iter(packed.flags.iter().filter(|flag| flag.curve.is_empty()).map(|flag| flag.name));
    if !uncalibrated.is_empty() {
        eprintln!(
            "warning: these flags were not calibrated for this graph, so their scores and thresholds may not suit \
             it: {}\n  \
             give --dev a file in which each is true for some rows and false for others, as docs/data.md shows",
            uncalibrated.join(", ")
        );
    }
}

fn device_vocabulary(encoder: &str) -> Result<Vec<u8>> {
    let HubVocabulary { header, pieces, .. } = HubVocabulary::load(encoder)?;
    let pieces = pieces
        .with_context(|| format!("a device cannot use the tokenizer of {encoder}; name a WordPiece or Unigram one"))?;
    vocabulary::section(header, pieces)
}

fn calibrated(draft: &Engine, heads: &GraphHeads, dev: &Dataset) -> Result<LabelSet> {
    let dev = DevScores::of_engine(std::slice::from_ref(dev), draft)?;
    let training = Training { thresholds: heads.fixed_thresholds.clone(), ..Training::default() };
    calibration::calibrate(draft.manifest(), &dev, &training, &LabelSet::default())
}

/// A line for each label, as the bundle records them.
fn score(engine: &Engine, dev: &Dataset) -> Result<String> {
    let scores = Predictor::of_engine(engine)?.score(&dev.rows)?.to_string();
    ensure!(!scores.is_empty(), "{} has none of the graph's labels; name one with --label-name", dev.name);
    Ok(scores.lines().map(|line| format!("dev {}: {line}\n", dev.name)).collect())
}
