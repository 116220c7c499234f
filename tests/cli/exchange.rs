//! `yonabe import` and `export`.

use std::process::Command;

use serde_json::Value;
use yonabe_records::{Item, Reader};
use yonabe_storage::ShardSource;

use crate::daemon::QUICK;
use crate::released::released;
use crate::support::{Folder, YONABE_USI, shared, wait_until};

const GAME: &str = "先手：a\n1 ７六歩(77)\n2 ３四歩(33)\n3 投了\n";

fn json_lines(bytes: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(bytes).into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_bad_file_is_named_the_others_go_in_and_a_second_import_adds_nothing() {
    let folder = Folder::new();
    folder.write("games/good.txt", GAME);
    folder.write("games/more/bad.kif", GAME.replace("３四", "３五"));
    folder.write("games/README", "My games");
    let output = folder.command("import games --dry-run --json").output().unwrap();
    let [game] = json_lines(&output.stdout).try_into().unwrap();
    assert_eq!(
        (&game["file"], &game["moves"]),
        (&format!("games{}good.txt", std::path::MAIN_SEPARATOR).into(), &2.into())
    );
    assert!(!folder.run_dir().exists());

    let errors = folder.refusal("import games");
    assert!(
        errors.contains("bad.kif: line 3: `３五歩(33)` is illegal")
            && errors.contains("added 1 game,"),
        "{errors}"
    );
    assert!(errors.contains("passed over") && errors.contains("1 of the 3 files"), "{errors}");
    assert!(folder.run("import games/good.txt").contains("added 0 games"));
    assert_eq!(folder.catalogue().all_shards().unwrap().len(), 1);
    folder.run(&format!("{QUICK}|--from-scratch|--generations|0"));
}

#[test]
fn what_one_run_exports_another_imports_beside_its_daemon_and_learns_from() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--dir|first|--generations|1"));
    let labels = folder.json("export all.psv --dir first --all-labels --json")["labels"].clone();
    assert_eq!(labels, folder.json("status --dir first --json")["positions"]);
    assert!(folder.refusal("export all.psv --dir first").contains("is there already"));
    assert_eq!(folder.json("export games.csa --dir first --only selfplay --json")["games"], 12);
    folder.run("export games --format kif --dir first --only selfplay");

    let daemon = folder.daemon("");
    assert!(folder.run("import all.psv games.csa").contains("added 12 games"));
    assert!(folder.run("import games").contains("added 0 games"));
    folder.await_event("imported labels, which will be trained on together");
    folder.await_generations(2);
    drop(daemon);
    // Now and then a sound candidate clearly loses so short a gate, and its new source is dropped.
    for source in folder.json("sources --json").as_array().unwrap() {
        if source["dropped_labels"] != 0 {
            folder.run(&format!("sources --restore {}", source["number"]));
        }
    }
    let shards = folder.catalogue().labelled_shards().unwrap();
    let teachers = shards
        .into_iter()
        .filter(|it| it.source == ShardSource::Import)
        .map(|it| it.teacher.unwrap());
    let [theirs, ours] = teachers.collect::<Vec<_>>().try_into().unwrap();
    assert!(theirs == "imported from all.psv" && ours.contains("built in"));
    folder.run(&format!("export back.psv --all-labels --only imported --limit {labels}"));
    assert!(folder.read("back.psv") == folder.read("all.psv"));
    folder.run("verify");
}

#[test]
#[ignore = "needs ../shared"]
fn games_as_real_programs_save_them_give_their_moves_and_final_positions() {
    let folder = Folder::new();
    let output = folder
        .command(&format!("import|--json|{}|{}", shared("records"), shared("training")))
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.matches("passed over").count() == 1, "{log}");
    let read = json_lines(&output.stdout);
    let of = |name: &str| {
        read.iter().filter(|it| it["file"].as_str().unwrap().ends_with(name)).collect::<Vec<_>>()
    };
    for row in std::fs::read_to_string(shared("records/expected.tsv")).unwrap().lines().skip(1) {
        let [file, moves, sfen] = row.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let [game] = of(file).try_into().unwrap();
        assert_eq!(
            (game["moves"].to_string(), &game["final_sfen"]),
            (moves.into(), &sfen.into()),
            "{file}"
        );
    }
    let games = ["multi_game.csa", ".ki2u", "games.usi", "games.sfen", "no-header.db"]
        .map(|name| of(name).len());
    assert_eq!(games, [2, 1, 500, 3, 5]);
    let labels = ["tatara_sample.psv", "yaneuraou_sample.psv", ".hcpe"]
        .map(|name| of(name)[0]["labels"].clone());
    assert_eq!(labels, [100, 30, 30]);
}

#[test]
#[ignore = "needs PYTHON, with cshogi"]
fn cshogi_reads_our_exports_back_to_the_same_positions_scores_and_results() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|1"));
    for out in [
        "labels.psv",
        "labels.hcpe",
        "labels.jsonl",
        "kif --format kif",
        "csa --format csa",
        "one.kif --limit 1",
    ] {
        folder.run(&format!("export {out}"));
    }
    let mut python = Command::new(std::env::var("PYTHON").expect("PYTHON"));
    python
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/read_back.py"))
        .current_dir(folder.path(""));
    let output = python.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs: Value = serde_json::from_slice(&output.stdout).unwrap();

    let catalogue = folder.catalogue();
    let (mut labels, mut games) = (Vec::new(), Vec::new());
    for entry in catalogue.labelled_shards().unwrap() {
        let shard = catalogue.store().shard(entry.id).unwrap();
        let examples = shard.records.iter().filter_map(|record| shard.example(record));
        labels.extend(examples.filter_map(|it| {
            let (sfen, best) =
                (it.position.unpack().unwrap().to_string(), it.best.map(|mv| mv.to_string()));
            Some(serde_json::json!([sfen, it.score.get(), best, it.result? as i8]))
        }));
        games.extend(shard.games);
    }
    for played in catalogue.matches(1).unwrap() {
        let shards = catalogue.match_shards(played.id).unwrap();
        games.extend(shards.iter().flat_map(|it| catalogue.store().games(it.id).unwrap()));
    }
    assert!(theirs["psv"] == Value::from(labels.clone()) && theirs["hcpe"] == Value::from(labels));
    let games: Vec<_> = games
        .iter()
        .map(|game| {
            // The notations have no word for a game that is awarded to the side to move.
            let end = game.final_position();
            let is_unsaid = game.ending.to_string().contains("adjudication")
                && game.ending.winner() == Some(end.side_to_move());
            serde_json::json!([
                end.to_string(),
                game.ending.winner().filter(|_| !is_unsaid).map_or(0, |it| it.index() + 1)
            ])
        })
        .collect();
    for notation in ["kif", "csa"] {
        for (number, ours) in games.iter().enumerate() {
            assert_eq!(theirs[notation][number], *ours, "{notation} {number}");
        }
    }
    assert_eq!(theirs["shift_jis"], games[0]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_in_shift_jis_is_imported_and_that_begins_no_run() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    folder.write("games/game", "startpos moves 7g7f");
    let name = std::ffi::OsStr::from_bytes(b"games/\x8a\xfb\x95\x88");
    std::fs::rename(folder.path("games/game"), folder.path(name)).unwrap();
    assert!(folder.run("import games").contains("added 1 game,"));
    folder.refusal("relabel");
    assert_eq!(folder.catalogue().run().unwrap(), None);
}

#[test]
fn a_torn_last_line_costs_no_other_label_and_the_mended_file_adds_only_that_one() {
    let folder = Folder::new();
    let line = |mv| format!("{{\"sfen\": \"startpos moves {mv}\", \"cp\": -20}}\n");
    let whole = ["7g7f", "2g2f", "5g5f"].map(line).concat();
    folder.write("labels.jsonl", &whole[..whole.len() - 9]);
    let errors = folder.refusal("import labels.jsonl");
    assert!(errors.contains("line 3") && errors.contains("and 2 labels;"), "{errors}");
    folder.write("labels.jsonl", whole);
    assert!(folder.run("import labels.jsonl").contains("and 1 label; the run had 2 already"));
    assert!(folder.run("import labels.jsonl --relabel").contains("3 positions for the teacher"));
}

#[test]
fn a_saved_match_names_no_folder() {
    let folder = Folder::new();
    folder.write("secret/openings", "startpos moves 7g7f");
    folder.run(&format!(
        "match|{YONABE_USI}|{YONABE_USI}|--games|2|--nodes|100|--out|saved|--openings|secret/openings"
    ));
    let read = |name: &str| String::from_utf8(folder.read(format!("saved/{name}"))).unwrap();
    let (game, terms) = (read("000002.kifu"), read("match.json"));
    assert!(game.contains(&format!("先手：yonabe-usi{} (B)", std::env::consts::EXE_SUFFIX)));
    assert!(!terms.contains(['/', '\\']), "{terms}");
}

#[test]
fn a_match_writes_over_no_game_or_file_of_another() {
    let folder = Folder::new();
    let play = "match handwritten shipped --games 2 --nodes 100 --out";
    folder.write("mine/match.json", "{}");
    assert!(folder.refusal(&format!("{play} mine")).contains("neither empty nor a match"));
    assert_eq!(folder.read("mine/match.json"), b"{}");

    folder.run(&format!("{play} saved"));
    std::fs::remove_dir_all(folder.path("saved/shards")).unwrap();
    assert!(folder.refusal(&format!("{play} saved --seed 2")).contains("other settings"));
}

#[test]
fn no_label_gains_a_result_by_an_export_or_by_an_import_of_that() {
    let folder = released();
    let results = |name: &str| -> Vec<_> {
        let lines = json_lines(&folder.read(name));
        lines.iter().map(|line| line["result"].as_i64()).collect()
    };
    folder.run("export all.jsonl");
    let real: Vec<_> = results("all.jsonl").into_iter().flatten().collect();
    assert!(real.len() < results("all.jsonl").len() / 2);

    for format in ["psv", "hcpe"] {
        assert!(folder.run(&format!("export some.{format}")).contains("left out"));
        let file = folder.read(format!("some.{format}"));
        let written = Reader::new(&file[..]).unwrap().map(|item| match item {
            Ok(Item::Label(label)) => label.result.unwrap() as i64,
            other => panic!("{other:?}"),
        });
        assert!(written.eq(real.iter().copied()));

        folder.run(&format!("export all.{format} --all-labels"));
        folder.run(&format!("import all.{format} --dir {format}"));
        folder.run(&format!("export {format}.jsonl --dir {format}"));
        assert!(results(&format!("{format}.jsonl")) == results("all.jsonl"));
    }
}

#[test]
fn a_saved_match_is_imported_whole() {
    let folder = Folder::new();
    folder.run("match handwritten shipped --games 2 --nodes 100 --out saved");
    assert!(folder.run("import saved").contains("added 2 games"));
}

#[test]
#[ignore = "needs ../shared"]
fn records_from_guis_and_servers_give_their_results() {
    let (folder, table) = (Folder::new(), std::fs::read_to_string(shared("cases/expected.tsv")));
    let rows = table.unwrap();
    let rows = rows.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let records: Vec<_> = rows.filter(|row| !row[0].ends_with(".txt")).collect();
    assert!(records.len() >= 6);
    for row in records {
        let file = shared(&format!("cases/{}", row[0]));
        let game = folder.json(&format!("import|--dry-run|--json|{file}"));
        assert_eq!(
            (game["moves"].to_string(), &game["final_sfen"]),
            (row[1].into(), &row[2].into())
        );
        let result = if row[3].is_empty() { "no result" } else { row[3] };
        assert!(game["ending"].as_str().unwrap().starts_with(result), "{game}");
    }
}

#[test]
fn an_endless_game_in_the_inbox_is_not_reviewed_and_the_status_tells_of_one_that_is() {
    let folder = Folder::new();
    let endless = format!("startpos moves{}", " 2h3h 8b7b 3h2h 7b8b".repeat(2500));
    folder.write("yonabe-run/inbox/1.usi", endless);
    folder.write("yonabe-run/inbox/2.usi", "startpos moves 7g7f");
    folder.configure("[review]\nnodes = 4000000000");
    let _daemon = folder.spawn("run --threads 1 --listen off");
    wait_until("the file is moved", || folder.path("yonabe-run/inbox/failed/1.usi").exists());
    assert!(folder.has_event("it has 10000 moves, and a review takes at most 600"));
    assert!(folder.run("status").contains("reviewing the inbox"));
}
