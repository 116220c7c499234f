//! From a lost game to the next generation.

use std::collections::HashSet;

use yonabe_engine::{Game, Limits, Net, Nodes, Position, Searcher, Shape, Stopwatch};
use yonabe_records::{Item, Reader};
use yonabe_storage::Blunder;

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE_USI};

/// The shipped net, made to believe that a piece in the opponent's hand is its own.
fn generous_net() -> Net {
    let mut weights = Net::shipped().without_threats().weights();
    let feature_of = |hand: &str| {
        let features = |hand| {
            let (position, mut all) =
                (format!("4k4/9/9/9/9/9/9/9/4K4 b {hand}").parse().unwrap(), HashSet::new());
            all.extend(weights.shape.encode(&position).view(0).iter().map(|&it| it as usize));
            all
        };
        *features(hand).difference(&features("-")).next().unwrap() * Shape::KP256.width()
    };
    for (own, theirs) in
        ["R", "B", "G", "S", "N", "L"].map(|it| (feature_of(it), feature_of(&it.to_lowercase())))
    {
        for at in 0..Shape::KP256.width() {
            weights.input.weights.swap(own + at, theirs + at);
        }
    }
    Net::from_weights(weights).unwrap()
}

#[test]
#[cfg(unix)]
fn a_game_that_shows_a_weakness_is_labelled_sampled_played_from_and_probed_in_the_next_generation()
{
    let folder = Folder::new();
    folder.write("generous", generous_net().to_bytes());
    folder.run("match generous shipped --games 2 --nodes 1000 --out lost");
    folder.begin_from(&folder.read("generous"));
    folder.write("yonabe-run/inbox/lost.kifu", folder.read("lost/000001.kifu"));
    folder.write("yonabe-run/inbox/notes.txt", "Dear diary");
    folder.write("trainer.sh", r#"job=$(dirname "$1"); cp "$job/train.psv" ../sampled; cp "$job/start.bin" "$job/output.bin""#);
    folder.configure("[train]\ncommand = 'sh ../trainer.sh'\n[review]\nselfplay_share = 0.7");
    folder.run(&format!("{QUICK}|--teacher|{YONABE_USI}|--generations|1"));
    assert!(
        folder.path("yonabe-run/inbox/done/lost.kifu").exists()
            && folder.path("yonabe-run/inbox/failed/notes.txt").exists()
    );

    let catalogue = folder.catalogue();
    let blunders = catalogue.blunders(u32::MAX, 100).unwrap();
    let parents: Vec<Position> = blunders.iter().map(|it| it.sfen.parse().unwrap()).collect();
    assert!(!parents.is_empty());
    let sampled = Reader::new(&folder.read("sampled")[..]).unwrap().collect::<Vec<_>>();
    let position = |item| {
        if let Ok(Item::Label(it)) = item { it.position.unpack().unwrap().key() } else { panic!() }
    };
    let sampled: HashSet<_> = sampled.into_iter().map(position).collect();
    let lesson = catalogue.store().shard(catalogue.lessons().unwrap()[0].id).unwrap();
    let children =
        parents.iter().flat_map(|it| it.legal_moves().to_vec().into_iter().map(|mv| it.after(mv)));
    for child in children.filter(|it| !it.in_check()) {
        let label = lesson
            .records
            .iter()
            .find(|it| Some(it.position) == child.pack())
            .unwrap()
            .label
            .unwrap();
        assert!(
            [child, child.mirrored()].iter().any(|it| Net::shipped().evaluate(it) == label.score),
            "{child}"
        );
        assert!(sampled.contains(&child.key()), "{child}");
    }

    let games = catalogue
        .shards(1)
        .unwrap()
        .into_iter()
        .flat_map(|it| catalogue.store().games(it.id).unwrap());
    assert!(games.filter(|game| parents.contains(&game.start)).count() >= 2);
    let probes = catalogue.probes(1).unwrap();
    let probe = |name: &str| probes.iter().find(|it| it.name == name).unwrap().value;
    assert!(probe("error at reviewed blunders") > 50.0, "{probes:?}");
    assert_eq!(probe("reviewed blunders tried"), blunders.len() as f64);
    let is_repeated = |&(blunder, parent): &(&Blunder, &Position)| {
        let (limits, host) = (Limits::nodes(Nodes(2_000)), Stopwatch::start(|| false));
        let report =
            Searcher::new(generous_net().into(), 16).search(&Game::new(*parent), &limits, &host);
        report.choice.to_string() == blunder.mv
    };
    let repeated = blunders.iter().zip(&parents).filter(is_repeated).count();
    assert_eq!(probe("reviewed blunders repeated"), repeated as f64);
}

#[test]
#[cfg(unix)]
fn a_review_that_fails_keeps_its_file_and_does_not_hold_up_the_generation() {
    let folder = Folder::new();
    // The teacher dies whenever it is asked for a review's search.
    let filter = r#"while read -r it; do case $it in *"nodes 4321"*) exit; esac; echo "$it"; done"#;
    folder.write("teacher.sh", format!("{filter} | '{YONABE_USI}'"));
    let command = format!("sh '{}'", folder.path("teacher.sh").display());
    folder.configure(&format!("[teacher]\ncommand = \"{command}\"\n[review]\nnodes = 4321"));
    let game = "▲７六歩 △３四歩 ▲４四角 △同　角";
    folder.write("yonabe-run/inbox/lost.ki2", game);

    let log = folder.run(&format!("{QUICK}|--generations|1"));
    assert!(folder.has_event("lost.ki2 could not be reviewed"), "{log}");
    assert!(folder.has_event("gave 1 new game"), "{log}");
    assert_eq!(folder.read("yonabe-run/inbox/failed/lost.ki2"), game.as_bytes());
    assert!(!folder.catalogue().probes(1).unwrap().is_empty(), "{log}");
}

#[test]
fn a_review_marks_the_move_that_gave_a_bishop_away_and_needs_no_run() {
    let folder = Folder::new();
    folder.write("games", "▲７六歩 △３四歩 ▲４四角 △同　角\nまで4手で後手の勝ち\n▲２六歩");
    assert!(folder.refusal("review games").contains("has 2 games; choose one"));
    let table = folder.run("review games --game 1 --quick --dry-run");
    let row =
        |start: &str| table.lines().find(|line| line.trim_start().starts_with(start)).unwrap();
    assert!(
        row("3 8h4d").contains("game blunder") && !row("1 7g7f").contains("blunder"),
        "{table}"
    );
    assert!(!folder.run_dir().exists());

    let review = folder.json("review games --game 1 --quick --json");
    assert_eq!((&review["id"], &review["blunders"][0]["move"]), (&1.into(), &"8h4d".into()));
    assert!(
        review["moves"][2]["engine"]["spread"].is_i64()
            && review["moves"][2]["teacher"]["spread"].is_i64()
    );
    folder.run("review games --game 1 --quick");
    assert_eq!(folder.catalogue().all_shards().unwrap().len(), 1);
}
