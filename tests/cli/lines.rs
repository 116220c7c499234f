//! Opening lines, from the lost game to the fixed site.

use std::collections::HashSet;

use serde_json::{Value, json};
use yonabe_engine::{Book, Game, Net, Position, Shape};
use yonabe_records::{NetId, Source, is_reserved};
use yonabe_storage::{LineOrigin, LineState, Purpose, VerdictKind};

use crate::daemon::QUICK;
use crate::support::Folder;

const CLIMBING_SILVER: &str = "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d P*2c \
                               2d2h 7a7b 3i3h 5a4a 3h2g 6c6d 2g2f";
const RUN: &str = "run --threads 2 --listen off --teacher ./teacher --generations 1";

/// A run whose stages are tiny and whose trainer hands back `next.bin`, with more `settings`.
fn small_run(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("teacher", Net::SHIPPED);
    folder.write("trainer.sh", r#"job=$(dirname "$1"); cp ../next.bin "$job/output.bin" || cp "$job/start.bin" "$job/output.bin""#);
    folder.configure(&format!(
        "generation.games = 12\nselfplay.nodes = 30\nselfplay.neighbours = 2\n\
         train.command = 'sh ../trainer.sh'\ntrain.hindsight = false\ngate.visitor_nodes = 200\n\
         gate.anchor_share = 0.0\ngate.check_share = 0.0\n{settings}"
    ));
    folder
}

/// The shipped net, made to believe that whoever has raised the left lance, as for an anaguma, is
/// many rooks down. It never does so itself, and stops trying against whoever does.
fn scornful_net() -> Net {
    let mut weights = Net::shipped().weights();
    let (shape, width) = (weights.shape, Shape::KP256.width());
    let feature_of = |sfen: &str, without: &str| {
        let features = |sfen: &str| -> HashSet<_> {
            shape.encode(&sfen.parse().unwrap()).view(0).iter().map(|&it| it as usize).collect()
        };
        *features(sfen).difference(&features(without)).next().unwrap() * width
    };
    let bare = "4k4/9/9/9/9/9/9/9/4K4 b -";
    let [own_rook, their_rook] = ["R", "r"].map(|it| feature_of(&bare.replace('-', it), bare));
    let lances = [("4k4/8l/9/9/9/9/9/9/4K4 b -", 12), ("4k4/9/9/9/9/9/9/L8/4K4 b -", -12)];
    for (lance, rooks) in lances.map(|(sfen, rooks)| (feature_of(sfen, bare), rooks)) {
        let rows = &mut weights.input.weights;
        for at in 0..width {
            rows[lance + at] += rooks * (rows[own_rook + at] - rows[their_rook + at]);
        }
    }
    Net::from_weights(weights).unwrap()
}

#[test]
fn a_line_is_added_listed_played_and_removed_before_a_run_has_begun() {
    let folder = Folder::new();
    folder.write("line.usi", CLIMBING_SILVER);
    folder.write("lost.usi", format!("{CLIMBING_SILVER} 8e8f 8g8f 8b8f 2f1e 8f8h+ 7i8h resign"));
    for (words, cause) in [
        ("棒銀 lost.usi", "is a whole game"),
        ("棒銀 line.usi --moves 18", "there are 17 moves"),
        ("棒銀 lost.usi --moves 23", "decided"),
        ("棒銀 line.usi --moves 0", "needs a move"),
        ("7 line.usi", "cannot be one"),
    ] {
        assert!(folder.refusal(&format!("line add {words}")).contains(cause), "{words}");
    }
    assert!(!folder.run_dir().exists());

    folder.run("line add 棒銀 lost.usi --moves 17");
    assert!(folder.refusal("line add 棒銀 line.usi --moves 9").contains("another name"));
    assert!(folder.refusal("line add again line.usi").contains("those moves are line \"棒銀\""));
    let line = &folder.json("line list --json")[0];
    let told = ["name", "moves", "side", "state"].map(|key| line[key].clone());
    assert_eq!(told, ["棒銀", CLIMBING_SILVER, "white", "weak"].map(Value::from));

    let play = "match shipped handwritten --games 12 --nodes 30 --out saved --json";
    assert_eq!(folder.json(&format!("{play} --line 棒銀"))["games"], 12);
    let shard = yonabe_records::Shard::decode(&folder.read("saved/shards/000001.shard")).unwrap();
    for game in shard.games {
        let (start, _) = game.replay().find(|(_, it)| it.source != Source::Opening).unwrap();
        assert!(is_reserved(&start) && game.moves.iter().any(|it| it.mv.to_string() == "3i3h"));
    }
    assert!(folder.refusal(play).contains("other settings (`line` was"));

    folder.run("line remove 棒銀");
    assert_eq!(folder.json("line list --json"), json!([]));
    assert!(folder.refusal("match shipped shipped --line 棒銀").contains("has no line 棒銀"));
}

#[test]
fn a_review_learns_from_the_engines_side_alone_and_proposes_the_opening() {
    let folder = Folder::new();
    // White gives its rook for a pawn with move 16.
    let moves = "▲２六歩 △８四歩 ▲２五歩 △８五歩 ▲７八金 △３二金 ▲２四歩 △同　歩 ▲同　飛 △２三歩 \
                 ▲２八飛 △８六歩 ▲同　歩 △同　飛 ▲８七歩 △同飛成 ▲同　金";
    folder.write("game.ki2", format!("先手：yonabe (Level 8)\n後手：You\n{moves}"));
    let review = |flags: &str| folder.json(&format!("review game.ki2 --quick --json{flags}"));
    let movers = |review: &Value| -> HashSet<_> {
        let blunders = review["blunders"].as_array().unwrap().iter();
        blunders.map(|it| it["sfen"].as_str().unwrap().contains(" b ")).collect()
    };
    let by_name = review(" --dry-run");
    assert!(by_name["side"] == "black" && !movers(&by_name).contains(&false), "{by_name}");
    assert!(by_name["line_moves"].is_null(), "{by_name}");

    let as_white = review(" --side white");
    assert!(movers(&as_white) == [false].into() && as_white["blunders"][0]["move"] == "8f8g+");
    let line = folder.catalogue().lines().unwrap().remove(0);
    assert_eq!((line.state, line.review), (LineState::Proposed, Some(1)));
    assert!(as_white["line_moves"] == line.moves.moves().len() && line.moves.moves().len() <= 15);
    folder.run("line add mine game.ki2");
    let [named] = folder.catalogue().lines().unwrap().try_into().unwrap();
    assert_eq!((named.id, named.side, named.state), (line.id, line.side, LineState::Weak));
}

#[test]
#[cfg(unix)]
fn a_planted_weakness_is_found_unnamed_played_from_mended_and_published() {
    let folder = small_run(
        "gate.nodes = 80\nlines.search_share = 1.0\nlines.selfplay_share = 1.0\nlines.bouts = 64\n\
         lines.games = 80\nlines.book = false\n[[publish.targets]]\nname = 'www'\ndirectory = '../www'",
    );
    folder.begin_from(&scornful_net().to_bytes());
    let catalogue = folder.catalogue();
    let found = (0..6).find_map(|_| {
        folder.run(RUN);
        catalogue.lines().unwrap().pop()
    });
    let line = found.expect("six searches found nothing");
    assert_eq!((line.origin, line.state, &line.name), (LineOrigin::Search, LineState::Weak, &None));

    folder.run("net convert shipped next.bin");
    let log = folder.run(RUN);
    let generation = catalogue.generations().unwrap().pop().unwrap();
    assert_eq!(generation.settings["lines"], json!([{ "line": 1, "share": 1.0 / 3.0 }]));
    let line = catalogue.line(line.id).unwrap().unwrap();
    let [before, after] = line.scores[..] else { panic!("{log}") };
    assert!(matches!(line.state, LineState::Better | LineState::Fixed), "{log}");
    assert!(after.slide.value < before.slide.value - before.slide.error, "{log}");
    assert_eq!(line.is_live, line.state == LineState::Fixed);

    let manifest: Value = serde_json::from_slice(&folder.read("www/manifest.json")).unwrap();
    let live: NetId = manifest["net"]["id"].as_str().unwrap().parse().unwrap();
    assert_eq!(after.champion, live.into());
    let summary = log.lines().find(|it| it.contains(" is over: ")).unwrap();
    assert!(
        summary.contains(&line.to_string()) && folder.run("status").contains(&line.to_string())
    );
}

#[test]
#[cfg(unix)]
fn the_teachers_defence_goes_through_the_books_gate_to_the_site() {
    let folder =
        small_run("gate.nodes = 10\nbook.nodes = 300\nlines.bouts = 8\nlines.search_share = 0.0");
    folder.write("line.usi", CLIMBING_SILVER);
    folder.run(&format!("{QUICK}|--generations|0"));
    let catalogue = folder.catalogue();
    let served = || {
        let manifest: Value =
            serde_json::from_slice(&folder.read("yonabe-run/site/manifest.json")).unwrap();
        let file =
            folder.read(format!("yonabe-run/site/{}", manifest["book"]["file"].as_str().unwrap()));
        Book::from_bytes(&file).unwrap()
    };
    let (old, line) = (served(), CLIMBING_SILVER.parse::<Game>().unwrap());

    // The gate turns down one harmless book in ten, and leaves some undecided.
    let is_adopted = (0..6).any(|_| {
        assert_eq!(served(), old);
        folder.run("line add 棒銀 line.usi");
        folder.run(RUN);
        let verdict = catalogue.lines().unwrap()[0].defence.unwrap();
        folder.run("line remove 棒銀");
        verdict == VerdictKind::Promoted
    });
    let new = served();
    let has = |position: &Position| !new.moves(position).is_empty();
    assert!(is_adopted && old.moves(line.position()).is_empty());
    assert!(line.positions().iter().skip(1).step_by(2).all(has) && old.positions().iter().all(has));
    assert!((old.len() + 200..=old.len() + 300).contains(&new.len()), "{}", new.len());

    let gate = catalogue.matches_for(Purpose::Book).unwrap().pop().unwrap();
    let games = catalogue.store().games(catalogue.match_shards(gate.id).unwrap()[0].id).unwrap();
    assert!(games.iter().all(|game| new.moves(&game.start) != old.moves(&game.start)));
}
