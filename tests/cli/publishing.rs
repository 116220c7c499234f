//! Each kind of target, and what is published when.

use std::fs;

use serde_json::Value;
use yonabe_engine::{Net, NetFormat, Shape};
use yonabe_publish::{Release, Site};
use yonabe_records::NetId;
use yonabe_stage::Seed;
use yonabe_storage::{Run, Spent, Stage, Training, Verdict, VerdictKind};

use crate::daemon::QUICK;
use crate::hosts::{Conduct, Door, Nginx, git};
use crate::support::{Folder, wait_until};

fn net(generation: u32) -> Vec<u8> {
    Net::random(Shape::Kp256, generation.into()).to_bytes()
}

fn id(generation: u32) -> NetId {
    NetId::of(&net(generation))
}

/// A run from net 0, with one target whose settings are these.
fn run_with(target: &str) -> Folder {
    let folder = Folder::new();
    folder.configure(&format!("[[publish.targets]]\nname = 'web'\n{target}"));
    let run = Run::open(&folder.run_dir()).unwrap();
    run.catalogue().begin_run(Seed(1), Some(&run.store().put_net(&net(0)).unwrap())).unwrap();
    folder
}

fn promote(folder: &Folder) {
    let run = Run::open(&folder.run_dir()).unwrap();
    let catalogue = run.catalogue();
    let number = catalogue.begin_generation(&()).unwrap().number;
    let candidate = run.store().put_net(&net(number)).unwrap();
    catalogue.enter_stage(number, Stage::Train).unwrap();
    catalogue
        .record_training(
            number,
            &candidate,
            None,
            &Training::default(),
            Spent::default(),
            Stage::Gate,
        )
        .unwrap();
    catalogue
        .record_verdict(
            number,
            &Verdict { kind: VerdictKind::Promoted, reason: String::new() },
            Stage::Publish,
        )
        .unwrap();
    catalogue.enter_stage(number, Stage::Done).unwrap();
}

fn live(folder: &Folder, site: &str) -> Option<NetId> {
    Some(Site::new(folder.path(site)).check().unwrap()?.net.id)
}

/// A daemon that only publishes.
fn idle_daemon(folder: &Folder) -> crate::support::Process {
    let config = String::from_utf8(folder.read("yonabe-run/yonabe.toml")).unwrap();
    if !config.contains("min_free") {
        folder.configure(&format!("{config}\n[disk]\nmin_free = '1000 PB'"));
    }
    folder.daemon("")
}

#[test]
fn a_rollback_holds_until_the_next_promotion_with_a_daemon_or_without() {
    let folder = run_with("directory = '../www'");
    let both = || [live(&folder, "www"), live(&folder, "yonabe-run/site")];
    (0..2).for_each(|_| promote(&folder));
    folder.run("rollback");
    assert_eq!(both(), [Some(id(1)); 2]);

    let daemon = idle_daemon(&folder);
    assert_eq!(folder.json("publish --json")["net"], id(1).to_string());
    folder.run("rollback");
    assert_eq!(both(), [Some(id(0)); 2]);
    assert!(folder.refusal("rollback").contains("no champion came before"));
    assert!(folder.refusal("rollback 9").contains("generation 9 has no net"));
    folder.run(&format!("rollback {}", id(1).short()));
    drop(daemon);

    assert_eq!(folder.json("status --json")["champion"]["id"], id(2).to_string());
    promote(&folder);
    folder.run(&format!("{QUICK}|--generations|0"));
    assert_eq!(both(), [Some(id(3)); 2]);
}

#[test]
fn with_approval_a_champion_waits_on_the_runs_own_site() {
    let folder = run_with("directory = '../www'\n[publish]\napproval = true");
    folder.run("publish");
    promote(&folder);
    folder.run(&format!("{QUICK}|--generations|0"));
    assert_eq!(
        [live(&folder, "www"), live(&folder, "yonabe-run/site")],
        [Some(id(0)), Some(id(1))]
    );
    folder.run("publish");
    assert_eq!(live(&folder, "www"), Some(id(1)));
}

#[test]
fn weights_go_alone_in_a_format_that_can_hold_them() {
    let folder = run_with("directory = '../eval'\nweights = 'nn.bin'");
    for generation in 0..2 {
        folder.run("publish");
        let net = Net::from_bytes(&net(generation)).unwrap();
        assert!(folder.read("eval/nn.bin") == net.export(NetFormat::YaneuraOu).unwrap());
        promote(&folder);
    }
    assert_eq!(fs::read_dir(folder.path("eval")).unwrap().count(), 1);
    let folder = run_with("directory = '../eval'\nweights = 'flat'");
    assert!(folder.refusal(QUICK).contains("cannot hold this run's kp256 nets"));
}

#[test]
fn a_net_from_elsewhere_stays_until_it_is_beaten_or_the_user_says_so() {
    let with_rival = |ours: Option<Vec<u8>>, theirs: Vec<u8>| {
        let folder = Folder::new();
        ours.iter().for_each(|net| folder.begin_from(net));
        folder.configure(
            "[gate]\nanchor_share = 0.0\n[[publish.targets]]\nname = 'web'\ndirectory = '../www'",
        );
        Site::new(folder.path("www")).publish(&Release::new(theirs, 7).unwrap()).unwrap();
        folder.run(&format!("{QUICK}|--generations|1"));
        assert!(folder.has_event("a net from elsewhere"));
        folder
    };
    let folder = with_rival(None, net(2));
    assert!(folder.has_event("the champion has beaten"));
    assert_eq!(live(&folder, "www"), live(&folder, "yonabe-run/site"));

    let shipped = Net::shipped().to_bytes();
    let folder = with_rival(Some(net(1)), shipped.clone());
    assert!(folder.has_event("the champion has not beaten"));
    folder.refusal("publish");
    assert_eq!(live(&folder, "www"), Some(NetId::of(&shipped)));
    folder.run("publish --force");
    assert_eq!(live(&folder, "www"), live(&folder, "yonabe-run/site"));
}

#[test]
fn a_net_that_was_replaced_by_force_can_be_put_back() {
    let folder = run_with("directory = '../eval'\nweights = 'yonabe'");
    folder.write("eval/net.nnue", net(9));
    folder.run("publish --force");
    assert!(folder.read("eval/net.nnue") == net(0));
    folder.run(&format!("rollback {}", id(9).short()));
    assert!(folder.read("eval/net.nnue") == net(9));
}

#[test]
fn a_target_that_is_removed_is_no_longer_reported() {
    let folder = run_with("directory = '../www'");
    folder.run("publish");
    assert!(folder.run("status").contains("on web"));
    folder.configure("");
    folder.run(&format!("{QUICK}|--generations|0"));
    let status = folder.run("status");
    assert!(status.contains("on site") && !status.contains("on web"), "{status}");
    assert_eq!(folder.catalogue().deliveries().unwrap(), []);
}

#[test]
fn a_manifest_of_some_other_kind_is_not_overwritten() {
    let folder = run_with("directory = '../www'");
    folder.write("www/manifest.json", r#"{"name": "My web app"}"#);
    folder.refusal("publish");
    assert!(folder.has_event("is not one that yonabe can play"));
    assert_eq!(fs::read_dir(folder.path("www")).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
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

fn assert_nowhere(folder: &Folder, output: &[u8], secret: &str) {
    let (mut paths, mut all) = (vec![folder.run_dir()], output.to_vec());
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => all.extend(fs::read(path).unwrap()),
        }
    }
    assert!(!String::from_utf8_lossy(&all).contains(secret));
}

#[test]
#[ignore = "needs git"]
#[cfg(unix)]
fn a_git_folder_gets_one_commit_a_net_and_a_refused_push_is_tried_again_after_a_restart() {
    use std::os::unix::fs::PermissionsExt;
    let folder = run_with("git = '../site.git'\nbranch = 'main'\nfolder = 'games/shogi'");
    git(&folder, "init --quiet --bare --initial-branch=main site.git");
    git(&folder, "-C site.git config receive.denyNonFastForwards true");
    git(&folder, "clone --quiet site.git mine");
    let own_commit = |name: &str| {
        folder.write(&format!("mine/{name}"), name);
        for words in ["add .", "commit --quiet -m mine", "push --quiet origin HEAD:main"] {
            git(&folder, &format!("-C mine {words}"));
        }
    };
    let pull = || git(&folder, "-C mine pull --quiet --ff-only origin main");
    own_commit("index.html");
    assert!(folder.run("doctor --quick").contains("web can be published to"));
    folder.run("publish");
    folder.run("publish");
    pull();
    own_commit("games/shogi/notes.txt");

    let hook = folder.path("site.git/hooks/pre-receive");
    folder.write("site.git/hooks/pre-receive", "#!/bin/sh\necho protected branch; exit 1");
    fs::set_permissions(&hook, fs::Permissions::from_mode(0o755)).unwrap();
    promote(&folder);
    folder.refusal("publish");
    assert!(folder.has_event("protected branch"));
    fs::remove_file(hook).unwrap();
    let daemon = idle_daemon(&folder);
    folder.await_event(&format!("{} is live on web", id(1).short()));
    drop(daemon);

    for _ in 0..4 {
        promote(&folder);
        folder.run("publish");
    }
    pull();
    assert_eq!(live(&folder, "mine/games/shogi"), Some(id(5)));
    assert_eq!(git(&folder, "-C mine rev-list --count HEAD"), "8\n");
    let files = git(&folder, "-C mine ls-files");
    assert!(folder.read("mine/index.html") == b"index.html" && files.contains("notes.txt"));
    assert_eq!(files.matches(".nnue").count(), 4);
}

#[test]
#[ignore = "needs git"]
fn a_git_branch_that_is_not_there_is_made() {
    let folder = run_with("git = '../site.git'");
    git(&folder, "init --quiet --bare site.git");
    folder.run("publish");
    git(&folder, "clone --quiet --branch gh-pages site.git www");
    assert_eq!(live(&folder, "www"), Some(id(0)));
}

#[test]
#[ignore = "needs git"]
fn ssh_is_told_not_to_ask_at_the_terminal_and_its_refusal_is_passed_on() {
    let folder = run_with("git = 'ssh://127.0.0.1/site.git'");
    folder.write("ssh", r#"echo "askpass: $SSH_ASKPASS_REQUIRE $SSH_ASKPASS" >&2; exit 255"#);
    let mut publish = folder.command("publish");
    publish.env("GIT_SSH_COMMAND", format!("sh '{}'", folder.path("ssh").display()));
    let output = publish.env_remove("SSH_ASKPASS").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && errors.contains("askpass: force false"), "{errors}");
}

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
fn training_goes_on_while_a_host_is_down_and_the_webhook_hears_of_it_once() {
    let (host, hook) = (Door::open(Conduct::Answer(503)), Door::open(Conduct::Answer(500)));
    let folder = Folder::new();
    folder.configure(&format!(
        "[publish]\nwebhook = '${{HOOK}}'\n[[publish.targets]]\nname = 'web'\nput = 'http://127.0.0.1:{}'",
        host.port
    ));
    let mut command = folder.command(QUICK);
    command.env("HOOK", format!("http://127.0.0.1:{}/T0-secret", hook.port));
    let daemon = crate::support::Process::start(command);
    wait_until("the webhook has failed", || !hook.heard().is_empty());
    hook.behave(Conduct::Answer(204));
    folder.await_generations(1);
    wait_until("both are tried again", || host.heard().len() >= 3 && hook.heard().len() >= 2);
    wait_until("all is told", || folder.catalogue().unnotified(1).unwrap().is_empty());
    drop(daemon);

    let bodies = hook
        .heard()
        .into_iter()
        .skip(1)
        .map(|(_, body)| serde_json::from_str::<Value>(&body).unwrap());
    let events: Vec<_> =
        bodies.flat_map(|body| body["events"].as_array().unwrap().clone()).collect();
    assert_eq!(events.iter().filter(|it| it["message"].to_string().contains("503")).count(), 1);
    assert_nowhere(&folder, &[], "T0-secret");
}

#[test]
fn a_target_that_cannot_work_is_refused_with_its_setting() {
    for (target, cause) in [
        ("", "exactly one of"),
        ("directory = 'a'\ngit = 'b'", "exactly one of"),
        (
            "git = 'https://me:hunter2@localhost/a'",
            "`publish.targets.git` must be free of passwords",
        ),
        ("git = 'a'\nfolder = '../up'", "`publish.targets.folder`"),
        ("put = 'localhost/a'", "`publish.targets.put`"),
        ("put = 'http://localhost'\ntoken = 'hunter2'", "from the environment"),
        ("directory = 'a'\nfile = 'nn.bin'", "beside `weights`"),
    ] {
        let error = run_with(target).refusal("publish");
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
}
