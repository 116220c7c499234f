//! The webhook.

use std::time::Instant;

use serde_json::Value;
use yonabe_storage::{Catalogue, Severity, Subject};

use super::{assert_nowhere, run_with};
use crate::daemon::QUICK;
use crate::hosts::{Conduct, Door};
use crate::support::{Folder, Process, wait_until};

/// A daemon that only publishes, with a webhook and more news than fits in one message.
fn with_news(hook: &Door) -> (Folder, impl Fn(&Folder) -> Process) {
    let folder = run_with(
        "directory = '../www'\n[publish]\nwebhook = '${HOOK}'\n[disk]\nmin_free = '1000 PB'",
    );
    let catalogue = Catalogue::open_read_write(&folder.run_dir()).unwrap();
    (0..5).for_each(|n| catalogue.log(Severity::News, None, &format!("news {n}")).unwrap());
    let address = format!("http://127.0.0.1:{}/", hook.port);
    (folder, move |folder| folder.daemon_with(&[("HOOK", &address)], ""))
}

fn problem(folder: &Folder) -> Option<String> {
    let problems = folder.catalogue().problems().unwrap();
    problems.into_iter().find(|it| it.subject == Subject::Webhook).map(|it| it.cause)
}

fn await_all_told(folder: &Folder) {
    wait_until("all is told", || folder.catalogue().unnotified(1).unwrap().is_empty());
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
    let daemon = Process::start(command);
    wait_until("the webhook has failed", || !hook.heard().is_empty());
    hook.behave(Conduct::Answer(204));
    folder.await_generations(1);
    wait_until("both are tried again", || host.heard().len() >= 3 && hook.heard().len() >= 2);
    await_all_told(&folder);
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
fn a_webhook_that_is_gone_is_tried_once_and_its_news_waits_for_the_next_daemon() {
    let hook = Door::open(Conduct::Answer(404));
    let (folder, start) = with_news(&hook);
    let _daemon = start(&folder);
    wait_until("it is a problem", || problem(&folder).is_some_and(|it| it.contains("404")));
    // A failure that could pass is tried again after two seconds.
    std::thread::sleep(std::time::Duration::from_secs(3));
    folder.run("stop");
    assert_eq!(hook.heard().len(), 1);

    hook.behave(Conduct::Answer(204));
    let _daemon = start(&folder);
    await_all_told(&folder);
    assert!(hook.heard()[1].1.contains("news 0") && problem(&folder).is_none());
}

#[test]
fn a_message_that_is_refused_is_not_sent_again_and_holds_up_no_other() {
    let hook = Door::open(Conduct::Answer(400));
    let (folder, start) = with_news(&hook);
    let _daemon = start(&folder);
    await_all_told(&folder);
    let times = |news| hook.heard().iter().filter(|(_, body)| body.contains(news)).count();
    assert_eq!(["news 0", "news 4"].map(times), [1, 1]);
    assert!(problem(&folder).unwrap().contains("webhook_style"));
}

#[test]
fn a_rate_limit_is_waited_out() {
    let (hook, started) = (Door::open(Conduct::RateLimit(5)), Instant::now());
    let (folder, start) = with_news(&hook);
    let _daemon = start(&folder);
    wait_until("it has been refused", || problem(&folder).is_some());
    hook.behave(Conduct::Answer(204));
    await_all_told(&folder);
    assert!(started.elapsed().as_secs() >= 5);
}
