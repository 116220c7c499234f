//! An outside engine as a teacher: asked, and started again when it fails.

use std::time::Duration;

use yonabe_engine::Game;
use yonabe_records::{LabelKind, Record};
use yonabe_stage::{Backoff, Cancel, Progress};
use yonabe_usi::{EVALUATION_BLOCK, Engine, EngineSpec};

use crate::identity::Identity;
use crate::outcome::{Outcome, shown, unpack};
use crate::{RelabelError, Settings};

/// Failures on one position, asked alone, after which it is set aside.
const MAX_STRIKES: u32 = 2;
/// Failures with no answer between them, after which the teacher is given up.
const MAX_FAILURES_IN_A_ROW: u32 = 8;
/// The wait after the first of those failures. It doubles with each further one.
const BACKOFF: Backoff = Backoff { first: Duration::from_millis(25), longest: Duration::MAX };

/// Starts an engine for the first time, and finds out what it is. Any failure is final.
pub(crate) fn meet(
    spec: &EngineSpec,
    settings: &Settings,
    cancel: &Cancel,
) -> Result<(Engine, Identity), RelabelError> {
    let mut engine = Engine::start(spec, settings.timeout(), cancel)?;
    let static_labels = settings.static_labels
        && match engine.probe_evaluation(cancel) {
            Err(error) if !error.is_cancelled() => {
                tracing::warn!("no static labels, since asking for one was fatal: {error}");
                engine = Engine::start(spec, settings.timeout(), cancel)?;
                false
            }
            found => found?,
        };
    let identity = Identity::of(&mut engine, settings, static_labels, cancel)?;
    Ok((engine, identity))
}

/// An outside teacher at work on one unit.
pub(crate) struct OutsideTeacher<'a> {
    pub spec: &'a EngineSpec,
    /// Empty until the engine is needed, and after it has failed.
    pub engine: &'a mut Option<Engine>,
    pub identity: &'a Identity,
    pub settings: &'a Settings,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
    /// Counts restarts. Without it there are none, and the first failure is an error.
    pub restarts: Option<&'a mut u64>,
}

impl OutsideTeacher<'_> {
    /// One outcome for each record, however often the engine has to be restarted.
    pub fn teach(
        &mut self,
        kind: LabelKind,
        records: &[&Record],
    ) -> Result<Vec<Outcome>, RelabelError> {
        let mut outcomes = Vec::with_capacity(records.len());
        // A stream that fails does not say where, so its next block is asked one at a time.
        let mut suspects = 0..0;
        let (mut failures, mut strikes) = (0, 0);
        while outcomes.len() < records.len() {
            let next = outcomes.len();
            let alone = kind == LabelKind::Search || suspects.contains(&next);
            let batch = if alone { &records[next..=next] } else { &records[next..] };

            let mut engine = match self.engine.take().map_or_else(|| self.restart(), Ok) {
                Ok(engine) => engine,
                Err(error) => {
                    self.recover(error, &mut failures)?;
                    continue;
                }
            };
            let attempt = match kind {
                LabelKind::Static => self.evaluate(&mut engine, batch, &mut outcomes),
                LabelKind::Search => self.search(&mut engine, batch[0], &mut outcomes),
            };
            if outcomes.len() > next {
                (failures, strikes) = (0, 0);
            }
            let Err(error) = attempt else {
                *self.engine = Some(engine);
                continue;
            };
            drop(engine);
            self.recover(error, &mut failures)?;
            if !alone {
                suspects = outcomes.len()..outcomes.len() + EVALUATION_BLOCK;
            } else if strikes + 1 < MAX_STRIKES {
                strikes += 1;
            } else {
                tracing::warn!("set aside {}, on which the teacher fails", unpack(batch[0])?);
                outcomes.push(Outcome::SetAside);
                self.progress.advance(1);
                strikes = 0;
            }
        }
        Ok(outcomes)
    }

    fn evaluate(
        &self,
        engine: &mut Engine,
        records: &[&Record],
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), RelabelError> {
        // A bad record ends the stream, and so comes first in the next call.
        unpack(records[0])?;
        let positions = records.iter().map_while(|record| shown(record, self.settings).ok());
        Ok(engine.evaluate(positions, self.cancel, |scores| {
            outcomes.extend(scores.iter().copied().map(Outcome::evaluated));
            self.progress.advance(scores.len() as u64);
        })?)
    }

    fn search(
        &self,
        engine: &mut Engine,
        record: &Record,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), RelabelError> {
        let Self { settings, cancel, .. } = *self;
        if outcomes.is_empty() {
            engine.new_game(cancel)?;
        }
        let position = unpack(record)?;
        outcomes.push(match Outcome::by_the_rules(&position) {
            Some(outcome) => outcome,
            None => {
                let (game, go) = (Game::new(position), settings.go(self.identity.static_labels));
                let answer = engine.search(&game, &go, settings.timeout(), cancel)?;
                if answer.overran {
                    return Err(RelabelError::TooSlow(settings.timeout_seconds));
                }
                Outcome::answered(record, &position, &answer)
            }
        });
        self.progress.advance(1);
        Ok(())
    }

    fn restart(&self) -> Result<Engine, RelabelError> {
        let Self { settings, cancel, .. } = *self;
        let mut engine = Engine::start(self.spec, settings.timeout(), cancel)?;
        let static_labels = self.identity.static_labels && engine.probe_evaluation(cancel)?;
        self.identity.recognise(&Identity::of(&mut engine, settings, static_labels, cancel)?)?;
        Ok(engine)
    }

    /// Waits before another try, or passes the error on if there is no point in one.
    fn recover(&mut self, error: RelabelError, failures: &mut u32) -> Result<(), RelabelError> {
        let is_final = matches!(error, RelabelError::Cancelled(_) | RelabelError::BadRecord { .. });
        let Some(restarts) = self.restarts.as_deref_mut().filter(|_| !is_final) else {
            return Err(error);
        };
        *failures += 1;
        if *failures == MAX_FAILURES_IN_A_ROW {
            return Err(RelabelError::KeepsFailing { failures: *failures, last: Box::new(error) });
        }
        tracing::warn!("restarting after a failure; {error}");
        *restarts += 1;
        Ok(self.cancel.sleep(BACKOFF.after(*failures))?)
    }
}
