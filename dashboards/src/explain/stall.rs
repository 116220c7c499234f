//! Noticing that gains have stalled, and saying what to change.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::verdict::Finding;
use crate::language::{Language, say};

/// How many generations in a row without a promotion are a stall.
pub const STALL: usize = 4;
/// Fewer games than this in a generation only try out the set-up.
const FEW_GAMES: u64 = 100;

/// Its JSON is its advice in English.
pub struct Stall {
    generations: u32,
    cause: Cause,
}

#[derive(Clone, Copy)]
enum Cause {
    /// Most ended in this way, which has its own remedy.
    Mostly(Finding),
    SmallGenerations,
    NoTeacher,
    NoStaticLabels,
    Exhausted,
}

impl Stall {
    /// `generations` have brought no promotion. The last of them had these `findings`, and the very
    /// last played `games` and had `teacher` for its teacher's settings.
    pub fn new(generations: u32, findings: &[Finding], games: u64, teacher: &Value) -> Self {
        let is_common = |it: &&Finding| 2 * findings.iter().filter(|x| x == it).count() > STALL;
        let has_remedy =
            |it: &&Finding| **it == Finding::FailedProbe || it.remedy(Language::English).is_some();
        let cause = match findings.iter().filter(is_common).find(has_remedy) {
            Some(&finding) => Cause::Mostly(finding),
            None if games < FEW_GAMES => Cause::SmallGenerations,
            None if teacher["evaluator"].is_string() => Cause::NoTeacher,
            None if teacher["static_labels"] == "false" => Cause::NoStaticLabels,
            None => Cause::Exhausted,
        };
        Self { generations, cause }
    }

    pub fn title(&self, l: Language) -> String {
        let count = self.generations;
        say!(
            l,
            "{count} generations in a row brought no promotion",
            "{count} 世代続けて昇格がありません",
        )
    }

    pub fn remedy(&self, l: Language) -> String {
        let (english, japanese) = match self.cause {
            Cause::Mostly(finding) => {
                let label = finding.label(l);
                let remedy = finding.remedy(l).unwrap_or(l.pick(
                    "A generation's page says which. Keep `train.saturation` on, and look for bad labels with `yonabe sources`.",
                    "どの診断かは世代のページにあります。`train.saturation` は有効のまま、`yonabe sources` でラベルを確認してください。",
                ));
                return say!(
                    l,
                    "Most ended with “{label}”. {remedy}",
                    "多くは「{label}」でした。{remedy}"
                );
            }
            Cause::SmallGenerations => (
                "They were too small to show a gain. Run without `--quick`, and leave `generation.games` unset.",
                "1世代の規模が小さすぎます。`--quick` を付けず、`generation.games` を未設定にして実行してください。",
            ),
            Cause::NoTeacher => (
                "The champion is teaching itself, which is slow. Give it a stronger net as its teacher, as with `--teacher hao`.",
                "チャンピオン自身が教師なので、学習が遅くなっています。`--teacher hao` のように、より強い評価関数を教師にしてください。",
            ),
            Cause::NoStaticLabels => (
                "This teacher gives only search labels. YaneuraOu's static ones come a hundred times as fast.",
                "この教師は探索によるラベルしか返しません。やねうら王の静的評価なら約100倍の速さで得られます。",
            ),
            Cause::Exhausted => (
                "The net may have learnt what this teacher can show it. Give the teacher a stronger net, or raise `generation.max_minutes` so that smaller gains can be proved.",
                "この教師から学べることは学び終えた可能性があります。教師の評価関数を強いものに替えるか、`generation.max_minutes` を増やしてください。",
            ),
        };
        l.pick(english, japanese).into()
    }
}

impl Serialize for Stall {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let l = Language::English;
        serializer.serialize_str(&format!("{}. {}", self.title(l), self.remedy(l)))
    }
}
