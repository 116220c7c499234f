//! The module's exports. `assets/wasm.js` is the other side.

#![allow(unsafe_code)]

use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use crate::{Helpers, Session};

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// `performance.now`.
    safe fn now() -> f64;
}

static HELPERS: LazyLock<Helpers> = LazyLock::new(Helpers::default);
static SESSION: LazyLock<Mutex<Session>> =
    LazyLock::new(|| Session::new(|| Duration::from_secs_f64(now() / 1000.0), &HELPERS).into());

/// Holds a request and then its reply.
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("a panic ends the module")
}

/// Makes room for a request and its attachment.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut buffer = lock(&BUFFER);
    *buffer = vec![0; length];
    buffer.as_mut_ptr()
}

/// Answers the request, and says where the reply is.
#[unsafe(no_mangle)]
extern "C" fn call(request_length: usize) -> *const u8 {
    let mut buffer = lock(&BUFFER);
    let (request, attachment) = buffer.split_at(request_length);
    *buffer = lock(&SESSION).answer(request, attachment);
    buffer.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn reply_length() -> usize {
    lock(&BUFFER).len()
}

/// Memory for a thread's stack and locals, aligned for either, which is never freed.
#[unsafe(no_mangle)]
extern "C" fn allocate(bytes: usize) -> *mut u8 {
    const ALIGNMENT: usize = 64;
    let start = vec![0_u8; bytes + ALIGNMENT].leak().as_mut_ptr();
    start.wrapping_add(start.align_offset(ALIGNMENT))
}

#[unsafe(no_mangle)]
extern "C" fn help(index: usize) {
    HELPERS.help(index);
}
