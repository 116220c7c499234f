//! `yonabe export`.

mod selection;

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use serde_json::json;
use yonabe_records::{Example, kif_as_shift_jis, to_csa, to_kif};
use yonabe_stage::Progress;
use yonabe_stage::files::put_in_place;
use yonabe_storage::Catalogue;

use self::selection::{NamedGame, Selection};
use super::Place;
use crate::output::console::{remark, say};
use crate::output::{Meter, plural};

/// Write the run's labels, games or opening book for other programs
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A file. For games it can also be a folder, which gets a file for each
    out: PathBuf,
    #[command(flatten)]
    place: Place,
    /// [default: by OUT's extension]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    selection: Selection,
    /// Replace a file that is there
    #[arg(long)]
    force: bool,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Labels as PackedSfenValue
    #[value(alias = "bin")]
    Psv,
    /// Labels as HuffmanCodedPosAndEval
    Hcpe,
    /// Labels as JSON Lines
    Jsonl,
    /// Games as KIF
    #[value(alias = "kifu")]
    Kif,
    /// Games as CSA
    Csa,
    /// The opening book as YaneuraOu's
    Db,
}

pub fn run(
    Args { out, place: Place { dir }, format, selection, force, json }: Args,
) -> anyhow::Result<()> {
    let extension = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let implied = Format::from_str(&extension, true).ok();
    let format = format
        .or(implied)
        .context("say what to write with --format, or by the file's extension")?;
    let is_folder = matches!(format, Format::Kif | Format::Csa) && implied != Some(format);
    let is_vacant = out.symlink_metadata().is_err()
        || is_folder && fs::read_dir(&out).is_ok_and(|mut it| it.next().is_none());
    ensure!(
        is_vacant || force && !is_folder,
        "{} is there already; choose another name{}",
        out.display(),
        if is_folder { "" } else { ", or replace it with --force" }
    );
    let catalogue = &Catalogue::open_read_only(&dir)?;

    let (what, count) = match format {
        Format::Db => ("position", write_file(&out, force, |file| book(catalogue, file))?),
        Format::Psv | Format::Hcpe | Format::Jsonl => {
            let meter = Meter::new("export".into(), None, "labels");
            let write = |file: &mut dyn Write| {
                let (count, left_out) =
                    selection.labels(catalogue, format != Format::Jsonl, |block| {
                        meter.advance(block.len() as u64);
                        block.iter().try_for_each(|example| write_label(format, example, file))
                    })?;
                if left_out > 0 {
                    remark!(
                        "left out {} with no result, which this format would show as draws; \
                         if your trainer ignores results, add --all-labels",
                        plural(left_out, "label")
                    );
                }
                Ok(count)
            };
            ("label", write_file(&out, force, write)?)
        }
        Format::Kif | Format::Csa if is_folder => {
            let write = |number, game: NamedGame| {
                let path = out.join(format!(
                    "{number:06}.{}",
                    if format == Format::Kif { "kifu" } else { "csa" }
                ));
                let text = notate(format, &game)?;
                let written = fs::create_dir_all(&out)
                    .and_then(|()| fs::File::create_new(&path)?.write_all(text.as_bytes()));
                written.with_context(|| format!("cannot write {}", path.display()))
            };
            ("game", selection.games(catalogue, write)?)
        }
        Format::Kif | Format::Csa => {
            let write = |file: &mut dyn Write| {
                selection.games(catalogue, |number, game| {
                    let separator = if number > 1 && format == Format::Csa { "/\n" } else { "" };
                    let text = format!("{separator}{}\n", notate(format, &game)?.trim_end());
                    Ok(file.write_all(&if extension == "kif" {
                        kif_as_shift_jis(&text)
                    } else {
                        text.into()
                    })?)
                })
            };
            ("game", write_file(&out, force, write)?)
        }
    };
    ensure!(count > 0, "the run has no such {what}s");
    if json {
        let key = format!("{what}s");
        say!("{}", json!({ "file": out.display().to_string(), key: count }));
    } else {
        say!("Wrote {} to {}", plural(count, what), out.display());
    }
    Ok(())
}

/// The file appears whole, and only if `write` has counted something.
fn write_file(
    path: &Path,
    may_replace: bool,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<u64>,
) -> anyhow::Result<u64> {
    let failure = || format!("cannot write {}", path.display());
    let folder = std::path::absolute(path)?.parent().map(PathBuf::from).with_context(failure)?;
    let draft = tempfile::Builder::new()
        .prefix(".yonabe-")
        .make_in(folder, |path| fs::File::create_new(path));
    let mut file = BufWriter::new(draft.with_context(failure)?);
    let count = write(&mut file).with_context(failure)?;
    if count > 0 {
        let file = file.into_inner().with_context(failure)?;
        put_in_place(file, path, may_replace).with_context(failure)?;
    }
    Ok(count)
}

fn book(catalogue: &Catalogue, file: &mut dyn Write) -> anyhow::Result<u64> {
    let book = catalogue.book()?.context("the run has no book; `yonabe book` makes one")?;
    file.write_all(&catalogue.store().book_bytes(book.id)?)?;
    Ok(book.positions)
}

fn write_label(format: Format, example: &Example, file: &mut dyn Write) -> anyhow::Result<()> {
    Ok(match format {
        Format::Hcpe => file.write_all(&example.to_hcpe()?),
        Format::Jsonl => writeln!(file, "{}", example.to_json()?),
        _ => file.write_all(&example.to_psv()),
    }?)
}

fn notate(format: Format, (game, names): &NamedGame) -> anyhow::Result<String> {
    let write = if format == Format::Kif { to_kif } else { to_csa };
    Ok(write(game, names.each_ref().map(String::as_str))?)
}
