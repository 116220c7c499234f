//! Plays pairs on several threads and counts them in the order they were started.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use yonabe_records::{Ending, GameRecord, Provenance, Shard};
use yonabe_stage::{Cancel, Cancelled, Progress, Uptime};

use super::executor::play_remotely;
use super::openings::OpeningQueue;
use super::players::Players;
use super::tally::{Pair, Tally};
use super::{Assets, Conclusion, Executor, MatchError, Standing, Terms};

/// How long a counted pair may wait to be stored.
const BATCH_AGE: Duration = Duration::from_secs(5);

/// A match that is ready to be played.
///
/// ```
/// use yonabe_engine::Evaluator;
/// use yonabe_gate::{Assets, Contestant, Match, MatchError, Side, Terms};
/// use yonabe_stage::{Cancel, Seed, Silent};
/// use yonabe_records::EvaluatorId::Handwritten;
///
/// let sides = ["nodes 400", "nodes 100"]
///     .map(|nodes| Side::new(Contestant::Own(Handwritten), nodes.parse().unwrap()));
/// let standing = Match {
///     terms: &Terms::new(sides, 4, Seed(1)),
///     assets: &Assets::of(Handwritten, Evaluator::Handwritten),
///     threads: 2.try_into().unwrap(),
///     executor: None,
///     allowance: None,
///     progress: &Silent,
///     cancel: &Cancel::default(),
/// }
/// .play(&[], |_games, _standing| Ok::<(), MatchError>(()))?;
/// assert_eq!(standing.games, 4);
/// # Ok::<(), MatchError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Match<'a> {
    /// What is to be played.
    pub terms: &'a Terms,
    /// The nets and books that the terms name.
    pub assets: &'a Assets,
    /// How many games run at once. At fixed nodes or depth this changes no result.
    pub threads: NonZeroUsize,
    /// Where the games are played instead, which changes no such result either.
    pub executor: Option<&'a dyn Executor>,
    /// Ends the match early. The pairs that are then under way are dropped.
    pub allowance: Option<Allowance>,
    /// Counts games, those of an earlier sitting included.
    pub progress: &'a dyn Progress,
    /// Stops the match, which can then be resumed.
    pub cancel: &'a Cancel,
}

/// How long a match may take.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// On the clock.
    pub time: Duration,
    /// These are played however long they take.
    pub least_pairs: u32,
}

/// A pair with its number, or what stopped a thread.
type Finished = Result<(usize, Pair), MatchError>;

impl Match<'_> {
    /// Plays the match to its conclusion, carrying on from the `stored` games of earlier sittings.
    ///
    /// Every few seconds, and before returning for any reason, the newly counted pairs are handed
    /// to `store` with the standing after them. Those games, in order, are the `stored` of a resume.
    pub fn play<E: From<MatchError>>(
        &self,
        stored: &[GameRecord],
        mut store: impl FnMut(&Shard, &Standing) -> Result<(), E>,
    ) -> Result<Standing, E> {
        let (played, []) = stored.as_chunks() else {
            return Err(MatchError::BrokenPair(stored.len()).into());
        };
        self.terms.sprt.map_or(Ok(()), |sprt| sprt.validate()).map_err(MatchError::from)?;
        let mut tally = Tally::new(self.terms);
        played.iter().for_each(|pair| tally.add(pair));
        self.progress.advance(stored.len() as u64);
        let pairs_left = (self.terms.max_pairs() as usize).saturating_sub(played.len());
        if pairs_left == 0 && !tally.is_over() {
            tally.end(Conclusion::AllPlayed);
        }
        if tally.is_over() {
            return Ok(tally.standing);
        }

        let openings = Mutex::new(OpeningQueue::new(self.terms, self.assets, played, self.cancel)?);
        let stop = self.cancel.child();
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let threads =
                if self.executor.is_some() { 1 } else { self.threads.get().min(pairs_left) };
            for sender in vec![sender; threads] {
                let (openings, stop) = (&openings, &stop);
                scope.spawn(move || {
                    if let Err(error) = self.work(openings, &sender, stop) {
                        // Nobody is listening if the match is already over.
                        sender.send(Err(error)).ok();
                    }
                });
            }
            let outcome = self.count(&receiver, &mut tally, &mut store);
            stop.cancel();
            outcome
        })?;
        Ok(tally.standing)
    }

    fn work(
        &self,
        openings: &Mutex<OpeningQueue>,
        finished: &Sender<Finished>,
        stop: &Cancel,
    ) -> Result<(), MatchError> {
        let openings = || openings.lock().expect("taking an opening does not panic");
        if let Some(executor) = self.executor {
            // Nobody is listening if the match is already over.
            let finished = |number, pair| drop(finished.send(Ok((number, pair))));
            return play_remotely(
                executor,
                (self.terms, self.assets),
                &mut openings(),
                finished,
                stop,
            );
        }
        let mut players = Players::new(self.terms, self.assets, stop)?;
        let take = || openings().take(stop);
        while let Some((number, opening)) = take()? {
            let pair = players.play_pair(&opening, stop)?;
            finished.send(Ok((number, pair))).map_err(|_| Cancelled)?;
        }
        Ok(())
    }

    /// Counts and stores pairs until the match is over or cannot go on.
    fn count<E: From<MatchError>>(
        &self,
        finished: &Receiver<Finished>,
        tally: &mut Tally,
        store: &mut impl FnMut(&Shard, &Standing) -> Result<(), E>,
    ) -> Result<(), E> {
        let provenance = Provenance { seed: self.terms.seed.0, ..Provenance::default() };
        let mut batch = Shard { provenance, ..Shard::default() };
        // Quick pairs wait here for the slower ones that were started before them.
        let mut waiting = BTreeMap::new();
        let started = Uptime::now();
        let mut last_stored = started;
        let mut failure = None;
        while !tally.is_over() && failure.is_none() {
            let allowance = self.allowance.filter(|it| tally.standing.games >= 2 * it.least_pairs);
            let left =
                allowance.map_or(Duration::MAX, |it| it.time.saturating_sub(started.elapsed()));
            if let Some(pair) = waiting.remove(&(tally.standing.games as usize / 2)) {
                tally.add(&pair);
                self.report(&pair, &tally.standing);
                batch.games.extend(pair);
            } else if left.is_zero() {
                tally.end(Conclusion::OutOfTime);
            } else {
                // The threads report a stop, so only the allowance and the batch need a timer.
                match finished.recv_timeout(left.min(BATCH_AGE)) {
                    Ok(Ok((number, pair))) => drop(waiting.insert(number, pair)),
                    Ok(Err(error)) => failure = Some(error),
                    Err(RecvTimeoutError::Disconnected) => tally.end(Conclusion::OutOfOpenings),
                    Err(RecvTimeoutError::Timeout) => {}
                }
            }
            let is_due = tally.is_over() || failure.is_some() || last_stored.elapsed() >= BATCH_AGE;
            if is_due && !batch.games.is_empty() {
                store(&batch, &tally.standing)?;
                batch.games.clear();
                last_stored = Uptime::now();
            }
        }
        match failure {
            // However a thread noticed the stop, the caller hears of it in one form.
            Some(_) if self.cancel.is_cancelled() => Err(MatchError::from(Cancelled).into()),
            Some(error) => Err(error.into()),
            None => Ok(()),
        }
    }

    fn report(&self, pair: &Pair, standing: &Standing) {
        for (black, game) in pair.iter().enumerate() {
            if let Ending::Fault(fault) = &game.ending {
                let culprit = &self.terms.sides[fault.side.index() ^ black].contestant;
                tracing::warn!("{culprit} as {fault}");
            }
        }
        self.progress.advance(2);
        self.progress.note(&standing.to_string());
    }
}
