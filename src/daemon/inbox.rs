//! Files that the user leaves in `inbox/`: all are imported, and their games are reviewed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use yonabe_review::{ReviewError, Reviewer};
use yonabe_stage::Silent;
use yonabe_storage::{Error, ForeignGame, Imported, Importer, Severity};

use super::Daemon;
use crate::intake::{self, Intake, name_of};
use crate::output::{Meter, plural};

/// A review takes about a core-minute, so no more than this many come before a generation.
const REVIEWS: usize = 10;
/// A file counts as whole once it has been left alone this long.
const SETTLED: Duration = Duration::from_secs(2);

impl Daemon {
    pub(super) fn read_inbox(&self) -> anyhow::Result<()> {
        let inbox = self.store().inbox_dir();
        fs::create_dir_all(&inbox).map_err(Error::io("create", &inbox))?;
        let files: Vec<_> = intake::visible(&inbox)?.filter(|path| path.is_file()).collect();
        // Until a net has been promoted, the site has no engine to review.
        let Some(served) =
            (!files.is_empty()).then(|| intake::served(self.catalogue())).transpose()?.flatten()
        else {
            return Ok(());
        };
        self.teachers.rest();
        let (reviewer, mut left) = (intake::reviewer(&self.config, served, &self.cancel)?, REVIEWS);
        for path in files {
            if left > 0 && self.has_settled(&path)? {
                let is_sound = self.take_in(&path, &reviewer, &mut left)?;
                file_away(&path, &inbox.join(if is_sound { "done" } else { "failed" }))?;
            }
        }
        Ok(())
    }

    fn has_settled(&self, path: &Path) -> anyhow::Result<bool> {
        let modified = || fs::metadata(path).and_then(|file| file.modified()).ok();
        let before = modified();
        let age = before.and_then(|time| time.elapsed().ok()).unwrap_or_default();
        self.cancel.sleep(SETTLED.saturating_sub(age))?;
        Ok(before.is_some() && modified() == before)
    }

    /// Whether the file had no fault.
    fn take_in(&self, path: &Path, reviewer: &Reviewer, left: &mut usize) -> anyhow::Result<bool> {
        let (name, mut importer, mut reviewed) =
            (name_of(path), Importer::new(self.catalogue()), 0);
        let mut intake = Intake {
            importer: Some(&mut importer),
            keeps_labels: true,
            progress: &Silent,
            cancel: &self.cancel,
        };
        let mut failure = None;
        let reading = intake.read(path, |game| {
            if reviewed < REVIEWS && failure.is_none() {
                match self.review(&name, game, reviewer)? {
                    Ok(()) => reviewed += 1,
                    Err(ReviewError::Unfit) => {}
                    Err(error) => failure = Some(error),
                }
            }
            Ok(())
        })?;
        *left = left.saturating_sub(reviewed);
        let Imported { games, labels, .. } = importer.finish()?;
        let message = format!(
            "{name} from the inbox gave {}, {} and {}",
            plural(games, "new game"),
            plural(labels, "label"),
            plural(reviewed as u64, "review")
        );
        self.announce(Severity::Info, None, &message);
        let unreviewed = failure.map(|error| format!("{name} could not be reviewed: {error}"));
        for complaint in reading.complaints(&name).iter().chain(&unreviewed) {
            self.announce(Severity::Warning, None, complaint);
        }
        Ok(reading.fault_count == 0 && unreviewed.is_none())
    }

    /// The inner error is the review's own, which must not hold up the training.
    fn review(
        &self,
        name: &str,
        game: &ForeignGame,
        reviewer: &Reviewer,
    ) -> anyhow::Result<Result<(), ReviewError>> {
        let meter = Meter::new(format!("reviewing {name}"), None, "searches");
        let (review, lesson) = match reviewer.review(name, game, &meter, &self.cancel) {
            Ok(outcome) => outcome,
            Err(error) => return Ok(self.cancel.check().map(|()| Err(error))?),
        };
        let number = self.catalogue().record_review(&review, &lesson)?;
        self.announce(Severity::News, None, &intake::summary(number, &review));
        Ok(Ok(()))
    }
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
