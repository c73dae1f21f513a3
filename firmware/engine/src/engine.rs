//! A loaded bundle that turns text into results.

use std::path::Path;

use bytes::Bytes;
use lexicon::concepts::Concepts;
use lexicon::{DangerSigns, Passage};
use schema::{OTHER_LANGUAGE, Screening};
use shared::bundle::{Bundle, Tag};
use shared::manifest::{Manifest, OperatingPoint};
use shared::vocab::Header;

use crate::decide::decide;
use crate::error::{Error, ErrorKind};
use crate::linker::Linker;
use crate::network::{Inputs, Network, Outputs};
use crate::raw_scores::RawScores;
use crate::sections::{self, Sections};
use crate::site_terms::{self, SiteTerms};
use crate::terminology::Terminology;
use crate::threads::Threads;
use crate::tokenised::Tokenised;
use crate::{recall, rules};

/// The most code points in one message.
pub const MAX_CHARACTERS: usize = 100_000;

/// A loaded model. It can be shared between threads. A message runs on the thread that asks for it, and a long one
/// on idle cores too.
pub struct Engine {
    sections: OwnedSections,
    network: Network,
    danger_signs: DangerSigns,
    site_terms: SiteTerms,
    threads: Threads,
}

self_cell::self_cell!(
    struct OwnedSections {
        owner: Bytes,
        #[covariant]
        dependent: Sections,
    }
);

impl Engine {
    /// Loads the default model, which is part of the program.
    #[cfg(feature = "embedded-model")]
    pub fn embedded() -> Result<Self, Error> {
        static BUNDLE: &[u8] = include_bytes!("../../../models/default.tamiz");
        Self::from_bytes(BUNDLE)
    }

    /// Loads a bundle from a file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let engine = sections::read_file(path).and_then(Self::from_bytes);
        engine.map_err(|error| Error::new(error.kind(), format_args!("cannot load {}: {error}", path.display())))
    }

    /// Loads a bundle from its bytes.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self, Error> {
        let sections = OwnedSections::try_new(bytes.into(), |bytes| Sections::from_bytes(bytes))?;
        let Sections { bundle, manifest, linker, .. } = sections.borrow_dependent();
        let graph = sections.borrow_owner().slice_ref(bundle.require(Tag::GRAPH)?);
        let network = Network::load(graph, manifest, linker.as_ref())?;
        let (site_terms, threads) = Default::default();
        Ok(Self { sections, network, danger_signs: DangerSigns::builtin(), site_terms, threads })
    }

    /// Starts no thread for a long message while this many are screening, in place of one for each core. With 1 it never
    /// starts any. The results are the same.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Threads::new(threads), ..self }
    }

    /// Screens with these danger signs, such as a site's, in place of the built-in list.
    #[must_use]
    pub fn with_danger_signs(self, danger_signs: DangerSigns) -> Self {
        Self { danger_signs, ..self }
    }

    /// The danger signs that it looks for.
    pub fn danger_signs(&self) -> &DangerSigns {
        &self.danger_signs
    }

    /// Adds a site's own brands and words from the `text` of a file, leaving out only what is wrong. It gives a line
    /// about each mistake, which names `file`.
    #[must_use]
    pub fn add_terms(&mut self, file: &str, text: &str) -> Vec<String> {
        let heads = self.manifest().spans.iter().filter(|head| head.attribute.is_none());
        let labels: Vec<_> = heads.map(|head| head.name).collect();
        let mistakes;
        (self.site_terms, mistakes) = site_terms::parse(self.terminology(), &labels, file, text);
        mistakes
    }

    /// Gives each flag the highest threshold that caught this share of true messages on the dev set. The flags behind
    /// `urgent`, `serious` and `unreadable` keep theirs.
    ///
    /// It returns each flag's name and what its new threshold did there. After an error no threshold has changed.
    pub fn aim_for_recall(&mut self, recall: f32) -> Result<Vec<(String, OperatingPoint)>, Error> {
        self.sections.with_dependent_mut(|_, sections| recall::aim_for(&mut sections.manifest.flags, recall))
    }

    /// The bundle's bytes.
    pub fn bytes(&self) -> &[u8] {
        self.sections.borrow_owner()
    }

    /// The bundle's sections.
    pub fn bundle(&self) -> &Bundle<'_> {
        &self.sections.borrow_dependent().bundle
    }

    /// The model's labels, thresholds, provenance and scores.
    pub fn manifest(&self) -> &Manifest<'_> {
        &self.sections.borrow_dependent().manifest
    }

    /// The rows that the network's table of embeddings needs: one more than the highest token id.
    pub fn vocabulary_size(&self) -> usize {
        let vocab = &self.sections.borrow_dependent().vocab;
        let Header { begin, end, unknown, padding, .. } = vocab.header;
        let ids = vocab.pieces().map(|(_, piece)| piece.id.0).chain([begin, end, unknown, padding]);
        ids.max().map_or(0, |highest| highest as usize + 1)
    }

    /// The terminology that spans are linked to, with the site's own words.
    pub fn terminology(&self) -> Terminology<'_> {
        Terminology { concepts: self.concepts(), site: &self.site_terms }
    }

    /// The bundle's own terminology.
    pub fn concepts(&self) -> &Concepts<'_> {
        &self.sections.borrow_dependent().concepts
    }

    /// What names a concept for words that the terminology does not know, if the bundle has that.
    pub fn linker(&self) -> Option<&Linker<'_>> {
        self.sections.borrow_dependent().linker.as_ref()
    }

    /// The name of the kernels that run the fused operators, such as `neon`.
    pub fn kernels(&self) -> &'static str {
        self.network.kernels.name()
    }

    /// Screens one message of up to [`MAX_CHARACTERS`]. The result depends on nothing but the text and the model.
    pub fn screen(&self, text: &str) -> Result<Screening, Error> {
        self.screen_with(text, None)
    }

    /// Like [`Self::screen`], for a caller that needed the danger signs first and has `found` them with
    /// [`DangerSigns::find`]. The patterns run again only if there is a hashtag or a handle, which the model can split.
    pub fn screen_after_signs(&self, text: &str, found: Vec<String>) -> Result<Screening, Error> {
        self.screen_with(text, Some(found))
    }

    fn screen_with(&self, text: &str, found: Option<Vec<String>>) -> Result<Screening, Error> {
        let scores = self.raw_scores(text)?;
        let mut screening = decide(self.manifest(), text, &scores)?;
        let passage = Passage::from_words(text, &scores.words);

        let must_match = found.is_none() || scores.words.iter().any(|word| word.in_tag);
        let mut signs = found.unwrap_or_default();
        if must_match {
            let mut more = self.danger_signs.find_in(&passage);
            more.retain(|sign| !signs.contains(sign));
            signs.append(&mut more);
        }
        rules::raise_signs(&mut screening, signs, &scores.words);
        self.site_terms.mark(&mut screening, text, &scores.words, &passage, self.manifest());
        rules::settle_denials(&mut screening, &passage, self.manifest());
        rules::link_concepts(&mut screening, self.terminology(), self.linker(), &scores);
        rules::name_serious_outcomes(&mut screening);
        screening.unreadable = rules::is_in_another_script(&scores.words) || screening.raises(OTHER_LANGUAGE);
        Ok(screening)
    }

    /// What `work`, such as [`Self::screen`], gives for each of many texts, in their order. It uses the idle threads.
    pub fn map<T: Send>(
        &self,
        texts: &[&str],
        work: impl Fn(&Self, &str) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        self.threads.map(texts, |text| work(self, text)).into_iter().collect()
    }

    /// Turns a message into words, pieces and marks.
    pub fn tokenise(&self, text: &str) -> Result<Tokenised, Error> {
        if text.chars().nth(MAX_CHARACTERS).is_some() {
            let advice = format!("the message has more than {MAX_CHARACTERS} characters; split it into shorter ones");
            return Err(Error::new(ErrorKind::TooLong, advice));
        }
        let Sections { manifest, vocab, compounds, lists, .. } = self.sections.borrow_dependent();
        let words = compounds.words(text, manifest.rules).collect();
        Tokenised::new(words, manifest.rules.version, manifest.layout, vocab.header, lists, |word| {
            Ok(vocab.encode(word))
        })
    }

    /// Runs the network over each window of a message.
    pub fn raw_scores(&self, text: &str) -> Result<RawScores, Error> {
        let (manifest, message) = (self.manifest(), self.tokenise(text)?);
        let encoded = message.encoded();
        let mut scores = RawScores::new(manifest, message.words.clone());
        let windows: Vec<_> = encoded.windows(manifest.window).collect();
        let outputs = self.threads.map(&windows, |window| self.run(&Inputs::new(&encoded, window.words)));
        for (window, outputs) in windows.into_iter().zip(outputs) {
            let outputs = outputs?;
            scores.add_window(manifest, &encoded, window, &outputs)?;
            if let Some(linker) = self.linker() {
                scores.add_vectors(linker, &encoded, window, &outputs)?;
            }
        }
        Ok(scores)
    }

    /// Runs the network over one window.
    pub fn run(&self, inputs: &Inputs) -> Result<Outputs, Error> {
        self.network.run(inputs)
    }
}
