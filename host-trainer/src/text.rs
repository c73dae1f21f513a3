//! A model's text path, and how its vocabulary and word lists are made.

pub mod cut;
pub mod lists;
pub mod mentions;
pub mod text_path;
pub mod vocabulary;
