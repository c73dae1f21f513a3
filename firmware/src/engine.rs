//! The engine: a loaded bundle that turns text into results.

mod annotate;
mod decide;
mod message;
pub mod probes;
mod recall;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use lexicon::DangerSigns;
use lexicon::concepts::Concepts;
use shared::bundle::{Bundle, MAGIC, Tag};
use shared::compounds::Compounds;
use shared::manifest::Manifest;
use shared::marks::Lists;
use shared::vocab::Vocab;
use shared::windows::windows;

pub use self::decide::{Reading, decide};
pub use self::message::Message;
use crate::Screening;
use crate::network::Network;
pub use crate::network::{Inputs, Outputs};

/// The most code points in one message.
pub const MAX_CHARACTERS: usize = 100_000;

/// The flag that makes a message urgent, for the danger signs that no pattern knows. A model need not have it.
pub const DANGER: &str = "danger";

/// The reason given when that flag alone makes a message urgent.
pub const UNNAMED_SIGN: &str = "possible danger sign";

/// The most bytes in a bundle that is loaded from a file.
pub const MAX_BUNDLE_BYTES: u64 = 1 << 30;

/// A loaded model. It can be shared between threads; each message runs on the thread that asks for it.
pub struct Engine {
    parts: LoadedParts,
    network: Network,
    danger_signs: DangerSigns,
}

/// The sections of a bundle, read where they lie.
struct Parts<'a> {
    bundle: Bundle<'a>,
    manifest: Manifest<'a>,
    vocab: Vocab<'a>,
    compounds: Compounds<'a>,
    lists: Lists<'a>,
    concepts: Concepts<'a>,
}

self_cell::self_cell!(
    struct LoadedParts {
        owner: Bytes,
        #[covariant]
        dependent: Parts,
    }
);

impl<'a> Parts<'a> {
    fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let bundle = Bundle::from_bytes(bytes)?;
        Ok(Self {
            manifest: Manifest::from_bytes(bundle.require(Tag::MANIFEST)?)?,
            vocab: Vocab::from_bytes(bundle.require(Tag::VOCAB)?)?,
            compounds: Compounds::from_bytes(bundle.require(Tag::COMPOUNDS)?)?,
            lists: Lists::from_bytes(bundle.require(Tag::LISTS)?)?,
            concepts: bundle.get(Tag::CONCEPTS).map(Concepts::from_bytes).transpose()?.unwrap_or_default(),
            bundle,
        })
    }
}

impl Engine {
    /// Loads the default model, which is part of the program.
    #[cfg(feature = "embedded-model")]
    pub fn embedded() -> Result<Self> {
        static BUNDLE: &[u8] = include_bytes!("../../models/default.tamiz");
        Self::from_bytes(BUNDLE)
    }

    /// Loads a bundle from a file.
    pub fn open(path: &Path) -> Result<Self> {
        let load = || Self::from_bytes(read_bundle(path)?);
        load().with_context(|| format!("cannot load {}", path.display()))
    }

    /// Loads a bundle from its bytes.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        let parts = LoadedParts::try_new(bytes.into(), |bytes| Parts::from_bytes(bytes))?;
        let graph = parts.borrow_dependent().bundle.require(Tag::GRAPH)?;
        let network = Network::load(parts.borrow_owner().slice_ref(graph))?;
        Ok(Self { parts, network, danger_signs: DangerSigns::builtin() })
    }

    /// Screens with these danger signs, such as a site's, in place of the built-in list.
    #[must_use]
    pub fn with_danger_signs(self, danger_signs: DangerSigns) -> Self {
        Self { danger_signs, ..self }
    }

    /// The bundle's bytes.
    pub fn bytes(&self) -> &[u8] {
        self.parts.borrow_owner()
    }

    /// The bundle's sections.
    pub fn bundle(&self) -> &Bundle<'_> {
        &self.parts.borrow_dependent().bundle
    }

    /// The model's labels, thresholds, provenance and scores.
    pub fn manifest(&self) -> &Manifest<'_> {
        &self.parts.borrow_dependent().manifest
    }

    /// Screens one message of up to [`MAX_CHARACTERS`]. The result depends on nothing but the text and the model.
    pub fn screen(&self, text: &str) -> Result<Screening> {
        let reading = self.read(text)?;
        let mut screening = decide(self.manifest(), text, &reading)?;
        self.annotate(text, &reading.words, &mut screening);
        Ok(screening)
    }

    /// Turns a message into the network's inputs.
    pub fn encode(&self, text: &str) -> Result<Message> {
        ensure!(
            text.chars().nth(MAX_CHARACTERS).is_none(),
            "the message has more than {MAX_CHARACTERS} characters; split it into shorter ones"
        );
        let Parts { manifest, vocab, compounds, lists, .. } = self.parts.borrow_dependent();
        let words = compounds.words(text, manifest.rules).collect();
        Message::new(words, manifest.layout, vocab.header, lists, |word| Ok(vocab.encode(word)))
    }

    /// Runs the network over a message, and gives its raw scores.
    pub fn read(&self, text: &str) -> Result<Reading> {
        let (manifest, message) = (self.manifest(), self.encode(text)?);
        let encoded = message.encoded();
        let mut reading = Reading::new(manifest, message.words.clone());
        for window in windows(encoded.starts, manifest.window.into()) {
            let outputs = self.run(&Inputs::new(&encoded, window.words))?;
            reading.add_window(manifest, &encoded, window, &outputs.logits, &outputs.emissions)?;
        }
        Ok(reading)
    }

    /// Runs the network over one window.
    pub fn run(&self, inputs: &Inputs) -> Result<Outputs> {
        self.network.run(inputs)
    }
}

/// Refuses a file of another kind, or an oversized one, before reading it.
fn read_bundle(path: &Path) -> Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    ensure!(bytes == MAGIC, shared::Error::NotABundle);
    let size = file.metadata()?.len();
    ensure!(size <= MAX_BUNDLE_BYTES, "the bundle is larger than 1 GiB; export a smaller model");
    bytes.try_reserve_exact(size as usize)?;
    file.take(MAX_BUNDLE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
