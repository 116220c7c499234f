//! How much a teacher has left to teach: its evaluation plays the champion's, in our own search.
//! Static labels say nothing of threats, so neither side sees those.

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::{Evaluator, Nodes};
use yonabe_gate::{Allowance, Assets, Contestant, Elo, Match, MatchError, Side, Terms};
use yonabe_records::{EvaluatorId, NetId};
use yonabe_relabel::{Champion, Pool};
use yonabe_selfplay::Control;
use yonabe_stage::{Cancel, Seed, Silent};

/// Searches are tiny, since an engine is asked for each evaluation through a pipe.
const NODES: Nodes = Nodes(100);
const MOST_GAMES: u32 = 1000;
const ALLOWANCE: Allowance = Allowance { time: Duration::from_secs(30), least_pairs: 10 };
/// A lead that is smaller than this is not worth a night.
const LEAST_LEAD: f64 = 15.0;
/// A lead of this is worth trying, even from too few games to prove it.
const LIKELY_LEAD: f64 = 50.0;

/// The teacher's lead over one champion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Headroom {
    pub champion: EvaluatorId,
    pub elo: f64,
    pub error: f64,
    pub games: u64,
}

impl Headroom {
    /// `None` for a teacher that has no static evaluation.
    pub fn measure(
        teachers: &Pool,
        champion: &Champion,
        (threads, most_games): (NonZeroUsize, Option<u32>),
        cancel: &Cancel,
    ) -> anyhow::Result<Option<Self>> {
        let ids = [NetId::of(b"the teacher").into(), champion.id];
        let sides = ids.map(|id| Side::new(Contestant::Own(id), Control::Nodes(NODES)));
        let games = most_games.map_or(MOST_GAMES, |most| most.min(MOST_GAMES));
        let terms = &Terms::new(sides, games, Seed(1));
        let play = |teacher: Evaluator, cancel: &Cancel| {
            let evaluators =
                ids.into_iter().zip([teacher, champion.evaluator.without_threats()]).collect();
            let (assets, allowance) =
                (&Assets { evaluators, ..Assets::default() }, Some(ALLOWANCE));
            Match { terms, assets, threads, executor: None, allowance, progress: &Silent, cancel }
                .play(&[], |_, _| Ok::<(), MatchError>(()))
        };
        let standing = teachers.with_evaluator(cancel, play)?.transpose()?;
        Ok(standing.map(|standing| {
            let Elo { value, error } = standing.pairs.elo();
            Self { champion: champion.id, elo: value, error, games: 2 * standing.pairs.pairs() }
        }))
    }

    pub fn is_positive(self) -> bool {
        proves_lead(self.elo, self.error, 0.0)
    }

    fn is_clear(self) -> bool {
        proves_lead(self.elo, self.error, LEAST_LEAD)
    }

    pub fn is_promising(self) -> bool {
        self.is_clear() || self.elo > LIKELY_LEAD
    }

    fn is_negative(self) -> bool {
        proves_lead(-self.elo, self.error, LEAST_LEAD)
    }
}

/// It compares shares of the points, since Elo's error bar is far too wide below a large lead.
fn proves_lead(elo: f64, error: f64, least: f64) -> bool {
    let share = |elo: f64| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
    share(elo) - error * (share(elo + 0.5) - share(elo - 0.5)) > share(least)
}

/// What the night can bring, in a sentence.
impl fmt::Display for Headroom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (standing, forecast) = match (self.is_clear(), self.is_negative()) {
            (true, _) => ("stronger than", "a night can bring much of that lead"),
            (_, true) => (
                "weaker than",
                "its labels would do harm, and any gain has to come from the run's own games",
            ),
            _ if self.is_promising() => {
                ("perhaps stronger than", "its first candidates will tell what a night can bring")
            }
            _ if self.is_positive() => ("a little stronger than", "only small gains are left"),
            _ => ("about level with", "only the small gains of the run's own games are left"),
        };
        let Self { elo, error, games, .. } = self;
        write!(
            f,
            "the teacher's evaluation is {standing} the champion's \
             ({elo:+.0} ± {error:.0} Elo in {games} games), so {forecast}"
        )
    }
}
