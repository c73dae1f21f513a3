//! Turns the arguments and files of `tamiz screen` into one stream of messages.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use clap::{Args, ValueHint};
use tables::{ComplaintTest, Format, Kind, Message, MessageOptions, Messages, Problem, Value};

use super::doubts::Doubts;
use super::message::{InputMessage, Origin};
use super::progress::Progress;
use super::terminal::note;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Files of messages; `-`, or no file and no --text, is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// A message to screen; it can be given several times
    #[arg(long, short, value_name = "MESSAGE", allow_hyphen_values = true)]
    text: Vec<String>,
    /// The files' format [default: by the extension, or else by the first line]
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<Format>,
    #[command(flatten)]
    options: MessageOptions,
}

impl Input {
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.files.is_empty() && self.text.is_empty() { vec!["-".into()] } else { self.files.clone() }
    }

    /// Looks into every file before any message is screened. It reports those that cannot be read, and counts them.
    pub fn open(&self, is_complaint: ComplaintTest, report: impl Fn(&Error)) -> (Sources, usize) {
        let paths = self.paths();
        let files: Vec<Messages> = paths
            .iter()
            .filter_map(|path| self.open_file(path, is_complaint.clone()).inspect_err(&report).ok())
            .collect();
        let refused = paths.len() - files.len();
        let ids = Ids { is_only_source: paths.len() + usize::from(!self.text.is_empty()) == 1 };
        (Sources { texts: self.text.clone(), files, ids, is_format_named: self.input_format.is_some() }, refused)
    }

    fn open_file(&self, path: &Path, is_complaint: ComplaintTest) -> Result<Messages> {
        if path == "-" {
            if io::stdin().is_terminal() {
                note("type a message and press Enter; Ctrl-D ends");
            }
            return Messages::read("stdin", io::stdin(), self.input_format, &self.options, Some(is_complaint));
        }
        let name = path.display().to_string();
        let is_sentence = name.contains(' ') && path.extension().is_none_or(|end| end.is_empty());
        ensure!(
            !is_sentence || path.exists(),
            "there is no file {name:?}\nto screen these words, put --text before them"
        );
        Messages::open(path, self.input_format, &self.options, Some(is_complaint))
    }
}

/// The messages of `--text`, and the files that can be read.
pub struct Sources {
    texts: Vec<String>,
    files: Vec<Messages>,
    ids: Ids,
    is_format_named: bool,
}

impl Sources {
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.files.is_empty()
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// The number of messages, unless some come from a stream.
    pub fn total(&self) -> Option<u64> {
        self.files.iter().map(Messages::total).chain([Some(self.texts.len() as u64)]).sum()
    }

    /// The files' columns beside the id and the text, each once.
    pub fn other_columns(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        self.files.iter().flat_map(Messages::other_columns).filter(|name| seen.insert(name.clone())).collect()
    }

    /// The messages of `--text`, then those of each file. An error means that the rest of one file is missing.
    pub fn messages(self, progress: Progress) -> impl Iterator<Item = Result<InputMessage>> + Send {
        let Self { texts, files, ids, is_format_named } = self;
        let given = (1..).zip(texts).map(move |(number, text)| {
            let origin = Origin("--text".into(), number);
            Ok(InputMessage { id: ids.by_place(&origin, number), text, origin, others: Vec::new(), problem: None })
        });
        given.chain(files.into_iter().flat_map(move |file| read(file, ids, is_format_named, progress.clone())))
    }
}

fn read(
    mut file: Messages,
    ids: Ids,
    is_format_named: bool,
    progress: Progress,
) -> impl Iterator<Item = Result<InputMessage>> {
    let mut doubts = Doubts::new(file.format(), is_format_named);
    iter::from_fn(move || {
        let message = file.next();
        file.take_notes().iter().for_each(|remark| progress.aside(|| note(remark)));
        Some(message?.map(|message| {
            let origin = Origin(file.name().clone(), message.row.line);
            doubts.about(&message).iter().for_each(|doubt| progress.aside(|| note(format_args!("{origin}: {doubt}"))));
            let id = ids.of(&message, file.format(), &origin);
            let others = message.other_cells().map(|(name, cell)| (name.to_owned(), cell)).collect();
            InputMessage { id, text: message.text, origin, others, problem: message.problem }
        }))
    })
}

/// Gives each message its id.
#[derive(Clone, Copy)]
struct Ids {
    is_only_source: bool,
}

impl Ids {
    fn of(self, message: &Message, format: Format, origin: &Origin) -> Value {
        let is_json = matches!(format, Format::Json | Format::Jsonl);
        let may_have_lost_it = is_json && matches!(message.problem, Some(Problem::Refused { .. }));
        match message.id() {
            Some(id) if is_json && id.kind == Kind::Number => id,
            Some(id) if !id.text.trim().is_empty() => id.text.into(),
            None if !may_have_lost_it => self.by_place(origin, message.number),
            // A bare number could be another row's id, and an array's items can share a line.
            _ if format == Format::Json => format!("{}:{}", origin.0, message.number).into(),
            _ => origin.to_string().into(),
        }
    }

    fn by_place(self, origin: &Origin, number: u64) -> Value {
        if self.is_only_source { number.to_string() } else { format!("{}:{number}", origin.0) }.into()
    }
}
