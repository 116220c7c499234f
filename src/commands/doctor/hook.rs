//! The user's own trainer.

use std::path::Path;

use yonabe_records::{Counts, Label, LabelKind, ShardId};
use yonabe_relabel::Champion;
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_train_hook::{Hook, Job, Source, Window};

use super::findings::{Grade, Note};
use crate::config::Config;
use crate::trial::sample;

const GAMES: usize = 2;

/// Has it train on the champion's own opinions, in a temporary folder.
pub(super) fn trial(
    command: &str,
    dir: &Path,
    config: &Config,
    champion: &Champion,
    cancel: &Cancel,
    note: Note,
) -> anyhow::Result<()> {
    let mut shard = sample(&Default::default(), GAMES, champion, cancel)?;
    for record in &mut shard.records {
        let score = champion.evaluator.evaluate(&record.position.unpack()?);
        record.label = Some(Label { score, best: None, kind: LabelKind::Static });
    }
    let scratch = tempfile::tempdir()?;
    let read = &|_| Ok(shard.clone());
    let fresh = vec![Source { id: ShardId::of(&shard.encode()), counts: Counts::of(&shard) }];
    let (window, settings) = (&Window { fresh, older: Vec::new() }, &config.train);
    let job = Job { settings, read, window, seed: Seed(1), progress: &Silent, cancel };

    let start = champion.evaluator.net();
    let here = if dir.is_dir() { dir } else { Path::new(".") };
    let hook = Hook { command, here, start, room: u64::MAX, threads: config.threads().get() };
    let trained = job.delegate(&hook, scratch.path())?;
    note(
        Grade::Ok,
        format!("made a {} net of {} positions", trained.net.shape(), trained.positions),
    );
    Ok(())
}
