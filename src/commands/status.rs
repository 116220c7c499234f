//! `yonabe status`.

use indicatif::{HumanBytes, HumanCount};
use serde_json::json;
use yonabe_storage::{Catalogue, EvaluatorId, Severity};

use super::Place;
use crate::config::Config;

/// Say how far a run has got
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

pub fn run(Args { place: Place { dir }, json }: Args) -> anyhow::Result<()> {
    Config::load(&dir)?;
    let catalogue = Catalogue::open_read_only(&dir)?;
    let status = catalogue.status()?.ok_or(yonabe_storage::Error::NoRun(dir))?;
    let champion = status.run.champion;
    let path = match champion {
        EvaluatorId::Handwritten => None,
        EvaluatorId::Net(id) => Some(std::path::absolute(catalogue.store().net_path(id))?),
    };
    let rating =
        catalogue.ratings()?.into_iter().find(|rating| rating.player == champion.to_string());
    let stage =
        status.current.as_ref().map_or("idle".into(), |generation| generation.stage.to_string());
    let trouble =
        catalogue.events(None, 50)?.into_iter().find(|event| event.severity != Severity::Info);

    if json {
        let champion = json!({
            "id": champion,
            "path": path.as_ref().map(|path| path.to_string_lossy()),
            "elo": rating.as_ref().map(|rating| rating.elo),
            "elo_error": rating.as_ref().map(|rating| rating.elo_error),
        });
        let report = json!({
            "generation": status.generations,
            "stage": stage,
            "positions": status.positions,
            "champion": champion,
            "promotions": status.promotions,
            "teacher": status.teacher,
            "shard_bytes": status.shard_bytes,
            "published": status.published,
            "trouble": trouble,
        });
        println!("{report}");
        return Ok(());
    }

    println!("Generations  {} finished, {} promoted", status.generations, status.promotions);
    println!("Stage        {stage}");
    println!(
        "Positions    {} labelled, in {}",
        HumanCount(status.positions),
        HumanBytes(status.shard_bytes)
    );
    if let Some(teacher) = status.teacher {
        println!("Teacher      {teacher}");
    }
    println!(
        "Champion     {}",
        path.map_or("the hand-written evaluation".into(), |path| path.display().to_string())
    );
    if let Some(rating) = rating.filter(|_| champion != status.run.start) {
        let (elo, error, games) = (rating.elo, rating.elo_error, rating.games);
        println!(
            "Rating       {elo:+.0} ± {error:.0} Elo over generation zero ({games} anchor games)"
        );
    }
    for publication in status.published {
        println!("Published    {} on {}", publication.net.short(), publication.target);
    }
    if let Some(event) = trouble {
        println!("Last trouble {}: {}", event.time, event.message);
    }
    Ok(())
}
