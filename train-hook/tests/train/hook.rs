//! Shell scripts, and the PyTorch example, as the user's trainer.

use std::fs;

use serde_json::Value;
use yonabe_engine::{Color, Evaluator, Net, NetFormat, PackedSfen, Shape};
use yonabe_records::{Ending, Origin, WinReason};
use yonabe_train_hook::{Error, Hook, Job, Settings, Trained};

use crate::{Data, brief, random_games};

fn delegate(job: Job, data: &Data, hook: Hook) -> Result<Trained, Error> {
    let outcome = job.delegate(&hook, &data.dir.path().join("hook"));
    assert!(!data.dir.path().join("hook/job").exists());
    outcome
}

/// `script` finds the job's folder in `$job`.
fn run_script(data: &Data, settings: &Settings, script: &str, room: u64) -> Result<Trained, Error> {
    let here = data.dir.path();
    fs::write(here.join("my trainer.sh"), format!("job=$(dirname \"$1\")\n{script}")).unwrap();
    let start = Some(&Net::shipped());
    let hook = Hook { command: "sh 'my trainer.sh'", here, start, room, threads: 1 };
    delegate(data.job(settings), data, hook)
}

#[test]
fn a_hook_gets_the_sampled_set_and_its_nn_bin_becomes_the_candidate() {
    let (data, settings) = (random_games(100, 100), Settings { reuse: 4.0, ..brief() });
    let script = r#"cp -r "$job" seen; cp "$job/start.bin" "$job/output.bin""#;
    let trained = run_script(&data, &settings, script, 1_000_000).unwrap();
    let position = data.records[99].position.unpack().unwrap();
    assert_eq!(
        trained.net.evaluate(&position),
        Net::shipped().without_threats().evaluate(&position)
    );
    assert!(trained.holdout_loss.is_some());

    let seen = |name: &str| fs::read(data.dir.path().join("seen").join(name)).unwrap();
    let (job, psv) =
        (serde_json::from_slice::<Value>(&seen("job.json")).unwrap(), seen("train.psv"));
    assert_eq!(NetFormat::of(&seen("start.bin")), Some(NetFormat::YaneuraOu));
    assert_eq!(job["train"]["positions"], psv.len() / 40);
    assert!((700_000..=830_000).contains(&psv.len()), "{}", psv.len());
    assert!((1.9..2.1).contains(&job["epochs"].as_f64().unwrap()), "{job}");
    for record in psv.chunks(40) {
        let position = PackedSfen(record[..32].try_into().unwrap()).unpack().unwrap();
        let either =
            [position, position.mirrored()].map(|at| Evaluator::Handwritten.evaluate(&at).bits());
        assert!(either.contains(&i16::from_le_bytes([record[32], record[33]])));
    }
}

#[test]
fn a_hook_is_given_no_result_that_a_position_lacks() {
    let data = random_games(20, 50);
    // Every other position is off its game's path, and Black wins every game.
    let read = |id| {
        let mut shard = (data.job(&brief()).read)(id)?;
        let win = Ending::Win { winner: Color::Black, by: WinReason::Resignation };
        shard.games.iter_mut().for_each(|game| game.ending = win.clone());
        for (record, origin) in
            shard.records.iter_mut().zip([Origin::Played, Origin::Neighbour].into_iter().cycle())
        {
            record.origin = origin;
        }
        Ok(shard)
    };
    let here = data.dir.path();
    let script = r#"job=$(dirname "$1"); cp -r "$job" seen; cp "$job/start.bin" "$job/output.bin""#;
    fs::write(here.join("trainer.sh"), script).unwrap();
    let start = Some(&Net::shipped());
    let hook = Hook { command: "sh trainer.sh", here, start, room: u64::MAX, threads: 1 };
    delegate(Job { read: &read, ..data.job(&brief()) }, &data, hook).unwrap();

    let seen = |name: &str| fs::read(here.join("seen").join(name)).unwrap();
    let (all, with_results) = (seen("train.psv"), seen("train-with-results.psv"));
    let (lacking, real): (Vec<_>, Vec<_>) = all.chunks(40).partition(|record| record[38] == 0);
    assert!(!lacking.is_empty() && lacking.iter().all(|record| record[39] == 0x80));
    assert!(!real.is_empty() && real.concat() == with_results);
    let job: Value = serde_json::from_slice(&seen("job.json")).unwrap();
    assert_eq!(job["train"]["with_results"]["positions"], real.len());
}

#[test]
fn a_hook_that_fails_hangs_or_returns_rubbish_is_an_error_that_says_so() {
    let (data, settings) = (random_games(5, 50), Settings { timeout_minutes: 0.03, ..brief() });
    for (script, cause) in [
        ("echo 'CUDA out of memory' >&2; exit 1", "CUDA out of memory"),
        ("sleep 600", "killed after 1 s"),
        ("true", "cannot read the net"),
        (r#"head -c 9000 "$job/start.bin" > "$job/output.bin""#, "cut short"),
        (r#"cp "$1" "$job/output.bin""#, "not a net"),
    ] {
        match run_script(&data, &settings, script, u64::MAX) {
            Err(Error::Hook(error)) => assert!(error.to_string().contains(cause), "{error}"),
            other => panic!("{script}: {:?}", other.err()),
        }
    }
}

#[test]
#[ignore = "needs PyTorch, in the Python that PYTHON names or else in python3"]
fn the_pytorch_example_learns_and_goes_on_from_its_own_net() {
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    let command =
        &format!("'{python}' '{}/../contrib/train.py' --batch 256", env!("CARGO_MANIFEST_DIR"));
    let data = random_games(400, 100);
    let hook = |start| Hook { command, here: data.dir.path(), start, room: u64::MAX, threads: 1 };
    for shape in [Shape::KP256, Shape::P256] {
        let settings = Settings { shape: Some(shape), ..brief() };
        let first = delegate(data.job(&settings), &data, hook(None)).unwrap();
        let (loss, built_in) =
            (first.holdout_loss, crate::trained(&data, &settings, 1).holdout_loss);
        assert_eq!(first.net.shape(), shape);
        assert!(loss.unwrap() < 2.0 * built_in.unwrap(), "{shape}: {loss:?}, {built_in:?}");

        let (little, start) = (Settings { reuse: 0.1, ..settings }, Some(&first.net));
        let second = delegate(data.job(&little), &data, Hook { start, ..hook(None) }).unwrap();
        assert!(second.holdout_loss.unwrap() < 1.5 * loss.unwrap(), "{shape}");
    }
}
