use std::time::Duration;

use yonabe_engine::{Net, Scale, Shape, Weights};
use yonabe_gate::{Contestant, Gate, GateError, OutsideAnchor, Side, Terms, ratings};
use yonabe_records::{Source, is_reserved};
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{EngineSide, Generation, Match, Opening, Pairing, Purpose, VerdictKind};

use crate::fixtures::{Interrupter, handwritten};
use crate::probes::SHARDS;
use crate::run::TestRun;

/// A net that counts material, and so beats one that knows nothing.
fn material() -> Net {
    let values = [1, 3, 3, 5, 6, 8, 10, 0, 6, 6, 6, 6, 10, 12];
    let both_sides =
        |kinds: usize| [1, -1].map(|sign| values[..kinds].iter().map(move |v| sign * v));
    let board = both_sides(14).into_iter().flatten().flat_map(|value| [value; 81]);
    let hands = both_sides(7).into_iter().flatten();
    let mut net = Weights { scale: Scale { times: 1, over: 1 }, ..Weights::zeroed(Shape::P256) };
    for (row, value) in net.input.weights.chunks_mut(Shape::KP256.width()).zip(board.chain(hands)) {
        row[0] = value;
    }
    net.input.biases[0] = 64;
    net.dense[0].weights[0] = 64;
    (net.dense[1].weights[0], net.dense[1].biases[0]) = (90, -64 * 90);
    Net::from_weights(net).unwrap()
}

fn ignorant(seed: u64) -> Net {
    Net::random(Shape::P256, seed)
}

fn terms(entry: &Match) -> Terms {
    serde_json::from_value(entry.settings.clone()).unwrap()
}

/// Begins a match of candidate against champion, whose terms the gate must then keep. If they are
/// `swapped`, each plays with the other's net.
fn begin(run: &TestRun, generation: &Generation, purpose: Purpose, swapped: bool, games: u32) {
    let mut ids = [generation.candidate.unwrap().into(), generation.champion];
    let [first, second] = ids.map(|id| id.to_string());
    ids.rotate_left(swapped.into());
    let sides = ids.map(|id| Side { contestant: Contestant::Own(id), ..handwritten("nodes 150") });
    let pairing =
        Pairing { generation: Some(generation.number), purpose, first, second, line: None };
    run.run.catalogue().begin_match(&pairing, &Terms::new(sides, games, Seed(1))).unwrap();
}

#[test]
fn a_stronger_candidate_is_promoted_and_rated_by_anchor_games_alone() {
    let run = TestRun::new(Some(&ignorant(1)));
    let generation = run.trained(&material(), &[]);
    let verdict = run.judge(&generation, Duration::ZERO);
    assert_eq!(verdict.kind, VerdictKind::Promoted);
    assert!(verdict.reason.contains("too few held-out"));
    let check = &run.matches(&generation)[1];
    assert!(check.pairing.purpose == Purpose::Check && check.standing.wins >= 8, "{check:?}");
    assert_eq!(ratings(run.ledger()).unwrap().len(), 1);

    // Six pairs are enough, however long a busy machine takes over them.
    begin(&run, &generation, Purpose::Anchor, false, 12);
    let warnings = run.gate(&generation).play_anchors(Duration::from_secs(600)).unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    let ratings = ratings(run.ledger()).unwrap();
    let champion =
        ratings.iter().find(|rating| rating.player == generation.candidate.unwrap().to_string());
    assert!(champion.unwrap().elo > 0.0, "{ratings:?}");
    let matches = run.matches(&generation);
    assert_eq!(champion.unwrap().games, 2 * matches[2].standing.pairs.iter().sum::<u64>());
}

#[test]
fn a_new_champion_is_rated_even_if_one_pair_takes_more_than_the_anchors_time() {
    let mut run = TestRun::new(Some(&ignorant(1)));
    let generation = run.trained(&material(), &[]);
    assert_eq!(run.judge(&generation, Duration::ZERO).kind, VerdictKind::Promoted);

    // Time is planned for games at one node, and they are played at 150.
    begin(&run, &generation, Purpose::Anchor, false, 12);
    run.settings.nodes = 1;
    run.gate(&generation).play_anchors(Duration::from_nanos(1)).unwrap();
    assert_eq!(ratings(run.ledger()).unwrap().len(), 2);
}

#[test]
fn an_anchor_that_does_not_start_is_a_warning_and_gets_no_rating() {
    let mut run = TestRun::new(None);
    run.settings.anchors = ["one", "two"]
        .map(|name| OutsideAnchor {
            name: name.into(),
            command: "./no-such-engine".into(),
            options: Vec::new(),
            nodes: 1,
        })
        .into();
    let generation = run.trained(&ignorant(1), &[]);
    let warnings = run.gate(&generation).play_anchors(Duration::from_secs(600)).unwrap();
    assert!(
        warnings.len() == 2 && warnings.iter().all(|warning| warning.contains("no-such-engine"))
    );
    assert_eq!(ratings(run.ledger()).unwrap().len(), 1);
    let matches = run.matches(&generation);
    assert!(matches.iter().all(|entry| entry.standing.conclusion.is_some()));
    assert_ne!(terms(&matches[0]).seed, terms(&matches[1]).seed);
}

#[test]
fn a_weaker_candidate_is_rejected_and_the_time_for_a_check_is_saved_up() {
    let run = TestRun::new(Some(&material()));
    assert_eq!(
        run.judge(&run.trained(&ignorant(1), &[]), Duration::MAX).kind,
        VerdictKind::Rejected
    );
    let next = run.trained(&material(), &[]);
    assert!(run.gate(&next).check_allowance().unwrap() >= Duration::from_secs(10));
    assert!(run.judge(&next, Duration::MAX).reason.contains("champion's own net"));
}

#[test]
fn a_candidate_that_is_undecided_at_the_cap_is_not_promoted() {
    let mut run = TestRun::new(Some(&ignorant(1)));
    run.settings.max_games = Some(4);
    let generation = run.trained(&material(), &[]);
    assert_eq!(run.judge(&generation, Duration::MAX).kind, VerdictKind::Undecided);
    assert_eq!(run.run.catalogue().champion().unwrap(), generation.champion);
}

#[test]
fn tests_under_a_low_cap_leave_the_run_on_its_rung() {
    let mut run = TestRun::new(Some(&ignorant(1)));
    run.settings.max_games = Some(4);
    let gains = [2, 3].map(|seed| {
        let generation = run.trained(&ignorant(seed), &[]);
        run.judge(&generation, Duration::ZERO);
        terms(&run.matches(&generation)[0]).sprt.unwrap().elo1
    });
    assert_eq!(gains, [100.0; 2]);
}

#[test]
fn made_openings_follow_a_file_that_is_too_short_for_a_verdict() {
    let (mut run, file) =
        (TestRun::new(Some(&ignorant(1))), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, "startpos moves 7g7f 3c3d").unwrap();
    run.settings.openings = Some(file.path().into());
    let verdict = run.judge(&run.trained(&material(), &[]), Duration::ZERO);
    assert_eq!(verdict.kind, VerdictKind::Promoted);
}

#[test]
fn a_collapsed_candidate_is_vetoed_without_a_game() {
    let run = TestRun::new(None);
    let generation =
        run.trained(&Net::from_weights(Weights::zeroed(Shape::P256)).unwrap(), &SHARDS);
    assert_eq!(run.judge(&generation, Duration::MAX).kind, VerdictKind::Vetoed);
    assert_eq!(run.matches(&generation), []);
}

#[test]
fn a_clear_loss_in_the_longer_check_vetoes_a_candidate_that_passed() {
    let run = TestRun::new(Some(&ignorant(1)));
    let generation = run.trained(&material(), &[]);
    begin(&run, &generation, Purpose::Check, true, 16);
    let verdict = run.judge(&generation, Duration::from_secs(600));
    assert_eq!(verdict.kind, VerdictKind::Vetoed);
    assert!(
        verdict.reason.contains("clearly lost the longer check") && verdict.reason.contains('±')
    );
}

#[test]
fn a_stopped_gate_resumes_with_the_nodes_that_it_measured() {
    let mut run = TestRun::new(None);
    let generation = run.trained(&Net::random(Shape::KP256, 1), &[]);
    let cancel = Cancel::default();
    let gate = run.gate(&generation);
    let arena = yonabe_gate::Arena {
        progress: &Interrupter(cancel.clone()),
        cancel: &cancel,
        ..gate.arena
    };
    let stopped = Gate { arena, ..gate }.judge(&Default::default(), Duration::ZERO);
    assert!(matches!(stopped, Err(GateError::Cancelled(_))));
    let before = run.matches(&generation).remove(0);
    assert!(before.units > 0 && before.standing.conclusion.is_none());

    run.settings.nodes = 1;
    assert_eq!(run.judge(&generation, Duration::ZERO).kind, VerdictKind::Rejected);
    let after = run.matches(&generation).remove(0);
    assert_eq!(terms(&after), terms(&before));
    assert!(after.standing.llr_path.starts_with(&before.standing.llr_path));
    assert!(after.standing.llr_path.last().unwrap().llr <= after.standing.llr_bounds.unwrap().0);
}

#[test]
fn a_check_ends_with_its_allowance_and_shows_no_loss() {
    let run = TestRun::new(Some(&ignorant(1)));
    let generation = run.trained(&material(), &[]);
    begin(&run, &generation, Purpose::Check, false, 1_000_000);
    assert_eq!(run.judge(&generation, Duration::from_millis(200)).kind, VerdictKind::Promoted);
    let check = run.matches(&generation).remove(0);
    assert_eq!(check.standing.conclusion, Some(yonabe_gate::Conclusion::OutOfTime));
}

/// A run with a line, and a far stronger candidate whose general test has `games` games.
fn with_a_line(swapped: bool, games: u32) -> (TestRun, Generation) {
    let mut run = TestRun::new(Some(&ignorant(1)));
    run.settings.nodes = 50;
    let moves = "startpos moves 2g2f 8c8d 2f2e 8d8e".parse().unwrap();
    run.run.catalogue().add_line("相掛かり", &Opening { moves, side: EngineSide::White }).unwrap();
    let generation = run.trained(&material(), &[]);
    begin(&run, &generation, Purpose::Gate, swapped, games);
    (run, generation)
}

fn purposes(run: &TestRun, generation: &Generation) -> Vec<Purpose> {
    let mut purposes: Vec<_> =
        run.matches(generation).iter().map(|it| it.pairing.purpose).collect();
    purposes.sort();
    purposes
}

#[test]
fn a_candidate_that_is_better_in_a_line_and_no_worse_in_general_is_promoted() {
    let (run, generation) = with_a_line(false, 2);
    let verdict = run.judge(&generation, Duration::ZERO);
    assert_eq!(verdict.kind, VerdictKind::Promoted);
    assert!(verdict.reason.contains("better in line \"相掛かり\""));
    assert_eq!(
        purposes(&run, &generation),
        [Purpose::Gate, Purpose::Check, Purpose::Line, Purpose::Parity]
    );

    let (catalogue, test) = (run.run.catalogue(), run.matches(&generation).remove(1));
    let games = catalogue.store().games(catalogue.match_shards(test.id).unwrap()[0].id).unwrap();
    for game in games {
        let (start, _) = game.replay().find(|(_, it)| it.source != Source::Opening).unwrap();
        assert!(is_reserved(&start) && game.moves.iter().any(|it| it.mv.to_string() == "2f2e"));
    }
}

#[test]
fn a_gain_in_a_line_does_not_make_up_for_a_loss_in_general() {
    let (run, generation) = with_a_line(true, 20);
    let verdict = run.judge(&generation, Duration::ZERO);
    assert!(verdict.kind != VerdictKind::Promoted && verdict.reason.contains("clearly worse"));
    assert_eq!(purposes(&run, &generation), [Purpose::Gate, Purpose::Line]);

    let (run, generation) = with_a_line(false, 2);
    begin(&run, &generation, Purpose::Parity, true, 4);
    let verdict = run.judge(&generation, Duration::ZERO);
    assert!(verdict.kind != VerdictKind::Promoted && verdict.reason.contains("did not prove"));
}
