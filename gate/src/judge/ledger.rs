//! All that the gate reads from a run, and all that it writes there.

use yonabe_engine::{Evaluator, Net};
use yonabe_records::{BookId, EvaluatorId, GameRecord, Provenance, Record, Shard};
use yonabe_storage::{
    Blunder, Catalogue, Line, Match, MatchId, Pairing, Purpose, Result, ShardSource, Spent,
    Standing,
};

use super::rating_ladder::SHIPPED;
use crate::{Assets, Terms};

/// The gate's view of a run.
#[derive(Clone, Copy)]
pub struct Ledger<'a>(&'a Catalogue);

impl<'a> Ledger<'a> {
    /// The ledger of the run with this catalogue.
    pub const fn new(catalogue: &'a Catalogue) -> Self {
        Self(catalogue)
    }

    pub(super) fn champion(self) -> Result<EvaluatorId> {
        self.0.champion()
    }

    /// Generation zero and every promoted net, oldest first.
    pub(super) fn champions(self) -> Result<Vec<EvaluatorId>> {
        self.0.champions()
    }

    pub(super) fn book(self) -> Result<Option<BookId>> {
        Ok(self.0.wanted()?.book)
    }

    /// False for a net that has been pruned or lost.
    pub(super) fn can_load(self, id: EvaluatorId) -> Result<bool> {
        id.net().map_or(Ok(true), |id| Ok(self.0.net(id)?.is_some_and(|net| net.kept)))
    }

    /// The champion that the night of the last promotion began with.
    pub(super) fn nights_first_champion(self) -> Result<Option<EvaluatorId>> {
        Ok(self.0.champions_night()?.map(|night| night.first_champion))
    }

    /// Every run has the shipped net, as the rating ladder.
    pub(super) fn evaluator(self, id: EvaluatorId) -> Result<Evaluator> {
        if id == *SHIPPED { Ok(Net::shipped().into()) } else { self.0.store().evaluator(id) }
    }

    pub(super) fn evaluators(self, [a, b]: [EvaluatorId; 2]) -> Result<[Evaluator; 2]> {
        Ok([self.evaluator(a)?, self.evaluator(b)?])
    }

    pub(super) fn assets(self, terms: &Terms) -> Result<Assets> {
        Assets::load(terms, |id| self.evaluator(id), |id| self.0.store().book(id))
    }

    /// The labelled shards of self-play, newest first. Each is read when it is reached.
    pub(super) fn labels(self) -> Result<impl Iterator<Item = Result<(Provenance, Vec<Record>)>>> {
        let shards = self.0.labelled_shards()?.into_iter().rev();
        let played = shards.filter(|shard| shard.source == ShardSource::Play);
        Ok(played.map(move |shard| self.0.store().records(shard.id)))
    }

    /// The positions of the newest `count` reviews.
    pub(super) fn lessons(self, count: usize) -> Result<Vec<Record>> {
        let shards = self.0.lessons()?.into_iter().rev().take(count);
        let records = shards.map(|shard| Ok(self.0.store().records(shard.id)?.1));
        Ok(records.collect::<Result<Vec<_>>>()?.concat())
    }

    pub(super) fn blunders(self, count: usize) -> Result<Vec<Blunder>> {
        self.0.blunders(u32::MAX, count)
    }

    /// What a generation has taken on the clock so far.
    pub(super) fn seconds_in(self, generation: u32) -> Result<f64> {
        Ok(self.0.stage_times(Some(generation))?.iter().map(|time| time.wall_seconds).sum())
    }

    /// What the run has taken, summed over threads.
    pub(super) fn core_seconds(self) -> Result<f64> {
        Ok(self.0.stage_times(None)?.iter().fold(0.0, |sum, time| sum + time.core_seconds))
    }

    pub(super) fn matches(self, generation: u32) -> Result<Vec<Match>> {
        self.0.matches(generation)
    }

    pub(super) fn matches_for(self, purpose: Purpose) -> Result<Vec<Match>> {
        self.0.matches_for(purpose)
    }

    pub(super) fn line_matches(self, line: u32) -> Result<Vec<Match>> {
        self.0.line_matches(line)
    }

    pub(super) fn open_lines(self) -> Result<Vec<Line>> {
        Ok(self.0.lines()?.into_iter().filter(Line::is_open).collect())
    }

    pub(super) fn games(self, id: MatchId) -> Result<Vec<GameRecord>> {
        let games = self.0.match_shards(id)?.into_iter().map(|it| self.0.store().games(it.id));
        Ok(games.collect::<Result<Vec<_>>>()?.concat())
    }

    pub(super) fn begin_match(self, pairing: &Pairing, terms: &Terms) -> Result<Match> {
        self.0.begin_match(pairing, terms)
    }

    /// Stores a batch of games, and records it with the standing that includes it.
    pub(super) fn record_games(
        self,
        (id, unit): (MatchId, u32),
        games: &Shard,
        standing: &Standing,
        spent: Spent,
    ) -> Result<()> {
        let games = self.0.store().put_shard(games)?;
        self.0.record_match_unit(id, unit, &games, standing, spent).map(drop)
    }

    /// Records how a match ended, and the time since its last batch.
    pub(super) fn end_match(self, id: MatchId, standing: &Standing, spent: Spent) -> Result<()> {
        self.0.update_match(id, standing)?;
        self.0.current_generation()?.map_or(Ok(()), |it| self.0.add_time(it.number, spent))
    }
}
