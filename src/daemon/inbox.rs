//! Files that the user leaves in `inbox/`: all are imported, and their games are reviewed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use yonabe_records::ForeignGame;
use yonabe_review::{ReviewError, Reviewer, Served};
use yonabe_stage::Silent;
use yonabe_stage::files::is_in_use;
use yonabe_storage::{Error, Imported, Importer, LiveStatus, Severity, Subject};

use super::context::Context;
use crate::intake::{self, Intake, Labels, name_of};
use crate::output::{Meter, plural};

/// A hundred moves take about a core-minute to review. Once this many games or moves of a file have
/// been reviewed, its other games are only imported. Once as many of all the files have, the other
/// files wait for the next generation.
const ALLOWANCE: Reviewed = Reviewed { games: 10, moves: 1500 };
/// A file counts as whole once it has been left alone this long, and no program holds it.
const SETTLED: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default)]
struct Reviewed {
    games: usize,
    moves: usize,
}

impl Reviewed {
    fn is_within_allowance(self) -> bool {
        self.games < ALLOWANCE.games && self.moves < ALLOWANCE.moves
    }

    fn add(&mut self, games: usize, moves: usize) {
        self.games += games;
        self.moves += moves;
    }
}

pub(super) fn read(cx: Context) -> anyhow::Result<()> {
    let inbox = cx.store().inbox_dir();
    fs::create_dir_all(&inbox).map_err(Error::io("create", &inbox))?;
    cx.journal().clear_problems(Subject::Inbox, |name| !inbox.join("failed").join(name).exists());
    let files: Vec<_> = intake::visible(&inbox)?.filter(|path| path.is_file()).collect();
    // Until a net has been promoted, the site has no engine to review.
    let Some(served) =
        (!files.is_empty()).then(|| intake::served(cx.catalogue)).transpose()?.flatten()
    else {
        return Ok(());
    };
    cx.journal()
        .while_reporting("reading and reviewing the inbox", || read_files(cx, &files, served))
}

fn read_files(cx: Context, files: &[PathBuf], served: Served) -> anyhow::Result<()> {
    let (reviewer, mut total) =
        (intake::reviewer(cx.config, served, cx.cancel)?, Reviewed::default());
    for path in files {
        if total.is_within_allowance() && has_settled(cx, path)? {
            let is_sound = import_and_review(cx, path, &reviewer, &mut total)?;
            let folder = if is_sound { "done" } else { "failed" };
            file_away(path, &cx.store().inbox_dir().join(folder))?;
        }
    }
    Ok(())
}

fn has_settled(cx: Context, path: &Path) -> anyhow::Result<bool> {
    let modified = || fs::metadata(path).and_then(|file| file.modified()).ok();
    let before = modified();
    let age = before.and_then(|time| time.elapsed().ok()).unwrap_or_default();
    cx.cancel.sleep(SETTLED.saturating_sub(age))?;
    Ok(before.is_some() && modified() == before && !is_in_use(path))
}

/// Whether the file had no fault.
fn import_and_review(
    cx: Context,
    path: &Path,
    reviewer: &Reviewer,
    total: &mut Reviewed,
) -> anyhow::Result<bool> {
    let (name, mut importer, mut reviewed) =
        (name_of(path), Importer::new(cx.catalogue), Reviewed::default());
    let mut intake = Intake {
        importer: Some(&mut importer),
        labels: Labels::for_run(cx.catalogue)?,
        progress: &Silent,
        cancel: cx.cancel,
    };
    let (mut failure, mut too_long) = (None, None);
    let reading = intake.read(path, |game| {
        if reviewed.is_within_allowance() && failure.is_none() {
            match review(cx, &name, game, reviewer)? {
                Ok(()) => reviewed.add(1, game.record.moves.len()),
                Err(ReviewError::Unfit) => {}
                Err(error @ ReviewError::TooLong { .. }) => too_long = Some(error),
                Err(error) => failure = Some(error),
            }
        }
        Ok(())
    })?;
    total.add(reviewed.games, reviewed.moves);
    let Imported { games, labels, .. } = importer.finish()?;
    let message = format!(
        "{name} from the inbox gave {}, {} and {}",
        plural(games, "new game"),
        plural(labels, "label"),
        plural(reviewed.games as u64, "review")
    );
    cx.announce(Severity::Info, None, &message);
    let unreviewed = failure
        .or(too_long)
        .map(|error| format!("a game in {name} could not be reviewed: {error}"));
    let is_sound = reading.is_sound() && unreviewed.is_none();
    let complaints: Vec<_> = reading.complaints(&name).into_iter().chain(unreviewed).collect();
    complaints.iter().for_each(|complaint| cx.announce(Severity::Warning, None, complaint));
    cx.journal().set_problem(Subject::Inbox, &name, (!is_sound).then_some(&complaints.join("\n")));
    Ok(is_sound)
}

/// The inner error is the review's own, which must not hold up the training.
fn review(
    cx: Context,
    name: &str,
    game: &ForeignGame,
    reviewer: &Reviewer,
) -> anyhow::Result<Result<(), ReviewError>> {
    let meter = Meter::new(format!("reviewing {name}"), None, "searches")
        .reporting_to(LiveStatus::new(cx.store().dir()));
    let (review, lesson) = match reviewer.review(name, (game, None), &meter, cx.cancel) {
        Ok(outcome) => outcome,
        Err(error) => return Ok(cx.cancel.check().map(|()| Err(error))?),
    };
    let (_, summary) = intake::keep_review(cx.catalogue, &review, &lesson)?;
    cx.announce(Severity::News, None, &summary);
    Ok(Ok(()))
}

/// Moves a file into `folder`, under a name that no file there has.
fn file_away(path: &Path, folder: &Path) -> Result<(), Error> {
    let name = name_of(path);
    let numbered = (2..).map(|number| format!("{number}-{name}"));
    let mut places = [name.clone()].into_iter().chain(numbered).map(|name| folder.join(name));
    let place: PathBuf = places.find(|place| !place.exists()).expect("the numbers do not end");
    fs::create_dir_all(folder)
        .and_then(|()| fs::rename(path, &place))
        .map_err(Error::io("move", path))
}
