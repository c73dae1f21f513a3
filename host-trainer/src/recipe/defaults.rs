//! What a recipe gets for each key that it leaves out.

use super::{Data, Hta, Pretraining, Recipe, Text, Training, Transformer};

impl Default for Recipe {
    fn default() -> Self {
        Self {
            name: "model".into(),
            seed: 1,
            credits: String::new(),
            start: None,
            folds: None,
            members: Vec::new(),
            text: Text::default(),
            transformer: None,
            hta: None,
            pretraining: Vec::new(),
            training: Training::default(),
            train: Vec::new(),
            dev: Vec::new(),
            test: Vec::new(),
            source: toml::Table::new(),
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        Self {
            rules: Default::default(),
            window: 126,
            pieces: None,
            compounds: false,
            mentions: false,
            terms: None,
            concepts: None,
            sentiment: None,
        }
    }
}

impl Default for Transformer {
    fn default() -> Self {
        Self { encoder: None, layers: None, width: 128 }
    }
}

impl Default for Hta {
    fn default() -> Self {
        Self {
            filters: 400,
            character_width: 32,
            word_width: 400,
            encoder: None,
            vectors: None,
            tagger: None,
            language_model: None,
            units: 200,
            heads: 16,
            head_width: 16,
            residual: false,
        }
    }
}

impl Default for Pretraining {
    fn default() -> Self {
        Self { data: Vec::new(), epochs: 20, learning_rate: 6e-5 }
    }
}

impl Default for Training {
    fn default() -> Self {
        Self {
            epochs: 4,
            batch: 16,
            batch_tokens: None,
            learning_rate: 1.5e-4,
            head_learning_rate: 1e-3,
            decay: 0.01,
            warmup: 0.06,
            dropout: 0.1,
            list_dropout: 0.2,
            freeze: Vec::new(),
            label_weight: 2.0,
            cost_sensitive: false,
            oversample: None,
            fgm: None,
            child_tuning: None,
            average: None,
            recall: None,
            thresholds: Default::default(),
            keep_thresholds: false,
        }
    }
}

impl Default for Data {
    fn default() -> Self {
        Self {
            path: Default::default(),
            read: Default::default(),
            rename: Default::default(),
            only: None,
            positives: None,
            share: 1.0,
            augment: Default::default(),
            teacher: None,
            teacher_weight: 0.5,
        }
    }
}
