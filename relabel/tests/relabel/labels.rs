//! Which records get which labels.

use std::sync::atomic::{AtomicU64, Ordering};

use yonabe_engine::{Evaluator, Game, PackedSfen, Position, Score};
use yonabe_records::{Label, LabelKind, Origin, Record};
use yonabe_relabel::{Pool, RelabelError, Settings, Summary};
use yonabe_stage::{Cancel, Progress, Silent};

use crate::{
    assert_has_the_mocks_opinions, handwritten, label, mock, mock_settings, random_shard, shard_of,
    start,
};

const MATE_IN_ONE: &str = "8k/9/8P/9/9/9/9/9/K8 b G2r2b3g4s4n4l17p 1";

fn searched(score: Score, best: &str) -> Option<Label> {
    Some(Label { score, best: best.parse().ok(), kind: LabelKind::Search })
}

struct Counter(AtomicU64);

impl Progress for Counter {
    fn advance(&self, amount: u64) {
        self.0.fetch_add(amount, Ordering::Relaxed);
    }
}

#[test]
fn a_teacher_with_static_labels_gives_them_to_every_record_and_changes_nothing_else() {
    let (mut teacher, shard) = (start(&mock_settings(&[])), random_shard(6000));
    let counter = Counter(0.into());
    let (labelled, summary) = teacher.label(&shard, &counter, &Cancel::default()).unwrap();

    assert_eq!(summary, Summary { static_labels: 6000, ..Summary::default() });
    assert_eq!(counter.0.into_inner(), 6000);
    assert_eq!(labelled.provenance.teacher.as_ref(), Some(teacher.info()));
    assert_has_the_mocks_opinions(&labelled);
    let unlabelled = labelled.records.iter().map(|&record| Record { label: None, ..record });
    assert!(unlabelled.eq(shard.records));
}

#[test]
fn half_of_the_static_labels_are_of_the_mirror_image_but_no_siblings() {
    let mirrored = |mirror, origin| {
        let mut shard = random_shard(400);
        shard.records.iter_mut().for_each(|record| record.origin = origin);
        let settings = Settings { mirror, ..mock_settings(&["lopsided=yes"]) };
        let is_mirrored = |record: &&Record| {
            record.label.unwrap().score
                != mock::lopsided_opinion(&record.position.unpack().unwrap())
        };
        label(&mut start(&settings), &shard).unwrap().0.records.iter().filter(is_mirrored).count()
    };
    assert!((150..250).contains(&mirrored(true, Origin::Neighbour)));
    assert_eq!(mirrored(true, Origin::Sibling { family: 0 }), 0);
    assert_eq!(mirrored(false, Origin::Neighbour), 0);
}

#[test]
fn the_played_positions_that_the_student_gets_most_wrong_are_searched() {
    let settings = Settings { search_share: Some(0.25), ..mock_settings(&[]) };
    let shard = random_shard(400);
    let (labelled, summary) = label(&mut start(&settings), &shard).unwrap();
    assert_eq!((summary.search_labels, summary.labels()), (50, 400));

    let mut gaps = [Vec::new(), Vec::new()];
    for (before, after) in shard.records.iter().zip(labelled.records) {
        let is_searched = after.label.unwrap().kind == LabelKind::Search;
        let position = before.position.unpack().unwrap();
        let [student, teacher] =
            [Evaluator::Handwritten.evaluate(&position), mock::opinion(&position)]
                .map(|score| (f64::from(score.get()) / 1200.0).tanh());
        match before.origin {
            Origin::Played => gaps[usize::from(is_searched)].push((student - teacher).abs()),
            _ => assert!(!is_searched),
        }
    }
    assert!(gaps[1].iter().all(|searched| gaps[0].iter().all(|other| other <= searched)));
}

#[test]
fn a_score_that_comes_of_an_exchange_goes_to_the_position_after_it() {
    let after = |moves: &str| {
        let game: Game = format!("startpos moves 7g7f 3c3d {moves}").parse().unwrap();
        *game.position()
    };
    for (line, moves, expected) in [
        ("8h2b+ 3a2b B*4e 6a5b", "8h2b+ 3a2b", searched(Score::eval(90), "B*4e")),
        ("8h2b+ 3a2b", "8h2b+ 3a2b", searched(Score::eval(90), "")),
        ("8h2b+ 9c9d", "8h2b+", searched(Score::eval(-90), "9c9d")),
        ("8h2b+", "", searched(Score::eval(90), "8h2b+")),
        ("2g2f 2b8h+", "", searched(Score::eval(90), "2g2f")),
    ] {
        let reply =
            format!("say=info score cp 100 pv {line}|bestmove {}", line.split(' ').next().unwrap());
        let mut teacher = start(&mock_settings(&["eval=none", "cue=100", &reply]));
        let record =
            label(&mut teacher, &shard_of([after("").with_ply(100)])).unwrap().0.records[0];
        assert_eq!(
            (Some(record.position), record.label),
            (after(moves).pack(), expected),
            "{line}"
        );
        assert_eq!(record.origin == Origin::Played, moves.is_empty());
    }
}

#[test]
fn without_static_labels_everything_is_searched() {
    for settings in [
        mock_settings(&["eval=none"]),
        mock_settings(&["cue=e", "act=exit"]),
        Settings { static_labels: false, ..mock_settings(&[]) },
        Settings::default(),
    ] {
        let mut teacher = start(&settings);
        assert!(!teacher.has_static_labels());
        let (_, summary) = label(&mut teacher, &random_shard(20)).unwrap();
        assert_eq!(summary, Summary { search_labels: 20, ..Summary::default() });
    }
}

#[test]
fn only_an_exact_and_ordinary_score_becomes_a_label() {
    let shard = shard_of([Position::start().with_ply(100)]);
    for (reply, expected) in [
        ("info score cp -200|bestmove 7g7f", searched(Score::eval(-180), "7g7f")),
        ("info score mate -4|bestmove 7g7f", searched(Score::mated_in(4), "7g7f")),
        ("info score cp -900|bestmove resign", searched(Score::eval(-810), "")),
        (
            "info score cp 10 pv 2g2f|info score cp 90 lowerbound pv 7g7f|bestmove 7g7f",
            searched(Score::eval(9), "2g2f"),
        ),
        ("info score cp 90 lowerbound|bestmove 7g7f", None),
        ("info score cp 31111|bestmove 7g7f", None),
        ("info score cp 867397|bestmove 7g7f", None),
        ("info score mate 1|bestmove win", None),
        ("bestmove 7g7f", None),
    ] {
        let mut teacher = start(&mock_settings(&["eval=none", "cue=100", &format!("say={reply}")]));
        let (labelled, summary) = label(&mut teacher, &shard).unwrap();
        assert_eq!(labelled.records.first().and_then(|record| record.label), expected, "{reply}");
        assert_eq!((summary.unusable, summary.restarts), (expected.is_none().into(), 0));
    }
}

#[test]
fn a_special_static_value_is_dropped() {
    let mut teacher = start(&mock_settings(&["cue=105", "say=eval = -31753"]));
    let (_, summary) = label(&mut teacher, &random_shard(10)).unwrap();
    assert_eq!(summary, Summary { static_labels: 9, unusable: 1, ..Summary::default() });
}

#[test]
fn the_built_in_teacher_stores_mates_and_declarations_as_mates() {
    let mating: Position = MATE_IN_ONE.parse().unwrap();
    let declaring = "RRBBGGGGS/S3K4/S8/9/9/9/9/9/4k4 b 2Ps4n4l16p 1".parse().unwrap();
    let shard = shard_of([mating, mating.after("G*1b".parse().unwrap()), declaring]);
    let (labelled, _) = label(&mut start(&Settings::default()), &shard).unwrap();
    let labels: Vec<_> = labelled.records.iter().map(|record| record.label).collect();
    let [mates, mated] = [Score::mate_in(1), Score::mated_in(0)];
    assert_eq!(labels, [searched(mates, "G*1b"), searched(mated, ""), searched(mates, "")]);
}

#[test]
fn every_thread_of_a_pool_gives_the_same_shard() {
    let (shard, cancel) = (random_shard(60), Cancel::default());
    for settings in
        [Settings::default(), Settings { search_share: Some(0.5), ..mock_settings(&[]) }]
    {
        let pool = Pool::start(&settings, &handwritten(), &cancel).unwrap();
        let unit = || pool.label(&shard, &Silent, &cancel).unwrap();
        let first = unit();
        pool.rest();
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!([unit(), unit()], [first.clone(), first.clone()]));
            }
        });
    }
}

#[test]
fn two_teachers_on_half_each_give_what_one_would() {
    let (shard, cancel) = (random_shard(61), Cancel::default());
    let mut pool = Pool::start(&mock_settings(&["eval=none"]), &handwritten(), &cancel).unwrap();
    let alone = pool.label(&shard, &Silent, &cancel).unwrap();
    pool.allow_doubling(true);
    assert_eq!(pool.label(&shard, &Silent, &cancel).unwrap(), alone);
}

#[test]
fn a_record_that_is_no_position_is_an_error_that_names_it() {
    let mut shard = random_shard(10);
    shard.records[7].position = PackedSfen([0xff; 32]);
    for settings in [Settings::default(), mock_settings(&[]), mock_settings(&["eval=none"])] {
        let error = label(&mut start(&settings), &shard).unwrap_err();
        assert!(matches!(error, RelabelError::BadRecord { ply: 107, .. }), "{error}");
    }
}

#[test]
fn a_cancelled_unit_gives_no_shard_and_spoils_no_later_one() {
    let (shard, cancel) = (random_shard(10), Cancel::default());
    cancel.cancel();
    for settings in [Settings::default(), mock_settings(&[]), mock_settings(&["eval=none"])] {
        let mut teacher = start(&settings);
        let outcome = teacher.label(&shard, &Silent, &cancel);
        assert!(matches!(outcome, Err(RelabelError::Cancelled(_))));
        assert_eq!(label(&mut teacher, &shard).unwrap().1.labels(), 10);
    }
}

#[test]
fn an_impossible_setting_is_named() {
    let default = Settings::default;
    for (settings, key) in [
        (Settings { options: vec!["Threads=2".parse().unwrap()], ..default() }, "`options`"),
        (Settings { search_share: Some(f64::NAN), ..default() }, "`search_share`"),
        (Settings { depth: Some(0), ..default() }, "`depth`"),
        (Settings { nodes: 0, ..default() }, "`nodes`"),
        (Settings { timeout_seconds: 0, ..default() }, "`timeout_seconds`"),
    ] {
        assert!(settings.validate().unwrap_err().to_string().contains(key), "{key}");
    }
}

#[test]
fn a_deep_learning_teacher_has_one_process_however_many_threads_ask() {
    let (folder, cancel) = (tempfile::tempdir().unwrap(), Cancel::default());
    let settings = mock_settings(&["eval=none", &format!("gpu={}", folder.path().display())]);
    let mut pool = Pool::start(&settings, &handwritten(), &cancel).unwrap();
    pool.allow_doubling(true);
    let label = || pool.label(&random_shard(50), &Silent, &cancel).unwrap().1.search_labels;
    std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(label)).map(|it| assert_eq!(it.join().unwrap(), 50))
    });
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
