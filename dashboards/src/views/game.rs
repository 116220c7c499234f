//! The games that are on show: the first few of a generation's self-play, and of each match.

use serde::{Serialize, Serializer};
use yonabe_engine::{Centipawns, Color, Position};
use yonabe_records::{Ending, GameRecord, NotationError, PlayedMove};
use yonabe_storage::{Match, Purpose, Result, ShardSource};

use crate::address::{Address, GameId};
use crate::explain::game::Role;
use crate::language::Language;
use crate::numbers;
use crate::source::Source;

const SHOWN: usize = 4;

/// The games of the first shard that is kept, of the match or self-play that `id` is in.
pub fn first_games(source: Source, id: GameId) -> Result<Vec<GameRecord>> {
    let catalogue = source.catalogue;
    let shards = match id.of_match {
        _ if !source.has_files_of(id.generation) => Vec::new(),
        Some(of_match) => catalogue.match_shards(of_match)?,
        None => catalogue.shards(id.generation)?,
    };
    // A generation also has the user's own games that it took up, which outlast pruning.
    let played = shards.iter().find(|shard| shard.source == ShardSource::Play);
    match played.map(|shard| catalogue.store().games(shard.id)) {
        // Relabelling and pruning take files away at any time, and `verify` is for damage.
        Some(Err(error)) if error.is_damage() => Ok(Vec::new()),
        games => Ok(source.show(games.transpose()?.unwrap_or_default())),
    }
}

/// Black and White in game number `index` of a match. Games come in pairs, with colours swapped.
pub fn by_colour<T>(mut sides: [T; 2], index: usize) -> [T; 2] {
    sides.rotate_left(index % 2);
    sides
}

fn as_text<S: Serializer>(ending: &Ending, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(ending)
}

#[derive(Serialize)]
pub struct GameRow {
    #[serde(skip)]
    pub id: GameId,
    /// The name of its page, JSON and KIF, less the extension.
    pub name: String,
    pub moves: usize,
    #[serde(serialize_with = "as_text")]
    pub ending: Ending,
}

impl GameRow {
    /// `first` is the id of the first of `games`.
    pub fn list(first: GameId, games: &[GameRecord]) -> Vec<Self> {
        let row = |(index, game): (usize, &GameRecord)| {
            let id = GameId { index, ..first };
            let name = Address::Game(id).to_string();
            Self { id, name, moves: game.moves.len(), ending: game.ending.clone() }
        };
        games.iter().take(SHOWN).enumerate().map(row).collect()
    }
}

#[derive(Serialize)]
pub struct GameView {
    pub generation: u32,
    /// Why it was played.
    pub occasion: String,
    /// `None` for self-play.
    pub purpose: Option<Purpose>,
    /// Black and White.
    pub players: [String; 2],
    #[serde(skip)]
    pub roles: [Role; 2],
    pub sfen: String,
    pub moves: Vec<MoveRow>,
    pub ending: String,
    #[serde(skip)]
    pub record: GameRecord,
}

#[derive(Serialize)]
pub struct MoveRow {
    pub usi: String,
    pub source: &'static str,
    /// The mover's opinion, in centipawns for Black.
    pub score: Option<i32>,
    pub depth: u8,
    pub nodes: u64,
    pub milliseconds: f64,
}

impl GameView {
    pub fn load(source: Source, id: GameId) -> Result<Option<Self>> {
        let Some(generation) = source.catalogue.generation(id.generation)? else { return Ok(None) };
        let (purpose, players, roles) = match id.of_match {
            None => (None, [(); 2].map(|()| generation.champion.short()), Role::SIDES),
            Some(wanted) => {
                let matches = source.catalogue.matches(id.generation)?;
                let Some(Match { pairing, .. }) = matches.into_iter().find(|it| it.id == wanted)
                else {
                    return Ok(None);
                };
                let names = [&pairing.first, &pairing.second].map(|name| numbers::player(name));
                let roles = by_colour(Role::both(&pairing), id.index);
                (Some(pairing.purpose), by_colour(names, id.index), roles)
            }
        };
        let Some(record) = first_games(source, id)?.into_iter().nth(id.index) else {
            return Ok(None);
        };

        let row = |(position, played): (Position, &PlayedMove)| MoveRow {
            usi: played.mv.to_string(),
            source: played.source.name(),
            score: played.score.map(|score| {
                Centipawns::from(if position.side_to_move() == Color::Black {
                    score
                } else {
                    -score
                })
                .0
            }),
            depth: played.depth,
            nodes: played.nodes.0,
            milliseconds: 1000.0 * played.time.as_secs_f64(),
        };
        let (sfen, moves) = (record.start.to_string(), record.replay().map(row).collect());
        Ok(Some(Self {
            generation: id.generation,
            occasion: purpose.map_or("self-play".into(), |it| format!("{it} match")),
            purpose,
            roles,
            players,
            sfen,
            moves,
            ending: record.ending.to_string(),
            record,
        }))
    }

    pub fn kif(&self) -> Result<String, NotationError> {
        let names = [0, 1].map(|side| match &self.roles[side] {
            Role::Named(_) | Role::Side(_) => self.players[side].clone(),
            role => format!("{} {}", role.name(Language::English), self.players[side]),
        });
        yonabe_records::to_kif(&self.record, names.each_ref().map(String::as_str))
    }
}
