//! Turning what other programs wrote into shards of a run.

use std::collections::HashSet;
use std::mem::take;

use serde::Serialize;
use yonabe_engine::{Position, Score};
use yonabe_records::{
    DrawReason, Ending, Example, Fingerprint, GameRecord, GameResult, Label, LabelKind, Origin,
    Record, Shard, TeacherInfo, WinReason,
};

use crate::catalogue::IMPORTED_FROM;
use crate::{Catalogue, Result};

/// A shard of games is stored once it has this many of them, or of their positions.
const SHARD_GAMES: usize = 10_000;
const SHARD_POSITIONS: usize = 20_000;
/// Labels come with no games. So that some can be held out, runs of this many pass for one.
const RUN_LABELS: usize = 128;
/// Shogi has far fewer draws than this share. A file with more writes 0 for "no result".
const MOST_DRAWS: f64 = 0.5;

/// How much an import has added, and how much the run had already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Imported {
    /// New games, and positions on their own.
    pub games: u64,
    /// Positions that wait for the teacher.
    pub positions: u64,
    /// Positions that came with their labels.
    pub labels: u64,
    /// Games and labels that had been imported before.
    pub known: u64,
    /// Composed problems that no game could reach, and which would teach a net nothing.
    pub impossible: u64,
}

/// A file whose labels are to be trained on.
pub struct LabelFile {
    source: TeacherInfo,
    rescale: Box<dyn Fn(Score) -> Score>,
}

impl LabelFile {
    /// The file with this `name` that begins with these labels. Its scores go through `rescale`.
    pub fn new(name: &str, first: &[Example], rescale: impl Fn(Score) -> Score + 'static) -> Self {
        // Enough to tell it from another of its name, and few enough that it may grow.
        let fingerprint = fingerprint(&first[..first.len().min(RUN_LABELS)]).short();
        let settings = [("fingerprint".into(), fingerprint)].into();
        let source = TeacherInfo { name: format!("{IMPORTED_FROM}{name}"), settings };
        Self { source, rescale: Box::new(rescale) }
    }
}

/// Adds games and labels to a run, whether or not its daemon is at work.
pub struct Importer<'a> {
    catalogue: &'a Catalogue,
    /// Games that are yet to be stored.
    shard: Shard,
    fingerprints: HashSet<Fingerprint>,
    /// What has been stored.
    total: Imported,
}

impl<'a> Importer<'a> {
    /// Labels are stored, and recognised, in blocks of this many.
    pub const BLOCK: usize = 250_000;

    /// An importer into a catalogue that is open for writing.
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self {
            catalogue,
            shard: Shard::default(),
            fingerprints: HashSet::new(),
            total: Imported::default(),
        }
    }

    /// Adds a game, unless the run has one with the same start and moves.
    pub fn add_game(&mut self, game: GameRecord) -> Result<()> {
        if !game.start.is_possible() {
            self.total.impossible += 1;
            return Ok(());
        }
        let moves = game.moves.iter().flat_map(|played| played.mv.bits().to_le_bytes());
        let text: Vec<_> = game.start.with_ply(1).to_string().bytes().chain(moves).collect();
        let fingerprint = Fingerprint::of(&text);
        if self.catalogue.has_imported(fingerprint)? || !self.fingerprints.insert(fingerprint) {
            self.total.known += 1;
            return Ok(());
        }
        self.shard.add_game(game);
        let is_full =
            self.shard.games.len() >= SHARD_GAMES || self.shard.records.len() >= SHARD_POSITIONS;
        if is_full { self.store_games() } else { Ok(()) }
    }

    /// Adds up to a [block](Self::BLOCK) of labels from `file`, less those that the run has had.
    ///
    /// Without a `file`, only their positions are kept, for the run's teacher to label. If the run
    /// has had the labels themselves, it stops training on them.
    pub fn add_labels(&mut self, mut labels: &[Example], file: Option<&LabelFile>) -> Result<()> {
        while !labels.is_empty() {
            let (block, rest) = labels.split_at(self.first_block_length(labels)?);
            self.add_block(block, file)?;
            labels = rest;
        }
        Ok(())
    }

    /// The length of a block that the run has had and that `labels` begin with, or else their own.
    fn first_block_length(&self, labels: &[Example]) -> Result<usize> {
        let lengths = self.catalogue.block_lengths(fingerprint(&labels[..1]))?;
        for block in lengths.into_iter().filter_map(|length| labels.get(..length)) {
            if self.catalogue.has_imported(fingerprint(block))? {
                return Ok(block.len());
            }
        }
        Ok(labels.len())
    }

    fn add_block(&mut self, block: &[Example], file: Option<&LabelFile>) -> Result<()> {
        let (head, whole) = (fingerprint(&block[..1]), fingerprint(block));
        let mut shard = Shard::default();
        shard.provenance.seed = whole.seed();
        shard.provenance.teacher = file.map(|file| file.source.clone());
        let draws = block.iter().filter(|it| it.result == Some(GameResult::Draw)).count();
        let has_real_draws = draws as f64 <= MOST_DRAWS * block.len() as f64;
        for run in block.chunks(RUN_LABELS) {
            add_run(&mut shard, run, file, has_real_draws);
        }
        let count = match (self.catalogue.import_block(&shard, head, whole)?, file) {
            (false, _) => &mut self.total.known,
            (true, Some(_)) => &mut self.total.labels,
            (true, None) => &mut self.total.positions,
        };
        *count += block.len() as u64;
        Ok(())
    }

    /// Stores the last games, and says what has been added.
    pub fn finish(mut self) -> Result<Imported> {
        self.store_games().map(|()| self.total)
    }

    fn store_games(&mut self) -> Result<()> {
        let (mut shard, mut seen) = (take(&mut self.shard), HashSet::new());
        let fingerprints: Vec<_> = self.fingerprints.drain().collect();
        let Some(least) = fingerprints.iter().min() else { return Ok(()) };
        shard.provenance.seed = least.seed();
        shard.records.retain(|record| seen.insert(record.position));
        self.catalogue.import_games(&shard, &fingerprints)?;
        self.total.games += shard.games.len() as u64;
        self.total.positions += shard.records.len() as u64;
        Ok(())
    }
}

fn fingerprint(labels: &[Example]) -> Fingerprint {
    let essence = |it: &Example| it.position.0.into_iter().chain(it.score.bits().to_le_bytes());
    Fingerprint::of(&labels.iter().flat_map(essence).collect::<Vec<_>>())
}

/// A record has the result of its game, so each result in `run` gets a game with no moves.
fn add_run(shard: &mut Shard, run: &[Example], file: Option<&LabelFile>, has_real_draws: bool) {
    let first = shard.games.len();
    for &Example { position, score, best, ply, result } in run {
        let win = |winner| Ending::Win { winner, by: WinReason::Adjudication };
        let ending = match result {
            Some(GameResult::Win) => win(position.side_to_move()),
            Some(GameResult::Loss) => win(!position.side_to_move()),
            Some(GameResult::Draw) if has_real_draws => Ending::Draw(DrawReason::MoveLimit),
            Some(GameResult::Draw) | None => Ending::Unfinished,
        };
        let known = shard.games[first..].iter().position(|game| game.ending == ending);
        let game = known.map_or(shard.games.len(), |place| first + place) as u32;
        let stand_in = || GameRecord { start: Position::start(), moves: Vec::new(), ending };
        shard.games.extend(known.is_none().then(stand_in));
        let label =
            file.map(|it| Label { score: (it.rescale)(score), best, kind: LabelKind::Search });
        shard.records.push(Record { position, ply, game, origin: Origin::Played, label });
    }
}
