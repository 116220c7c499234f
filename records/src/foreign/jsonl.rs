//! A label as a line of JSON.

use serde::Deserialize;
use serde_json::Value;
use yonabe_engine::{Centipawns, Choice, PositionError, Score};

use super::Example;
use super::example::foreign_score;
use super::transcript::MAX_MOVES;
use super::usi::parse_game;

/// Other keys, such as `depth`, are passed over. So is `result`, which may be anybody's. A
/// table with gaps in a column writes its whole numbers with a point.
#[derive(Deserialize)]
struct Line {
    sfen: String,
    /// For the mover.
    cp: Option<f64>,
    /// Another name for `cp`, unless it is something other than a number.
    score: Option<Value>,
    /// In plies, and not above zero if it is the mover who is mated. It wins over `cp`.
    mate: Option<f64>,
    ply: Option<f64>,
    bestmove: Option<String>,
}

impl Example {
    /// As one line of JSON, without its end.
    pub fn to_json(&self) -> Result<String, PositionError> {
        let sfen = self.position.unpack()?.with_ply(self.ply);
        let (cp, ply) = (Centipawns::from(self.score).0, self.ply);
        let more = [
            self.score.mate_plies().map(|plies| format!(r#","mate":{plies}"#)),
            self.best.map(|mv| format!(r#","bestmove":"{mv}""#)),
            self.result.map(|result| format!(r#","result":{}"#, result as i8)),
        ];
        let more: String = more.into_iter().flatten().collect();
        Ok(format!(r#"{{"sfen":"{sfen}","cp":{cp},"ply":{ply}{more}}}"#))
    }

    pub(super) fn from_json(text: &str) -> Result<Self, String> {
        let line: Line = serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => "it is cut short".into(),
            false => error.to_string().replace(" at line 1 column ", ", at column "),
        })?;
        let position = *parse_game(&line.sfen, MAX_MOVES)?.position();
        let cp = line.cp.or(line.score.and_then(|score| score.as_f64()));
        let score = match (line.mate.map(|plies| plies as i32), cp) {
            (Some(plies @ 1..), _) => Score::mate_in(plies.unsigned_abs()),
            // Some programs write 0 to say that there is no mate.
            (Some(plies), cp) if plies < 0 || cp.is_none() || position.is_mated() => {
                Score::mated_in(plies.unsigned_abs())
            }
            // A `score` that was copied from a PackedSfenValue has no other way to tell of a mate.
            (_, Some(score)) if line.cp.is_none() && score.abs() > Score::MAX_EVAL.into() => {
                foreign_score((score as i16).cast_unsigned())
            }
            (_, Some(cp)) => Centipawns(cp.round() as i32).into(),
            _ => return Err("it has no number as `cp`, `score` or `mate`".into()),
        };
        let best = line.bestmove.filter(|text| !text.is_empty()).map(|text| text.parse());
        let best = match best.transpose().map_err(|error| format!("{error}"))? {
            Some(Choice::Move(mv)) if position.is_legal(mv) => Some(mv),
            Some(Choice::Move(mv)) => return Err(format!("{mv} is illegal in {position}")),
            _ => None,
        };
        Self::new(
            &position.with_ply(line.ply.map_or(position.ply(), |ply| ply as u16)),
            score,
            best,
            None,
        )
    }
}
