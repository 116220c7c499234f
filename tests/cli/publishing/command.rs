//! Targets that a command uploads to, and the hosts behind them.

use std::fs;

use yonabe_engine::{Net, Weights};
use yonabe_stage::Seed;
use yonabe_storage::{Catalogue, Run};

use super::{assert_nowhere, id, idle_daemon, live, promote, restart, run_with};
use crate::hosts::{Conduct, Door, Nginx};
use crate::support::{Folder, wait_until};

/// A run whose command copies to `path` under `www`, which the host serves.
fn hosted(path: &str, conduct: impl Fn(std::path::PathBuf) -> Conduct) -> (Folder, Door) {
    let host = Door::open(Conduct::Answer(503));
    let folder = run_with(&format!(
        "command = 'sh ../upload.sh'\nurl = 'http://127.0.0.1:{}/{path}'",
        host.port
    ));
    host.behave(conduct(folder.path("www")));
    folder.write(
        "upload.sh",
        format!("echo >>../uploads; mkdir -p ../www/{path}; cp \"$1\"/* ../www/{path}"),
    );
    (folder, host)
}

fn uploads(folder: &Folder) -> usize {
    fs::read(folder.path("uploads")).unwrap_or_default().len()
}

#[test]
fn a_command_uploads_the_folder_and_its_secrets_stay_out_of_the_run() {
    let folder = run_with("command = 'sh ../upload.sh'");
    folder.write("upload.sh", "echo \"$UPLOAD_TOKEN was refused\" >&2; exit 1");
    let output = folder.command("publish").env("UPLOAD_TOKEN", "hunter2hunter2").output().unwrap();
    assert!(!output.status.success() && folder.has_event("${UPLOAD_TOKEN} was refused"));
    assert_nowhere(&folder, &[output.stdout, output.stderr].concat(), "hunter2");

    folder.write("upload.sh", "cp -r \"$1\" ../www");
    folder.run("publish");
    assert_eq!(live(&folder, "www"), Some(id(0)));
}

#[test]
#[ignore = "needs Debian's nginx"]
fn a_command_uploads_nothing_over_a_page_of_the_owners() {
    let door = Door::open(Conduct::Answer(503));
    let folder =
        run_with(&format!("command = 'sh ../upload.sh'\nurl = 'http://127.0.0.1:{}/'", door.port));
    let nginx = Nginx::start(&folder);
    door.behave(Conduct::Relay(nginx.port));
    folder.write("upload.sh", "cp \"$1\"/* ../www");
    folder.run("publish");
    folder.write("www/index.html", "mine");
    promote(&folder);
    folder.run("publish");
    assert!(folder.read("www/index.html") == b"mine" && folder.path("www/play.html").exists());
}

#[test]
fn cloudflares_front_page_is_not_taken_for_a_missing_file() {
    for (path, page) in [("", "www/play.html"), ("shogi/", "www/shogi/index.html")] {
        let (folder, _host) = hosted(path, |root| Conduct::CloudflarePages(root, ""));
        folder.write("www/index.html", "<body>My blog</body>");
        folder.run("publish");
        assert!(folder.path(page).exists() && folder.path(format!("www/{path}yonabe.js")).exists());
        assert_eq!(folder.read("www/index.html"), b"<body>My blog</body>");

        fs::remove_file(folder.path(format!("www/{path}yonabe.js"))).unwrap();
        folder.write("upload.sh", "true");
        assert!(folder.refusal("publish").contains("1 of the sites may not have it"));
    }
}

#[test]
fn an_edit_on_the_host_stays_but_what_the_host_adds_to_every_page_is_no_edit() {
    let (folder, host) = hosted("", |root| Conduct::CloudflarePages(root, "<script></script>"));
    (0..2).for_each(|_| drop(folder.run("publish")));
    assert!(folder.path("yonabe-run/outbox/web/index.html").exists());
    assert!(!folder.path("www/play.html").exists());

    host.behave(Conduct::S3(folder.path("www")));
    let page = [folder.read("www/index.html"), b"<p>Mine</p>".into()].concat();
    folder.write("www/index.html", &page);
    promote(&folder);
    folder.run("publish");
    assert!(folder.read("www/index.html") == page && live(&folder, "www") == Some(id(1)));
}

#[test]
fn s3s_forbidden_is_a_missing_file_and_any_other_is_not() {
    let (folder, host) = hosted("", |_| Conduct::Answer(403));
    folder.refusal("publish");
    assert!(folder.has_event("403 Forbidden") && uploads(&folder) == 0);
    host.behave(Conduct::S3(folder.path("www")));
    folder.run("publish");
    assert_eq!(live(&folder, "www"), Some(id(0)));

    restart(&folder);
    assert_eq!(uploads(&folder), 1);
    fs::remove_dir_all(folder.path("www")).unwrap();
    restart(&folder);
    assert_eq!((uploads(&folder), live(&folder, "www")), (2, Some(id(0))));
}

#[test]
fn a_slow_host_is_waited_for_without_uploading_again() {
    let (folder, host) = hosted("", |_| Conduct::Answer(404));
    let _daemon = idle_daemon(&folder);
    let failures = || folder.catalogue().deliveries().unwrap().pop().map_or(0, |it| it.failures);
    wait_until("it has been looked for twice", || failures() >= 2);
    host.behave(Conduct::S3(folder.path("www")));
    folder.await_event("is live on web");
    assert_eq!(uploads(&folder), 1);
}

#[test]
fn a_new_net_waits_for_the_interval_unless_the_user_asks_or_the_daemon_stops() {
    let (folder, _host) = hosted("", Conduct::S3);
    (0..2).for_each(|_| promote(&folder));
    let mut daemon = idle_daemon(&folder);
    folder.await_event("is live on web");
    folder.run("rollback");
    assert_eq!((uploads(&folder), live(&folder, "www")), (2, Some(id(1))));

    // As a promotion does, this changes the net and asks for nothing.
    Catalogue::open_read_write(&folder.run_dir()).unwrap().choose_published(id(0), None).unwrap();
    let log = || String::from_utf8(folder.read("yonabe-run/logs/yonabe.log")).unwrap();
    wait_until("the net is deferred", || log().contains("because of its `interval_minutes`"));
    assert_eq!(uploads(&folder), 2);
    daemon.signal("TERM");
    assert!(daemon.finish());
    assert_eq!((uploads(&folder), live(&folder, "www")), (3, Some(id(0))));
}

#[test]
fn weights_over_25_mib_get_a_warning() {
    let (folder, mut weights) = (Folder::new(), Weights::zeroed("halfkp128".parse().unwrap()));
    let mut rng = Seed(1).rng();
    weights.input.weights.fill_with(|| rng.i16(..));
    let weights = Net::from_weights(weights).unwrap().to_bytes();
    folder.configure("[[publish.targets]]\nname = 'web'\ncommand = 'true'\nweights = 'yonabe'");
    let run = Run::open(&folder.run_dir()).unwrap();
    run.catalogue().begin_run(Seed(1), Some(&run.store().put_net(&weights).unwrap())).unwrap();
    drop(run);
    assert!(folder.run("publish").contains("refuse a file over 25 MiB"));
}
