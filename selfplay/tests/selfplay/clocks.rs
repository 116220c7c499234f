use std::cell::RefCell;
use std::thread::sleep;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use yonabe_engine::{Color, Evaluator, Nodes};
use yonabe_records::{DrawReason, Ending, FaultKind};
use yonabe_selfplay::{Control, OwnPlayer, Rules, play};
use yonabe_stage::Cancel;

use crate::support::{fault, next_in, play_by, went_on};

const MINUTE: Duration = Duration::from_secs(60);

fn rules(black: &str, white: &str, time_margin: Duration) -> Rules {
    let controls = [black, white].map(|text| text.parse().unwrap());
    Rules { controls, time_margin, ..Rules::new(controls[0]) }
}

/// The ending of a two-move game in which every answer takes at least 5 ms.
fn slow_game(rules: &Rules) -> Ending {
    let record = play_by("startpos", rules, |game, _| {
        sleep(Duration::from_millis(5));
        Ok(next_in("7g7f 3c3d", game))
    });
    record.ending
}

#[test]
fn an_overstep_is_a_fault_only_beyond_the_margin() {
    for control in ["movetime 1", "time 1", "time 0 byoyomi 1", "time 1 inc 1"] {
        let ending = slow_game(&rules("nodes 1", control, Duration::ZERO));
        assert_eq!(fault(&ending), Some((Color::White, FaultKind::Timeout)), "{control}");
        assert!(went_on(&slow_game(&rules("nodes 1", control, MINUTE))), "{control}");
    }
}

#[test]
fn each_side_is_charged_on_its_own_clock_and_sees_both() {
    let rules = rules("time 60000 inc 60000", "time 60000", MINUTE);
    let turns = RefCell::new(Vec::new());
    let record = play_by("startpos", &rules, |game, turn| {
        turns.borrow_mut().push(*turn);
        Ok(next_in("7g7f 3c3d", game))
    });

    let third = turns.borrow()[2];
    let (black_spent, white_spent) = (record.moves[0].time, record.moves[1].time);
    assert_eq!(third.own.time_allowed(), Some(3 * MINUTE - black_spent));
    assert_eq!(third.opponent.time_allowed(), Some(MINUTE - white_spent));
    assert_eq!(third.deadline, Some(4 * MINUTE - black_spent));
}

#[test]
fn our_own_player_plays_under_every_control() {
    let [mut black, mut white] = [(); 2].map(|()| OwnPlayer::new(Evaluator::Handwritten, 1));
    let mut moves = |for_black, for_white| {
        let rules = Rules { max_plies: 2, ..rules(for_black, for_white, MINUTE) };
        let opening = "startpos".parse().unwrap();
        let record = play(&opening, [&mut black, &mut white], &rules, &Cancel::default()).unwrap();
        assert_eq!(record.ending, Ending::Draw(DrawReason::MoveLimit));
        record.moves
    };
    moves("movetime 5", "time 0 byoyomi 5");
    moves("time 100", "time 100 inc 5");
    let by_depth = moves("depth 3", "depth 60 nodes 2000");
    assert_eq!(by_depth[0].depth, 3);
    assert!(by_depth[1].nodes.0 < 4000, "the cap did not hold");
}

#[test]
fn a_control_that_allows_no_thought_is_refused_with_the_forms_that_work() {
    for text in ["", "nodes 0", "depth 0", "depth 300", "movetime -1", "time 0 inc 0", "100ms"] {
        let error = text.parse::<Control>().unwrap_err().to_string();
        assert!(error.contains("movetime MS"), "{text}: {error}");
    }
}

fn any_control() -> impl Strategy<Value = Control> {
    let time = |least| (least..3u64).prop_map(Duration::from_millis);
    prop_oneof![
        (1..u64::MAX).prop_map(|count| Control::Nodes(Nodes(count))),
        (1..=u8::MAX).prop_map(Control::depth),
        time(1).prop_map(Control::MoveTime),
        (time(1), time(0), time(0)).prop_map(|(time, increment, byoyomi)| Control::Clock {
            time,
            increment,
            byoyomi
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_control_survives_being_written_and_read(control in any_control()) {
        prop_assert_eq!(control.to_string().parse(), Ok(control));
    }
}
