//! Runs `tamiz` in a folder of its own, which holds the toy bundle.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::toy;

pub struct Folder(pub TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap()).with("toy.tamiz", toy::bundle(&toy::sections()))
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tamiz"));
        command.current_dir(&self.0).args(arguments).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn screen_command(&self, arguments: &[&str]) -> Command {
        self.command(&[&["screen", "--model", "toy.tamiz"], arguments].concat())
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn screen(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.screen_command(arguments))
    }

    pub fn screen_stdin(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        Run::of(self.screen_command(arguments).stdin(file))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let (output, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn results(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One field of each result.
    pub fn each(&self, key: &str) -> Vec<Value> {
        self.results().iter().map(|result| result[key].clone()).collect()
    }
}
