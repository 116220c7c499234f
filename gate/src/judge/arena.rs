//! Keeps matches in the run, and resumes them from it.

use std::num::NonZeroUsize;
use std::time::Duration;

use yonabe_records::GameRecord;
use yonabe_stage::{Cancel, Progress, Seed, Uptime};
use yonabe_storage::{self as storage, LlrPoint, Pairing, Purpose, Spent};
use yonabe_usi::EngineOption;

use super::{GateError, Ledger};
use crate::{
    Allowance, Conclusion, Contestant, Executor, Match, MatchError, Pentanomial, Standing, Terms,
};

/// About this many points of a test's path are kept for its chart.
const PATH_POINTS: usize = 200;

/// Fewer pairs than this could never show a clear loss, so every longer check plays them.
pub(super) const MIN_CHECK_PAIRS: u32 = 6;

/// Where a run's matches are played and kept.
#[derive(Clone, Copy)]
pub struct Arena<'a> {
    /// Where matches are recorded.
    pub ledger: Ledger<'a>,
    /// The run's seed.
    pub seed: Seed,
    /// The threads that it may keep busy, those of outside engines included.
    pub threads: NonZeroUsize,
    /// Where tests are played instead. A match that has only so much time stays on the threads,
    /// since it could spend all of that in a queue.
    pub executor: Option<&'a dyn Executor>,
    /// Counts games.
    pub progress: &'a dyn Progress,
    /// Stops the match that is under way.
    pub cancel: &'a Cancel,
}

impl Arena<'_> {
    /// Plays a match and returns its terms and final standing.
    ///
    /// One that its generation has begun keeps its own terms, and `terms` is not called.
    pub(super) fn play(
        &self,
        pairing: &Pairing,
        allowance: Option<Duration>,
        terms: impl FnOnce() -> Result<Terms, GateError>,
    ) -> Result<(Terms, Standing), GateError> {
        let (mut since, executor) = (Uptime::now(), self.executor.filter(|_| allowance.is_none()));
        let mut spent = || {
            let wall = std::mem::replace(&mut since, Uptime::now()).elapsed();
            // An executor accounts for its own cores.
            Spent { wall, core: wall * executor.map_or(self.threads.get() as u32, |_| 0) }
        };
        let entry = self.begin(pairing, terms)?;
        let terms: Terms = serde_json::from_value(entry.settings)
            .map_err(|cause| GateError::Terms { id: entry.id, cause })?;
        let stored = self.ledger.games(entry.id)?;
        let used = match entry.standing.conclusion {
            Some(_) => Duration::MAX,
            None => thinking_time(&stored) / self.threads.get() as u32,
        };
        let is_own = terms.sides.iter().all(|it| matches!(it.contestant, Contestant::Own(_)));
        let least_pairs = match pairing.purpose {
            Purpose::Check => MIN_CHECK_PAIRS,
            // Or a busy machine could leave a night's gain unmeasured.
            Purpose::Anchor if is_own => 1,
            _ => 0,
        };
        let mut unit = entry.units;
        let outcome = Match {
            terms: &terms,
            assets: &self.ledger.assets(&terms)?,
            threads: games_at_once(&terms, self.threads),
            executor,
            allowance: allowance
                .map(|time| Allowance { time: time.saturating_sub(used), least_pairs }),
            progress: self.progress,
            cancel: self.cancel,
        }
        .play(&stored, |games, standing| {
            self.ledger.record_games((entry.id, unit), games, &row(standing, &terms), spent())?;
            unit += 1;
            Ok::<(), GateError>(())
        });
        if let Err(GateError::Match(MatchError::Engine(_))) = outcome {
            let conclusion = Some(Conclusion::NoEngine);
            let standing = storage::Standing { conclusion, ..entry.standing };
            self.ledger.end_match(entry.id, &standing, spent())?;
        }
        let standing = outcome?;
        self.ledger.end_match(entry.id, &row(&standing, &terms), spent())?;
        Ok((terms, standing))
    }

    fn begin(
        &self,
        pairing: &Pairing,
        terms: impl FnOnce() -> Result<Terms, GateError>,
    ) -> Result<storage::Match, GateError> {
        let begun = match pairing.generation {
            Some(number) => self.ledger.matches(number)?,
            None => self.ledger.matches_for(pairing.purpose)?,
        };
        let resumes =
            |entry: &&storage::Match| entry.pairing == *pairing && pairing.generation.is_some();
        if let Some(entry) = begun.iter().find(resumes) {
            return Ok(entry.clone());
        }
        let number = pairing.generation.unwrap_or(0);
        let seed = self.seed.derive("matches", number.into()).derive("match", begun.len() as u64);
        Ok(self.ledger.begin_match(pairing, &Terms { seed, ..terms()? })?)
    }
}

/// The pairs of a match in the catalogue, unless it was void.
pub(super) fn usable_pairs(entry: &storage::Match) -> Option<Pentanomial> {
    let is_void = entry.standing.conclusion == Some(Conclusion::Void);
    (!is_void).then(|| Pentanomial(entry.standing.pairs.map(|count| count as u32)))
}

/// Players take turns, so a game needs the threads of its greedier side.
fn games_at_once(terms: &Terms, threads: NonZeroUsize) -> NonZeroUsize {
    let [first, second] = terms.sides.each_ref().map(|side| match &side.contestant {
        Contestant::Own(_) => NonZeroUsize::MIN,
        Contestant::Usi(spec) => EngineOption::threads(&spec.options),
    });
    NonZeroUsize::new(threads.get() / first.max(second)).unwrap_or(NonZeroUsize::MIN)
}

fn thinking_time(games: &[GameRecord]) -> Duration {
    games.iter().flat_map(|game| &game.moves).map(|played| played.time).sum()
}

fn row(standing: &Standing, terms: &Terms) -> storage::Standing {
    let elo = (standing.pairs.pairs() > 0).then(|| standing.pairs.elo());
    // Thinned from the end, which is the point that matters.
    let path = standing.llr_path.iter().enumerate().rev();
    let path = path.step_by(standing.llr_path.len() / PATH_POINTS + 1).rev();
    storage::Standing {
        pairs: standing.pairs.0.map(u64::from),
        wins: standing.wins.into(),
        draws: standing.draws.into(),
        losses: standing.losses.into(),
        faults: standing.faults().into(),
        duplicate_pairs: standing.duplicate_pairs.into(),
        elo: elo.map(|elo| elo.value),
        elo_error: elo.map(|elo| elo.error),
        llr_path: path.map(|(before, &llr)| LlrPoint { pairs: before as u64 + 1, llr }).collect(),
        llr_bounds: terms.sprt.map(|sprt| sprt.llr_bounds()),
        conclusion: standing.conclusion,
    }
}
