//! Targets that take `PUT`.

use super::{assert_nowhere, id, live, promote, run_with};
use crate::hosts::{Conduct, Door, Nginx};

#[test]
#[ignore = "needs Debian's nginx"]
fn webdav_keeps_a_whole_release_through_a_503_a_cut_connection_and_a_wrong_password() {
    let (door, public) = (Door::open(Conduct::Answer(503)), Door::open(Conduct::Answer(404)));
    let folder = run_with(&format!(
        "put = 'http://127.0.0.1:{}/shogi'\nurl = 'http://127.0.0.1:{}/shogi/'\n\
         user = 'me'\npassword = '${{DAV}}'",
        door.port, public.port
    ));
    let nginx = Nginx::start(&folder);
    let publish = |password: &str, outcome: &str| {
        let output = folder.command("publish").env("DAV", password).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(outcome), "{said}");
        assert_nowhere(&folder, said.as_bytes(), Nginx::PASSWORD);
    };
    publish("", "the environment variable DAV is not set");
    publish(Nginx::PASSWORD, "503 Service Unavailable");
    door.behave(Conduct::Relay(nginx.port));
    publish("wrong!", "401 Unauthorized");
    publish(Nginx::PASSWORD, "the public address still has another manifest.json");
    public.behave(Conduct::Relay(nginx.port));
    publish(Nginx::PASSWORD, &format!("web: {} is live", id(0).short()));
    let last_write = door.heard().into_iter().rfind(|(line, _)| line.starts_with("PUT"));
    assert!(last_write.unwrap().0.contains("manifest.json"));

    promote(&folder);
    door.behave(Conduct::Cut(nginx.port));
    publish(Nginx::PASSWORD, &format!("PUT {}.nnue failed", id(1)));
    assert_eq!(live(&folder, "www/shogi"), Some(id(0)));

    door.behave(Conduct::Relay(nginx.port));
    for generation in 1..=4 {
        publish(Nginx::PASSWORD, &format!("web: {} is live", id(generation).short()));
        promote(&folder);
    }
    assert_eq!(live(&folder, "www/shogi"), Some(id(4)));
    assert!(!folder.path(format!("www/shogi/{}.nnue", id(0))).exists());
}

#[test]
#[ignore = "needs Debian's nginx"]
fn nested_folders_are_made() {
    let door = Door::open(Conduct::Answer(503));
    let folder = run_with(&format!(
        "put = 'http://127.0.0.1:{}/games/将棋/ai'\nuser = 'me'\npassword = '${{DAV}}'",
        door.port
    ));
    let nginx = Nginx::start(&folder);
    door.behave(Conduct::Relay(nginx.port));
    assert!(
        folder.command("publish").env("DAV", Nginx::PASSWORD).output().unwrap().status.success()
    );
    assert_eq!(live(&folder, "www/games/将棋/ai"), Some(id(0)));
}
