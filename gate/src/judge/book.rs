//! Whether an opening book may replace the run's.

use yonabe_records::BookId;
use yonabe_storage::{Pairing, Purpose, Verdict, VerdictKind};

use super::gate::own_side;
use super::{Arena, GateError, Settings};
use crate::{Conclusion, Model, Side, Sprt, Terms};

/// A book is wanted for its variety and its instant replies, so it has to prove that it costs no
/// strength, and not that it adds some.
const TEST: Sprt =
    Sprt { elo0: -40.0, elo1: 0.0, model: Model::Normalized, alpha: 0.04, beta: 0.1 };
const MAX_GAMES: u32 = 2400;

impl Arena<'_> {
    /// Plays the champion with `candidate` against the champion with the run's book, if it has one,
    /// from the candidate's own positions. If it only adds the defence of a `line`, games start
    /// where the two books differ.
    pub fn judge_book(
        &self,
        candidate: BookId,
        line: Option<u32>,
        settings: &Settings,
    ) -> Result<Verdict, GateError> {
        let (champion, books) = (self.ledger.champion()?, [Some(candidate), self.ledger.book()?]);
        let names =
            books.map(|book| book.map_or("no book".into(), |id| format!("book {}", id.short())));
        let sides = books.map(|book| Side { book, ..own_side(champion, settings.nodes) });
        let games = MAX_GAMES.min(settings.max_games.unwrap_or(u32::MAX));
        let usual = Terms::new(sides, games, self.seed);
        let terms = || Ok(Terms { sprt: Some(TEST), only_book_changes: line.is_some(), ..usual });
        let [first, second] = names;
        let pairing = Pairing { generation: None, purpose: Purpose::Book, first, second, line };
        let ((_, standing), rival) = (self.play(&pairing, None, terms)?, &pairing.second);
        let (kind, outcome) = match standing.conclusion {
            Some(Conclusion::Accepted) => (VerdictKind::Promoted, "it is no worse than"),
            Some(Conclusion::Rejected) => (VerdictKind::Rejected, "it is worse than"),
            Some(Conclusion::Void) => (VerdictKind::Void, "faults voided its test against"),
            _ => (
                VerdictKind::Undecided,
                "it had too few games or positions to prove itself against",
            ),
        };
        Ok(Verdict { kind, reason: format!("{outcome} {rival} ({standing})") })
    }
}
