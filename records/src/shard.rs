//! The output of one unit of work: games, and positions picked from them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yonabe_engine::{Move, PackedSfen, Position, Score};
use yonabe_stage::Seed;

use crate::{EvaluatorId, Example, GameRecord};

/// One game in this many is held out from training.
const HOLDOUT_ONE_IN: u64 = 50;

/// The contents of one immutable file.
///
/// Self-play makes a shard of games and unlabelled records. Relabelling returns the same shard
/// with labels, which supersedes it. A match's shard has games alone.
///
/// ```
/// use yonabe_records::{Shard};
/// let shard = Shard::default();
/// assert_eq!(Shard::decode(&shard.encode()), Ok(shard));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shard {
    /// Who played and who taught.
    pub provenance: Provenance,
    /// The games, whole.
    pub games: Vec<GameRecord>,
    /// Positions in and around the games.
    pub records: Vec<Record>,
}

impl Shard {
    /// Adds a game, and a record for each of its positions that has both kings and is not in check.
    pub fn add_game(&mut self, game: GameRecord) {
        let index = self.games.len() as u32;
        let positions = game.replay().map(|(position, _)| position).chain([game.final_position()]);
        let record = |position: Position| Record::unlabelled(&position, index, Origin::Played);
        self.records.extend(positions.filter(|position| !position.in_check()).filter_map(record));
        self.games.push(game);
    }

    /// See [`Provenance::is_holdout`].
    pub fn is_holdout(&self, game: u32) -> bool {
        self.provenance.is_holdout(game)
    }

    /// One of its records on its own, if that has a label.
    pub fn example(&self, record: &Record) -> Option<Example> {
        let (Record { position, ply, .. }, Label { score, best, .. }) = (*record, record.label?);
        let game = self.games.get(record.game as usize).filter(|_| record.origin == Origin::Played);
        let result = game.and_then(|game| game.ending.result_for(position.side_to_move()));
        Some(Example { position, score, best, ply, result })
    }
}

/// Where a shard's contents came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The evaluator that played both sides, in self-play.
    pub player: Option<EvaluatorId>,
    /// The seed of the unit that played the games.
    pub seed: u64,
    /// The teacher that gave the labels.
    pub teacher: Option<TeacherInfo>,
}

impl Provenance {
    /// Whether the records of this game are kept for probes and never trained on.
    ///
    /// About one game in fifty is, by the seed alone, so that relabelling changes nothing. The
    /// first game never is, so that the smallest shard still has something to train on.
    pub fn is_holdout(&self, game: u32) -> bool {
        let draw = Seed(self.seed).derive("holdout", game.into()).0;
        game != 0 && draw.is_multiple_of(HOLDOUT_ONE_IN)
    }
}

/// A teacher, as far as it decides its labels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeacherInfo {
    /// The name that the engine gives itself.
    pub name: String,
    /// Its options and search limits.
    pub settings: BTreeMap<String, String>,
}

impl TeacherInfo {
    /// Its name, and for an engine the net that it was told to load, or else its fingerprint.
    pub fn title(&self) -> String {
        let is_engine = self.settings.keys().any(|key| key.starts_with("option."));
        let named =
            ["option.EvalDir", "option.EvalFile"].iter().find_map(|key| self.settings.get(*key));
        let net = named.map(String::as_str).or(self.fingerprint().and_then(|it| it.get(..8)));
        match net.filter(|_| is_engine) {
            Some(net) => format!("{} (net {net})", self.name),
            None => self.name.clone(),
        }
    }

    /// What tells it from another teacher of the same name, such as one with another net.
    pub fn fingerprint(&self) -> Option<&str> {
        self.settings.get("fingerprint").map(String::as_str)
    }
}

/// A position to learn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The position.
    pub position: PackedSfen,
    /// Its SFEN move number.
    pub ply: u16,
    /// Its game, as an index into the shard's games.
    pub game: u32,
    /// How it relates to that game.
    pub origin: Origin,
    /// The teacher's opinion, once there is one.
    pub label: Option<Label>,
}

impl Record {
    /// A record that waits for its label, unless `position` lacks a king.
    pub fn unlabelled(position: &Position, game: u32, origin: Origin) -> Option<Self> {
        Some(Self { position: position.pack()?, ply: position.ply(), game, origin, label: None })
    }
}

/// How a record's position relates to its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It arose in the game. Only such a position shares the game's result.
    Played,
    /// It is one move after a parent that it shares with the records beside it.
    Sibling {
        /// Tells this parent from the game's others.
        family: u16,
    },
    /// It is off the game's path, by a few moves or a few pieces.
    Neighbour,
}

/// A teacher's opinion of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// The score, from the mover's view.
    pub score: Score,
    /// The best move, if the teacher searched and found one.
    pub best: Option<Move>,
    /// How the teacher arrived at the score.
    pub kind: LabelKind,
}

/// How a teacher arrived at a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelKind {
    /// By its evaluation function alone.
    Static,
    /// By searching.
    Search,
}
