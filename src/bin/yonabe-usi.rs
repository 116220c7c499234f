//! The engine, for shogi GUIs and other programs that speak USI.

use std::io::{stdin, stdout};
use std::process::ExitCode;

fn main() -> ExitCode {
    match yonabe_engine::usi::serve(stdin().lock(), stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
