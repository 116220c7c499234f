//! `yonabe status`.

use std::path::Path;

use bytesize::ByteSize;
use indicatif::HumanCount;
use serde_json::json;
use yonabe_dashboards::{OpenProblem, Summary};
use yonabe_records::EvaluatorId;
use yonabe_storage::{Catalogue, LiveStatus, Run};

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
    let Summary { night, lines, problems, advice } = Summary::load(&dir, settings_fault)?;
    // A first start may have failed before it began the run.
    let explain = || problems.iter().for_each(|problem| remark!("{}", describe(problem)));
    let catalogue = Catalogue::open_read_only(&dir).inspect_err(|_| explain())?;
    let (daemon, disk_bytes) = (LiveStatus::new(&dir).activity()?, catalogue.store().bytes()?);
    let (queue, book) =
        (LiveStatus::new(&dir).queue::<yonabe_cluster::Queue>()?, catalogue.book()?);
    let Some(status) = catalogue.status()? else {
        daemon.inspect(|activity| remark!("Daemon       {activity}"));
        explain();
        return Err(yonabe_storage::Error::NoRun(dir).into());
    };
    let champion = status.run.champion;
    let path = match champion {
        EvaluatorId::Handwritten => None,
        EvaluatorId::Net(id) => Some(std::path::absolute(catalogue.store().net_path(id))?),
    };
    let rating = catalogue.rating(&champion.to_string())?;
    let stage =
        status.current.as_ref().map_or("idle".into(), |generation| generation.stage.to_string());

    if json {
        let champion = json!({
            "id": champion,
            "path": path.as_ref().map(|path| path.to_string_lossy()),
            "elo": rating.as_ref().map(|rating| rating.elo),
            "elo_error": rating.as_ref().map(|rating| rating.elo_error),
            "ladder_elo": rating.as_ref().and_then(|rating| rating.ladder_elo),
            "ladder_error": rating.as_ref().and_then(|rating| rating.ladder_error),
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
            "night": night,
            "lines": lines,
            "problems": problems,
            "advice": advice,
            "trouble": catalogue.last_trouble()?,
        });
        say!("{report}");
        return Ok(());
    }

    if let Some(night) = night {
        say!("{:<12} from {}: {night}", format!("Night {}", night.number), night.started);
    }
    lines.iter().for_each(|line| say!("Opening      {line}"));
    if problems.is_empty() {
        say!("Problems     none");
    }
    problems.iter().for_each(|problem| say!("{}", describe(problem)));
    if let Some(advice) = advice {
        say!("Advice       {advice}");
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
    Ok(())
}

/// What is wrong with the settings file in `dir`, if anything.
///
/// Flags can complete the file, so once there is a run its daemon has the say on the values.
pub(super) fn settings_fault(dir: &Path) -> Option<String> {
    let mut file = ConfigFile::new(dir, Overrides::default());
    let config = if matches!(Run::inspect(dir), Ok(true)) { file.peek() } else { file.load() };
    config.err().map(|error| format!("{error:#}"))
}

fn describe(OpenProblem { problem, title, next_step }: &OpenProblem) -> String {
    let text = format!("{title}, since {}\n{}\n{next_step}", problem.since, problem.cause);
    format!("Problem      {}", text.replace('\n', "\n             "))
}
