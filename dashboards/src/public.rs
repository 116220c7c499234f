//! What a report may have of each record.
//!
//! A report has numbers, hashes, yonabe's own fixed words, and the names that the user gave to
//! targets and anchors. It has no other text, since that can quote a command, a path or a program.
//! Each record is rebuilt field by field, so a field that is added has to be decided on here.

use serde_json::Value;
use yonabe_records::{Ending, Fault, GameRecord};
use yonabe_storage::{
    Activity, Generation, Line, Match, Problem, Publication, Review, ReviewEntry, Status, Subject,
    Training, Verdict,
};

use crate::explain::game::parse_ending;

/// The settings whose text is yonabe's own: a word from a fixed list, a limit, a hash or moves.
const OWN_TEXT: [&str; 9] = [
    ".course",
    ".line",
    ".reasons",
    ".sides.book",
    ".sides.contestant.own",
    ".sides.control",
    ".sprt.model",
    ".train.device",
    ".train.shape",
];

pub trait Public {
    fn public(self) -> Self;
}

impl<T: Public> Public for Option<T> {
    fn public(self) -> Self {
        self.map(T::public)
    }
}

impl<T: Public> Public for Vec<T> {
    fn public(self) -> Self {
        self.into_iter().map(T::public).collect()
    }
}

/// The settings of a generation or of a match.
impl Public for Value {
    fn public(self) -> Self {
        public_setting("", self).unwrap_or_default()
    }
}

/// A key goes with its text, since an engine's options are keys too.
fn public_setting(path: &str, value: Value) -> Option<Value> {
    let entry = |(key, value): (String, Value)| {
        public_setting(&format!("{path}.{key}"), value).map(|value| (key, value))
    };
    match value {
        Value::Object(table) => Some(table.into_iter().filter_map(entry).collect()),
        Value::Array(all) => all.into_iter().map(|it| public_setting(path, it)).collect(),
        Value::String(_) => OWN_TEXT.contains(&path).then_some(value),
        Value::Null | Value::Bool(_) | Value::Number(_) => Some(value),
    }
}

impl Public for Status {
    fn public(self) -> Self {
        Self {
            run: self.run,
            generations: self.generations,
            promotions: self.promotions,
            current: self.current.public(),
            positions: self.positions,
            shard_bytes: self.shard_bytes,
            teacher: None,
            published: self.published.public(),
        }
    }
}

impl Public for Generation {
    fn public(self) -> Self {
        Self {
            number: self.number,
            stage: self.stage,
            settings: self.settings.public(),
            champion: self.champion,
            candidate: self.candidate,
            verdict: self.verdict.map(|it| Verdict { kind: it.kind, reason: String::new() }),
            started: self.started,
            finished: self.finished,
        }
    }
}

impl Public for Training {
    fn public(self) -> Self {
        Self {
            positions: self.positions,
            seconds: self.seconds,
            loss_curve: self.loss_curve,
            holdout_loss: self.holdout_loss,
            quantization_error: self.quantization_error,
            bands: self.bands,
            device: None,
        }
    }
}

impl Public for Match {
    fn public(self) -> Self {
        let Self { id, pairing, settings, started, units, standing } = self;
        Self { id, pairing, settings: settings.public(), started, units, standing }
    }
}

impl Public for Publication {
    fn public(self) -> Self {
        let Self { net, time, target, failure } = self;
        Self { net, time, target, failure: failure.map(|_| String::new()) }
    }
}

impl Public for Activity {
    fn public(self) -> Self {
        Self { state: self.state, reason: String::new(), since: self.since, problem: self.problem }
    }
}

impl Public for Problem {
    fn public(self) -> Self {
        let Self { subject, name, since, cause: _ } = self;
        let is_users_name = matches!(subject, Subject::Target | Subject::Held | Subject::Anchor);
        Self {
            subject,
            name: if is_users_name { name } else { String::new() },
            since,
            cause: String::new(),
        }
    }
}

impl Public for GameRecord {
    fn public(self) -> Self {
        let ending = match self.ending {
            Ending::Fault(Fault { side, kind, sfen, detail: _ }) => {
                Ending::Fault(Fault { side, kind, sfen, detail: String::new() })
            }
            ending @ (Ending::Win { .. } | Ending::Draw(_) | Ending::Unfinished) => ending,
        };
        Self { start: self.start, moves: self.moves, ending }
    }
}

impl Public for ReviewEntry {
    fn public(self) -> Self {
        let Self { id, time, review } = self;
        let review = Review {
            file: String::new(),
            players: Default::default(),
            sfen: review.sfen,
            ending: parse_ending(&review.ending).to_string(),
            net: review.net,
            teacher: String::new(),
            moves: review.moves,
            blunders: review.blunders,
            side: review.side,
            slides: review.slides,
            line_moves: review.line_moves,
        };
        Self { id, time, review }
    }
}

impl Public for Line {
    fn public(self) -> Self {
        Self {
            id: self.id,
            name: None,
            moves: self.moves,
            side: self.side,
            origin: self.origin,
            review: self.review,
            added: self.added,
            after_generation: self.after_generation,
            state: self.state,
            is_live: self.is_live,
            defence: self.defence,
            scores: self.scores,
        }
    }
}
