//! The commands that need no run: `bench`, `match` and `sprt`.

use crate::support::{Folder, YONABE_USI};

#[test]
fn the_bench_searches_the_recorded_tree() {
    let expected: u64 = include_str!("../../.ci/bench-nodes").trim().parse().unwrap();
    let nodes = &Folder::new().json("bench --json")["nodes"];
    assert_eq!(*nodes, expected, "a change of search or net needs a match, then a new count");
}

#[test]
fn the_bench_times_a_peer_on_the_same_positions() {
    let words = format!("bench|--json|--depth|5|--simd|portable|--against|{YONABE_USI}");
    let report = Folder::new().json(&words);
    assert_eq!(report["nodes"], report["against"]["nodes"]);
    assert!(report["ratio"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_saved_match_is_extended_as_if_it_had_never_stopped() {
    let folder = Folder::new();
    let play = |more: &str| {
        folder.json(&format!("match|{YONABE_USI}|handwritten|--nodes|300|--json|--games|{more}"))
    };
    play("4|--out|games");
    let (extended, whole) = (play("8|--out|games"), play("8"));
    assert!(extended["games"] == 8 && extended["faults"] == 0, "{extended}");
    assert_eq!(extended["pairs"], whole["pairs"]);
}

#[test]
fn a_match_with_a_missing_engine_has_no_result() {
    let error = Folder::new().refusal("match shipped no-such-engine");
    assert!(error.contains("not on PATH"), "{error}");
}

#[test]
fn a_reader_that_has_gone_is_no_failure() {
    for words in ["sprt 1,2,3,4,5", "completions bash", "match shipped handwritten --games 2"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let folder = Folder::new();
        let mut command = folder.command(words);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert!(command.status().unwrap().success(), "{words}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_a_full_disk_refuses_is_an_error() {
    let (folder, full) = (Folder::new(), std::fs::File::create("/dev/full").unwrap());
    let output = folder.command("sprt 1,2,3,4,5").stdout(full).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{error}");
    assert!(error.starts_with("error: standard output could not be written"), "{error}");
}

#[test]
fn sprt_gives_a_published_result() {
    let words = "sprt 223,9863,21279,10037,246 --elo0 0.5 --elo1 2.5 --model logistic --json";
    let llr = Folder::new().json(words)["llr"].as_f64().unwrap();
    assert!((llr + 3.07).abs() < 0.03, "{llr}");
}
