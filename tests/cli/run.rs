//! The loop, and the commands that look at a run.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;
use yonabe_engine::Net;
use yonabe_storage::Stage;

use crate::daemon::QUICK;
use crate::support::{Folder, YONABE_USI, wait_closely, wait_until};

fn two_generations_from_scratch(teacher: &str) -> String {
    let folder = Folder::new();
    let log = folder.run(&format!("{QUICK}|--from-scratch|--generations|2{teacher}"));
    let status = folder.json("status --json");
    assert!(status["generation"] == 2 && status["positions"].as_u64() > Some(1000), "{status}");
    assert_eq!(status["champion"]["path"].is_null(), status["promotions"] == 0);
    assert!(folder.run("verify").starts_with("Sound"));
    log
}

#[test]
fn the_built_in_teacher_is_announced() {
    assert!(two_generations_from_scratch("").contains("no teacher is set"));
}

#[test]
fn our_own_engine_teaches_with_static_labels() {
    let log = two_generations_from_scratch(&format!("|--teacher|{YONABE_USI}"));
    assert!(log.contains("with static labels"), "{log}");
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn fairy_stockfish_teaches() {
    let log = two_generations_from_scratch("|--teacher|fairy-stockfish");
    assert!(log.contains("Fairy-Stockfish") && log.contains("search labels only"), "{log}");
}

#[test]
#[ignore = "needs YANEURAOU"]
fn yaneuraou_binary_teaches() {
    let teacher = format!("|--teacher|{}", std::env::var("YANEURAOU").unwrap());
    assert!(two_generations_from_scratch(&teacher).contains("with static labels"));
}

#[test]
fn a_new_run_publishes_the_shipped_net_and_generations_count_from_each_start() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK}|--generations|0"));
    let manifest: Value =
        serde_json::from_slice(&folder.read("yonabe-run/site/manifest.json")).unwrap();
    let published =
        folder.read(format!("yonabe-run/site/{}", manifest["net"]["file"].as_str().unwrap()));
    assert!(published == Net::SHIPPED);
    assert_eq!(folder.json("status --json")["champion"]["id"], manifest["net"]["id"]);

    for finished in [1, 2] {
        folder.run(&format!("{QUICK}|--generations|1"));
        assert_eq!(folder.json("status --json")["generation"], finished);
    }
    assert!(folder.refusal(&format!("{QUICK}|--from-scratch")).contains("began from"));
}

#[test]
fn a_teacher_that_does_not_work_is_an_error_and_no_run_begins() {
    let folder = Folder::new();
    let error = folder.refusal(&format!("{QUICK}|--teacher|no-such-engine"));
    assert!(error.contains("no-such-engine") && error.contains("not on PATH"), "{error}");
    assert!(folder.refusal("status").contains("there is no run"));
}

#[test]
fn the_dashboards_are_served_while_it_works_and_a_second_daemon_is_refused() {
    let folder = Folder::new();
    let mut daemon = folder.spawn("run --quick --threads 1 --listen 0");
    let address = daemon.ask("", "Dashboards: http://");
    wait_until("the run begins", || folder.command("status").output().unwrap().status.success());
    let (mut server, mut page) =
        (TcpStream::connect(address.trim_end_matches('/')).unwrap(), String::new());
    server.write_all(b"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    server.read_to_string(&mut page).unwrap();
    assert!(page.contains(" 200 ") && page.contains("yonabe"), "{page}");
    assert!(folder.refusal(QUICK).contains("already working"));
}

#[test]
fn init_writes_a_configuration_once_and_an_unknown_key_stops_the_run() {
    let folder = Folder::new();
    folder.run("init");
    folder.run(&format!("{QUICK}|--generations|0"));
    folder.write("yonabe-run/yonabe.toml", "thread = 2");
    assert!(folder.refusal("init").contains("is there already"));
    assert!(folder.refusal(QUICK).contains("`thread`"));
}

#[test]
fn a_generation_whose_candidate_is_lost_is_given_up_and_the_next_goes_on() {
    let folder = Folder::new();
    let mut daemon = Some(folder.daemon(""));
    let catalogue = folder.catalogue();
    let at_gate = || catalogue.current_generation().unwrap().filter(|it| it.stage == Stage::Gate);
    let generation = loop {
        wait_closely("a gate begins", || at_gate().is_some());
        drop(daemon.take());
        match at_gate() {
            Some(generation) => break generation,
            None => daemon = Some(folder.daemon("")),
        }
    };
    std::fs::remove_file(catalogue.store().net_path(generation.candidate.unwrap())).unwrap();

    let log = folder.run(&format!("{QUICK}|--generations|1"));
    assert!(log.contains("is lost") && log.contains("given up, with no verdict"), "{log}");
    assert!(catalogue.generation(generation.number + 1).unwrap().unwrap().verdict.is_some());
    folder.run("verify");
}
