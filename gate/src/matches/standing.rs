use std::fmt;

use serde::Serialize;
use yonabe_records::FaultKind;
use yonabe_storage::Conclusion;

use crate::Pentanomial;

/// A match so far, from the first side's view.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    /// Games played, scored or not.
    pub games: u32,
    /// The scored pairs.
    pub pairs: Pentanomial,
    /// Games won in those pairs.
    pub wins: u32,
    /// Games drawn in them.
    pub draws: u32,
    /// Games lost in them.
    pub losses: u32,
    /// Scored pairs whose two games were the same. Each is one sample, and a level one.
    pub identical_pairs: u32,
    /// Pairs left out for repeating a game of an earlier pair.
    pub duplicate_pairs: u32,
    /// How the first side behaved, and the second.
    pub conduct: [Conduct; 2],
    /// The log-likelihood ratio after each scored pair, if the terms have a test.
    #[serde(skip)]
    pub llr_path: Vec<f64>,
    /// Why the match is over, once it is.
    pub conclusion: Option<Conclusion>,
}

/// What one side did that a sound engine would not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Conduct {
    /// Games that it broke off. Neither game of such a pair is scored.
    pub faults: Faults,
    /// Moves outside its book that showed no sign of a search.
    pub unsearched_moves: u32,
}

/// Faults by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Faults {
    /// Its process ended, or stopped making sense.
    pub crashes: u32,
    /// It did not answer in time.
    pub timeouts: u32,
    /// It chose a move that is not legal.
    pub illegal_moves: u32,
    /// It declared a win that it did not have.
    pub false_declarations: u32,
}

impl Standing {
    /// The log-likelihood ratio, once the terms' test has a pair to go on.
    pub fn llr(&self) -> Option<f64> {
        self.llr_path.last().copied()
    }

    /// Faults of both sides.
    pub fn faults(&self) -> u32 {
        self.conduct.iter().map(|conduct| conduct.faults.total()).sum()
    }

    /// Whether the results must not be used.
    pub fn is_void(&self) -> bool {
        self.conclusion == Some(Conclusion::Void)
    }
}

impl Faults {
    /// Faults of every kind.
    pub fn total(&self) -> u32 {
        self.crashes + self.timeouts + self.illegal_moves + self.false_declarations
    }

    pub(super) fn record(&mut self, kind: FaultKind) {
        *match kind {
            FaultKind::Crash => &mut self.crashes,
            FaultKind::Timeout => &mut self.timeouts,
            FaultKind::IllegalMove => &mut self.illegal_moves,
            FaultKind::FalseDeclaration => &mut self.false_declarations,
        } += 1;
    }
}

/// `+40 =1 -19, Elo +127 ± 88, LLR 3.21`, and any faults and unsearched moves.
impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)?;
        if self.pairs.pairs() > 0 {
            write!(f, ", Elo {}", self.pairs.elo())?;
        }
        if let Some(llr) = self.llr() {
            write!(f, ", LLR {llr:.2}")?;
        }
        let unsearched = self.conduct.iter().map(|conduct| conduct.unsearched_moves).sum();
        [("faults", self.faults()), ("unsearched moves", unsearched)]
            .iter()
            .filter(|(_, count)| *count > 0)
            .try_for_each(|(what, count)| write!(f, ", {what}: {count}"))
    }
}

/// `none`, or the kinds that occurred: `crashes 2, time-outs 1`.
impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            ("crashes", self.crashes),
            ("time-outs", self.timeouts),
            ("illegal moves", self.illegal_moves),
            ("false declarations", self.false_declarations),
        ];
        let seen = kinds.iter().filter(|(_, count)| *count > 0);
        let seen: Vec<_> = seen.map(|(kind, count)| format!("{kind} {count}")).collect();
        if seen.is_empty() { f.write_str("none") } else { f.write_str(&seen.join(", ")) }
    }
}
