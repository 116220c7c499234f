//! `yonabe line`.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use yonabe_engine::{Color, Game};
use yonabe_records::ForeignGame;
use yonabe_selfplay::LineError;
use yonabe_stage::Cancel;
use yonabe_storage::{Catalogue, Estimate, Line, Opening, Run, Severity, VerdictKind};

use super::Place;
use super::review::{SideFlag, pick};
use crate::daemon::announce;
use crate::output::console::say;
use crate::output::plural;
use crate::{intake, naming};

/// A file with no more moves than this and no result is a line as it stands.
const LONGEST_WHOLE: usize = 40;
const MAX_NAME_CHARS: usize = 60;

/// Name the openings that beat your engine, and have the run fix them
#[derive(Debug, clap::Subcommand)]
pub enum Args {
    /// Have the run work on an opening until it is removed
    Add(Add),
    /// Say how the champion does in each line
    List {
        #[command(flatten)]
        place: Place,
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// End the work on a line; what was learnt, and its moves in the book, stay
    Remove {
        /// Its name or number
        line: String,
        #[command(flatten)]
        place: Place,
    },
}

#[derive(Debug, clap::Args)]
pub struct Add {
    /// What to call it
    name: String,
    /// A game in any format that `import` reads, or the number of a line that has no name yet
    file: String,
    #[command(flatten)]
    place: Place,
    /// How many of the game's moves make the line [default: as many as its review proposed, or all
    /// of a short game with no result]
    #[arg(long, value_name = "N")]
    moves: Option<usize>,
    /// The side that the engine has [default: by the players' names, or the loser, or the one to move]
    #[arg(long, value_enum)]
    side: Option<SideFlag>,
    /// Which of the file's games, from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args {
        Args::Add(args) => add(args),
        Args::List { place: Place { dir }, json } => {
            let lines = Catalogue::open_read_only(&dir)?.lines()?;
            if json {
                say!("{}", serde_json::to_string(&lines)?);
            } else if lines.is_empty() {
                say!("The run has no lines; `yonabe line add` names one.");
            } else {
                lines.iter().for_each(print);
            }
            Ok(())
        }
        Args::Remove { line, place: Place { dir } } => {
            let line = naming::line(&line, &Catalogue::open_read_only(&dir)?)?;
            let catalogue = Catalogue::open_read_write(&dir)?;
            catalogue.remove_line(line.id)?;
            announce(&catalogue, Severity::Info, None, &format!("removed {}", line.title()));
            Ok(())
        }
    }
}

fn add(args: Add) -> anyhow::Result<()> {
    let (dir, name) = (&args.place.dir, args.name.trim());
    ensure!(
        (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control),
        "a line's name is one line of 1 to {MAX_NAME_CHARS} characters"
    );
    ensure!(
        !naming::is_line_number(name),
        "lines go by their numbers too, so a name cannot be one"
    );
    let lines =
        if Run::inspect(dir)? { Catalogue::open_read_only(dir)?.lines()? } else { Vec::new() };
    if lines.iter().any(|line| line.name.as_deref() == Some(name)) {
        bail!("the run has a line called \"{name}\"; choose another name, or remove that line");
    }

    let opening = if naming::is_line_number(&args.file) && !Path::new(&args.file).exists() {
        let line = naming::line(&args.file, &Catalogue::open_read_only(dir)?)?;
        let side = args.side.map_or(line.side, |side| Color::from(side).into());
        Opening { moves: first_moves(&line.moves, args.moves)?, side }
    } else {
        from_game(&pick(Path::new(&args.file), args.game)?, &args, &lines)?
    };
    match yonabe_selfplay::Line::check(&opening.moves, &Cancel::default()) {
        Err(error @ (LineError::Decided | LineError::TooLong)) => bail!(
            "{} of {} make no line: {error}; choose fewer with --moves",
            plural(opening.moves.moves().len() as u64, "move"),
            args.file
        ),
        outcome => outcome.with_context(|| format!("{} makes no line", args.file))?,
    }

    let catalogue = intake::open(dir)?;
    let line = catalogue.add_line(name, &opening)?;
    let message = format!("added {}, which the next generation takes up", line.title());
    announce(&catalogue, Severity::Info, None, &message);
    print(&line);
    Ok(())
}

fn from_game(game: &ForeignGame, args: &Add, known: &[Line]) -> anyhow::Result<Opening> {
    let (record, mut whole) = (&game.record, Game::new(game.record.start));
    record.moves.iter().try_for_each(|played| whole.play(played.mv))?;
    let proposal = known.iter().rfind(|line| {
        let is_its_start =
            whole.start() == line.moves.start() && whole.moves().starts_with(line.moves.moves());
        is_its_start && line.review.is_some() && line.name.is_none()
    });
    let count = args.moves.or(proposal.map(|line| line.moves.moves().len()));
    ensure!(
        count.is_some() || whole.moves().len() <= LONGEST_WHOLE && record.ending.winner().is_none(),
        "{} is a whole game; say how many of its moves make the line with --moves, or have \
         `yonabe review` propose that",
        args.file
    );
    let moves = first_moves(&whole, count)?;
    let side = (args.side.map(Color::from))
        .or(proposal.map(|line| line.side.color()))
        .or(yonabe_review::engines_side(game))
        .unwrap_or(moves.position().side_to_move());
    Ok(Opening { moves, side: side.into() })
}

/// All of them, unless there is a `count`.
fn first_moves(whole: &Game, count: Option<usize>) -> anyhow::Result<Game> {
    let (all, mut game) = (whole.moves(), Game::new(*whole.start()));
    let moves = all.get(..count.unwrap_or(all.len()));
    let too_few =
        || format!("--moves is too large: there are {}", plural(all.len() as u64, "move"));
    moves.with_context(too_few)?.iter().try_for_each(|&mv| game.play(mv))?;
    Ok(game)
}

fn print(line: &Line) {
    let name = line.name.as_deref().unwrap_or("(no name)");
    say!("{:>3}  {name}: {}", line.id, line.status());
    say!("     Moves  {} (the engine is {})", line.moves, line.side);
    if let Some(score) = line.scores.last() {
        let points = |it: Estimate| format!("{:.1} ± {:.1}", 100.0 * it.value, 100.0 * it.error);
        say!("     Slide  {} points here, {} elsewhere", points(score.slide), points(score.usual));
        if let Some(Estimate { value, error }) = score.elo {
            let (first, games) = (line.scores[0].champion.short(), score.games);
            say!("     Score  {value:+.0} ± {error:.0} Elo over {first} ({games} games)");
        }
    }
    match line.defence {
        Some(VerdictKind::Promoted) => say!("     Book   has the teacher's defence"),
        Some(verdict) => say!("     Book   lacks the teacher's defence, which was {verdict}"),
        None => {}
    }
}
