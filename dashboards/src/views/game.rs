//! The games that are on show: the first few of a generation's self-play, and of each match.

use serde::Serialize;
use yonabe_engine::{Centipawns, Color, Position};
use yonabe_records::{Ending, GameRecord, NotationError, PlayedMove};
use yonabe_storage::Result;

use crate::address::{Address, GameId};
use crate::source::Source;
use crate::words;

const SHOWN: usize = 4;

/// The games of the first shard that is kept, of the match or self-play that `id` is in.
pub fn first_games(source: Source, id: GameId) -> Result<Vec<GameRecord>> {
    let catalogue = source.catalogue;
    let shards = match id.of_match {
        _ if !source.has_files_of(id.generation) => Vec::new(),
        Some(of_match) => catalogue.match_shards(of_match)?,
        None => catalogue.shards(id.generation)?,
    };
    match shards.first().map(|shard| catalogue.store().games(shard.id)) {
        // Relabelling and pruning take files away at any time, and `verify` is for damage.
        Some(Err(error)) if error.is_damage() => Ok(Vec::new()),
        games => games.unwrap_or(Ok(Vec::new())),
    }
}

#[derive(Serialize)]
pub struct GameRow {
    /// The name of its page, JSON and KIF, less the extension.
    pub name: String,
    pub moves: usize,
    pub ending: String,
}

impl GameRow {
    /// `first` is the id of the first of `games`.
    pub fn list(source: Source, first: GameId, games: &[GameRecord]) -> Vec<Self> {
        let row = |(index, game): (usize, &GameRecord)| Self {
            name: Address::Game(GameId { index, ..first }).to_string(),
            moves: game.moves.len(),
            ending: ending(source, game),
        };
        games.iter().take(SHOWN).enumerate().map(row).collect()
    }
}

fn ending(source: Source, game: &GameRecord) -> String {
    let mut ending = game.ending.to_string();
    source.screen(&mut ending);
    ending
}

#[derive(Serialize)]
pub struct GameView {
    pub generation: u32,
    /// Why it was played.
    pub occasion: String,
    /// Black and White.
    pub players: [String; 2],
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
        let (occasion, mut players) = match id.of_match {
            None => ("self-play".into(), [(); 2].map(|()| generation.champion.short())),
            Some(wanted) => {
                let matches = source.catalogue.matches(id.generation)?;
                let Some(played) = matches.into_iter().find(|it| it.id == wanted) else {
                    return Ok(None);
                };
                let names =
                    [&played.pairing.first, &played.pairing.second].map(|name| words::player(name));
                (format!("{} match", played.pairing.purpose), names)
            }
        };
        // Games come in pairs, with the colours swapped.
        players.rotate_left(id.index % 2);
        players.iter_mut().for_each(|name| source.screen(name));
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
            occasion,
            players,
            sfen,
            moves,
            ending: ending(source, &record),
            record,
        }))
    }

    /// The game as KIF. What an engine said in a fault is left out of a report.
    pub fn kif(mut self, source: Source) -> Result<String, NotationError> {
        if let Ending::Fault(fault) = &mut self.record.ending {
            source.screen(&mut fault.detail);
        }
        yonabe_records::to_kif(&self.record, self.players.each_ref().map(String::as_str))
    }
}
