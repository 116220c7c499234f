//! `yonabe status`.

use bytesize::ByteSize;
use indicatif::HumanCount;
use serde_json::json;
use yonabe_records::EvaluatorId;
use yonabe_storage::{Catalogue, LiveStatus};

use super::Place;
use crate::config::{ConfigFile, Overrides};
use crate::output::console::{remark, say};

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
    // A bad edit does not stop the daemon, and must not hide what it has done.
    if let Err(error) = ConfigFile::new(&dir, Overrides::default()).peek() {
        remark!("warning: {error:#}");
    }
    let catalogue = Catalogue::open_read_only(&dir)?;
    let (daemon, disk_bytes) = (LiveStatus::new(&dir).activity()?, catalogue.store().bytes()?);
    let (queue, book) =
        (LiveStatus::new(&dir).queue::<yonabe_cluster::Queue>()?, catalogue.book()?);
    let Some(status) = catalogue.status()? else {
        // A daemon may have failed before it began the run.
        daemon.inspect(|activity| remark!("Daemon       {activity}"));
        return Err(yonabe_storage::Error::NoRun(dir).into());
    };
    let champion = status.run.champion;
    let path = match champion {
        EvaluatorId::Handwritten => None,
        EvaluatorId::Net(id) => Some(std::path::absolute(catalogue.store().net_path(id))?),
    };
    let rating =
        catalogue.ratings()?.into_iter().find(|rating| rating.player == champion.to_string());
    let stage =
        status.current.as_ref().map_or("idle".into(), |generation| generation.stage.to_string());
    let trouble = catalogue.last_trouble()?;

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
            "daemon": daemon,
            "positions": status.positions,
            "champion": champion,
            "promotions": status.promotions,
            "teacher": status.teacher,
            "shard_bytes": status.shard_bytes,
            "disk_bytes": disk_bytes,
            "published": status.published,
            "book": book,
            "cluster": queue,
            "trouble": trouble,
        });
        say!("{report}");
        return Ok(());
    }

    if let Some(activity) = daemon {
        say!("Daemon       {activity}");
    }
    say!("Generations  {} finished, {} promoted", status.generations, status.promotions);
    say!("Stage        {stage}");
    if let Some(queue) = queue {
        say!("Cluster      {queue}");
    }
    say!("Positions    {} labelled", HumanCount(status.positions));
    say!("Disk         {}", ByteSize(disk_bytes).display().si());
    if let Some(teacher) = status.teacher {
        say!("Teacher      {teacher}");
    }
    say!(
        "Champion     {}",
        path.map_or("the hand-written evaluation".into(), |path| path.display().to_string())
    );
    if let Some(rating) = rating.filter(|_| champion != status.run.start) {
        let (elo, error, games) = (rating.elo, rating.elo_error, rating.games);
        say!("Rating       {elo:+.0} ± {error:.0} Elo over generation zero ({games} anchor games)");
    }
    if let Some(book) = book {
        say!("Book         {}, of {} positions", book.id.short(), book.positions);
    }
    for publication in status.published {
        say!("Published    {} on {}", publication.net.short(), publication.target);
    }
    if let Some(event) = trouble {
        say!("Last trouble {}: {}", event.time, event.message);
    }
    Ok(())
}
