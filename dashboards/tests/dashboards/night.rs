//! A catalogue filled as a night would fill it.

use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use yonabe_engine::{Net, Shape};
use yonabe_records::*;
use yonabe_stage::Seed;
use yonabe_storage::*;

const SPENT: Spent = Spent { wall: Duration::from_secs(70), core: Duration::from_secs(130) };

pub fn begin() -> (TempDir, Run) {
    let dir = TempDir::new().unwrap();
    let run = Run::open(dir.path()).unwrap();
    run.catalogue().begin_run(Seed(1), None).unwrap();
    (dir, run)
}

/// A whole generation, with `text` wherever an engine's words could appear. Returns its candidate.
pub fn generation(run: &Run, kind: VerdictKind, text: &str) -> NetId {
    generation_with(run, kind, text, &standing())
}

/// The same, with this result at the gate, whose test looks for 20 Elo.
pub fn generation_with(run: &Run, kind: VerdictKind, text: &str, standing: &Standing) -> NetId {
    let catalogue = run.catalogue();
    let Generation { number, champion, .. } = catalogue
        .begin_generation(&json!({ "command": text, "options": { "shape": text } }))
        .unwrap();
    let counts = Counts {
        games: 100,
        plies: 13_100,
        black_wins: 52,
        white_wins: 45,
        draws: 3,
        records: 300_000,
        static_labels: 290_000,
        search_labels: 10_000,
    };
    let shard = StoredShard {
        id: ShardId::of(b""),
        bytes: 5_000_000,
        counts,
        fingerprint: None,
        games_id: yonabe_records::Fingerprint::of(b""),
        teacher: Some(text.into()),
    };
    catalogue.record_positions(number, 0, &shard, SPENT).unwrap();
    catalogue.enter_stage(number, Stage::Relabel).unwrap();
    catalogue.record_labels(number, 0, &shard, SPENT).unwrap();

    let net = run.store().put_net(&Net::random(Shape::KP256, number.into()).to_bytes()).unwrap();
    catalogue.enter_stage(number, Stage::Train).unwrap();
    catalogue
        .record_training(number, &net, champion.net(), &training(text), SPENT, Stage::Gate)
        .unwrap();
    let probe =
        Probe { name: "sibling spread".into(), value: 412.5, limit: Some(60.0), passed: true };
    catalogue.record_probes(number, &[probe]).unwrap();

    let (first, second) = (net.id.to_string(), champion.to_string());
    let pairing =
        Pairing { generation: Some(number), purpose: Purpose::Gate, first, second, line: None };
    let sides = json!([{ "control": "nodes 100" }, { "usi": [text] }]);
    let terms = json!({ "sides": sides, "max_games": 80, "sprt": { "elo1": 20.0 } });
    let gate = catalogue.begin_match(&pairing, &terms).unwrap();
    catalogue.record_match_unit(gate.id, 0, &shard, standing, SPENT).unwrap();
    catalogue
        .record_verdict(
            number,
            &Verdict { kind, reason: format!("Reason: {text}") },
            Stage::Publish,
        )
        .unwrap();
    if kind == VerdictKind::Promoted {
        catalogue.record_publication(net.id, "site", Err(text)).unwrap();
        catalogue.record_publication(net.id, "site", Ok(())).unwrap();
    }
    catalogue.log(Severity::Warning, Some(number), text).unwrap();
    catalogue.enter_stage(number, Stage::Done).unwrap();
    net.id
}

fn training(reason: &str) -> Training {
    let point = |step: u32| LossPoint {
        positions: (step * 45_000).into(),
        loss: 0.5 + 0.1 / f64::from(step),
    };
    let band = |name: &str, stored, sampled| Band { name: name.into(), stored, sampled };
    Training {
        positions: 900_000,
        seconds: 70.0,
        loss_curve: (1..=20).map(point).collect(),
        holdout_loss: Some(0.5125),
        quantization_error: None,
        bands: vec![band("0–800", 200_000, 450_000), band("over 800", 100_000, 450_000)],
        device: Some(yonabe_storage::TrainingDevice {
            name: "the CPU".into(),
            reason: reason.into(),
        }),
    }
}

fn standing() -> Standing {
    let point =
        |pairs: u32| LlrPoint { pairs: pairs.into(), llr: f64::from(pairs + pairs % 7) / 14.0 };
    Standing {
        pairs: [4, 1, 17, 3, 15],
        wins: 50,
        draws: 4,
        losses: 26,
        elo: Some(107.5),
        elo_error: Some(61.0),
        llr_path: (1..=40).map(point).collect(),
        llr_bounds: Some((-2.94, 2.94)),
        conclusion: Some(Conclusion::Accepted),
        ..Standing::default()
    }
}

pub fn rate(run: &Run, ratings: &[(&str, f64, f64)]) {
    let rating = |&(player, elo, elo_error): &(&str, _, _)| Rating {
        player: player.into(),
        elo,
        elo_error,
        games: 80,
        ..Rating::default()
    };
    run.catalogue().replace_ratings(&ratings.iter().map(rating).collect::<Vec<_>>()).unwrap();
}
