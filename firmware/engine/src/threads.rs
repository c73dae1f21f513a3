//! Lends idle cores to a long message, or to many.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The cores that this process may use, within its container's quota.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Counts the threads that are running an engine's network.
pub struct Threads {
    limit: usize,
    busy: AtomicUsize,
}

impl Default for Threads {
    fn default() -> Self {
        Self::new(cores())
    }
}

impl Threads {
    pub fn new(limit: usize) -> Self {
        Self { limit, busy: AtomicUsize::new(0) }
    }

    /// The result of `work` on each item, in order. More threads help the caller's while fewer than the limit are busy.
    pub fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
        let next = AtomicUsize::new(0);
        let take_items = |_busy: Busy<'_>| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            Vec::from_iter(indices.map_while(|index| Some((index, work(items.get(index)?)))))
        };
        let mut results = thread::scope(|scope| {
            let caller = Busy::count_in(&self.busy);
            let places =
                (1..items.len()).map(|_| Busy::count_in(&self.busy)).take_while(|busy| busy.place <= self.limit);
            // If a thread cannot be started, the others do its share.
            let start = |busy| thread::Builder::new().spawn_scoped(scope, || take_items(busy)).ok();
            let helpers: Vec<_> = places.map_while(start).collect();
            let mut results = take_items(caller);
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            results
        });
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// One thread's part in the count, until it is dropped.
struct Busy<'a> {
    count: &'a AtomicUsize,
    /// The count with this thread in it.
    place: usize,
}

impl<'a> Busy<'a> {
    fn count_in(count: &'a AtomicUsize) -> Self {
        Self { count, place: count.fetch_add(1, Ordering::Relaxed) + 1 }
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.count.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn idle_threads_work_at_once_and_the_results_keep_their_order() {
        let (threads, all_three) = (Threads::new(3), Barrier::new(3));
        for _ in 0..2 {
            let work = |&item: &usize| {
                all_three.wait();
                2 * item
            };
            assert_eq!(threads.map(&[0, 1, 2, 3, 4, 5], work), [0, 2, 4, 6, 8, 10]);
        }
    }

    #[test]
    fn no_thread_helps_while_the_limit_is_busy() {
        let threads = Threads::new(2);
        let _another_message = Busy::count_in(&threads.busy);
        let seen = threads.map(&[(); 50], |()| (thread::current().id(), threads.busy.load(Ordering::Relaxed)));
        assert_eq!(seen, [(thread::current().id(), 2); 50]);
    }
}
