//! Maps a stream on several threads, keeping its order and holding only a little of it.

use std::io;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

/// How far each thread may run ahead of the output, so that one long message does not leave the others idle.
const AHEAD: usize = 32;

/// Gives each result as soon as it and all before it are ready. It panics if `work` does.
///
/// The threads are not joined: one may be waiting on input that never comes when the caller stops.
pub fn map<T: Send + 'static, U: Send + 'static>(
    items: impl Iterator<Item = T> + Send + 'static,
    threads: usize,
    work: impl Fn(T) -> U + Send + Sync + 'static,
) -> io::Result<Box<dyn Iterator<Item = U>>> {
    if threads == 1 {
        return Ok(Box::new(items.map(work)));
    }
    let (to_workers, jobs) = sync_channel::<(T, SyncSender<U>)>(AHEAD * threads);
    let (to_caller, promises) = sync_channel(AHEAD * threads);
    let common = Arc::new((Mutex::new(jobs), work));
    for _ in 0..threads {
        let common = Arc::clone(&common);
        thread::Builder::new().spawn(move || {
            let (jobs, work) = &*common;
            let next_job = || jobs.lock().ok()?.recv().ok();
            while let Some((item, answer)) = next_job() {
                answer.send(work(item)).ok();
            }
        })?;
    }
    let reader = thread::Builder::new().spawn(move || {
        for item in items {
            let (answer, promise) = sync_channel(1);
            if to_caller.send(promise).is_err() || to_workers.send((item, answer)).is_err() {
                break;
            }
        }
    })?;
    // A stream that ended because its reader panicked must not pass for a complete one.
    let end = std::iter::once_with(move || reader.join().expect("the input is read to its end")).filter_map(|()| None);
    Ok(Box::new(promises.into_iter().map(|promise| promise.recv().expect("each job is answered")).chain(end)))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_keep_their_order_when_a_later_one_is_ready_first() {
        let second_is_done = std::sync::Barrier::new(2);
        let work = move |item: usize| {
            if item == 0 || item == 2 {
                second_is_done.wait();
            }
            item
        };
        assert!(map(0..500, 2, work).unwrap().eq(0..500));
    }

    #[test]
    fn an_endless_input_is_read_only_a_little_ahead() {
        static READ: AtomicUsize = AtomicUsize::new(0);
        let items = std::iter::repeat_with(|| READ.fetch_add(1, Ordering::SeqCst));
        for taken in map(items, 3, |item| item).unwrap().take(1000) {
            assert!(READ.load(Ordering::SeqCst) <= taken + 3 * AHEAD + 2);
        }
    }
}
