//! The teacher, and what the gate needs from outside.

use std::time::Duration;

use anyhow::{Context, ensure};
use yonabe_engine::{Game, Nodes, Position};
use yonabe_gate::OutsideAnchor;
use yonabe_relabel::{Champion, Pool, checkup};
use yonabe_selfplay::OpeningFile;
use yonabe_stage::Cancel;
use yonabe_usi::{Engine, EngineSpec, Go};

use super::findings::{Grade, Note};
use crate::config::Config;
use crate::trial::sample;

const ANCHOR_PATIENCE: Duration = Duration::from_secs(120);

pub(super) fn teacher(
    config: &Config,
    champion: &Champion,
    cancel: &Cancel,
    note: Note,
) -> anyhow::Result<Pool> {
    config.fetch_teacher(cancel)?;
    let positions = sample(&Default::default(), 1, champion, cancel)?.records;
    let oddities = checkup(&config.teacher, &positions, cancel)?;
    let teachers = Pool::start(&config.teacher, champion, cancel)?;
    note(if teachers.is_built_in() { Grade::Warning } else { Grade::Ok }, teachers.to_string());
    oddities.into_iter().for_each(|oddity| note(Grade::Warning, oddity));
    Ok(teachers)
}

pub(super) fn anchor(anchor: &OutsideAnchor, cancel: &Cancel, note: Note) -> anyhow::Result<()> {
    let OutsideAnchor { name, command, options, nodes } = anchor.clone();
    let (game, go) = (Game::new(Position::start()), Go::nodes(Nodes(nodes)));
    let mut engine = Engine::start(&EngineSpec { command, options }, ANCHOR_PATIENCE, cancel)
        .with_context(|| name.clone())?;
    let answer =
        engine.search(&game, &go, ANCHOR_PATIENCE, cancel).with_context(|| name.clone())?;
    ensure!(!answer.overran, "{name} does not stop at {nodes} nodes");
    note(Grade::Ok, format!("{name} is {}, and plays {}", engine.name(), answer.choice));
    engine.warnings().iter().for_each(|warning| note(Grade::Warning, format!("{name}: {warning}")));
    Ok(())
}

pub(super) fn openings(config: &Config, note: Note) -> anyhow::Result<()> {
    if let Some(path) = &config.gate.openings {
        let count = OpeningFile::read(path)?.openings.len();
        note(
            Grade::Ok,
            format!(
                "{count} openings in {}; made ones follow them in a longer match",
                path.display()
            ),
        );
    }
    Ok(())
}
