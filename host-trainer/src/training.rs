//! Training, from one step's loss up to a whole run.

pub mod build;
pub mod checkpoint;
pub mod child_tuning;
pub mod continuing;
pub mod fgm;
pub mod finish;
pub mod fit;
pub mod links;
pub mod loss;
pub mod optimiser;
pub mod pretraining;
pub mod run;
pub mod sampler;
pub mod targets;
mod teacher;
mod weight_group;
