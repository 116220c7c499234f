//! `yonabe net`, and YaneuraOu's opinion of what it writes.

use std::process::Command;

use yonabe_engine::{Centipawns, Limits, Net, Nodes, Report, Searcher, Shape, Stopwatch};

use crate::daemon::QUICK;
use crate::support::{Folder, Process, shared};

#[test]
fn a_net_comes_back_whole_from_its_foreign_format() {
    for (shape, format) in [(Shape::KP256, "nn.bin"), (Shape::P256, "flat p256")] {
        let folder = Folder::new();
        folder.write("ours", Net::random(shape, 1).to_bytes());
        folder.run("net convert ours foreign");
        let info = folder.json("net info foreign --json");
        assert!(info["format"] == format && info["shape"] == shape.to_string(), "{info}");
        folder.run("net convert foreign back");
        assert!(folder.read("back") == folder.read("ours"));
    }
}

#[test]
fn a_conversion_that_cannot_be_made_says_why_and_writes_nothing() {
    let (folder, net) = (Folder::new(), Net::random(Shape::KP256, 1).to_bytes());
    folder.write("whole", &net);
    folder.write("half", &net[..net.len() / 2]);
    folder.write("page", "<html>");
    for (arguments, cause) in [
        ("half out", "cut short"),
        ("page out", "not a net"),
        ("whole out --to flat", "cannot be written as flat p256"),
        ("whole page", "is there already"),
    ] {
        let error = folder.refusal(&format!("net convert {arguments}"));
        assert!(error.contains(cause), "{error}");
    }
    assert!(!folder.path("out").exists() && folder.read("page") == b"<html>");
}

#[test]
fn a_run_with_threats_refuses_a_target_that_cannot_hold_them_and_its_advice_works() {
    const GAME: &str = "selfplay --quick --games 1";
    const TARGET: &str =
        "[[publish.targets]]\nname = 'gui'\ndirectory = 'eval'\nweights = 'nn.bin'";
    let (late, anew) = (Folder::new(), Folder::new());
    late.run(GAME);
    late.configure(TARGET);
    let refusal = late.refusal(&format!("{QUICK}|--generations|1"));
    assert!(refusal.contains("`yonabe net convert champion plain.bin`"), "{refusal}");

    late.run("net convert champion plain.bin");
    anew.write("plain.bin", late.read("plain.bin"));
    anew.configure(TARGET);
    anew.run(&format!("{QUICK}|--generations|1|--from|plain.bin"));
    assert!(anew.catalogue().nets().unwrap().iter().all(|net| net.shape == "kp256"));
}

/// A search takes another course as soon as one of its evaluations differs.
#[test]
#[ignore = "needs Node"]
fn wasm_searches_as_we_do_with_a_net_of_any_shape() {
    const POSITIONS: [&str; 3] = [
        "startpos",
        "startpos moves 7g7f 3c3d 8h2b+ 3a2b 5i4h 5a6b 4h3h 6b7b",
        "sfen l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1",
    ];
    let (folder, root) = (Folder::new(), env!("CARGO_MANIFEST_DIR"));
    for (seed, module) in (0..24).zip(["engine", "threads"].repeat(12)) {
        let net = Net::random(Shape::random(seed), seed);
        folder.write("net", net.to_bytes());
        let mut node = Command::new("node");
        node.arg(format!("{root}/tests/cli/wasm_search.js"));
        node.args([&format!("{root}/web/assets/{module}.bin"), "1500"]).arg(folder.path("net"));
        let output = node.args(POSITIONS).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let ours = POSITIONS.map(|position| {
            let (game, limits) = (position.parse().unwrap(), Limits::nodes(Nodes(1500)));
            let mut searcher = Searcher::new(net.clone().into(), 1);
            let Report { choice, nodes, score, .. } =
                searcher.search(&game, &limits, &Stopwatch::start(|| false));
            let cp = (!score.is_mate()).then(|| Centipawns::from(score).0);
            format!("{choice} {} {}\n", nodes.0, serde_json::json!(cp))
        });
        assert_eq!(String::from_utf8_lossy(&output.stdout), ours.concat(), "{}", net.shape());
    }
}

fn yaneuraou_agrees(variable: &str, net: &Net) {
    let folder = Folder::new();
    folder.write("ours", net.to_bytes());
    folder.run("net convert ours nn.bin");
    let mut engine = Process::start(Command::new(std::env::var(variable).expect(variable)));
    engine.send(format!("setoption name EvalDir value {}", folder.path("").display()));
    engine.send("setoption name BookFile value no_book\nsetoption name USI_Hash value 1\nisready");
    let start_up = engine.read_until("readyok").join("\n");
    assert!(!start_up.contains("Error") && !start_up.contains("Warning"), "{start_up}");

    let table = std::fs::read_to_string(shared("yaneuraou-kp/evals.tsv")).unwrap();
    for (sfen, _) in table.lines().skip(1).map(|row| row.split_once('\t').unwrap()) {
        let theirs = engine.ask(&format!("position sfen {sfen}\ne"), "eval =");
        assert_eq!(net.evaluate(&sfen.parse().unwrap()).to_string(), theirs, "{sfen}");
    }
}

#[test]
#[ignore = "needs YANEURAOU"]
fn yaneuraou_binary_evaluates_the_shipped_net_as_we_do() {
    yaneuraou_agrees("YANEURAOU", &Net::shipped().without_threats());
}

#[test]
#[ignore = "needs YANEURAOU_HALFKP"]
fn the_halfkp_edition_evaluates_an_exported_net_as_we_do() {
    yaneuraou_agrees("YANEURAOU_HALFKP", &Net::random(Shape::HALFKP256, 1));
}
