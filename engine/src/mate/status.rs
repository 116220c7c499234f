//! What is known about a mate problem, and about each of its positions.

use crate::{Hand, Move};

/// The answer to a mate problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// The side to move forces mate. These moves, for both sides, end in one; it need not be the
    /// shortest.
    Mate(Vec<Move>),
    /// No series of checks forces mate.
    NoMate,
    /// The search ended before it could tell.
    Unknown,
}

/// The proof or disproof number of what cannot be done.
pub(super) const INFINITE: u32 = u32::MAX;

/// How the attack stands in one position. Every hand is the attacker's, which within one problem
/// also tells the defender's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// Undecided, with estimates of how many more positions must be settled to decide it each way.
    Open { proof: u32, disproof: u32 },
    /// Mate in at most `plies`, on this board with `hand` or more.
    Mate { hand: Hand, plies: u16 },
    /// No mate, on this board with `hand` or less.
    Escape { hand: Hand },
    /// No mate that does not first come back to an earlier position of the line, the earliest of
    /// which is at `ply`. This holds only after the moves whose hash is `line`.
    Cycle { ply: u16, line: u32 },
}

impl Status {
    /// The costs of showing that the attacker, or else the defender, wins and that it loses.
    pub(super) const fn costs(self, for_attacker: bool) -> Costs {
        let (proof, disproof) = match self {
            Self::Open { proof, disproof } => (proof, disproof),
            Self::Mate { .. } => (0, INFINITE),
            Self::Escape { .. } | Self::Cycle { .. } => (INFINITE, 0),
        };
        if for_attacker {
            Costs { win: proof, loss: disproof }
        } else {
            Costs { win: disproof, loss: proof }
        }
    }
}

/// Proof and disproof numbers from one side's point of view: φ and δ in the literature.
#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    pub(super) win: u32,
    pub(super) loss: u32,
}

impl Costs {
    /// As thresholds, these let a search run until its position is decided.
    pub(super) const UNLIMITED: Self = Self { win: INFINITE, loss: INFINITE };
}
