//! The networks in libtorch, from a batch of tensors up to a whole model that can be saved and loaded.

pub mod batch;
pub mod crf;
mod feature_cache;
pub mod frozen;
pub mod heads;
pub mod hta;
mod language_model;
pub mod linker;
pub mod model;
pub mod network;
pub mod pass;
pub mod pretrained;
pub mod transformer;
pub mod weights;
pub mod word_vectors;
