//! Tests of the engine and of the `tamiz` program.

mod annotation;
mod bench_command;
mod engine;
mod loading;
mod model_command;
mod program;
mod screen_files;
mod screen_input;
mod screen_output;
mod terms;
mod toy;
