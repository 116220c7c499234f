//! What a verdict means, and whether the owner should act. It is read from the stored matches and
//! probes, so it can be translated and made public, which the gate's own sentence cannot.

use serde::Serialize;
use yonabe_storage::{Conclusion, Generation, Match, Probe, Purpose, Stage, Standing, VerdictKind};

use super::line;
use crate::language::{Language, say};
use crate::numbers::{count, elo, games_in, plural};

/// A test that runs to its usual cap ends with an error of under half the gain that it looks for.
/// One whose error is over this share of that gain was capped too soon.
const WIDEST_ERROR: f64 = 0.7;

/// Why a generation ended as it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Stronger,
    /// It was promoted for a gain in a line, having proved no worse in general.
    BetterInLine,
    /// It had such a gain, but did not prove that.
    OnlyInLine,
    Weaker,
    /// The test found that it lacks the gain that was looked for, though it may be level or ahead.
    NoGain,
    /// It was rejected without a game, as the champion's own net is.
    Unplayed,
    /// The cap left the error too wide to see the gain that was looked for.
    TooFewGames,
    OutOfOpenings,
    OutOfTime,
    TooClose,
    FailedProbe,
    LostCheck,
    Faults,
    GivenUp,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub finding: Finding,
    /// The gate's test, and the gain in Elo that it looked for.
    test: Option<(Standing, Option<f64>)>,
    /// The line that it was better in, and the test there.
    line: Option<(u32, Standing)>,
    /// The test that it is no worse in general.
    parity: Option<Standing>,
    /// The longer check, and its nodes a move.
    check: Option<(Standing, Option<u64>)>,
}

impl Judgement {
    /// `None` while the generation is on its way to a verdict.
    pub fn of(generation: &Generation, matches: &[Match], probes: &[Probe]) -> Option<Self> {
        let played = |purpose| matches.iter().rfind(|it| it.pairing.purpose == purpose);
        let (test, check) = (played(Purpose::Gate), played(Purpose::Check));
        let sought = test.and_then(|it| it.settings["sprt"]["elo1"].as_f64());
        let standing = test.map(|it| &it.standing);
        let (lead, error) = standing.and_then(|it| it.elo.zip(it.elo_error)).unzip();
        let line =
            played(Purpose::Line).filter(|it| it.standing.conclusion == Some(Conclusion::Accepted));
        let finding = match generation.verdict.as_ref().map(|verdict| verdict.kind) {
            None if generation.stage == Stage::Done => Finding::GivenUp,
            None => return None,
            Some(VerdictKind::Promoted) if line.is_some() => Finding::BetterInLine,
            Some(VerdictKind::Promoted) => Finding::Stronger,
            Some(VerdictKind::Rejected | VerdictKind::Undecided) if line.is_some() => {
                Finding::OnlyInLine
            }
            Some(VerdictKind::Void) => Finding::Faults,
            Some(VerdictKind::Vetoed) if check.is_some() && probes.iter().all(|it| it.passed) => {
                Finding::LostCheck
            }
            Some(VerdictKind::Vetoed) => Finding::FailedProbe,
            Some(VerdictKind::Rejected) => match lead.zip(error) {
                Some((lead, error)) if lead + error < 0.0 => Finding::Weaker,
                Some(_) => Finding::NoGain,
                None => Finding::Unplayed,
            },
            Some(VerdictKind::Undecided) => match standing.and_then(|it| it.conclusion) {
                Some(Conclusion::OutOfOpenings) => Finding::OutOfOpenings,
                Some(Conclusion::OutOfTime) => Finding::OutOfTime,
                _ if error.is_none() || error > sought.map(|gain| WIDEST_ERROR * gain) => {
                    Finding::TooFewGames
                }
                _ => Finding::TooClose,
            },
        };
        Some(Self {
            finding,
            test: standing.map(|it| (it.clone(), sought)),
            line: line.and_then(|it| Some((it.pairing.line?, it.standing.clone()))),
            parity: played(Purpose::Parity).map(|it| it.standing.clone()),
            check: check.map(|it| (it.standing.clone(), nodes(it))),
        })
    }

    /// What happened, with its figures.
    pub fn meaning(&self, l: Language) -> String {
        let test =
            self.test.iter().filter(|(standing, _)| standing.elo.is_some()).map(|(it, _)| {
                let result = result(l, it);
                say!(
                    l,
                    "Against the champion it scored {result}.",
                    "チャンピオンとの成績は {result}でした。"
                )
            });
        let sought = self.test.as_ref().and_then(|it| it.1).filter(|_| {
            matches!(self.finding, Finding::NoGain | Finding::TooFewGames | Finding::TooClose)
        });
        let sought = sought.map(|gain| {
            say!(
                l,
                "The test looked for a gain of about {gain:.0} Elo.",
                "検定の目標は約 +{gain:.0} Elo でした。"
            )
        });
        let line = self.line.iter().map(|(id, standing)| {
            let (line, result) = (line::number(l, *id), result(l, standing));
            say!(l, "In {line} it scored {result}.", "{line} での成績は {result}でした。")
        });
        let parity = self.parity.iter().map(|standing| {
            let result = result(l, standing);
            say!(
                l,
                "In a second test from the usual openings it scored {result}.",
                "通常の開始局面での再検定は {result}でした。"
            )
        });
        let check = self.check.iter().filter(|it| it.0.elo.is_some()).map(|(standing, nodes)| {
            let result = result(l, standing);
            let at =
                nodes.map(count).map(|it| say!(l, " at {it} nodes/move", "（1手 {it} ノード）"));
            let at = at.unwrap_or_default();
            say!(
                l,
                "In the longer check{at} it scored {result}.",
                "長時間での確認{at}は {result}でした。"
            )
        });
        let first = [self.finding.meaning(l).to_owned()];
        l.paragraph(
            first.into_iter().chain(test).chain(sought).chain(line).chain(parity).chain(check),
        )
    }
}

fn result(l: Language, standing: &Standing) -> String {
    let (lead, games) = (elo(standing.elo, standing.elo_error), games_in(standing));
    let games = plural(l, games, "game", "局");
    say!(l, "{lead}\u{a0}Elo in {games}", "{lead}\u{a0}Elo（{games}）")
}

/// The first side's nodes a move, if the match has no other limit.
pub fn nodes(played: &Match) -> Option<u64> {
    played.settings["sides"][0]["control"].as_str()?.strip_prefix("nodes ")?.parse().ok()
}

impl Finding {
    pub fn is_promotion(self) -> bool {
        matches!(self, Self::Stronger | Self::BetterInLine)
    }

    /// In a few words, for a list.
    pub fn label(self, l: Language) -> &'static str {
        match self {
            Self::Stronger => l.pick("stronger", "より強い"),
            Self::BetterInLine => l.pick("better in a line", "戦型で向上"),
            Self::OnlyInLine => l.pick("better only in a line", "戦型でのみ向上"),
            Self::Weaker => l.pick("weaker", "より弱い"),
            Self::NoGain => l.pick("no proven gain", "向上を確認できず"),
            Self::Unplayed => l.pick("not played", "対局なし"),
            Self::TooFewGames => l.pick("too few games", "対局数不足"),
            Self::OutOfOpenings => l.pick("out of openings", "開始局面不足"),
            Self::OutOfTime => l.pick("out of time", "時間切れ"),
            Self::TooClose => l.pick("too close to call", "僅差"),
            Self::FailedProbe => l.pick("failed a probe", "診断で不合格"),
            Self::LostCheck => l.pick("lost the longer check", "長時間で負け越し"),
            Self::Faults => l.pick("too many faults", "異常終了が多い"),
            Self::GivenUp => l.pick("given up", "中止"),
        }
    }

    fn meaning(self, l: Language) -> &'static str {
        let (english, japanese) = match self {
            Self::Stronger => (
                "The candidate proved stronger, and became the champion.",
                "候補のほうが強いと確認され、新しいチャンピオンになりました。",
            ),
            Self::BetterInLine => (
                "The candidate proved better in a line and no worse in general, and became the champion.",
                "候補は特定の戦型で強く、全体でも弱くないと確認され、新しいチャンピオンになりました。",
            ),
            Self::OnlyInLine => (
                "The candidate proved better in a line, but did not prove as strong as the champion in general.",
                "候補は特定の戦型では強くなりましたが、全体でチャンピオンと同等以上とは確認できませんでした。",
            ),
            Self::Weaker => (
                "The candidate is weaker than the champion.",
                "候補はチャンピオンより弱いという結果でした。",
            ),
            Self::NoGain => (
                "The candidate did not prove a gain, though it may be as strong as the champion or a little stronger.",
                "候補の向上は確認できませんでした。互角か、わずかに強い可能性はあります。",
            ),
            Self::Unplayed => (
                "The candidate was rejected without a game, as happens when training changes nothing.",
                "候補は対局せずに不採用となりました。学習で何も変わらなかった場合などに起こります。",
            ),
            Self::TooFewGames => (
                "The test was capped at too few games to tell.",
                "対局数の上限が少なすぎて、判定できませんでした。",
            ),
            Self::OutOfOpenings => (
                "The opening file ran out before the test could tell.",
                "判定がつく前に、開始局面を使い切りました。",
            ),
            Self::OutOfTime => (
                "The time ran out before the test could tell.",
                "判定がつく前に、時間を使い切りました。",
            ),
            Self::TooClose => (
                "The two were too close to tell apart within the test's games.",
                "差が小さく、上限の対局数では判定できませんでした。",
            ),
            Self::FailedProbe => (
                "A probe found a defect in the candidate's evaluations, so it was ruled out.",
                "診断で候補の評価値に欠陥が見つかったため、却下しました。",
            ),
            Self::LostCheck => (
                "The candidate won at short searches, but clearly lost at the longer ones that visitors face.",
                "候補は短い探索では勝ちましたが、サイトと同程度の長い探索では明らかに負け越しました。",
            ),
            Self::Faults => (
                "Too many games ended in a crash or an illegal move for the result to count.",
                "異常終了や非合法手で終わった対局が多すぎるため、結果は無効です。",
            ),
            Self::GivenUp => (
                "The generation was given up before its verdict. Its labels are kept.",
                "この世代は判定の前に中止されました。ラベルは残っています。",
            ),
        };
        l.pick(english, japanese)
    }

    /// What the owner should do, if anything.
    pub fn remedy(self, l: Language) -> Option<&'static str> {
        let (english, japanese) = match self {
            Self::TooFewGames => (
                "Remove `gate.max_games` from `yonabe.toml`, and run without `--quick`.",
                "`yonabe.toml` から `gate.max_games` を削除し、`--quick` を付けずに実行してください。",
            ),
            Self::OutOfOpenings => (
                "Add openings to the file, or remove `gate.openings`.",
                "開始局面を追加するか、`gate.openings` を削除してください。",
            ),
            Self::Faults => (
                "Run `yonabe verify`, and look at the games that have no result.",
                "`yonabe verify` を実行し、無効になった対局を確認してください。",
            ),
            Self::GivenUp => (
                "The errors on the Events page say why. Fix that if it happens again.",
                "理由はイベントのページのエラーにあります。繰り返す場合は原因を取り除いてください。",
            ),
            _ => return None,
        };
        Some(l.pick(english, japanese))
    }

    /// The remedy, or that there is no need for one.
    pub fn advice(self, l: Language) -> &'static str {
        self.remedy(l).unwrap_or(match self {
            _ if self.is_promotion() => l.pick("You need do nothing.", "対応は不要です。"),
            _ => l.pick(
                "You need do nothing: the champion stays, and training goes on.",
                "対応は不要です。チャンピオンはそのままで、学習は続きます。",
            ),
        })
    }
}

pub fn kind(l: Language, kind: VerdictKind) -> String {
    let japanese = match kind {
        VerdictKind::Promoted => "昇格",
        VerdictKind::Rejected => "不採用",
        VerdictKind::Undecided => "未決着",
        VerdictKind::Vetoed => "却下",
        VerdictKind::Void => "無効",
    };
    l.pick(kind.to_string(), japanese.into())
}

pub fn conclusion(l: Language, conclusion: Option<Conclusion>) -> &'static str {
    let Some(conclusion) = conclusion else { return l.pick("not finished", "未完了") };
    let japanese = match conclusion {
        Conclusion::Accepted => "検定で向上を確認",
        Conclusion::Rejected => "検定で向上を確認できず",
        Conclusion::AllPlayed => "全局終了",
        Conclusion::OutOfOpenings => "開始局面を使い切って終了",
        Conclusion::OutOfTime => "割り当て時間を使い切って終了",
        Conclusion::Void => "異常終了が多く無効",
        Conclusion::NoEngine => "エンジンが起動せず",
    };
    l.pick(conclusion.in_words(), japanese)
}
