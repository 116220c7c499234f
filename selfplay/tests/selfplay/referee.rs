use yonabe_engine::Color::{Black, White};
use yonabe_engine::{Evaluator, Game, Nodes, Score};
use yonabe_records::{DrawReason, Ending, Fault, FaultKind, Source, WinReason};
use yonabe_selfplay::{Adjudication, Decision, OwnPlayer, Player, PlayerError, Rules, Turn, play};
use yonabe_stage::{Cancel, Cancelled};

use crate::support::{Puppet, RULES, ending_of, fault, next_in, play_by, went_on, win};

const GOLD_MATES: &str = "4k4/9/4P4/9/9/9/9/9/4K4 b G 1";
const PAWN_PUSHES: &str = "1g1f 1c1d 2g2f 2c2d 3g3f 3c3d 4g4f 4c4d";

#[test]
fn a_side_that_cannot_move_loses_in_or_out_of_check() {
    assert_eq!(ending_of(GOLD_MATES, "G*5b"), win(Black, WinReason::Mate));
    let smothered = ending_of("k8/2G6/9/1G7/9/9/9/9/4K4 b - 1", "8d8c");
    assert_eq!(smothered, win(Black, WinReason::NoLegalMove));
}

#[test]
fn a_side_may_resign() {
    assert_eq!(ending_of("startpos", "7g7f resign"), win(Black, WinReason::Resignation));
}

#[test]
fn an_illegal_move_is_a_fault_that_names_the_position_and_the_move() {
    let record = play_by("startpos", &RULES, |game, _| Ok(next_in("7g7f 3c3e", game)));
    let Ending::Fault(Fault { side, kind, sfen, detail }) = record.ending else { panic!() };
    assert_eq!((side, kind, record.moves.len()), (White, FaultKind::IllegalMove, 1));
    assert_eq!(sfen, "lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2");
    assert!(detail.contains("3c3e"), "{detail}");
}

#[test]
fn only_a_pawn_may_not_mate_by_a_drop() {
    let cornered = "kn7/9/1G7/9/9/9/9/9/4K4 b LP 1";
    assert_eq!(fault(&ending_of(cornered, "P*9b")), Some((Black, FaultKind::IllegalMove)));
    assert_eq!(ending_of(cornered, "L*9b"), win(Black, WinReason::Mate));
}

#[test]
fn the_fourth_time_draws_and_the_opening_counts_towards_it() {
    let cycle = "5i5h 5a5b 5h5i 5b5a ";
    assert!(went_on(&ending_of("startpos", &cycle.repeat(2))));
    for start in ["startpos", &format!("startpos moves {cycle}")] {
        assert_eq!(ending_of(start, &cycle.repeat(3)), Ending::Draw(DrawReason::Repetition));
    }
}

#[test]
fn perpetual_check_loses() {
    let ending = ending_of("k8/9/9/9/9/9/9/9/1R6K b - 1", &"8i9i 9a8a 9i8i 8a9a ".repeat(3));
    assert_eq!(ending, win(White, WinReason::PerpetualCheck));
}

#[test]
fn a_declaration_wins_if_true_and_is_a_fault_if_false() {
    let with_hand = |hand| format!("4K4/GGGGSSSS1/RR7/9/9/9/9/9/4k4 b {hand} 1");
    assert_eq!(ending_of(&with_hand("2B"), "win"), win(Black, WinReason::Declaration));
    let one_short = ending_of(&with_hand("B4P"), "win");
    assert_eq!(fault(&one_short), Some((Black, FaultKind::FalseDeclaration)));
}

#[test]
fn the_move_limit_draws_unless_the_last_move_mates() {
    let rules = Rules { max_plies: 1, ..RULES };
    let ending = |mv| play_by(GOLD_MATES, &rules, |game, _| Ok(next_in(mv, game))).ending;
    assert_eq!(ending("G*5e"), Ending::Draw(DrawReason::MoveLimit));
    assert_eq!(ending("G*5b"), win(Black, WinReason::Mate));
}

/// The ending and length of a game whose moves come with `scores`, where 0 stands for none.
fn adjudicate(scores: &[i32]) -> (Ending, usize) {
    let rules = Rules { adjudication: Some(Adjudication { score: 1000, plies: 3 }), ..RULES };
    let record = play_by("startpos", &rules, |game, _| {
        let score = scores.get(game.moves().len()).filter(|&&score| score != 0);
        Ok(Decision { score: score.copied().map(Score::eval), ..next_in(PAWN_PUSHES, game) })
    });
    (record.ending, record.moves.len())
}

#[test]
fn a_game_is_adjudicated_once_both_sides_have_agreed_for_long_enough() {
    assert_eq!(adjudicate(&[1000, -1000, 1000]), (win(Black, WinReason::Adjudication), 3));
    let lapsed = adjudicate(&[-2000, 999, -2000, 2000, -2000]);
    assert_eq!(lapsed, (win(White, WinReason::Adjudication), 5));
}

#[test]
fn one_sides_word_does_not_adjudicate() {
    assert!(went_on(&adjudicate(&[5000; 8]).0));
    assert!(went_on(&adjudicate(&[5000, 0, 5000, 0, 5000, 0]).0));
}

#[test]
fn a_move_with_no_sign_of_a_search_is_flagged_unless_it_needed_none() {
    let source = |start, mv, source, score| {
        let decide = |game: &Game| Decision { source, score, nodes: Nodes(0), ..next_in(mv, game) };
        play_by(start, &RULES, |game, _| Ok(decide(game))).moves[0].source
    };
    let (level, mate) = (Some(Score::eval(0)), Some(Score::mate_in(1)));
    assert_eq!(source("startpos", "7g7f", Source::Search, level), Source::Unsearched);
    assert_eq!(source("startpos", "7g7f", Source::Book, level), Source::Book);
    assert_eq!(source(GOLD_MATES, "G*5b", Source::Search, mate), Source::Search);
    let only_move = "k8/G8/9/9/9/9/9/9/1R2K4 w - 1";
    assert_eq!(source(only_move, "9a9b", Source::Search, None), Source::Search);
}

fn crash() -> PlayerError {
    PlayerError::Fault { kind: FaultKind::Crash, detail: "out of memory".to_owned() }
}

#[test]
fn a_crash_is_a_fault_in_the_players_own_words() {
    let Ending::Fault(fault) = play_by("startpos", &RULES, |_, _| Err(crash())).ending else {
        panic!("a crash became a result");
    };
    assert_eq!(
        (fault.side, fault.kind, &*fault.detail),
        (Black, FaultKind::Crash, "out of memory")
    );
}

#[test]
fn a_player_that_cannot_start_is_at_fault_before_its_turn() {
    struct Broken;
    impl Player for Broken {
        fn new_game(&mut self, _: &Cancel) -> Result<(), PlayerError> {
            Err(crash())
        }
        fn choose(&mut self, _: &Game, _: &Turn, _: &Cancel) -> Result<Decision, PlayerError> {
            unreachable!("the game never began")
        }
    }
    let mut black = OwnPlayer::new(Evaluator::Handwritten, 1);
    let opening = "startpos".parse().unwrap();
    let record = play(&opening, [&mut black, &mut Broken], &RULES, &Cancel::default()).unwrap();
    assert_eq!((fault(&record.ending), record.moves.len()), (Some((White, FaultKind::Crash)), 0));
}

#[test]
fn a_player_that_dies_of_being_stopped_is_not_at_fault() {
    let cancel = Cancel::default();
    let die = |_: &Game, _: &Turn| {
        cancel.cancel();
        Err(crash())
    };
    let game =
        play(&"startpos".parse().unwrap(), [&mut Puppet(die), &mut Puppet(die)], &RULES, &cancel);
    assert_eq!(game, Err(Cancelled));
}

#[test]
fn our_own_player_finishes_a_game_and_accounts_for_every_move() {
    let [mut black, mut white] = [(); 2].map(|()| OwnPlayer::new(Evaluator::Handwritten, 1));
    let opening = "startpos moves 7g7f 3c3d 2g2f".parse().unwrap();
    let record = play(&opening, [&mut black, &mut white], &RULES, &Cancel::default()).unwrap();

    assert_eq!(fault(&record.ending), None);
    let (given, searched) = record.moves.split_at(3);
    assert!(given.iter().all(|played| played.source == Source::Opening));
    assert!(
        searched.iter().all(|played| played.source == Source::Search && played.score.is_some())
    );
    assert!(searched[0].nodes.0 > 0 && searched[0].depth > 0 && !searched[0].time.is_zero());
}
