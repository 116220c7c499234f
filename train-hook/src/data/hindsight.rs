//! Labels that come of the games themselves.
//!
//! A teacher's labels can make a net its equal and no more. What happened next in a game knows
//! things that neither does. So each searched position is given a blend of its own score and all
//! those after it, down to the result: TD(λ).

use yonabe_engine::{Position, Score};
use yonabe_records::{Example, GameRecord, PlayedMove, Shard, Source, SymmetricKey};

use super::Sample;

/// The weight of all that follows a position, against that of its own score.
const LAMBDA: f64 = 0.7;

/// Scores are blended as win rates on this scale. Quick games throw leads away, so on the loss's
/// own scale they would draw every score toward 0, and the search's margins would no longer fit.
const UNIT: f64 = 1200.0;

/// Beyond this a game is over, and there is nothing to learn from its course.
const LIMIT: i32 = 6000;

/// The labels are noisy, so that a net would soon learn them by heart.
pub(super) const ROUNDS: f64 = 2.0;

/// About this share of a game's moves gives a label.
pub(super) const YIELD: f64 = 0.45;

/// The labels of the games that are held out, or of the others.
pub(super) fn samples(shard: &Shard, held_out: bool) -> impl Iterator<Item = Sample> {
    let games = (0..).zip(&shard.games).filter(move |&(n, _)| shard.is_holdout(n) == held_out);
    let sample = |example| Sample { example, mirrored: false, is_searched: true };
    games.flat_map(|(_, game)| labels(game)).map(sample)
}

/// From the last move to the first.
fn labels(game: &GameRecord) -> Vec<Example> {
    let moves: Vec<_> = game.replay().collect();
    let result = |position: &Position| game.ending.result_for(position.side_to_move());
    let Some(last) = moves.last().and_then(|(position, _)| result(position)) else {
        return Vec::new();
    };
    // The mover's prospects after the move, unless chance had a hand in them.
    let mut future = Some(f64::from(last as i8 + 1) / 2.0);
    let label = |(position, played): &(Position, &PlayedMove)| {
        let after = future.take();
        let score = played.score.filter(|_| played.source == Source::Search)?;
        let own = win_rate(score);
        let blend = after.map_or(own, |after| own + LAMBDA * (after - own));
        future = Some(1.0 - blend);

        // Quiescence search plays no quiet check or promotion, so the net has to foresee those.
        let is_quiet = !position.in_check() && !position.is_capture(played.mv);
        let is_of_use =
            is_quiet && score.get().abs() <= LIMIT && !SymmetricKey::of(position).is_reserved();
        Some(Example {
            position: is_of_use.then(|| position.pack())??,
            score: score_of(blend),
            best: Some(played.mv),
            ply: position.ply(),
            result: result(position),
        })
    };
    moves.iter().rev().filter_map(label).collect()
}

fn win_rate(score: Score) -> f64 {
    1.0 / (1.0 + (-f64::from(score.get().clamp(-LIMIT, LIMIT)) / UNIT).exp())
}

fn score_of(win_rate: f64) -> Score {
    let score = UNIT * (win_rate / (1.0 - win_rate)).ln();
    Score::eval((score.round() as i32).clamp(-LIMIT, LIMIT))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use yonabe_engine::{Color, Nodes};
    use yonabe_records::{Ending, WinReason};

    use super::*;

    /// Quiet moves but for the seventh and eighth, which exchange the bishops.
    const MOVES: &str = "7g7f 3c3d 2g2f 8c8d 2f2e 8d8e 8h2b+ 3a2b 7i8h 2b3c";

    /// A game that Black won, in which every move was scored as level.
    fn upset(moves: &str) -> GameRecord {
        let mut position = Position::start();
        let played = |text: &str| {
            let mv = text.parse().unwrap();
            position = position.after(mv);
            let (source, score) = (Source::Search, Some(Score::eval(0)));
            PlayedMove { mv, source, score, depth: 1, nodes: Nodes(1), time: Duration::ZERO }
        };
        let moves = moves.split(' ').map(played).collect();
        let ending = Ending::Win { winner: Color::Black, by: WinReason::Resignation };
        GameRecord { start: Position::start(), moves, ending }
    }

    /// Each label's move number, and its score for Black.
    fn for_black(game: &GameRecord) -> Vec<(u16, i32)> {
        let sign = |ply| if ply % 2 == 1 { 1 } else { -1 };
        labels(game).iter().rev().map(|it| (it.ply, sign(it.ply) * it.score.get())).collect()
    }

    #[test]
    fn a_result_colours_the_quiet_positions_before_it_less_and_less() {
        let (plies, scores): (Vec<_>, Vec<_>) = for_black(&upset(MOVES)).into_iter().unzip();
        assert_eq!(plies, [1, 2, 3, 4, 5, 6, 9, 10]);
        assert!(scores[0] > 0 && scores.is_sorted_by(|a, b| a < b), "{scores:?}");
    }

    #[test]
    fn a_check_that_promotes_is_quiet_but_the_position_in_check_is_not() {
        let labels = for_black(&upset("7g7f 3c3d 8h3c+ 5a6b 2g2f"));
        assert_eq!(labels.iter().map(|&(ply, _)| ply).collect::<Vec<_>>(), [1, 2, 3, 5]);
    }

    #[test]
    fn nothing_is_carried_back_over_a_random_move() {
        let mut game = upset(MOVES);
        (game.moves[3].source, game.moves[3].score) = (Source::Random, None);
        let labels = for_black(&game);
        assert_eq!(labels[..3], [(1, 0), (2, 0), (3, 0)]);
        assert_eq!(labels[3..], for_black(&upset(MOVES))[4..]);
    }

    #[test]
    fn a_game_with_no_result_gives_no_label() {
        assert_eq!(labels(&GameRecord { ending: Ending::Unfinished, ..upset(MOVES) }), []);
    }
}
