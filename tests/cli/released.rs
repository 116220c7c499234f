//! What a released yonabe has stored opens whole. The archives here never change.
//!
//! `9965837.tar.zst` has a saved match, a target's folder and a run. The run has a promotion, a
//! checkpoint, a book, a review, imported labels and an imported game that waits, and was stopped
//! in the middle of its second gate. `9965837.nnue.zst` is the net that was shipped, which the match names.

use serde_json::json;

use crate::support::{Folder, YONABE_USI};

const CHAMPION: &str = "077d42856e290b1662ceea583b115858f911429215b81608d44a46e2bb3cc1c5";

pub fn released() -> Folder {
    let (folder, archive) = (Folder::new(), &include_bytes!("released/9965837.tar.zst")[..]);
    tar::Archive::new(zstd::Decoder::new(archive).unwrap()).unpack(folder.path("")).unwrap();
    folder
}

#[test]
fn a_released_run_opens_whole() {
    let folder = released();
    let (status, verified) = (folder.json("status --json"), folder.json("verify --json"));
    for (key, value) in [
        ("/generation", json!(1)),
        ("/promotions", json!(1)),
        ("/stage", json!("gate")),
        ("/positions", json!(20_607)),
        ("/champion/id", json!(CHAMPION)),
        ("/book/positions", json!(24)),
        ("/published/1/net", json!(CHAMPION)),
    ] {
        assert_eq!(status.pointer(key), Some(&value), "{key}");
    }
    for (key, count) in [("shards", 10), ("records", 20_674), ("nets", 3), ("checkpoints", 1)] {
        assert_eq!(verified[key], count, "{key}");
    }
    folder.run("report --out report");
    assert!(folder.run("export labels.jsonl").contains("20,607 labels"));
}

#[test]
fn a_released_run_finishes_its_generation_and_goes_on() {
    let folder = released();
    folder.run(&format!("run|--quick|--teacher|{YONABE_USI}|--generations|2"));
    let catalogue = folder.catalogue();
    let [_, stopped, next] = catalogue.generations().unwrap().try_into().unwrap();
    assert!(stopped.verdict.is_some() && next.verdict.is_some());
    let gate = &catalogue.matches(2).unwrap()[0];
    assert!(gate.id.0 == 3 && gate.standing.wins >= 7 && gate.standing.losses >= 5);
    assert!(catalogue.shards(3).unwrap().iter().any(|shard| shard.counts.games == 1));
    assert_eq!(catalogue.reviews_until(9, 9).unwrap()[0].review.blunders.len(), 5);
    assert!(!folder.path("yonabe-run/damaged").exists());
    folder.run("verify");
}

#[test]
fn a_released_match_is_extended() {
    let folder = released();
    let first = folder.read("match/000001.kifu");
    folder.write(
        "old.nnue",
        zstd::decode_all(&include_bytes!("released/9965837.nnue.zst")[..]).unwrap(),
    );
    let result = folder.json("match old.nnue handwritten --games 4 --nodes 300 --out match --json");
    assert_eq!((&result["games"], folder.read("match/000001.kifu")), (&json!(4), first));
}
