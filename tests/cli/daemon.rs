//! Starting a daemon, and looking at it from outside.

use std::path::PathBuf;

use yonabe_stage::Seed;
use yonabe_storage::{Catalogue, LiveStatus, Run, State};

use crate::support::{Folder, Process, wait_until};

pub const QUICK: &str = "run|--quick|--threads|2|--listen|off";

impl Folder {
    pub fn run_dir(&self) -> PathBuf {
        self.path("yonabe-run")
    }

    pub fn configure(&self, text: &str) {
        self.write("yonabe-run/yonabe.toml", text);
    }

    /// Begins a run from a net that `--from` would refuse.
    pub fn begin_from(&self, net: &[u8]) {
        let run = Run::open(&self.run_dir()).unwrap();
        run.catalogue().begin_run(Seed(1), Some(&run.store().put_net(net).unwrap())).unwrap();
    }

    /// A quick run with more `|`-separated words, once it has begun.
    pub fn daemon(&self, more: &str) -> Process {
        self.daemon_with(&[], more)
    }

    pub fn daemon_with(&self, variables: &[(&str, &str)], more: &str) -> Process {
        let mut command = self.command(&format!("{QUICK}{more}"));
        command.envs(variables.iter().copied());
        let daemon = Process::start(command);
        wait_until("the daemon is up", || {
            let begun = Catalogue::open_read_only(&self.run_dir()).and_then(|it| it.run());
            matches!(begun, Ok(Some(_))) && LiveStatus::new(&self.run_dir()).is_running().unwrap()
        });
        daemon
    }

    pub fn catalogue(&self) -> Catalogue {
        Catalogue::open_read_only(&self.run_dir()).unwrap()
    }

    pub fn generations(&self) -> u32 {
        self.catalogue().status().unwrap().unwrap().generations
    }

    pub fn await_generations(&self, more: u32) {
        let wanted = self.generations() + more;
        wait_until("more generations have finished", || self.generations() >= wanted);
    }

    pub fn await_waiting(&self, reason: &str) {
        wait_until(&format!("the daemon waits because of {reason:?}"), || {
            let activity = LiveStatus::new(&self.run_dir()).activity().unwrap();
            activity.is_some_and(|it| it.state == State::Waiting && it.reason.contains(reason))
        });
    }

    pub fn has_event(&self, words: &str) -> bool {
        let events = self.catalogue().events(None, u32::MAX).unwrap();
        events.iter().any(|event| event.message.contains(words))
    }

    pub fn await_event(&self, words: &str) {
        wait_until(&format!("an event says {words:?}"), || self.has_event(words));
    }

    /// The `/proc` entries of the daemon and of all that it started, orphans included.
    #[cfg(target_os = "linux")]
    pub fn processes(&self) -> Vec<PathBuf> {
        let mark = format!("{}={}\0", crate::support::MARK, self.path("").display());
        let is_ours = |process: &PathBuf| {
            let environment = std::fs::read(process.join("environ")).unwrap_or_default();
            String::from_utf8_lossy(&environment).contains(&mark)
        };
        std::fs::read_dir("/proc").unwrap().flatten().map(|it| it.path()).filter(is_ours).collect()
    }
}
