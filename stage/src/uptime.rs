//! A clock that stands still while the machine sleeps.

use std::ops::Add;
use std::time::Duration;

/// A moment, for timing work. It is like an [`Instant`](std::time::Instant), which on Windows goes
/// on through sleep: a night's sleep would use up `--for`, and pass for the cost of one unit.
///
/// ```
/// # use std::time::Duration;
/// let end = yonabe_stage::Uptime::now() + Duration::from_secs(3600);
/// assert!(!end.left().is_zero() && end.elapsed().is_zero());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Uptime(Duration);

impl Uptime {
    /// This moment.
    pub fn now() -> Self {
        Self(time_awake())
    }

    /// The time awake since this moment, or zero if it is still to come.
    pub fn elapsed(self) -> Duration {
        time_awake().saturating_sub(self.0)
    }

    /// The time awake until this moment, or zero if it has come.
    pub fn left(self) -> Duration {
        self.0.saturating_sub(time_awake())
    }

    /// The moment that is `time` later, if there is one.
    pub fn checked_add(self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Self)
    }
}

impl Add<Duration> for Uptime {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}

/// Linux's `CLOCK_MONOTONIC` and macOS's `CLOCK_UPTIME_RAW` both leave sleep out.
#[cfg(unix)]
fn time_awake() -> Duration {
    use std::sync::LazyLock;
    use std::time::Instant;

    static ZERO: LazyLock<Instant> = LazyLock::new(Instant::now);
    ZERO.elapsed()
}

/// It moves in steps of up to 16 ms.
#[cfg(windows)]
#[allow(unsafe_code)]
fn time_awake() -> Duration {
    use windows_sys::Win32::System::WindowsProgramming::QueryUnbiasedInterruptTime;

    let mut ticks = 0;
    // SAFETY: it writes one integer, which is ours.
    unsafe { QueryUnbiasedInterruptTime(&mut ticks) };
    Duration::from_nanos(100 * ticks)
}
