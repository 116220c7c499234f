use std::error::Error;

use yonabe_gate::{Assets, Executor, Match, MatchError, Model, PairBatch, Sprt, Terms};
use yonabe_records::Shard;
use yonabe_stage::{Cancel, Silent};

use crate::fixtures::{assets, play, uneven};

/// Plays batches from their descriptions, the last first.
struct Backwards;

impl Executor for Backwards {
    fn capacity(&self) -> usize {
        3
    }

    fn execute(
        &self,
        batches: Vec<PairBatch>,
        assets: &Assets,
        finished: &dyn Fn(usize, Shard),
        cancel: &Cancel,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        assert!(batches.len() <= self.capacity());
        for (index, batch) in batches.iter().enumerate().rev() {
            let batch: PairBatch = serde_json::from_str(&serde_json::to_string(batch)?)?;
            finished(index, batch.play(assets, cancel)?);
        }
        Ok(())
    }
}

#[test]
fn a_test_at_a_place_stops_at_the_same_pair_with_the_same_result() {
    let sprt = Sprt { elo0: 0.0, elo1: 200.0, model: Model::Logistic, alpha: 0.05, beta: 0.05 };
    let terms = &Terms { sprt: Some(sprt), ..uneven(60) };
    let (threads, cancel) = (1.try_into().unwrap(), &Cancel::default());
    let away = Match {
        terms,
        assets: &assets(),
        threads,
        executor: Some(&Backwards),
        allowance: None,
        progress: &Silent,
        cancel,
    };
    let away = away.play(&[], |_, _| Ok::<_, MatchError>(())).unwrap();
    assert!(away.games < 60);
    assert_eq!(away, play(terms, 2).0);
}
