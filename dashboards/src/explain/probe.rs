//! What each probe measures.

use yonabe_storage::Probe;

use crate::language::{Language, say};
use crate::numbers::{self, centipawns};

pub const SPREAD: &str = "decided sibling spread";
pub const TEACHERS_SPREAD: &str = "teacher's decided sibling spread";

/// A probe as it is shown.
pub struct Reading {
    pub question: String,
    pub value: String,
    /// The value at which it vetoes.
    pub limit: Option<String>,
}

#[derive(Clone, Copy)]
enum Unit {
    Score,
    Correlation,
    Count,
    Other,
}

impl Reading {
    pub fn of(l: Language, Probe { name, value, limit, .. }: &Probe) -> Self {
        let floor = name.strip_prefix("error from ±").and_then(|it| it.parse().ok());
        let (question, unit) = match floor.map(centipawns) {
            Some(floor) => {
                let question = say!(
                    l,
                    "Its mean distance from the teacher's scores, in the band from ±{floor:.0}",
                    "教師の評価値との平均誤差（±{floor:.0} からの区間）",
                );
                (question, Unit::Score)
            }
            None => describe(name)
                .map_or((name.clone(), Unit::Other), |(english, japanese, unit)| {
                    (l.pick(english, japanese).into(), unit)
                }),
        };
        let show = |value: f64| match unit {
            Unit::Score if value.is_finite() => format!("{:.0}\u{a0}cp", centipawns(value)),
            Unit::Correlation if value.is_finite() => format!("{value:.2}"),
            Unit::Count if value.is_finite() => format!("{value:.0}"),
            _ => numbers::real(value),
        };
        Self { question, value: show(*value), limit: limit.map(show) }
    }
}

fn describe(name: &str) -> Option<(&'static str, &'static str, Unit)> {
    Some(match name {
        "decided sibling families" => (
            "Won positions that were probed. Under ten are too few to judge by",
            "診断に使った大差の局面の数（10 未満では判定しません）",
            Unit::Count,
        ),
        SPREAD => (
            "How far apart it scores the moves of a won position. Near zero, it cannot find the win",
            "大差の局面での、指し手ごとの評価値のばらつき（0 に近いと勝ち切れません）",
            Unit::Score,
        ),
        TEACHERS_SPREAD => ("The same for the teacher", "同じく、教師のばらつき", Unit::Score),
        "sibling rank agreement" => (
            "How well it orders moves as the teacher does: 1 is the same order, and 0 is chance",
            "指し手の順位の、教師との一致度（1 で完全一致、0 で無相関）",
            Unit::Correlation,
        ),
        "decided sibling rank agreement" => {
            ("The same in won positions alone", "同じく、大差の局面での一致度", Unit::Correlation)
        }
        "quantization error" => (
            "How far rounding its weights to integers moved its scores",
            "重みの量子化による評価値のずれ",
            Unit::Score,
        ),
        "error at reviewed blunders" => (
            "Its mean distance from the teacher's scores around the blunders of reviewed games",
            "検討した棋譜の悪手周辺での、教師との平均誤差",
            Unit::Score,
        ),
        "champion's error at reviewed blunders" => {
            ("The same for the champion", "同じく、チャンピオンの誤差", Unit::Score)
        }
        "reviewed blunders tried" => {
            ("Those blunders that it was faced with", "試した悪手の局面の数", Unit::Count)
        }
        "reviewed blunders repeated" => {
            ("Those that it played again", "同じ悪手を繰り返した数", Unit::Count)
        }
        _ => return None,
    })
}
