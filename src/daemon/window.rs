//! Which shards a candidate is trained on.

use yonabe_relabel::ANCHOR_NAME;
use yonabe_storage::{Catalogue, Generation, Purpose, ShardEntry, ShardSource};
use yonabe_train_hook::{Source, Window};

use super::plan::Plan;

/// Every label but the anchors of earlier champions. Labels are fresh until a candidate has come
/// of them.
pub(super) fn of_labels(catalogue: &Catalogue) -> anyhow::Result<Window> {
    let trained = catalogue.generations()?.into_iter().rfind(|it| it.candidate.is_some());
    let (mut window, trained) = (Window::default(), trained.map(|it| it.number));
    for shard in catalogue.labelled_shards()?.iter().filter(|shard| !is_anchor(shard)) {
        let part = if shard.generation > trained { &mut window.fresh } else { &mut window.older };
        part.push(source(shard));
    }
    Ok(window)
}

/// Every label, as for a net that has seen none, and whether any is an anchor of the run's own games.
pub fn of_everything(catalogue: &Catalogue) -> anyhow::Result<(Window, bool)> {
    let shards = catalogue.labelled_shards()?;
    let window = Window { fresh: shards.iter().map(source).collect(), older: Vec::new() };
    Ok((window, shards.iter().any(is_anchor)))
}

/// All that the champion has not learnt from: its games, those of its gates from its own promotion
/// on, and what has been imported or reviewed meanwhile. So each candidate that fails leaves the
/// next one more, until the oldest generations have to leave to keep to `train.window`.
pub(super) fn of_own_games(
    catalogue: &Catalogue,
    generation: &Generation,
) -> anyhow::Result<Window> {
    let generations = catalogue.generations()?;
    let reign = generations.iter().rev().take_while(|it| it.champion == generation.champion);
    let (labelled, room) =
        (catalogue.labelled_shards()?, Plan::of(generation)?.curriculum.train.window);
    let since = |first: u32| {
        let is_wanted = move |shard: &&ShardEntry| {
            shard.generation >= Some(first)
                && (is_anchor(shard) || shard.source != ShardSource::Play)
        };
        labelled.iter().filter(is_wanted)
    };
    let fits = |earlier: &&Generation| {
        let labels: u64 = since(earlier.number).map(|shard| shard.counts.labels()).sum();
        earlier.number == generation.number || labels <= room
    };
    let first = reign.take_while(fits).last().unwrap_or(generation).number;
    let promoted_it = |it: &Generation| it.candidate == generation.champion.net();
    let is_unseen =
        |it: &&Generation| it.number >= first || it.number + 1 == first && promoted_it(it);
    let mut fresh = Vec::new();
    for earlier in generations.iter().filter(is_unseen) {
        // In the gate of a teacher's candidate, one side may have played far worse than the other.
        if Plan::of(earlier)?.curriculum.is_of_own_games() {
            let matches = catalogue.matches(earlier.number)?;
            for gate in matches.iter().filter(|it| it.pairing.purpose == Purpose::Gate) {
                fresh.extend(catalogue.match_shards(gate.id)?.iter().map(source));
            }
        }
    }
    fresh.extend(since(first).map(source));
    Ok(Window { fresh, older: Vec::new() })
}

fn is_anchor(shard: &ShardEntry) -> bool {
    shard.teacher.as_deref() == Some(ANCHOR_NAME)
}

fn source(shard: &ShardEntry) -> Source {
    Source { id: shard.id, counts: shard.counts }
}
