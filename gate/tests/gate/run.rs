//! A run in a temporary directory, with the gate wired to it.

use std::time::Duration;

use tempfile::TempDir;
use yonabe_engine::Net;
use yonabe_gate::{Gate, Ledger, Settings};
use yonabe_records::Shard;
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_storage::{Generation, Match, Run, Spent, Stage, Training, Verdict};

pub struct TestRun {
    pub run: Run,
    pub settings: Settings,
    cancel: Cancel,
    _dir: TempDir,
}

impl TestRun {
    pub fn new(start: Option<&Net>) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let run = Run::open(dir.path()).unwrap();
        let start = start.map(|net| run.store().put_net(&net.to_bytes()).unwrap());
        run.catalogue().begin_run(Seed(1), start.as_ref()).unwrap();
        let settings = Settings { nodes: 150, visitor_nodes: 300, ..Settings::default() };
        Self { run, settings, cancel: Cancel::default(), _dir: dir }
    }

    /// A generation that has stored `labels` and taken 100 seconds to train `candidate`.
    pub fn trained(&self, candidate: &Net, labels: &[Shard]) -> Generation {
        let (catalogue, store) = (self.run.catalogue(), self.run.store());
        if let Some(last) = catalogue.current_generation().unwrap() {
            catalogue.enter_stage(last.number, Stage::Done).unwrap();
        }
        let number = catalogue.begin_generation(&()).unwrap().number;
        for (unit, shard) in (0..).zip(labels) {
            let shard = store.put_shard(shard).unwrap();
            catalogue.record_positions(number, unit, &shard, Spent::default()).unwrap();
            catalogue.record_labels(number, unit, &shard, Spent::default()).unwrap();
        }
        catalogue.enter_stage(number, Stage::Train).unwrap();
        let net = store.put_net(&candidate.to_bytes()).unwrap();
        let spent = Spent { wall: Duration::from_secs(100), ..Spent::default() };
        catalogue
            .record_training(number, &net, None, &Training::default(), spent, Stage::Gate)
            .unwrap();
        catalogue.generation(number).unwrap().unwrap()
    }

    pub fn ledger(&self) -> Ledger<'_> {
        Ledger::new(self.run.catalogue())
    }

    pub fn gate<'a>(&'a self, generation: &'a Generation) -> Gate<'a> {
        let arena = yonabe_gate::Arena {
            ledger: self.ledger(),
            executor: None,
            seed: Seed(1),
            threads: 2.try_into().unwrap(),
            progress: &Silent,
            cancel: &self.cancel,
        };
        Gate { settings: &self.settings, generation, arena }
    }

    /// Probes and judges the generation, and records the verdict.
    pub fn judge(&self, generation: &Generation, check_allowance: Duration) -> Verdict {
        let gate = self.gate(generation);
        let verdict = gate.judge(&gate.probe(None).unwrap(), check_allowance).unwrap();
        println!("{}: {}", verdict.kind, verdict.reason);
        self.run.catalogue().record_verdict(generation.number, &verdict, Stage::Publish).unwrap();
        verdict
    }

    pub fn matches(&self, generation: &Generation) -> Vec<Match> {
        self.run.catalogue().matches(generation.number).unwrap()
    }
}
