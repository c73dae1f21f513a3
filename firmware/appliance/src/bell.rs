//! Lets one thread wake another.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// Rings that come while nobody waits count as one.
#[derive(Default)]
pub struct Bell {
    rung: Mutex<bool>,
    waiter: Condvar,
}

impl Bell {
    pub fn ring(&self) {
        *self.rung.lock() = true;
        self.waiter.notify_one();
    }

    /// Forgets the rings so far.
    pub fn silence(&self) {
        *self.rung.lock() = false;
    }

    /// Returns once the bell has rung, or after `limit`.
    pub fn wait(&self, limit: Duration) {
        let mut rung = self.rung.lock();
        self.waiter.wait_while_for(&mut rung, |rung| !*rung, limit);
        *rung = false;
    }
}
