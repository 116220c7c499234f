//! Nothing piles up over many generations.

use std::fs;

use yonabe_storage::VerdictKind;

use crate::support::{Folder, YONABE_USI, wait_until};

const BUDGET: u64 = 50_000_000;

/// Otherwise glibc holds back up to 64 MB of free memory for each thread, which would hide a leak.
const NO_RESERVE: (&str, &str) = ("MALLOC_TRIM_THRESHOLD_", "131072");

/// What a paused daemon holds.
#[derive(Debug)]
struct Holdings {
    memory_kib: u64,
    files: usize,
    threads: usize,
    /// Its own included, and zombies.
    processes: usize,
}

fn holdings(folder: &Folder, pid: u32) -> Holdings {
    folder.run("pause");
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    let entries = |name| fs::read_dir(format!("/proc/{pid}/{name}")).unwrap().flatten();
    let children = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("children")).ok();
    let children: String = entries("task").filter_map(children).collect();
    // The least of several looks, since it opens its directory for an instant now and then.
    let least = |name| (0..20).map(|_| entries(name).count()).min().unwrap();
    let holdings = Holdings {
        memory_kib: memory.trim_end_matches("kB").trim().parse().unwrap(),
        files: least("fd"),
        threads: least("task"),
        processes: folder.processes().len() + children.split_whitespace().count(),
    };
    folder.run("resume");
    holdings
}

#[test]
#[ignore = "takes minutes"]
fn soak_three_hundred_generations_pile_nothing_up() {
    let folder = Folder::new();
    folder.configure(&format!("disk.budget = {BUDGET}"));
    let daemon = folder.daemon_with(&[NO_RESERVE], &format!("|--teacher|{YONABE_USI}"));
    let (catalogue, mut most_bytes, mut looks) = (folder.catalogue(), 0, Vec::new());
    for generation in 1..=300 {
        wait_until("a generation ends", || {
            most_bytes = most_bytes.max(catalogue.store().bytes().unwrap());
            folder.generations() >= generation
        });
        if generation % 50 == 0 {
            looks.push(holdings(&folder, daemon.child.id()));
            println!("{generation}: {:?}, at most {most_bytes} bytes", looks.last().unwrap());
        }
    }

    let (first, last) = (&looks[0], &looks[5]);
    assert!(last.memory_kib < first.memory_kib + 5_000);
    assert_eq!((last.files, last.threads, last.processes), (first.files, first.threads, 1));
    assert!(most_bytes <= BUDGET);
    for generation in catalogue.generations().unwrap() {
        let is_promoted = generation.verdict.is_some_and(|it| it.kind == VerdictKind::Promoted);
        assert!(!is_promoted || catalogue.store().net(generation.candidate.unwrap()).is_ok());
    }
    folder.run("verify");
}
