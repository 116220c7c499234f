//! What each night did, and what is wrong now.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};
use yonabe_storage::Run;

use crate::daemon::QUICK;
use crate::released::released;
use crate::support::Folder;

/// The overview's JSON from `yonabe serve` with `more` words, and the address that it was on.
fn served(folder: &Folder, more: &str) -> (Value, String) {
    let mut server = folder.spawn(&format!("serve{more}"));
    let address = server.ask("", "Dashboards: http://").replace('/', "");
    let (mut stream, mut reply) = (TcpStream::connect(&address).unwrap(), String::new());
    write!(stream, "GET /index.json HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    stream.read_to_string(&mut reply).unwrap();
    (serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap(), address)
}

#[test]
fn each_start_is_a_night_with_its_own_summary() {
    let folder = Folder::new();
    for generations in [2, 0, 1] {
        folder.run(&format!("{QUICK}|--generations|{generations}"));
    }
    let nights = folder.catalogue().nights_until(9, 9).unwrap();
    let spans: Vec<_> = nights.iter().map(|it| (it.first_generation, it.generations)).collect();
    assert_eq!(spans, [(3, 1), (1, 2)]);
    assert!(folder.has_event("night 2 is over: 1 generation"));
    assert_eq!(folder.json("status --json")["night"]["generations"], 1);
}

#[test]
fn a_released_run_has_its_night_and_that_nights_gain() {
    let folder = released();
    let told = "1 generation (1 promoted); +241 ± 196 Elo in 18 direct games; \
                077d42856e29 is on the run's own site; 077d42856e29 went live on weights";
    assert!(folder.run("status").lines().next().unwrap().ends_with(told));
    let night = &folder.json("status --json")["night"];
    let figure = |key| night[key].as_f64().unwrap().round();
    let figures = ["generations", "promotions", "elo", "elo_error"].map(figure);
    assert_eq!(figures, [1.0, 1.0, 241.0, 196.0]);
}

#[test]
fn a_typo_in_the_settings_is_served_as_a_problem_at_the_address_that_they_name() {
    let folder = released();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    for typo in ["thread = 2", "[gate\nnodes = 2"] {
        folder.configure(&format!("listen = '{port}'\n{typo}"));
        let (overview, address) = served(&folder, "");
        assert_eq!(address, format!("127.0.0.1:{port}"));
        let problems = &overview["now"]["problems"];
        assert_eq!(problems[0]["subject"], "settings");
        assert_eq!(*problems, folder.json("status --json")["problems"]);
    }
    // `--teacher` can complete this.
    folder.configure("teacher.options = ['FV_SCALE=24']");
    assert_eq!(folder.json("status --json")["problems"], json!([]));
}

#[test]
fn settings_that_keep_a_run_from_beginning_are_a_problem() {
    let folder = Folder::new();
    assert!(folder.refusal("serve --listen 0").contains("there is no run"));
    folder.configure("generation.games = 0");
    folder.refusal(QUICK);
    assert!(folder.refusal("status").contains("`generation.games` must be"));
    assert_eq!(served(&folder, " --listen 0").0["now"]["problems"][0]["subject"], "settings");
}

#[test]
#[cfg(unix)]
fn a_failing_anchor_is_a_problem_whose_command_stays_out_of_the_report() {
    let folder = Folder::new();
    folder.configure(
        "gate.anchor_share = 1.0\n[[gate.anchors]]\nname = 'far'\ncommand = 'false gpubox --password hunter2'\nnodes = 100",
    );
    folder.run(&format!("{QUICK}|--generations|1"));
    assert!(folder.run("status").contains("An anchor cannot be played: far"));
    assert!(folder.has_event("hunter2"));
    folder.run("report --out report");
    for entry in std::fs::read_dir(folder.path("report")).unwrap() {
        let path = entry.unwrap().path();
        let text = String::from_utf8_lossy(&folder.read(&path)).into_owned();
        assert!(!text.contains("gpubox") && !text.contains("hunter2"), "{path:?}");
    }
}

#[test]
fn a_reviewed_game_that_outlasts_pruning_is_not_shown_as_self_play() {
    let folder = released();
    let generation = folder.catalogue().lessons().unwrap()[0].generation.unwrap();
    folder.configure("");
    folder.run(&format!("{QUICK}|--generations|1"));
    let games_on_show = || {
        folder.run("report --out report");
        let view = folder.read(format!("report/generation-{generation}.json"));
        serde_json::from_slice::<Value>(&view).unwrap()["sample"]["games"].as_array().unwrap().len()
    };
    assert_eq!(games_on_show(), 4);
    Run::open(&folder.run_dir()).unwrap().catalogue().prune(u64::MAX).unwrap();
    assert_eq!(folder.catalogue().shards(generation).unwrap().len(), 1);
    assert_eq!(games_on_show(), 0);
    assert!(!folder.path(format!("report/game-{generation}-selfplay-1.kifu")).exists());
}
