//! What runs in a browser. `docs/site.md` is the manual.
//!
//! Built for WebAssembly, this crate is the engine's binding: a [`Session`] behind a few exports.
//! Built for anything else, it holds the [`App`]: those modules as they were last built, with the
//! board and the play page.

#[cfg(not(target_family = "wasm"))]
mod app;
#[cfg(target_family = "wasm")]
mod exports;
mod protocol;
mod session;

#[cfg(not(target_family = "wasm"))]
pub use app::{App, File};
pub use session::{Helpers, Session};

use sha2::{Digest, Sha256};

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
