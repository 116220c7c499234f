use super::*;
use crate::board::{AttackMap, NonPromotions, attacks};
use crate::testing::random_positions;
use crate::{Color, Game, Limits, Move, Net, Nodes, Position, Searcher, Stopwatch};

/// The quiet moves, likeliest first.
fn rated(policy: &Policy, position: &Position, situation: Situation) -> Vec<(i32, Move)> {
    let (mut sets, mut moves) = (Vec::new(), Vec::new());
    position.non_captures(NonPromotions::Useful, |set| sets.push(set));
    let view = View::new(&AttackMap::new(position), situation);
    policy.rate(&view, &sets, |set, to, logit| moves.push((logit, set.move_to(to))));
    moves.sort_by_key(|&(logit, _)| -logit);
    moves
}

#[test]
fn every_code_path_gives_the_same_logits_even_with_the_largest_weights() {
    let mut rng = fastrand::Rng::with_seed(1);
    let policy = Policy::new(&std::array::from_fn(|_| [127, 128, rng.u8(..)][rng.usize(..3)]));
    for position in random_positions(3) {
        let (last, depth, deficit) = (rng.choice(Square::ALL), rng.i32(..), rng.i16(..).into());
        let on = |simd| {
            rated(&policy.clone().with_simd(simd), &position, Situation { last, depth, deficit })
        };
        assert!(Simd::available().all(|simd| on(simd) == on(Simd::best())), "{position}");
    }
}

#[test]
fn both_sides_are_rated_alike() {
    let logits = |sfen: &str, last| {
        let situation = Situation { last: Some(last), depth: 3, deficit: 50 };
        let moves = rated(&Policy::default(), &sfen.parse().unwrap(), situation);
        Vec::from_iter(moves.into_iter().map(|(logit, _)| logit))
    };
    assert_eq!(
        logits("7nl/6gk1/5pppp/9/2b4P1/9/PP7/1KG4R1/LN7 b SNPlp 1", Square::S7e),
        logits("7nl/1r4gk1/7pp/9/1p4B2/9/PPPP5/1KG6/LN7 w LPsnp 1", Square::S3e),
    );
}

#[test]
fn a_squares_code_says_how_many_pieces_of_each_side_attack_it() {
    for position in random_positions(5) {
        let (codes, us) =
            (Control::new(&AttackMap::new(&position)).codes(), position.side_to_move());
        for square in Square::ALL {
            let attackers = |color: Color| {
                let attacks = |&(from, piece): &(_, crate::Piece)| {
                    piece.color() == color
                        && attacks::of(piece, from, position.occupied()).has(square)
                };
                position.pieces().filter(attacks).count().min(2) as u8
            };
            let code = codes[square.index()];
            let theirs = u8::from(!code.is_multiple_of(6)) + code / 6 % 2;
            assert!(usize::from(code) < Control::CODES);
            assert_eq!([code / 12 % 3, theirs], [us, !us].map(attackers), "{square} in {position}");
        }
    }
}

/// This fails if the features change and the policy is not trained again.
#[test]
fn the_shipped_policy_foresees_what_the_search_finds() {
    let (mut searcher, mut lessons) = (Searcher::new(Net::shipped().into(), 1), Vec::new());
    // A search that it guided would prove it right too easily.
    searcher.set_policy(Policy::new(&[0; _]));
    let (mut game, limits) = (Game::default(), Limits::nodes(Nodes(1000)));
    while game.moves().len() < 80
        && let Some(&mv) =
            searcher.teach(&game, &limits, &Stopwatch::start(|| false), &mut lessons).pv.first()
    {
        game.play(mv).unwrap();
    }
    lessons.retain(|lesson| lesson.histories.len() > 30);
    let is_foreseen = |lesson: &&Lesson| {
        let moves = rated(&Policy::default(), &lesson.position, lesson.situation);
        assert_eq!(moves.len(), lesson.histories.len());
        moves[..5].iter().any(|&(_, mv)| mv == lesson.best)
    };
    let foreseen = lessons.iter().filter(is_foreseen).count();
    assert!(
        lessons.len() > 100 && 5 * foreseen > 2 * lessons.len(),
        "{foreseen} of {}",
        lessons.len()
    );
}
