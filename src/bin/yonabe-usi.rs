//! The engine, for shogi GUIs and other programs that speak USI.

use std::io::{self, stdin, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use yonabe_records::EvaluatorId;
use yonabe_storage::Catalogue;

fn main() -> ExitCode {
    match yonabe_engine::usi::serve(stdin().lock(), stdout(), champion) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn champion(run_dir: &Path) -> io::Result<Option<PathBuf>> {
    let catalogue = Catalogue::open_read_only(run_dir).map_err(io::Error::other)?;
    let run = catalogue.run().map_err(io::Error::other)?;
    let run = run.ok_or_else(|| io::Error::other("it has not begun; start `yonabe run` there"))?;
    match run.champion {
        EvaluatorId::Net(id) => Ok(Some(catalogue.store().net_path(id))),
        EvaluatorId::Handwritten => Ok(None),
    }
}
