//! `yonabe review`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde_json::json;
use yonabe_engine::{Color, Score};
use yonabe_records::ForeignGame;
use yonabe_stage::{Cancel, Silent};
use yonabe_storage::{Opinion, Review, ReviewedMove, Run, Severity, Slide};

use super::run::RunArgs;
use crate::config::ConfigFile;
use crate::daemon::announce;
use crate::intake::{self, Intake, Labels, name_of};
use crate::output::Meter;
use crate::output::console::say;

/// Go through a game with the site's engine and the teacher, and have the run learn from its blunders
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A game in any format that `import` reads
    file: PathBuf,
    #[command(flatten)]
    args: RunArgs,
    /// Which of the file's games, from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// The side that the engine played [default: by the players' names, or else the loser]
    #[arg(long, value_enum)]
    side: Option<SideFlag>,
    /// Show the review, and leave the run as it is
    #[arg(long)]
    dry_run: bool,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum SideFlag {
    #[value(alias = "sente")]
    Black,
    #[value(alias = "gote")]
    White,
}

impl From<SideFlag> for Color {
    fn from(side: SideFlag) -> Self {
        match side {
            SideFlag::Black => Self::Black,
            SideFlag::White => Self::White,
        }
    }
}

pub fn run(Args { file, args, game, side, dry_run, json }: Args) -> anyhow::Result<()> {
    let (dir, cancel) = (&args.place.dir, &Cancel::default());
    let game = pick(&file, game)?;
    let config = ConfigFile::new(dir, args.overrides).load()?;
    let catalogue = (!dry_run || Run::inspect(dir)?).then(|| intake::open(dir)).transpose()?;
    let served = catalogue.as_ref().map_or(Ok(Some(intake::shipped())), intake::served)?;
    let served = served.context("the site has no engine to review until the first promotion")?;
    config.fetch_teacher(cancel)?;
    if config.teacher.command.is_none() {
        tracing::info!("no teacher is set, so the engine's own longer search judges it");
    }
    let (name, meter) = (name_of(&file), Meter::new("review".into(), None, "searches"));
    let game = (&game, side.map(Color::from));
    let (review, lesson) =
        intake::reviewer(&config, served, cancel)?.review(&name, game, &meter, cancel)?;
    drop(meter);

    let catalogue = catalogue.filter(|_| !dry_run);
    let kept = catalogue.as_ref().map(|it| intake::keep_review(it, &review, &lesson));
    let (number, summary) = kept.transpose()?.unzip();
    if json {
        let mut report = json!(review);
        report["id"] = number.into();
        say!("{report}");
    } else {
        print(&review);
        print_course(&review);
    }
    if let Some((catalogue, summary)) = catalogue.zip(summary) {
        announce(&catalogue, Severity::Info, None, &summary);
    }
    Ok(())
}

pub(super) fn pick(path: &Path, wanted: Option<NonZeroUsize>) -> anyhow::Result<ForeignGame> {
    let (mut count, mut found, file) = (0, None, path.display().to_string());
    let mut intake = Intake {
        importer: None,
        labels: Labels::Replace,
        progress: &Silent,
        cancel: &Cancel::default(),
    };
    let reading = intake.read(path, |game| {
        count += 1;
        found = found
            .take()
            .or_else(|| (count == wanted.map_or(1, NonZeroUsize::get)).then(|| game.clone()));
        Ok(())
    })?;
    match found {
        _ if reading.fault_count > 0 => bail!("{}", reading.complaints(&file).join("\n")),
        Some(game) if count == 1 || wanted.is_some() => Ok(game),
        _ if count == 0 => bail!("{file} has labels and no game; `yonabe import` takes those"),
        _ => bail!("{file} has {count} games; choose one of them with --game"),
    }
}

fn print(Review { players: [black, white], ending, net, teacher, moves, .. }: &Review) {
    let name =
        |name: &str| if name.is_empty() { "?".into() } else { name.replace(char::is_control, " ") };
    say!("{} against {}: {ending}", name(black), name(white));
    say!(
        "The engine has net {}, and the teacher is {teacher}. Scores are for the mover.\n",
        net.short()
    );
    say!("Move Played  Loss | Engine  Score Spread  Loss    ms | Teacher Score Spread |");
    for (number, row) in (1..).zip(moves) {
        let ReviewedMove { played, played_loss, engine, engine_loss, milliseconds, teacher, marks } =
            row;
        let [played_loss, engine_loss] = [played_loss, engine_loss]
            .map(|loss| loss.map_or("-".into(), |it| format!("{:.0}%", 100.0 * it)));
        let (engine, teacher) = (opinion(engine), teacher.as_ref().map_or("-".into(), opinion));
        let marks: Vec<_> = marks.iter().map(|mark| mark.name()).collect();
        let line = format!(
            "{number:4} {played:6} {played_loss:>5} | {engine} {engine_loss:>5} {milliseconds:5} | {teacher:20} | {}",
            marks.join(", ")
        );
        say!("{}", line.trim_end());
    }
}

fn print_course(Review { side, slides, line_moves, .. }: &Review) {
    side.inspect(|side| say!("\nThe engine played {side}."));
    for Slide { moves: [first, last], cp: [before, after], loss } in slides {
        let (loss, [before, after]) = (100.0 * loss, [*before, *after].map(score));
        say!("In moves {first} to {last} it slid from {before} to {after}, a loss of {loss:.0}%.");
    }
    line_moves.inspect(|count| say!("The first {count} moves make a line to work on."));
}

fn score(cp: i32) -> String {
    let sign = if cp < 0 { '-' } else { '+' };
    if cp.abs() > Score::MAX_EVAL { format!("{sign}mate") } else { format!("{cp:+}") }
}

fn opinion(Opinion { choice, cp, spread }: &Opinion) -> String {
    let score = score(*cp);
    format!("{choice:6} {score:>6} {:>6}", spread.map_or("-".into(), |spread| spread.to_string()))
}
