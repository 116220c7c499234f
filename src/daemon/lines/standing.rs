//! What a champion's figures make of a line.

use yonabe_storage::{Estimate, LineState};

/// A line is weak if the champion loses this much more of the win rate in it than elsewhere, which
/// is about 130 centipawns.
const LEAST_EXCESS: f64 = 0.05;
/// And by this many times the error bar, which is three standard errors: the search tries many lines.
const PROOF: f64 = 1.5;

pub(super) fn is_weak(slide: Estimate, usual: Estimate) -> bool {
    slide.value - usual.value >= LEAST_EXCESS.max(PROOF * slide.error.hypot(usual.error))
}

/// The state of a line whose last state was `before`. `elo` is the lead over its first champion.
///
/// A line that was fixed stays so until it is clearly weak, or chance would now and then unfix it.
pub(super) fn state(
    before: LineState,
    [slide, usual]: [Estimate; 2],
    elo: Option<Estimate>,
) -> LineState {
    let is_better = elo.is_some_and(|elo| elo.value > elo.error);
    match before {
        LineState::Proposed if !is_weak(slide, usual) => LineState::Cleared,
        LineState::Fixed if !is_weak(slide, usual) => LineState::Fixed,
        _ if !is_better => LineState::Weak,
        _ if slide.value - usual.value < LEAST_EXCESS => LineState::Fixed,
        _ => LineState::Better,
    }
}

#[cfg(test)]
mod tests {
    use LineState::*;

    use super::*;

    /// The usual slide is 0.06, and the lead's error is 50.
    fn after(before: LineState, slide: f64, elo: Option<f64>) -> LineState {
        let slides = [slide, 0.06].map(|value| Estimate { value, error: 0.02 });
        state(before, slides, elo.map(|value| Estimate { value, error: 50.0 }))
    }

    #[test]
    fn a_proposal_is_taken_up_only_if_it_is_clearly_weak() {
        assert_eq!([0.1, 0.12].map(|slide| after(Proposed, slide, None)), [Cleared, Weak]);
        let noisy = Estimate { value: 0.12, error: 0.05 };
        assert!(!is_weak(noisy, Estimate { value: 0.06, error: 0.02 }));
    }

    #[test]
    fn only_games_make_a_line_better_and_it_is_fixed_once_it_is_like_any_other() {
        assert_eq!([None, Some(40.0)].map(|elo| after(Weak, 0.0, elo)), [Weak; 2]);
        assert_eq!([0.12, 0.1].map(|slide| after(Weak, slide, Some(60.0))), [Better, Fixed]);
    }

    #[test]
    fn a_fixed_line_is_opened_again_by_a_relapse_and_not_by_chance() {
        assert_eq!([0.08, 0.2].map(|slide| after(Fixed, slide, Some(10.0))), [Fixed, Weak]);
    }
}
