use std::time::Duration;

/// Waits that double with each failure in a row, up to a limit.
///
/// ```
/// let backoff = yonabe_stage::Backoff::seconds(2, 10);
/// assert_eq!([1, 2, 3, 4, 99].map(|n| backoff.after(n).as_secs()), [2, 4, 8, 10, 10]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    /// The wait after the first failure.
    pub first: Duration,
    /// The limit.
    pub longest: Duration,
}

impl Backoff {
    /// In whole seconds.
    pub const fn seconds(first: u64, longest: u64) -> Self {
        Self { first: Duration::from_secs(first), longest: Duration::from_secs(longest) }
    }

    /// The wait after this many failures in a row.
    pub fn after(self, failures: u32) -> Duration {
        self.first
            .saturating_mul(2_u32.saturating_pow(failures.saturating_sub(1)))
            .min(self.longest)
    }
}
