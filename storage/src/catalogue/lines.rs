//! Opening lines that the run works on, and how each champion does in them.

use std::fmt;

use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use yonabe_engine::{Color, Game};
use yonabe_records::{BookId, EvaluatorId};

use super::column::{Id, text_column, words};
use super::{Abort, Catalogue, OWN_SITE, Sql, all, first, publications};
use crate::{Night, Result, Timestamp, VerdictKind};

words! {
    /// The side that the engine has in a game or a line.
    EngineSide {
        /// Sente.
        Black = "black",
        /// Gote.
        White = "white",
    }
}

impl EngineSide {
    /// As the rules know it.
    pub const fn color(self) -> Color {
        match self {
            Self::Black => Color::Black,
            Self::White => Color::White,
        }
    }
}

impl From<Color> for EngineSide {
    fn from(color: Color) -> Self {
        Self::ALL[color.index()]
    }
}

impl<'de> Deserialize<'de> for EngineSide {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let word = String::deserialize(input)?;
        let side = Self::ALL.iter().copied().find(|side| side.to_string() == word);
        side.ok_or_else(|| serde::de::Error::unknown_variant(&word, &["black", "white"]))
    }
}

words! {
    /// How a line came to the run.
    LineOrigin {
        /// The user added it.
        User = "user",
        /// The review of a lost game proposed it.
        Review = "review",
        /// The run's search for weak lines found it.
        Search = "search",
    }
}

words! {
    /// How far the work on a line has got.
    LineState {
        /// The run has yet to measure whether it is weak.
        Proposed = "proposed",
        /// It was proposed, and turned out no weaker than other openings.
        Cleared = "cleared",
        /// No champion has proved better in it than the first that was measured.
        Weak = "weak",
        /// The champion has, but still loses far more ground in it than elsewhere.
        Better = "better",
        /// The champion has, and loses about as little ground in it as elsewhere.
        Fixed = "fixed",
        /// Nobody has named it, and the run has given up on it.
        Shelved = "shelved",
    }
}

/// A mean of samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub value: f64,
    /// Half the width of its 95% interval.
    pub error: f64,
}

/// How one champion does in a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LineScore {
    /// The champion.
    pub champion: EvaluatorId,
    /// The generation that trained it, or 0.
    pub generation: u32,
    /// What these figures made of the line.
    pub state: LineState,
    /// The win rate, from 0 to 1, that it loses to the teacher soon after the line's starts.
    pub slide: Estimate,
    /// The same after openings of all kinds.
    pub usual: Estimate,
    /// Its lead from the line's starts over the line's first champion, who has none.
    pub elo: Option<Estimate>,
    /// The games that measure that lead.
    pub games: u64,
}

/// An opening that is to be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    /// Its moves.
    pub moves: Game,
    /// The side that the engine has.
    pub side: EngineSide,
}

/// An opening in which the engine is weak, was, or may be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    /// Its number, from 1.
    pub id: u32,
    /// What the user calls it.
    pub name: Option<String>,
    /// Its moves.
    #[serde(serialize_with = "as_text")]
    pub moves: Game,
    /// The side that the engine has.
    pub side: EngineSide,
    /// How it came to the run.
    pub origin: LineOrigin,
    /// The review that proposed it.
    pub review: Option<u32>,
    /// When it came.
    pub added: Timestamp,
    /// The newest generation at that time, or 0.
    pub after_generation: u32,
    /// How far the work on it has got.
    pub state: LineState,
    /// Whether it is fixed, and every site serves a champion that it is fixed in.
    pub is_live: bool,
    /// What the book's gate made of the teacher's defence.
    pub defence: Option<VerdictKind>,
    /// Oldest first.
    pub scores: Vec<LineScore>,
}

impl Line {
    /// Whether the run is trying to fix it.
    pub const fn is_open(&self) -> bool {
        matches!(self.state, LineState::Weak | LineState::Better)
    }

    /// Whether it belongs in the summary of the latest `night`. One with no name does only while
    /// the run works on it, and in the night in which it came or was fixed.
    pub fn is_news_in(&self, night: &Night) -> bool {
        let is_recent = |score: &LineScore| score.generation >= night.first_generation;
        self.name.is_some()
            || self.is_open()
            || self.added >= night.started
            || self.fixed_by().is_some_and(is_recent)
    }

    /// The score of the champion since whom it has been fixed.
    fn fixed_by(&self) -> Option<&LineScore> {
        self.scores.iter().rev().take_while(|score| score.state == LineState::Fixed).last()
    }

    /// `line 3`, or `line "棒銀"` if it has a name.
    pub fn title(&self) -> String {
        self.name.as_ref().map_or(format!("line {}", self.id), |name| format!("line \"{name}\""))
    }

    /// Its state in a few words.
    pub fn status(&self) -> String {
        match self.state {
            LineState::Fixed if self.is_live => "fixed, and live".into(),
            LineState::Fixed => "fixed, not yet live".into(),
            LineState::Cleared => "not weak".into(),
            state => state.to_string(),
        }
    }
}

/// The line in a clause, for `status`, the log and the webhook.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}", self.title(), self.status())?;
        match self.scores.last() {
            Some(LineScore { elo: Some(Estimate { value, error }), games, .. }) => {
                write!(f, " ({value:+.0} ± {error:.0} Elo in {games} games)")
            }
            _ => Ok(()),
        }
    }
}

fn as_text<S: Serializer>(moves: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(moves)
}

/// A value that is kept as its text.
struct Text<T>(T);
text_column!(Text<Game>, |moves| moves.0, |text| text.parse().ok().map(Text));
text_column!(Text<EvaluatorId>, |id| id.0, |text| text.parse().ok().map(Text));

const NEWEST_GENERATION: &str = "(SELECT coalesce(max(number), 0) FROM generations)";

impl Catalogue {
    /// Adds a line of the user's, or gives its name to the same line if that has none. Either way
    /// the run works on it from now on.
    pub fn add_line(&self, name: &str, opening: &Opening) -> Result<Line> {
        self.write(|db| {
            let lines = select(db, "NOT removed")?;
            if lines.iter().any(|line| line.name.as_deref() == Some(name)) {
                return Err(Abort::Conflict(format!("the run has a line called \"{name}\"")));
            }
            let id = match lines.iter().find(|line| is_same(line, opening)) {
                Some(line) if line.name.is_some() => {
                    return Err(Abort::Conflict(format!("those moves are {}", line.title())));
                }
                Some(line) if line.is_open() || line.state == LineState::Fixed => line.id,
                Some(line) => {
                    // Its gains count from the champion that the work begins with.
                    db.execute("DELETE FROM line_scores WHERE line = ?", [line.id])?;
                    let sql = "UPDATE lines SET state = ? WHERE id = ?";
                    db.execute(sql, params![LineState::Weak, line.id]).map(|_| line.id)?
                }
                None => insert(db, opening, (LineOrigin::User, None), LineState::Weak)?,
            };
            db.execute("UPDATE lines SET name = ? WHERE id = ?", params![name, id])?;
            existing(db, id)
        })
    }

    /// Adds a line that a `review` proposes, or with `None` one that the run has found. Gives
    /// `None` if the run has the line already, or the user has removed it.
    pub fn propose_line(&self, opening: &Opening, review: Option<u32>) -> Result<Option<Line>> {
        let origin = if review.is_some() { LineOrigin::Review } else { LineOrigin::Search };
        self.write(|db| {
            if select(db, "TRUE")?.iter().any(|line| is_same(line, opening)) {
                return Ok(None);
            }
            existing(db, insert(db, opening, (origin, review), LineState::Proposed)?).map(Some)
        })
    }

    /// Ends all work on a line, and frees its name. Its matches stay on record.
    pub fn remove_line(&self, id: u32) -> Result<()> {
        let sql = "UPDATE lines SET removed = TRUE WHERE id = ?";
        self.write(|db| Ok(db.execute(sql, [id]).map(drop)?))
    }

    /// The lines that have not been removed, oldest first.
    pub fn lines(&self) -> Result<Vec<Line>> {
        self.read(|db| select(db, "NOT removed"))
    }

    /// The line with this number, unless it has been removed.
    pub fn line(&self, id: u32) -> Result<Option<Line>> {
        self.read(|db| Ok(select(db, &format!("NOT removed AND id = {id}"))?.pop()))
    }

    /// Records a champion's score in place of any that it had, and gives the line its state.
    pub fn record_line_score(&self, line: u32, score: &LineScore) -> Result<()> {
        let LineScore { champion, generation, state, slide, usual, elo, games } = *score;
        let sql = "REPLACE INTO line_scores (line, champion, generation, state, slide, slide_error,
                       usual, usual_error, elo, elo_error, games) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let (elo, elo_error) = elo.map(|it| (it.value, it.error)).unzip();
        let (champion, [a, b]) = (Text(champion), [slide, usual]);
        let values = params![
            line, champion, generation, state, a.value, a.error, b.value, b.error, elo, elo_error,
            games
        ];
        self.write(|db| {
            db.execute(sql, values)?;
            set_state(db, line, state)
        })
    }

    /// Gives up on a line, unless the user has named it.
    pub fn shelve_line(&self, id: u32) -> Result<()> {
        self.write(|db| set_state(db, id, LineState::Shelved))
    }

    /// Records the verdict on a line's defence, and adopts the `book` that has it if it passed.
    pub fn record_defence(&self, line: u32, verdict: VerdictKind, book: BookId) -> Result<()> {
        self.write(|db| {
            db.execute("UPDATE lines SET defence = ? WHERE id = ?", params![verdict, line])?;
            if verdict == VerdictKind::Promoted {
                db.execute("UPDATE run SET book = ?", [Id(book)])?;
            }
            Ok(())
        })
    }

    /// Records what one search for weak lines took on the clock.
    pub fn record_line_search(&self, seconds: f64) -> Result<()> {
        let sql = "INSERT INTO line_searches VALUES (?, ?)";
        self.write(|db| Ok(db.execute(sql, params![Timestamp::now(), seconds]).map(drop)?))
    }

    /// The seconds of each such search, oldest first.
    pub fn line_searches(&self) -> Result<Vec<f64>> {
        let sql = "SELECT seconds FROM line_searches ORDER BY rowid";
        self.read(|db| all(db, sql, [], |row| row.get(0)))
    }
}

fn is_same(line: &Line, Opening { moves, side }: &Opening) -> bool {
    line.side == *side && line.moves.position().key() == moves.position().key()
}

fn insert(
    db: &Connection,
    Opening { moves, side }: &Opening,
    (origin, review): (LineOrigin, Option<u32>),
    state: LineState,
) -> Sql<u32> {
    let sql = format!(
        "INSERT INTO lines (moves, side, origin, review, added, after_generation, state)
         VALUES (?, ?, ?, ?, ?, {NEWEST_GENERATION}, ?) RETURNING id"
    );
    let values = params![Text(moves.clone()), side, origin, review, Timestamp::now(), state];
    Ok(db.query_row(&sql, values, |row| row.get(0))?)
}

/// The user may name a line while the daemon measures it, and a named line is never let go.
fn set_state(db: &Connection, id: u32, state: LineState) -> Sql<()> {
    let lets_go = matches!(state, LineState::Cleared | LineState::Shelved);
    let sql = "UPDATE lines SET state = ? WHERE id = ? AND (name IS NULL OR NOT ?)";
    Ok(db.execute(sql, params![state, id, lets_go]).map(drop)?)
}

fn existing(db: &Connection, id: u32) -> Sql<Line> {
    let found = select(db, &format!("id = {id}"))?.pop();
    found.ok_or_else(|| Abort::Conflict(format!("there is no line {id}")))
}

fn select(db: &Connection, condition: &str) -> Sql<Vec<Line>> {
    let sql = format!("SELECT * FROM lines WHERE {condition} ORDER BY id");
    let mut lines = all(db, &sql, [], read)?;
    let sql = "SELECT * FROM line_scores WHERE line = ? ORDER BY generation";
    for line in &mut lines {
        line.scores = all(db, sql, [line.id], read_score)?;
        if let Some(generation) = line.fixed_by().map(|score| score.generation) {
            line.is_live = is_served_everywhere(db, generation)?;
        }
    }
    Ok(lines)
}

/// Whether the run's own site and every target serve the champion of this generation, or a later one.
fn is_served_everywhere(db: &Connection, generation: u32) -> Sql<bool> {
    let live = publications::live(db)?;
    let sql = "SELECT target FROM deliveries UNION SELECT ?";
    for target in all(db, sql, [OWN_SITE], |row| row.get::<_, String>(0))? {
        let net = live.iter().find(|it| it.target == target).map(|it| it.net);
        let sql = "SELECT 1 FROM generations WHERE verdict = 'promoted' AND candidate = ? AND number >= ?";
        if first(db, sql, params![Id(net), generation], |_| Ok(()))?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn read(row: &Row) -> rusqlite::Result<Line> {
    Ok(Line {
        id: row.get("id")?,
        name: row.get("name")?,
        moves: row.get::<_, Text<Game>>("moves")?.0,
        side: row.get("side")?,
        origin: row.get("origin")?,
        review: row.get("review")?,
        added: row.get("added")?,
        after_generation: row.get("after_generation")?,
        state: row.get("state")?,
        is_live: false,
        defence: row.get("defence")?,
        scores: Vec::new(),
    })
}

fn read_score(row: &Row) -> rusqlite::Result<LineScore> {
    let elo = Option::zip(row.get("elo")?, row.get("elo_error")?);
    Ok(LineScore {
        champion: row.get::<_, Text<EvaluatorId>>("champion")?.0,
        generation: row.get("generation")?,
        state: row.get("state")?,
        slide: Estimate { value: row.get("slide")?, error: row.get("slide_error")? },
        usual: Estimate { value: row.get("usual")?, error: row.get("usual_error")? },
        elo: elo.map(|(value, error)| Estimate { value, error }),
        games: row.get("games")?,
    })
}
