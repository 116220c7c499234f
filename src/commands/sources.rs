//! `yonabe sources`.

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use yonabe_storage::{Catalogue, LabelSource, Severity};

use super::Place;
use crate::daemon::announce;
use crate::output::console::say;
use crate::output::plural;

/// List the teachers and files that the run's labels came from, or stop training on one
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Stop training on the labels of the source with this number; its files are kept
    #[arg(long, value_name = "N", conflicts_with = "restore")]
    drop: Option<u32>,
    /// Train on a dropped source again
    #[arg(long, value_name = "N")]
    restore: Option<u32>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { place: Place { dir }, drop, restore, json }: Args) -> anyhow::Result<()> {
    if let Some(number) = drop.or(restore) {
        let catalogue = Catalogue::open_read_write(&dir)?;
        let source = catalogue.sources()?.into_iter().find(|source| source.number == number);
        let source = source.with_context(|| {
            format!("the run has no source {number}; `yonabe sources` lists them")
        })?;
        let (verb, labels) = if drop.is_some() {
            ("dropped", source.labels)
        } else {
            ("restored", source.dropped_labels)
        };
        ensure!(labels > 0, "source {number} has no labels that could be {verb}");
        match drop {
            Some(_) => catalogue.drop_source(&source)?,
            None => catalogue.restore_source(&source)?,
        }
        let message = format!("{verb} {} of {}", plural(labels, "label"), source.name);
        announce(&catalogue, Severity::Info, None, &message);
    }

    let sources = Catalogue::open_read_only(&dir)?.sources()?;
    if json {
        say!("{}", serde_json::to_string(&sources)?);
    } else if sources.is_empty() {
        say!("The run has no labels yet.");
    } else {
        say!("{:>3}  {:>13}  {:>13}  {:11}  Source", "", "Trained on", "Dropped", "Generations");
        sources.iter().for_each(print_row);
    }
    Ok(())
}

fn print_row(source: &LabelSource) {
    let LabelSource { number, name, fingerprint, .. } = source;
    let generations = match source.generations[..] {
        [] => "the next".into(),
        [only] => only.to_string(),
        [first, .., last] => format!("{first} to {last}"),
    };
    let [used, dropped] = [source.labels, source.dropped_labels].map(|n| HumanCount(n).to_string());
    let mark = fingerprint.as_ref().map(|it| format!(" ({it:.8})")).unwrap_or_default();
    say!("{number:>3}  {used:>13}  {dropped:>13}  {generations:11}  {name}{mark}");
}
