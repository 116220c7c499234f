//! The games of a shard, one after another, each with its moves in columns.

use std::time::Duration;

use yonabe_engine::{Color, Move, Nodes, Score};

use super::bytes::{Reader, put_column, put_size, put_text};
use super::error::ShardError;
use crate::{DrawReason, Ending, Fault, FaultKind, GameRecord, PlayedMove, Source, WinReason};

// A value is stored as its index in its table, so a table may only grow at its end.
const COLORS: [Color; 2] = [Color::Black, Color::White];
const SOURCES: [Source; 6] = [
    Source::Opening,
    Source::Random,
    Source::Book,
    Source::Search,
    Source::Unsearched,
    Source::Imported,
];
const WINS: [WinReason; 8] = [
    WinReason::Mate,
    WinReason::NoLegalMove,
    WinReason::Resignation,
    WinReason::Declaration,
    WinReason::PerpetualCheck,
    WinReason::Adjudication,
    WinReason::Time,
    WinReason::Foul,
];
const DRAWS: [DrawReason; 3] = [DrawReason::Repetition, DrawReason::MoveLimit, DrawReason::Impasse];
const FAULTS: [FaultKind; 4] =
    [FaultKind::Crash, FaultKind::Timeout, FaultKind::IllegalMove, FaultKind::FalseDeclaration];

const NO_SCORE: i16 = i16::MIN;

fn code<T: PartialEq>(table: &[T], value: T) -> u8 {
    table.iter().position(|entry| *entry == value).expect("every value is in its table") as u8
}

fn value<T: Copy>(table: &[T], code: u8) -> Result<T, ShardError> {
    table.get(usize::from(code)).copied().ok_or_else(|| impossible("code"))
}

fn impossible(field: &str) -> ShardError {
    ShardError::Malformed(format!("a game has an impossible {field}"))
}

pub fn encode(games: &[GameRecord]) -> Vec<u8> {
    let mut out = Vec::new();
    for GameRecord { start, moves, ending } in games {
        put_text(&mut out, &start.to_string());
        put_moves(&mut out, moves);
        put_ending(&mut out, ending);
    }
    out
}

pub fn decode(bytes: &[u8], count: usize) -> Result<Vec<GameRecord>, ShardError> {
    let mut input = Reader::new(bytes);
    let games = (0..count).map(|_| take_game(&mut input)).collect::<Result<_, _>>()?;
    input.finish()?;
    Ok(games)
}

pub fn check_moves(game: &GameRecord) -> Result<(), ShardError> {
    let mut position = game.start;
    for &PlayedMove { mv, .. } in &game.moves {
        if !position.is_legal(mv) {
            return Err(ShardError::Malformed(format!("{mv} is not legal in {position}")));
        }
        position = position.after(mv);
    }
    Ok(())
}

fn take_game(input: &mut Reader) -> Result<GameRecord, ShardError> {
    let start = input.text()?.parse().map_err(ShardError::malformed)?;
    let game = GameRecord { start, moves: take_moves(input)?, ending: take_ending(input)? };
    check_moves(&game)?;
    Ok(game)
}

fn put_moves(out: &mut Vec<u8>, moves: &[PlayedMove]) {
    let nanos = |time: Duration| u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
    put_size(out, moves.len());
    put_column(out, moves, |played| played.mv.bits().to_le_bytes());
    put_column(out, moves, |played| [code(&SOURCES, played.source), played.depth]);
    put_column(out, moves, |played| played.score.map_or(NO_SCORE, Score::bits).to_le_bytes());
    put_column(out, moves, |played| played.nodes.0.to_le_bytes());
    put_column(out, moves, |played| nanos(played.time).to_le_bytes());
}

fn take_moves(input: &mut Reader) -> Result<Vec<PlayedMove>, ShardError> {
    let rows = input.size()?;
    let (moves, searches, scores) = (input.column(rows)?, input.column(rows)?, input.column(rows)?);
    let (nodes, times) = (input.column(rows)?, input.column(rows)?);
    let played = |row| {
        let mv = Move::from_bits(u16::from_le_bytes(moves.get(row)));
        let [source, depth] = searches.get(row);
        let score = match i16::from_le_bytes(scores.get(row)) {
            NO_SCORE => None,
            bits => Some(Score::from_bits(bits).ok_or_else(|| impossible("score"))?),
        };
        Ok(PlayedMove {
            mv: mv.ok_or_else(|| impossible("move"))?,
            source: value(&SOURCES, source)?,
            score,
            depth,
            nodes: Nodes(u64::from_le_bytes(nodes.get(row))),
            time: Duration::from_nanos(u64::from_le_bytes(times.get(row))),
        })
    };
    (0..rows).map(played).collect()
}

fn put_ending(out: &mut Vec<u8>, ending: &Ending) {
    match ending {
        Ending::Win { winner, by } => out.extend([0, code(&WINS, *by), code(&COLORS, *winner)]),
        Ending::Draw(reason) => out.extend([1, code(&DRAWS, *reason), 0]),
        Ending::Fault(Fault { side, kind, sfen, detail }) => {
            out.extend([2, code(&FAULTS, *kind), code(&COLORS, *side)]);
            put_text(out, sfen);
            put_text(out, detail);
        }
        Ending::Unfinished => out.extend([3, 0, 0]),
    }
}

fn take_ending(input: &mut Reader) -> Result<Ending, ShardError> {
    let [tag, reason, side] = input.array()?;
    let side = value(&COLORS, side)?;
    match tag {
        0 => Ok(Ending::Win { winner: side, by: value(&WINS, reason)? }),
        1 => Ok(Ending::Draw(value(&DRAWS, reason)?)),
        2 => {
            let (sfen, detail) = (input.text()?.to_owned(), input.text()?.to_owned());
            Ok(Ending::Fault(Fault { side, kind: value(&FAULTS, reason)?, sfen, detail }))
        }
        3 => Ok(Ending::Unfinished),
        _ => Err(impossible("ending")),
    }
}
