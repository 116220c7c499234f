//! A weak line, from its finding to the fixed site.

use std::collections::HashSet;

use serde_json::{Value, json};
use yonabe_engine::{Book, Game, Net, Position, Shape};
use yonabe_records::NetId;
use yonabe_storage::{LineOrigin, LineState, Purpose, VerdictKind};

use crate::daemon::QUICK;
use crate::lines::CLIMBING_SILVER;
use crate::support::Folder;

const RUN: &str = "run --threads 2 --listen off --teacher ./teacher --generations 1";

/// A run whose stages are tiny and whose trainer hands back `next.bin`, with more `settings`.
fn small_run(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("teacher", Net::SHIPPED);
    folder.write("trainer.sh", r#"job=$(dirname "$1"); cp ../next.bin "$job/output.bin" || cp "$job/start.bin" "$job/output.bin""#);
    configure(&folder, settings);
    folder
}

fn configure(folder: &Folder, settings: &str) {
    folder.configure(&format!(
        "generation.games = 12\nselfplay.nodes = 30\nselfplay.neighbours = 2\n\
         train.command = 'sh ../trainer.sh'\ntrain.hindsight = false\ngate.visitor_nodes = 200\n\
         gate.anchor_share = 0.0\ngate.check_share = 0.0\n{settings}"
    ));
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
fn the_teachers_defence_goes_through_the_books_gate_to_the_site() {
    let settings = |nodes: u32| {
        format!("gate.nodes = {nodes}\nbook.nodes = 300\nlines.bouts = 8\nlines.search_share = 0.0")
    };
    let folder = small_run(&settings(10));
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

    // The gate turns down one harmless book in ten, and leaves some undecided. At the same nodes, it
    // would play much the same games again.
    let is_adopted = (10..50).step_by(5).any(|nodes| {
        configure(&folder, &settings(nodes));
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
