//! Changes to files that a power cut leaves either done or not done.
//!
//! What root makes gets the owner of its folder, so that a command run with `sudo` never locks the service out.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

/// Replaces `path` with a private file of `bytes`. Only one writer at a time may use a folder.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let partial = path.with_file_name(".partial");
    remove(&partial)?;
    let fill = || {
        let mut file = create_for_folder_owner(&partial)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        rename(&partial, path)
    };
    fill().inspect_err(|_| drop(fs::remove_file(&partial)))
}

/// Makes a new file that only its owner can read.
pub fn create(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)
}

/// Like [`create`], for a file that the service must be able to use.
pub(crate) fn create_for_folder_owner(path: &Path) -> io::Result<File> {
    create(path).and_then(|file| adopt(&file, path).map(|()| file))
}

/// Makes a private folder, unless it exists.
pub fn create_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    DirBuilder::new().mode(0o700).create(path)?;
    adopt(&File::open(path)?, path)?;
    sync_name(path)
}

/// Moves a file or folder within its disk.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    sync_name(to)?;
    if from.parent() == to.parent() { Ok(()) } else { sync_name(from) }
}

/// Removes a file, unless it is absent.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.and_then(|()| sync_name(path)),
    }
}

/// Puts the folder's entry for `path` on disk.
pub fn sync_name(path: &Path) -> io::Result<()> {
    File::open(parent(path))?.sync_all()
}

/// Waits until no other process or thread holds `folder`, and holds it until the result is dropped.
pub fn lock(folder: &Path) -> io::Result<File> {
    let file = File::open(folder)?;
    file.lock()?;
    Ok(file)
}

/// A file's length in bytes. One that is absent has none.
pub fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// The names in a folder, sorted, without the hidden ones. A folder that is absent has none.
pub fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect::<io::Result<_>>()?,
    };
    names.retain(|name: &String| !name.starts_with('.'));
    names.sort();
    Ok(names)
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn adopt(file: &File, path: &Path) -> io::Result<()> {
    let (folder, owner) = (parent(path).metadata()?, file.metadata()?.uid());
    if owner == 0 && folder.uid() != 0 { fchown(file, Some(folder.uid()), Some(folder.gid())) } else { Ok(()) }
}
