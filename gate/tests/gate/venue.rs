use std::error::Error;

use yonabe_gate::{Bout, Cast, Match, MatchError, Model, Sprt, Terms, Venue};
use yonabe_stage::{Cancel, Silent};
use yonabe_storage::Shard;

use crate::fixtures::{cast, play, uneven};

/// Plays bouts from their descriptions, the last first.
struct Backwards;

impl Venue for Backwards {
    fn capacity(&self) -> usize {
        3
    }

    fn host(
        &self,
        bouts: Vec<Bout>,
        cast: &Cast,
        finished: &dyn Fn(usize, Shard),
        cancel: &Cancel,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        assert!(bouts.len() <= self.capacity());
        for (index, bout) in bouts.iter().enumerate().rev() {
            let bout: Bout = serde_json::from_str(&serde_json::to_string(bout)?)?;
            finished(index, bout.play(cast, cancel)?);
        }
        Ok(())
    }
}

#[test]
fn a_test_at_a_venue_stops_at_the_same_pair_with_the_same_result() {
    let sprt = Sprt { elo0: 0.0, elo1: 200.0, model: Model::Logistic, alpha: 0.05, beta: 0.05 };
    let terms = &Terms { sprt: Some(sprt), ..uneven(60) };
    let (threads, cancel) = (1.try_into().unwrap(), &Cancel::default());
    let away = Match {
        terms,
        cast: &cast(),
        threads,
        venue: Some(&Backwards),
        allowance: None,
        progress: &Silent,
        cancel,
    };
    let away = away.play(&[], |_, _| Ok::<_, MatchError>(())).unwrap();
    assert!(away.games < 60);
    assert_eq!(away, play(terms, 2).0);
}
