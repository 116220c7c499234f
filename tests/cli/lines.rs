//! Opening lines, as they are named and proposed.

use std::collections::HashSet;

use serde_json::{Value, json};
use yonabe_records::{Source, is_reserved};
use yonabe_storage::LineState;

use crate::support::Folder;

pub const CLIMBING_SILVER: &str = "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d P*2c \
                               2d2h 7a7b 3i3h 5a4a 3h2g 6c6d 2g2f";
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
