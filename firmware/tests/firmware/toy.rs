//! A bundle whose network only looks words up, so that a test knows every result whatever the default model does.

use std::collections::BTreeMap;

use graph::{Architecture, Array, Transformer};
use shared::bundle::{Bundle, Section, Tag};
use shared::inputs::Layout;
use shared::manifest::{Calibration, Flag, Manifest, OperatingPoint, Output, Tagger};
use shared::marks::{SLOT_VALUES, SLOTS};
use shared::units::TokenId;
use shared::vocab::{Header, Piece, Scheme, Vocab};
use tamiz::Engine;
use tamiz::engine::probes::Probe;

/// The most tokens in a window.
pub const WINDOW: usize = 16;

const OUTSIDE: [f32; 3] = [9.0, 0.0, 0.0];
const BEGIN: [f32; 3] = [0.0, 9.0, 0.0];
const INSIDE: [f32; 3] = [0.0, -9.0, 9.0];

/// Each piece, its logit for `ade`, and its scores for `reaction` and `drug`. The first serves all special tokens.
const PIECES: [(&str, f32, [[f32; 3]; 2]); 7] = [
    ("[UNK]", -4.0, [OUTSIDE, OUTSIDE]),
    ("nausea", 4.0, [BEGIN, OUTSIDE]),
    ("##s", -4.0, [OUTSIDE, OUTSIDE]),
    ("stomach", 4.0, [BEGIN, OUTSIDE]),
    ("ache", -4.0, [INSIDE, OUTSIDE]),
    ("odd", -1.0, [OUTSIDE, OUTSIDE]),
    ("zoloft", -4.0, [OUTSIDE, BEGIN]),
];

pub fn engine() -> Engine {
    Engine::from_bytes(bundle(&sections())).unwrap()
}

pub fn bundle(sections: &[(Tag, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    Bundle::write(&sections.iter().map(|(tag, bytes)| Section::new(*tag, bytes)).collect::<Vec<_>>(), &mut bytes)
        .unwrap();
    bytes
}

pub fn sections() -> Vec<(Tag, Vec<u8>)> {
    let empty = vec![0; 4];
    let mut sections = vec![
        (Tag::MANIFEST, manifest(|_| {})),
        (Tag::VOCAB, vocab(&[])),
        (Tag::COMPOUNDS, empty.clone()),
        (Tag::LISTS, empty),
        (Tag::GRAPH, graph()),
    ];
    let screening = Engine::from_bytes(bundle(&sections)).unwrap().screen("nausea").unwrap();
    sections.push((Tag::PROBES, serde_json::to_vec(&[Probe::new("nausea", screening, Vec::new())]).unwrap()));
    sections
}

/// The toy with another manifest.
pub fn with_manifest(change: impl FnOnce(&mut Manifest<'static>)) -> Result<Engine, tamiz::Error> {
    let mut sections = sections();
    sections[0].1 = manifest(change);
    Engine::from_bytes(bundle(&sections))
}

/// The toy, whose network fails on the word "glitch", for which it has no embedding.
pub fn failing_bundle() -> Vec<u8> {
    let mut sections = sections();
    sections[1].1 = vocab(&["glitch"]);
    bundle(&sections)
}

/// A tagger that reads the scores of `reaction` (0) or of `drug` (1).
pub fn tagger(name: &'static str, attribute: Option<&'static str>, scores: usize) -> Tagger<'static> {
    Tagger { name, attribute, output: Output::emissions(scores), crf: Default::default(), threshold: 0.5 }
}

fn manifest(change: impl FnOnce(&mut Manifest<'static>)) -> Vec<u8> {
    let point = |threshold, recall, load| OperatingPoint { threshold, recall, precision: 0.5, load };
    let curve = [point(0.5, 0.8, 0.1), point(0.2, 0.95, 0.3), point(0.01, 0.99, 0.9)].into();
    let mut manifest = Manifest {
        text_version: shared::TEXT_VERSION,
        name: "toy\x1b[2J",
        rules: Default::default(),
        layout: Layout::Pieces,
        window: WINDOW as u16,
        flags: [Flag { name: "ade", output: Output::logits(0), calibration: Calibration::NONE, threshold: 0.5, curve }]
            .into(),
        classes: Default::default(),
        spans: [tagger("reaction", None, 0), tagger("drug", None, 1)].into(),
        provenance: "a table of seven pieces",
        scores: "",
    };
    change(&mut manifest);
    postcard::to_slice(&manifest, &mut [0; 1024]).unwrap().to_vec()
}

fn vocab(more: &[&'static str]) -> Vec<u8> {
    let texts = PIECES.iter().map(|piece| piece.0).chain(more.iter().copied());
    let pieces = BTreeMap::from_iter((0..).zip(texts).map(|(id, text)| (text, Piece { id: TokenId(id), score: 0.0 })));
    let (header, mut bytes) =
        (Header { scheme: Scheme::WordPiece, begin: 0, end: 0, unknown: 0, padding: 0 }, Vec::new());
    Vocab::write(header, pieces.iter().map(|(text, piece)| (*text, *piece)), &mut bytes).unwrap();
    bytes
}

/// A transformer of no layers, whose states are one-hot. Its pooling picks the piece with the highest logit.
/// It has two more logits, for a class whose second value is "nausea".
fn graph() -> Vec<u8> {
    let width = PIECES.len();
    let (logits, spread) = (PIECES.map(|piece| piece.1), ((width - 1) as f32).sqrt() / width as f32);
    let emissions = (0..6).flat_map(|row| PIECES.map(|piece| piece.2.as_flattened()[row]));
    let tensors: [(&str, &[usize], Vec<f32>); _] = [
        ("embeddings.pieces", &[width, width], (0..width * width).map(|at| f32::from(at % (width + 1) == 0)).collect()),
        ("embeddings.positions", &[128, width], vec![0.0; 128 * width]),
        ("embeddings.marks", &[SLOTS * SLOT_VALUES, width], vec![0.0; SLOTS * SLOT_VALUES * width]),
        ("embeddings.norm.weight", &[width], vec![spread; width]),
        ("embeddings.norm.bias", &[width], vec![1.0 / width as f32; width]),
        ("heads.pool.weight", &[1, width], logits.to_vec()),
        ("heads.pool.bias", &[1], vec![0.0]),
        ("heads.score.weight", &[1, 1], vec![1000.0]),
        ("heads.score.bias", &[1], vec![0.0]),
        (
            "heads.logits.weight",
            &[3, width],
            [logits, [0.0; _], PIECES.map(|piece| f32::from(piece.0 == "nausea"))].concat(),
        ),
        ("heads.logits.bias", &[3], vec![0.0; 3]),
        ("heads.emissions.weight", &[6, width], emissions.collect()),
        ("heads.emissions.bias", &[6], vec![0.0; 6]),
    ];
    let weights = tensors.map(|(name, shape, data)| (name.into(), Array { shape: shape.to_vec(), data }));
    let architecture = Architecture::Transformer(Transformer { layers: 0, heads: 1, norm_epsilon: 0.0 });
    graph::export(&architecture, &weights.into()).unwrap()
}
