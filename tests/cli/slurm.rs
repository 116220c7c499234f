//! A real Slurm of one node, on loopback.

use std::net::{TcpListener, ToSocketAddrs};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;
use yonabe_storage::{LiveStatus, Stage};

use crate::daemon::QUICK;
use crate::support::{Folder, Process, YONABE, YONABE_USI, wait_until};

struct Slurm {
    dir: TempDir,
    daemons: Vec<Child>,
}

fn said(command: &mut Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap().trim().into()
}

impl Slurm {
    fn start() -> Self {
        let mut slurm = Self { dir: TempDir::new().unwrap(), daemons: Vec::new() };
        let dir = slurm.dir.path().display().to_string();
        let (host, user) =
            (said(Command::new("hostname").arg("-s")), said(Command::new("id").arg("-un")));
        // Slurm listens on whatever the host's name stands for.
        let mut addresses = (host.as_str(), 0).to_socket_addrs().unwrap();
        let address = addresses.find(|it| it.is_ipv4()).unwrap().ip();
        assert!(address.is_loopback(), "{host} has to stand for a loopback address");
        let listeners = [(); 2].map(|()| TcpListener::bind((address, 0)).unwrap());
        let [controller, node] = listeners.map(|it| it.local_addr().unwrap().port());
        let config = format!(
            "ClusterName=test SlurmctldHost={host}({address}) SlurmctldPort={controller} SlurmdPort={node}
            CommunicationParameters=NoInAddrAny,NoCtldInAddrAny AuthInfo=socket={dir}/munge.socket
            SlurmUser={user} SlurmdUser={user} StateSaveLocation={dir}/state SlurmdSpoolDir={dir}/spool
            SlurmctldPidFile={dir}/controller.pid SlurmdPidFile={dir}/node.pid MpiDefault=none
            ProctrackType=proctrack/linuxproc TaskPlugin=task/none SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU SlurmdParameters=config_overrides ReturnToService=2 KillWait=2
            SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1 MaxArraySize=3"
        );
        let nodes = format!(
            "NodeName={host} NodeAddr={address} CPUs=2\nPartitionName=night Nodes=ALL Default=YES\n"
        );
        let config =
            config.split_whitespace().map(|setting| format!("{setting}\n")).collect::<String>()
                + &nodes;
        std::fs::write(format!("{dir}/slurm.conf"), config).unwrap();
        assert_eq!(said(Command::new("mungekey").arg(format!("--keyfile={dir}/munge.key"))), "");

        let files =
            ["key", "pid", "seed"].map(|it| format!("--{it}-file={dir}/munge.{it}")).join(" ");
        slurm.launch(&format!("munged --foreground --force --socket={dir}/munge.socket {files}"));
        wait_until("munge listens", || slurm.dir.path().join("munge.socket").exists());
        slurm.launch("slurmctld -D");
        slurm.launch("slurmd -D");
        wait_until("the node is up", || slurm.ask("sinfo --noheader --format=%T") == "idle");
        slurm
    }

    fn launch(&mut self, words: &str) {
        let mut command = self.command(words);
        self.daemons.push(
            command
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
    }

    fn command(&self, words: &str) -> Command {
        let words: Vec<_> = words.split(' ').collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        self.aim(command)
    }

    fn aim(&self, mut command: Command) -> Command {
        command.env("SLURM_CONF", self.dir.path().join("slurm.conf"));
        command
    }

    fn ask(&self, words: &str) -> String {
        said(&mut self.command(words))
    }

    fn running(&self) -> Vec<String> {
        self.ask("squeue --noheader --array --states=RUNNING --format=%i")
            .lines()
            .map(String::from)
            .collect()
    }

    fn await_empty_queue(&self) {
        wait_until("the queue is empty", || self.ask("squeue --noheader").is_empty());
    }
}

impl Drop for Slurm {
    fn drop(&mut self) {
        self.ask("scancel --partition=night");
        (0..100).find(|_| {
            self.ask("squeue --noheader").is_empty() || {
                std::thread::sleep(std::time::Duration::from_millis(100));
                false
            }
        });
        for daemon in self.daemons.iter_mut().rev() {
            daemon.kill().and_then(|()| daemon.wait()).unwrap();
        }
    }
}

#[test]
#[ignore = "needs Slurm and munge"]
fn generations_run_through_sbatch_despite_a_cancelled_task_and_a_killed_daemon() {
    let (slurm, folder, local) = (Slurm::start(), Folder::new(), Folder::new());
    let run = format!("{QUICK}|--seed|7|--teacher|{YONABE_USI}");
    local.run(&format!("{run}|--generations|1"));

    // Tasks wait for as long as the test holds them.
    folder.write(
        "worker.sh",
        format!("while [ -e hold ]; do sleep 0.1; done; exec '{YONABE}' \"$@\""),
    );
    folder
        .configure("[cluster]\nscheduler = 'slurm'\npoll_seconds = 0.5\ncommand = 'sh worker.sh'");
    let yonabe = |words: &str| said(&mut slurm.aim(folder.command(words)));
    let start = || Process::start(slurm.aim(folder.command(&run)));
    let queue = || {
        LiveStatus::new(&folder.run_dir())
            .queue::<yonabe_cluster::Queue>()
            .unwrap()
            .unwrap_or_default()
    };
    assert!(yonabe("doctor --quick").contains("Slurm would take the jobs"));
    folder.write("hold", "");
    let daemon = start();
    wait_until("both tasks run", || queue().running == 2);
    let (job, tasks) = (queue().job.unwrap(), slurm.running());
    assert!(yonabe("status").contains(&format!("job {job}: 2 tasks running")));

    slurm.ask(&format!("scancel {}", tasks[0]));
    drop(daemon);
    let mut daemon = start();
    wait_until("the daemon has found its job again", || queue().running == 1);
    assert_eq!((queue().job, slurm.running()), (Some(job), vec![tasks[1].clone()]));
    std::fs::remove_file(folder.path("hold")).unwrap();
    wait_until("the cancelled task is sent again", || queue().retries == 1);
    folder.await_generations(2);
    assert_eq!(folder.shard_ids(1), local.shard_ids(1));
    assert_eq!(folder.catalogue().generation_counts(2).unwrap().games, 12);

    folder.write("hold", "");
    let is_held = || {
        let stage = folder.catalogue().current_generation().unwrap().map(|it| it.stage);
        matches!(stage, Some(Stage::SelfPlay | Stage::Relabel | Stage::Gate)) && queue().running > 0
    };
    wait_until("tasks are held", is_held);
    yonabe("stop");
    assert!(daemon.finish());
    slurm.await_empty_queue();

    let daemon = start();
    wait_until("tasks are held again", is_held);
    drop(daemon);
    assert!(yonabe("stop").contains("are cancelled"));
    slurm.await_empty_queue();
    std::fs::remove_file(folder.path("hold")).unwrap();
    folder.run("verify");

    let timed = yonabe("match champion handwritten --cluster --movetime 5 --games 4 --json");
    assert!(timed.contains("\"games\":4"), "{timed}");
}
