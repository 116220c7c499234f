//! Reading the files that the user hands over, for `import`, `review` and the inbox.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use yonabe_engine::{Book, Game, Net, Nodes};
use yonabe_records::{Example, ForeignGame, Format, Item, ReadError, Reader, Shard, read_book};
use yonabe_relabel::{Disagreement, Magnitude, Rescaling};
use yonabe_review::{Reviewer, Served};
use yonabe_selfplay::Line;
use yonabe_stage::files::paths_in;
use yonabe_stage::{Cancel, Progress};
use yonabe_storage::{Catalogue, Importer, LabelFile, Opening, Review, Run};

use crate::config::Config;
use crate::output::plural;

/// Beyond this many of a file's faults are only counted.
const FAULTS_KEPT: usize = 10;

/// What was in one file.
#[derive(Debug, Default)]
pub struct Reading {
    pub format: Option<Format>,
    pub games: u64,
    pub labels: u64,
    /// The first few faults, and how many there were.
    pub faults: Vec<ReadError>,
    pub fault_count: u64,
    /// Why its labels were not taken, from some block on.
    pub refusal: Option<Disagreement>,
}

impl Reading {
    pub fn is_sound(&self) -> bool {
        self.fault_count == 0 && self.refusal.is_none()
    }

    /// A line for each fault.
    pub fn complaints(&self, file: &str) -> Vec<String> {
        let more = self.fault_count - self.faults.len() as u64;
        let more = (more > 0).then(|| format!("and {more} more games are at fault"));
        let refusal = self.refusal.map(|cause| {
            format!("{cause}; `yonabe import --relabel` takes its positions without its scores")
        });
        let faults = self.faults.iter().map(ReadError::to_string).chain(more);
        faults.chain(refusal).map(|it| format!("{file}: {it}")).collect()
    }

    fn blame(&mut self, fault: ReadError) {
        self.fault_count += 1;
        self.faults.extend((self.faults.len() < FAULTS_KEPT).then_some(fault));
    }
}

/// What becomes of the scores that come with a file.
#[derive(Clone, Copy)]
pub enum Labels {
    /// They are measured, and put on this scale.
    Keep(Magnitude),
    /// They are left for the teacher to replace.
    Replace,
}

impl Labels {
    pub fn for_run(catalogue: &Catalogue) -> anyhow::Result<Self> {
        let start =
            catalogue.run()?.map(|run| catalogue.store().evaluator(run.start)).transpose()?;
        Ok(Self::Keep(start.as_ref().map_or(Magnitude::USUAL, Magnitude::of_run)))
    }

    /// Checks a `block` of a file. The first sets the `file`'s scale for all.
    fn check(
        self,
        path: &Path,
        block: &[Example],
        file: &mut Option<LabelFile>,
    ) -> Result<(), Disagreement> {
        let Self::Keep(run) = self else { return Ok(()) };
        let scored = |it: &Example| Some((it.position.unpack().ok()?, it.score));
        let sample = block.iter().step_by(Magnitude::step(block.len())).filter_map(scored);
        let magnitude = Magnitude::measure(&sample.collect::<Vec<_>>())?;
        file.get_or_insert_with(|| {
            let rescaling = magnitude.map_or(Rescaling::NONE, |it| it.rescaling_of_file(run));
            let name = name_of(path);
            if rescaling != Rescaling::NONE {
                tracing::info!("the scores of {name} are multiplied by {:.2}", rescaling.0);
            }
            LabelFile::new(&name, block, move |score| rescaling.apply(score))
        });
        Ok(())
    }
}

/// Where a file's contents go.
pub struct Intake<'a, 'b> {
    /// `None` for a file that is only read.
    pub importer: Option<&'a mut Importer<'b>>,
    pub labels: Labels,
    /// Counts bytes.
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl Intake<'_, '_> {
    /// Reads a file, and shows each game to `on_game`. An error is the run's, and never the file's.
    pub fn read(
        &mut self,
        path: &Path,
        mut on_game: impl FnMut(&ForeignGame) -> anyhow::Result<()>,
    ) -> anyhow::Result<Reading> {
        let (mut reading, mut block, progress) = (Reading::default(), Vec::new(), self.progress);
        let mut file = None;
        let reader = File::open(path)
            .map_err(ReadError::from)
            .and_then(|file| Reader::new(Metered { file, progress }));
        let reader = reader.map_err(|fault| reading.blame(fault)).ok();
        reading.format = reader.as_ref().map(Reader::format);
        let mut items = reader.into_iter().flatten().peekable();
        while let Some(item) = items.next() {
            self.cancel.check()?;
            match item {
                Ok(Item::Game(game)) => {
                    on_game(&game)?;
                    self.importer.as_mut().map(|it| it.add_game(game.record)).transpose()?;
                    reading.games += 1;
                }
                Ok(Item::Label(example)) => block.push(example),
                Err(fault) => reading.blame(fault),
            }
            if block.len() == Importer::BLOCK || items.peek().is_none() && !block.is_empty() {
                reading.refusal = self.labels.check(path, &block, &mut file).err();
                if reading.refusal.is_some() {
                    break;
                }
                self.importer
                    .as_mut()
                    .map(|it| it.add_labels(&block, file.as_ref()))
                    .transpose()?;
                reading.labels += block.drain(..).len() as u64;
            }
        }
        Ok(reading)
    }
}

struct Metered<'a> {
    file: File,
    progress: &'a dyn Progress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&bytes| self.progress.advance(bytes as u64))
    }
}

/// A book of the user's, as `.db` or `.ybb`.
pub fn book(path: &Path) -> anyhow::Result<Book> {
    let book = File::open(path).map_err(ReadError::from).and_then(read_book);
    book.map_err(|fault| anyhow!("{}: {fault}", path.display()))
}

/// A file's name without its folder, which is all that the run keeps of it.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
}

/// The catalogue in `dir`, which is made if there is none. A run can still begin there as it likes.
pub fn open(dir: &Path) -> anyhow::Result<Catalogue> {
    if !Run::inspect(dir)? {
        Run::open(dir)?;
    }
    Ok(Catalogue::open_read_write(dir)?)
}

/// What the run's own site serves, or would if the run began now.
pub fn served(catalogue: &Catalogue) -> anyhow::Result<Option<Served>> {
    if catalogue.run()?.is_none() {
        return Ok(Some(shipped()));
    }
    let (store, wanted) = (catalogue.store(), catalogue.wanted()?);
    let book = wanted.book.map(|id| store.book_bytes(id)).transpose()?;
    Ok(wanted
        .latest
        .map(|id| store.net_bytes(id))
        .transpose()?
        .map(|weights| Served { weights, book }))
}

pub fn reviewer(config: &Config, served: Served, cancel: &Cancel) -> anyhow::Result<Reviewer> {
    let (engine, teacher) =
        ((served, Nodes(config.gate.visitor_nodes)), (&config.teacher, config.teachers()));
    Reviewer::start(&config.review, engine, teacher, cancel).context("the review cannot start")
}

pub fn shipped() -> Served {
    Served { weights: Net::SHIPPED.to_vec(), book: Some(Book::shipped().to_string().into_bytes()) }
}

/// What is in a folder of the user's, less what is hidden.
pub fn visible(dir: &Path) -> yonabe_storage::Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(paths_in(dir)?.into_iter().filter(|path| !name_of(path).starts_with('.')))
}

/// Stores a review with the line that it proposes, and gives its number and a sentence on it.
pub fn keep_review(
    catalogue: &Catalogue,
    review: &Review,
    lesson: &Shard,
) -> anyhow::Result<(u32, String)> {
    let number = catalogue.record_review(review, lesson)?;
    let (file, moves) = (&review.file, plural(review.blunders.len() as u64, "move"));
    let mut summary = format!("review {number}, of {file}, found {moves} to learn from");
    if let Some(opening) = proposal(review)?
        && let Some(line) = catalogue.propose_line(&opening, Some(number))?
    {
        summary += &format!(
            ", and proposes its first {} moves as line {id}; the run takes that up if it proves \
             weak, or if you type `yonabe line add NAME {id}`",
            opening.moves.moves().len(),
            id = line.id,
        );
    }
    Ok((number, summary))
}

fn proposal(review: &Review) -> anyhow::Result<Option<Opening>> {
    let Some((count, side)) = review.line_moves.zip(review.side) else { return Ok(None) };
    let mut moves = Game::new(review.sfen.parse()?);
    for row in &review.moves[..count] {
        moves.play(row.played.parse()?)?;
    }
    Ok(Line::check(&moves, &Cancel::default()).is_ok().then_some(Opening { moves, side }))
}
