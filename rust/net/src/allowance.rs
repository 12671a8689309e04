//! A token bucket.

use std::time::Duration;

/// Starts full. One use may overdraw it, so that nothing is too large for it.
#[derive(Default)]
pub(crate) struct Allowance {
    spent: f64,
    as_of: Duration,
}

impl Allowance {
    /// It refills at `per_second`, and holds what comes in that many `seconds`.
    pub fn left(&mut self, now: Duration, per_second: f64, seconds: f64) -> f64 {
        let passed = now.saturating_sub(std::mem::replace(&mut self.as_of, now));
        self.spent = (self.spent - passed.as_secs_f64() * per_second).max(0.0);
        per_second * seconds - self.spent
    }

    pub fn spend(&mut self, amount: usize) {
        self.spent += amount as f64;
    }
}
