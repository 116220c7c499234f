use std::future::pending;
use std::sync::{Arc, LazyLock};

use tokio::runtime::{Builder, Handle};
use tokio::sync::Notify;
use yonabe_stage::{Cancel, Cancelled};

/// The runtime that serves the dashboards, waits for signals and carries every request. It has one
/// thread, which starts on first use.
pub fn runtime() -> &'static Handle {
    static HANDLE: LazyLock<Handle> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = runtime.expect("the system should have room for an event loop");
        let handle = runtime.handle().clone();
        std::thread::spawn(move || runtime.block_on(pending::<()>()));
        handle
    });
    &HANDLE
}

/// Blocks until `work` is done, or drops it at a stop.
pub(crate) fn block_on<T>(work: impl Future<Output = T>, cancel: &Cancel) -> Result<T, Cancelled> {
    let stop = Arc::new(Notify::new());
    let waker = Arc::clone(&stop);
    let _waiter = cancel.on_cancel(move || waker.notify_one());
    runtime().block_on(async {
        tokio::select! {
            biased;
            () = stop.notified() => Err(Cancelled),
            output = work => Ok(output),
        }
    })
}
