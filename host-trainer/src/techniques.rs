//! The training techniques of CASIA (SMM4H 2022).

pub mod child_tuning;
pub mod fgm;
pub mod oversampling;
pub mod pretraining;
