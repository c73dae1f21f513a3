//! What a server did to its data folder and when it answered, as `strace` wrote it down.

use std::path::{Path, PathBuf};

/// Each architecture has only some of these.
const CALLS: &str = "/^(openat|mkdir|rename|unlink|write|pwrite64|send|ftruncate|fsync|fdatasync)";

/// Paths are relative to the data folder.
pub enum Event {
    /// It opened a file, and made it if it was absent.
    Create(PathBuf),
    CreateFolder(PathBuf),
    Rename(PathBuf, PathBuf),
    Remove(PathBuf),
    /// Without an offset, the bytes go at the end.
    Write {
        path: PathBuf,
        offset: Option<usize>,
        bytes: Vec<u8>,
    },
    Truncate(PathBuf, usize),
    Flush(PathBuf),
    /// It began to send the answer to a request.
    Answer,
}

/// The words before a command that trace it into `file`, and leave it the child of its caller.
pub fn tracer(file: &Path) -> Vec<String> {
    let options = "--daemonize --follow-forks --seccomp-bpf --successful-only --decode-fds=path -xx -s 4000000";
    let (calls, output) = (format!("--trace={CALLS}"), format!("--output={}", file.display()));
    ["strace"].into_iter().chain(options.split(' ')).map(String::from).chain([calls, output]).collect()
}

pub fn events(trace: &str, data: &Path) -> Vec<Event> {
    // The end of another thread can break a line in two.
    trace.replace(" <unfinished ...>\n", "").lines().filter_map(|line| event(line, data)).collect()
}

/// A line is `PID call(FD<path>, "bytes", number) = result`, with every byte of a path or a string in hexadecimal.
fn event(line: &str, data: &Path) -> Option<Event> {
    let (call, rest) = line.split_once(' ')?.1.trim_start().split_once('(')?;
    let arguments = rest.rsplit_once(')').expect("each call is on one line").0;
    let string = |index| arguments.split('"').skip(1).step_by(2).nth(index).map(unescape);
    let in_data = |bytes: Vec<u8>| Some(Path::new(str::from_utf8(&bytes).ok()?).strip_prefix(data).ok()?.to_owned());
    let named = |index| in_data(string(index)?);
    let descriptor = arguments.split(['<', '>']).nth(1).map(unescape);
    let file = || in_data(descriptor.clone()?);
    let last_number = || arguments.rsplit(' ').next()?.parse().ok();
    if descriptor.as_ref().is_some_and(|name| name.starts_with(b"socket:")) {
        return string(0)?.starts_with(b"HTTP/1.1 ").then_some(Event::Answer);
    }
    Some(match call {
        "openat" if arguments.contains("O_CREAT") => Event::Create(named(0)?),
        "mkdir" | "mkdirat" => Event::CreateFolder(named(0)?),
        "rename" | "renameat" | "renameat2" => Event::Rename(named(0)?, named(1)?),
        "unlink" | "unlinkat" => Event::Remove(named(0)?),
        "write" => Event::Write { path: file()?, offset: None, bytes: string(0)? },
        "pwrite64" => Event::Write { path: file()?, offset: last_number(), bytes: string(0)? },
        "ftruncate" => Event::Truncate(file()?, last_number()?),
        "fsync" | "fdatasync" => Event::Flush(file()?),
        _ => return None,
    })
}

fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap() as u8;
    text.as_bytes().chunks_exact(4).map(|escape| digit(escape[2]) << 4 | digit(escape[3])).collect()
}
