//! Targets in git repositories.

use super::{id, live, promote, run_with};
use crate::hosts::{Conduct, Door, git};

#[test]
#[ignore = "needs git"]
#[cfg(unix)]
fn a_git_folder_gets_one_commit_a_net_and_a_refused_push_is_tried_again_after_a_restart() {
    use std::fs;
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
    let daemon = super::idle_daemon(&folder);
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
#[ignore = "needs git"]
fn a_credential_manager_is_told_not_to_open_a_window() {
    let door = Door::open(Conduct::Answer(401));
    let folder = run_with(&format!("git = 'http://127.0.0.1:{}/site.git'", door.port));
    let helper = "!echo interactive: $GCM_INTERACTIVE >&2; true";
    folder.write("gitconfig", format!("[credential]\nhelper = \"{helper}\""));
    let mut publish = folder.command("publish");
    publish.env("GIT_CONFIG_GLOBAL", folder.path("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = publish.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && errors.contains("interactive: never"), "{errors}");
}

#[test]
#[ignore = "needs git"]
fn the_remotes_hash_function_is_used_whatever_the_default_is() {
    for (remote, default) in [("sha1", "sha256"), ("sha256", "sha1")] {
        let folder = run_with("git = '../site.git'\nweights = 'yonabe'");
        git(&folder, &format!("init --quiet --bare --object-format={remote} site.git"));
        // The repository is empty the first time, and not the second.
        for _ in 0..2 {
            promote(&folder);
            let output =
                folder.command("publish").env("GIT_DEFAULT_HASH", default).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        }
        assert_eq!(git(&folder, "-C site.git rev-list --count gh-pages"), "2\n");
    }
}

#[test]
#[ignore = "needs git"]
fn two_targets_in_one_branch_share_a_push() {
    let folder = run_with(
        "git = '../site.git'\nfolder = 'play'\n\
         [[publish.targets]]\nname = 'eval'\ngit = '../site.git/'\nweights = 'nn.bin'",
    );
    git(&folder, "init --quiet --bare site.git");
    folder.run("publish");
    promote(&folder);
    folder.run("publish");
    git(&folder, "clone --quiet --branch gh-pages site.git www");
    assert_eq!(git(&folder, "-C www rev-list --count HEAD"), "2\n");
    assert!(live(&folder, "www/play") == Some(id(1)) && folder.path("www/nn.bin").exists());
}
