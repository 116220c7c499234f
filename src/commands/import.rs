//! `yonabe import`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use serde_json::json;
use yonabe_records::{ForeignGame, Format, ReadError};
use yonabe_relabel::Magnitude;
use yonabe_stage::Cancel;
use yonabe_storage::{Imported, Importer, Severity};

use super::Place;
use crate::daemon::announce;
use crate::intake::{self, Intake, Labels, Reading};
use crate::output::console::{remark, say};
use crate::output::{Meter, plural};

/// Add games, positions or labels for the next generation to learn from
#[derive(Debug, clap::Args)]
pub struct Args {
    /// KIF, KI2, CSA, JKF, USI or SFEN lists, PackedSfenValue, hcpe, hcpe3, JSON Lines or books,
    /// plain or as .gz or .zst, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    place: Place,
    /// Read and check them, and store nothing
    #[arg(long)]
    dry_run: bool,
    /// Drop the files' own scores, and have the teacher label their positions
    #[arg(long)]
    relabel: bool,
    /// Print a line of JSON for each game and each file of labels, and nothing else
    #[arg(long)]
    json: bool,
}

pub fn run(
    Args { files: named, place: Place { dir }, dry_run, relabel, json }: Args,
) -> anyhow::Result<()> {
    let mut files = Vec::new();
    named
        .iter()
        .try_for_each(|path| gather(path, dir.canonicalize().ok().as_deref(), &mut files))?;
    let catalogue = (!dry_run).then(|| intake::open(&dir)).transpose()?;
    let mut importer = catalogue.as_ref().map(Importer::new);
    let bytes =
        files.iter().filter_map(|path| fs::metadata(path).ok()).map(|file| file.len()).sum();
    let (meter, cancel) = (Meter::new("import".into(), Some(bytes), "bytes"), &Cancel::default());
    let labels = match &catalogue {
        _ if relabel => Labels::Replace,
        Some(catalogue) => Labels::for_run(catalogue)?,
        None => Labels::Keep(Magnitude::USUAL),
    };
    let mut intake = Intake { importer: importer.as_mut(), labels, progress: &meter, cancel };

    let (mut games, mut labels, mut faulty) = (0, 0, 0);
    for path in &files {
        let file = path.display().to_string();
        let reading =
            intake.read(path, |game| if json { print_game(&file, game) } else { Ok(()) })?;
        if json && reading.format.is_some_and(Format::has_labels) {
            say!("{}", json!({ "file": file, "format": reading.format, "labels": reading.labels }));
        }
        // A folder may well have other things in it.
        if is_foreign(&reading) && !named.contains(path) {
            remark!("passed over {file}: {}", reading.faults[0]);
        } else {
            reading.complaints(&file).iter().for_each(|complaint| remark!("error: {complaint}"));
            faulty += u64::from(!reading.is_sound());
        }
        (games, labels) = (games + reading.games, labels + reading.labels);
    }
    drop(meter);

    let read = format!("read {} and {}", plural(games, "game"), plural(labels, "label"));
    match importer.map(Importer::finish).transpose()?.zip(catalogue.as_ref()) {
        Some((added, catalogue)) => {
            announce(catalogue, Severity::Info, None, &format!("{read}; {}", describe(added)))
        }
        None => tracing::info!("{read}, and stored nothing"),
    }
    ensure!(
        faulty == 0,
        "{faulty} of the {} files have faults; mend them and import them again",
        files.len()
    );
    ensure!(games + labels > 0, "there was nothing to import");
    Ok(())
}

/// Adds `path`, or the files under it in order, less hidden ones and the run's own.
fn gather(path: &Path, run: Option<&Path>, files: &mut Vec<PathBuf>) -> anyhow::Result<()> {
    if !path.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    for inner in intake::visible(path)? {
        let is_loop = inner.is_symlink() && inner.is_dir();
        if !is_loop && run.is_none_or(|run| inner.canonicalize().ok().as_deref() != Some(run)) {
            gather(&inner, run, files)?;
        }
    }
    Ok(())
}

fn is_foreign(reading: &Reading) -> bool {
    matches!(
        reading.faults[..],
        [ReadError::Unknown | ReadError::Unsupported(_) | ReadError::Empty]
    )
}

fn print_game(
    file: &str,
    ForeignGame { players: [black, white], record }: &ForeignGame,
) -> anyhow::Result<()> {
    let sfen = record.final_position().to_string();
    let (sfen, _move_number) = sfen.rsplit_once(' ').context("an SFEN has spaces")?;
    let (moves, ending) = (record.moves.len(), record.ending.to_string());
    let line = json!({
        "file": file, "moves": moves, "final_sfen": sfen, "black": black, "white": white, "ending": ending,
    });
    say!("{line}");
    Ok(())
}

fn describe(Imported { games, positions, labels, known, impossible }: Imported) -> String {
    let left_out = (impossible > 0)
        .then(|| format!(", and {impossible} start from a position that no game could reach"));
    format!(
        "added {}, {} for the teacher and {}; the run had {} already{}",
        plural(games, "game"),
        plural(positions, "position"),
        plural(labels, "label"),
        HumanCount(known),
        left_out.unwrap_or_default()
    )
}
