//! Tests of the built programs, across the crates.

mod default_model;
