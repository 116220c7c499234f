//! JSON Kifu Format, which has CSA's words for pieces and endings.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use yonabe_engine::{Color, Game, Move, Piece, PieceKind, Position};

use super::diagram::{self, Diagram};
use super::transcript::Transcript;
use super::{Item, ReadError, csa, kif, quoting};

/// A game with an engine's analysis of every move takes under a megabyte.
pub(super) const MAX_BYTES: usize = 16 << 20;

/// Each preset, and the handicap's name in KIF.
const PRESETS: [(&str, &str); 15] = [
    ("KY", "香"),
    ("KY_R", "右香"),
    ("KA", "角"),
    ("HI", "飛車"),
    ("HIKY", "飛香"),
    ("2", "二枚"),
    ("3", "三枚"),
    ("4", "四枚"),
    ("5", "五枚"),
    ("5_L", "左五枚"),
    ("6", "六枚"),
    ("7_L", "左七枚"),
    ("7_R", "右七枚"),
    ("8", "八枚"),
    ("10", "十枚"),
];

#[derive(Deserialize)]
struct Jkf {
    #[serde(default)]
    header: BTreeMap<String, Value>,
    initial: Option<Initial>,
    moves: Vec<Entry>,
}

#[derive(Deserialize)]
struct Initial {
    preset: String,
    data: Option<Setup>,
}

#[derive(Deserialize)]
struct Setup {
    color: u8,
    /// By file, and then by rank.
    board: [[Cell; 9]; 9],
    hands: [BTreeMap<String, u8>; 2],
}

#[derive(Deserialize)]
struct Cell {
    color: Option<u8>,
    kind: Option<String>,
}

/// Comments and variations (`forks`) are passed over.
#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "move")]
    mv: Option<JkfMove>,
    time: Option<Times>,
    special: Option<String>,
}

#[derive(Deserialize)]
struct JkfMove {
    /// `None` for a drop.
    from: Option<Place>,
    /// `None` for the square of the last move.
    to: Option<Place>,
    /// As it was before the move.
    piece: String,
    promote: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
struct Place {
    x: u32,
    y: u32,
}

#[derive(Deserialize)]
struct Times {
    now: Time,
}

#[derive(Deserialize)]
struct Time {
    h: Option<f64>,
    m: f64,
    s: f64,
}

/// The games in `text`, of which there is usually one.
pub(super) fn games(text: &str) -> impl Iterator<Item = Result<Item, ReadError>> {
    serde_json::Deserializer::from_str(text).into_iter::<Jkf>().map(|jkf| {
        let jkf = jkf.map_err(|error| {
            let cause = error.to_string().replace(&format!(" at line {} ", error.line()), ", at ");
            ReadError::Line(error.line() as u64, cause)
        })?;
        jkf.into_item().map_err(|error| match error {
            ReadError::Line(number, cause) => ReadError::Move(number, cause),
            other => other,
        })
    })
}

impl Jkf {
    /// An error's line is the number of the move.
    fn into_item(self) -> Result<Item, ReadError> {
        let start = self.initial.map_or(Ok(Position::start()), Initial::position);
        let mut transcript =
            Transcript::of(Game::new(start.map_err(|cause| ReadError::Line(0, cause))?));
        transcript.players = [["先手", "下手"], ["後手", "上手"]].map(|keys| {
            let name = keys.iter().find_map(|&key| self.header.get(key)?.as_str());
            name.unwrap_or_default().into()
        });
        for Entry { mv, time, special } in self.moves {
            if let Some(mv) = mv {
                transcript.line += 1;
                let played = transcript.play(|position, last| mv.resolve(position, last));
                played.map_err(|cause| ReadError::Line(transcript.line, cause))?;
                time.and_then(Times::of_move).into_iter().for_each(|time| transcript.time(time));
            }
            special.into_iter().for_each(|word| csa::end(&word, &mut transcript));
        }
        transcript.finish().expect("it has a game")
    }
}

impl Initial {
    fn position(self) -> Result<Position, String> {
        match self.data {
            Some(setup) if self.preset == "OTHER" => setup.diagram()?.position(),
            _ if self.preset == "HIRATE" => Ok(Position::start()),
            _ => (PRESETS.iter().find(|(preset, _)| *preset == self.preset))
                .and_then(|(_, name)| kif::handicap(name))
                .ok_or_else(|| quoting(&self.preset, "is no known preset, and no board is given")),
        }
    }
}

impl Setup {
    fn diagram(self) -> Result<Diagram, String> {
        let side = |number| if number == 0 { Color::Black } else { Color::White };
        let mut diagram = Diagram { mover: side(self.color), ..Diagram::default() };
        for (square, cell) in diagram.board.iter_mut().zip(self.board.as_flattened()) {
            if let Cell { color: Some(color), kind: Some(name) } = cell {
                *square = Some(Piece::new(side(*color), kind(name)?));
            }
        }
        for (color, hand) in Color::ALL.into_iter().zip(self.hands) {
            for (name, count) in hand {
                let piece = Piece::new(color, kind(&name)?);
                diagram.hands.extend(std::iter::repeat_n(piece, count.into()));
            }
        }
        Ok(diagram)
    }
}

impl JkfMove {
    fn resolve(&self, position: &Position, last: Option<Move>) -> Result<Move, String> {
        let square = |Place { x, y }| diagram::square(x, y).ok_or("a square is off the board");
        let from = self.from.map(square).transpose()?;
        let to = self.to.map(square).transpose()?.or(last.map(Move::to));
        let (to, kind) = (to.ok_or("it has no `to`")?, kind(&self.piece)?);
        let mv = match from {
            Some(from) if from != to && position.piece_on(from).map(Piece::kind) == Some(kind) => {
                Some(Move::step(from, to, self.promote == Some(true)))
            }
            Some(_) => None,
            None => PieceKind::IN_HAND.contains(&kind).then(|| Move::drop(kind, to)),
        };
        mv.filter(|&mv| position.is_legal(mv)).ok_or_else(|| {
            let origin = from.map_or("with no `from`".into(), |from| format!("from {from}"));
            format!("{} to {to} {origin} is illegal in {position}", self.piece)
        })
    }
}

impl Times {
    fn of_move(self) -> Option<Duration> {
        let Time { h, m, s } = self.now;
        Duration::try_from_secs_f64(3600.0 * h.unwrap_or(0.0) + 60.0 * m + s).ok()
    }
}

fn kind(name: &str) -> Result<PieceKind, String> {
    csa::kind(name).ok_or_else(|| quoting(name, "is not a piece"))
}
