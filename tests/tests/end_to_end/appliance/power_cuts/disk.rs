//! A file system that keeps only what was flushed, and any part of the rest.
//!
//! Each sector of an unflushed write reaches the disk or not, in any order. Changes of names reach it in order, as
//! they do through a journal, and a flush of their folder makes them sure.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use super::trace::Event;

const SECTOR: usize = 512;

#[derive(Clone, Copy)]
enum Node {
    Folder,
    /// Its index among the disk's files.
    File(usize),
}

type Names = BTreeMap<PathBuf, Node>;

#[derive(Default)]
struct File {
    flushed: Vec<u8>,
    unflushed: Vec<Change>,
    /// Its length with the unflushed changes.
    length: usize,
}

enum Change {
    Write(usize, Vec<u8>),
    Truncate(usize),
}

#[derive(Default)]
pub struct Disk {
    files: Vec<File>,
    /// The names that the program sees.
    names: Names,
    /// For each unflushed change of a name, the folder whose flush makes it sure, and the names before it.
    unflushed_names: Vec<(PathBuf, Names)>,
}

impl Disk {
    /// A disk on which all that is in `root` has been flushed.
    pub fn copy_of(root: &Path) -> Self {
        let (mut disk, mut folders) = (Self::default(), vec![root.to_owned()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let node = if path.is_dir() { Node::Folder } else { disk.add_file(fs::read(&path).unwrap()) };
                disk.names.insert(path.strip_prefix(root).unwrap().into(), node);
                folders.extend(path.is_dir().then_some(path));
            }
        }
        disk
    }

    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Create(path) if self.names.contains_key(path) => {}
            Event::Create(path) => {
                let file = self.add_file(Vec::new());
                self.change_name(path).insert(path.clone(), file);
            }
            Event::CreateFolder(path) => _ = self.change_name(path).insert(path.clone(), Node::Folder),
            Event::Remove(path) => _ = self.change_name(path).remove(path),
            Event::Rename(from, to) => {
                let names = self.change_name(to);
                let moved: Vec<_> = names.extract_if(.., |path, _| path.starts_with(from)).collect();
                let renamed = |path: PathBuf| to.iter().chain(path.strip_prefix(from).unwrap()).collect();
                names.extend(moved.into_iter().map(|(path, node)| (renamed(path), node)));
            }
            Event::Write { path, offset, bytes } => self.file(path).write(*offset, bytes),
            Event::Truncate(path, length) => self.file(path).truncate(*length),
            Event::Flush(path) if matches!(self.names.get(path), Some(Node::File(_))) => self.file(path).flush(),
            Event::Flush(folder) => {
                let last = self.unflushed_names.iter().rposition(|(changed, _)| changed == folder);
                self.unflushed_names.drain(..last.map_or(0, |last| last + 1));
            }
            Event::Answer => {}
        }
    }

    /// Writes into the empty folder `root` what a power cut could leave now.
    pub fn cut(&self, root: &Path, random: &mut Rng) {
        let share_kept = random.choice([0.0, 0.1, 0.5, 0.9, 0.99]).unwrap();
        let first_lost = self.unflushed_names.get(random.usize(..=self.unflushed_names.len()));
        for (path, node) in first_lost.map_or(&self.names, |(_, before)| before) {
            match *node {
                Node::Folder => fs::create_dir(root.join(path)).unwrap(),
                Node::File(index) => {
                    fs::write(root.join(path), self.files[index].content(|| random.f64() < share_kept)).unwrap();
                }
            }
        }
    }

    fn add_file(&mut self, flushed: Vec<u8>) -> Node {
        self.files.push(File { length: flushed.len(), flushed, unflushed: Vec::new() });
        Node::File(self.files.len() - 1)
    }

    fn change_name(&mut self, path: &Path) -> &mut Names {
        self.unflushed_names.push((path.parent().unwrap().into(), self.names.clone()));
        &mut self.names
    }

    fn file(&mut self, path: &Path) -> &mut File {
        let Some(&Node::File(index)) = self.names.get(path) else { panic!("{} is no file", path.display()) };
        &mut self.files[index]
    }
}

impl File {
    fn write(&mut self, offset: Option<usize>, mut bytes: &[u8]) {
        let mut offset = offset.unwrap_or(self.length);
        while !bytes.is_empty() {
            let sector = bytes.split_off(..bytes.len().min(SECTOR - offset % SECTOR)).unwrap();
            self.unflushed.push(Change::Write(offset, sector.into()));
            offset += sector.len();
        }
        self.length = self.length.max(offset);
    }

    fn truncate(&mut self, length: usize) {
        self.unflushed.push(Change::Truncate(length));
        self.length = length;
    }

    fn flush(&mut self) {
        self.flushed = self.content(|| true);
        self.unflushed.clear();
    }

    fn content(&self, mut is_kept: impl FnMut() -> bool) -> Vec<u8> {
        let mut content = self.flushed.clone();
        for change in self.unflushed.iter().filter(|_| is_kept()) {
            match change {
                Change::Truncate(length) => content.resize(*length, 0),
                Change::Write(offset, bytes) => {
                    content.resize(content.len().max(offset + bytes.len()), 0);
                    content[*offset..][..bytes.len()].copy_from_slice(bytes);
                }
            }
        }
        content
    }
}
