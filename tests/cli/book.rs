//! Opening books: built, gated, published and played from.

use std::process::Command;

use yonabe_engine::{Book, Game, Position};
use yonabe_storage::Purpose;

use crate::daemon::QUICK;
use crate::support::{Folder, Process, YONABE_USI};

fn with_book() -> (Folder, Book) {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|0"));
    folder.run("book --quick --force --out built.db");
    let book = Book::from_bytes(&folder.read("built.db")).unwrap();
    (folder, book)
}

#[test]
fn a_built_book_is_balanced_and_varied_and_goes_to_every_site_until_it_is_removed() {
    let (folder, book) = with_book();
    let moves: Vec<_> = book.positions().iter().map(|position| book.moves(position)).collect();
    assert!(book.len() == 24 && moves.iter().any(|moves| moves.len() > 1), "{book}");
    assert!(moves.iter().flatten().all(|it| it.score.unwrap().get().abs() <= 250), "{book}");

    folder.configure("[[publish.targets]]\nname = 'www'\ndirectory = '../www'");
    folder.run("publish");
    let manifest = |site: &str| {
        serde_json::from_slice::<serde_json::Value>(&folder.read(format!("{site}/manifest.json")))
            .unwrap()
    };
    folder.run("export exported.db");
    for site in ["yonabe-run/site", "www"] {
        let file =
            folder.read(format!("{site}/{}", manifest(site)["book"]["file"].as_str().unwrap()));
        assert!(file == folder.read("built.db") && file == folder.read("exported.db"));
    }
    folder.run("verify");
    folder.run("book --remove");
    assert!(manifest("www")["book"].is_null() && folder.json("status --json")["book"].is_null());
}

#[test]
fn a_book_that_gives_its_rook_away_fails_at_the_gate() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|0"));
    folder.run("book --remove");
    let mut text = String::new();
    let start: Game = "startpos moves 2g2f 9c9d 2f2e 9d9e 2e2d 2c2d 2h2d 4a3b".parse().unwrap();
    for &ours in
        start.position().legal_moves().iter().filter(|mv| mv.from().is_some_and(|it| it.rank() > 5))
    {
        for theirs in ["8c8d", "7c7d", "6c6d", "5c5d"] {
            let position = start.position().after(ours).after(theirs.parse().unwrap());
            text += &format!("sfen {position}\n2d2c+ none 0 32 1\n");
        }
    }
    folder.write("bad.db", text);
    folder.configure("[gate]\nnodes = 500");
    let outcome = folder.json("book --from bad.db --json");
    assert_eq!(
        (&outcome["verdict"]["kind"], &outcome["adopted"]),
        (&"rejected".into(), &false.into()),
        "{outcome}"
    );
    assert!(folder.json("status --json")["book"].is_null());
    assert_eq!(folder.catalogue().matches_for(Purpose::Book).unwrap().len(), 1);
}

#[test]
fn our_engine_plays_from_its_book_and_searches_everything_else() {
    let (folder, mut engine) = (Folder::new(), Process::start(Command::new(YONABE_USI)));
    folder.write("odd.db", format!("sfen {}\n9g9f none 0", Position::start()));
    engine.ask(
        &format!("setoption name BookFile value {}\nisready", folder.path("odd.db").display()),
        "readyok",
    );
    let mut says = |commands: &str| {
        engine.send(commands);
        engine.read_until("bestmove").join("\n")
    };
    assert_eq!(
        says("position startpos\ngo byoyomi 100"),
        "info string book\ninfo score cp 0 pv 9g9f\nbestmove 9g9f"
    );
    for commands in [
        "go depth 2",
        "position startpos moves 9g9f\ngo byoyomi 100",
        "setoption name USI_OwnBook value false\nposition startpos\ngo byoyomi 100",
    ] {
        assert!(says(commands).contains(" nodes "), "{commands}");
    }
}

#[test]
#[ignore = "needs YANEURAOU"]
fn yaneuraou_binary_plays_from_our_book() {
    let (folder, book) = with_book();
    folder.write("user_book1.db", folder.read("built.db"));
    let program = std::path::PathBuf::from(std::env::var("YANEURAOU").expect("YANEURAOU"));
    for on_the_fly in [false, true] {
        let mut engine = Process::start(Command::new(&program));
        engine.send(format!("setoption name BookDir value {}", folder.path("").display()));
        engine.send(format!(
            "setoption name BookOnTheFly value {on_the_fly}\nsetoption name BookMoves value 32"
        ));
        engine.ask(
            "setoption name BookFile value user_book1.db\nsetoption name USI_Hash value 1\nisready",
            "readyok",
        );
        for position in
            book.positions().iter().filter(|it| book.moves(it)[0].score.unwrap().get() >= 0)
        {
            engine.send(format!("position sfen {position}\ngo byoyomi 1000"));
            let said = engine.read_until("bestmove");
            let mv = said.last().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
            assert!(said.iter().any(|line| line.contains("%)")), "{said:?}");
            assert!(book.moves(position).iter().any(|it| it.mv == mv), "{said:?}");
        }
    }
}

#[test]
fn a_book_is_never_written_over_a_file() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|0"));
    let mine = format!("# mine\nsfen {}\n9g9f none 0", Position::start());
    folder.write("mine.db", &mine);
    assert!(folder.refusal("book --from mine.db --out mine.db --force").contains("there already"));
    assert_eq!(folder.read("mine.db"), mine.as_bytes());
}
