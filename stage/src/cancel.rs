use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::time::Duration;

type Wake = dyn Fn() + Send + Sync;

/// A request to stop, shared by all clones. Busy work checks it, and whatever waits is woken by it.
///
/// ```
/// let cancel = yonabe_stage::Cancel::default();
/// let for_worker = cancel.child();
/// cancel.cancel();
/// assert!(for_worker.check().is_err());
/// ```
#[derive(Clone, Default)]
pub struct Cancel(Arc<Token>);

#[derive(Default)]
struct Token {
    is_cancelled: AtomicBool,
    waiters: Mutex<Vec<Weak<Wake>>>,
    /// Keeps the chain of parents alive, and this token among their waiters.
    _parent: Option<(Cancel, Waiter)>,
}

/// Keeps a call of [`Cancel::on_cancel`] in force until it is dropped.
#[must_use]
pub struct Waiter {
    _wake: Arc<Wake>,
}

/// The work was asked to stop, and did so without leaving anything half-written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped on request")]
pub struct Cancelled;

impl Cancel {
    /// A token that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        let child = Self(Arc::new_cyclic(|token: &Weak<Token>| {
            let token = token.clone();
            let link =
                self.on_cancel(move || token.upgrade().map(Self).iter().for_each(Self::cancel));
            Token { _parent: Some((self.clone(), link)), ..Token::default() }
        }));
        // The link could not reach the child while that was being made.
        if self.is_cancelled() {
            child.cancel();
        }
        child
    }

    /// Asks everything that holds this token, or a child of it, to stop.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::SeqCst);
        let waiters = std::mem::take(&mut *self.waiters());
        waiters.iter().filter_map(Weak::upgrade).for_each(|wake| wake());
    }

    /// Does `work` and then cancels, even if that panics.
    pub fn cancel_after<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Guard<'a>(&'a Cancel);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                self.0.cancel();
            }
        }
        let _guard = Guard(self);
        work()
    }

    /// Whether a stop has been asked for.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::SeqCst)
    }

    /// [`is_cancelled`](Self::is_cancelled) for use with `?`.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Calls `wake` at least once when a stop is asked for, or now if one has been. It must not block.
    pub fn on_cancel(&self, wake: impl Fn() + Send + Sync + 'static) -> Waiter {
        let (wake, mut waiters): (Arc<Wake>, _) = (Arc::new(wake), self.waiters());
        waiters.retain(|waiter| waiter.strong_count() > 0);
        waiters.push(Arc::downgrade(&wake));
        drop(waiters);
        if self.is_cancelled() {
            wake();
        }
        Waiter { _wake: wake }
    }

    /// Waits for `duration`, unless a stop is asked for first.
    pub fn sleep(&self, duration: Duration) -> Result<(), Cancelled> {
        let (sender, woken) = mpsc::channel();
        let _waiter = self.on_cancel(move || sender.send(()).unwrap_or_default());
        woken.recv_timeout(duration).map_or(Ok(()), |()| Err(Cancelled))
    }

    fn waiters(&self) -> MutexGuard<'_, Vec<Weak<Wake>>> {
        self.0.waiters.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_child_leaves_its_parent_running() {
        let parent = Cancel::default();
        let child = parent.child();
        child.cancel();
        assert_eq!((parent.check(), child.check()), (Ok(()), Err(Cancelled)));
    }

    #[test]
    fn a_stop_wakes_a_sleeper_on_a_grandchild() {
        let parent = Cancel::default();
        let grandchild = parent.child().child();
        let sleeper = std::thread::spawn(move || grandchild.sleep(Duration::MAX));
        parent.cancel();
        assert_eq!(sleeper.join().unwrap(), Err(Cancelled));
        assert!(parent.child().is_cancelled());
    }
}
