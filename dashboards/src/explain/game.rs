//! Who played a game, and how it ended.

use yonabe_engine::Color;
use yonabe_records::{DrawReason, Ending, EvaluatorId, FaultKind, WinReason};
use yonabe_storage::{Pairing, Purpose};

use crate::language::{Language, say};

const WINS: [(WinReason, &str, &str); 8] = [
    (WinReason::Mate, "mate", "詰み"),
    (WinReason::NoLegalMove, "no legal move", "指せる手なし"),
    (WinReason::Resignation, "resignation", "投了"),
    (WinReason::Declaration, "declaration", "入玉宣言"),
    (WinReason::PerpetualCheck, "perpetual check", "連続王手の千日手"),
    (WinReason::Adjudication, "adjudication", "判定"),
    (WinReason::Time, "time", "時間切れ"),
    (WinReason::Foul, "foul", "反則"),
];
const DRAWS: [(DrawReason, &str, &str); 3] = [
    (DrawReason::Repetition, "repetition", "千日手"),
    (DrawReason::MoveLimit, "move limit", "手数上限"),
    (DrawReason::Impasse, "impasse", "持将棋"),
];

/// A player, by the part that it has in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Candidate,
    Champion,
    /// An earlier champion, or the shipped net.
    Anchor,
    /// A net from elsewhere, which a target serves.
    Rival,
    Side(Color),
    Named(String),
}

impl Role {
    pub const SIDES: [Self; 2] = [Self::Side(Color::Black), Self::Side(Color::White)];

    pub fn both(Pairing { purpose, first, second, .. }: &Pairing) -> [Self; 2] {
        let is_ours = second.parse::<EvaluatorId>().is_ok();
        match purpose {
            Purpose::Gate | Purpose::Check | Purpose::Line | Purpose::Parity => {
                [Self::Candidate, Self::Champion]
            }
            Purpose::Anchor if is_ours => [Self::Champion, Self::Anchor],
            Purpose::Anchor => [Self::Champion, Self::Named(second.clone())],
            Purpose::LineScore => [Self::Champion, Self::Anchor],
            Purpose::Challenge => [Self::Champion, Self::Rival],
            Purpose::Book => [first, second].map(|name| Self::Named(name.clone())),
        }
    }

    pub fn name(&self, l: Language) -> &str {
        match self {
            Self::Candidate => l.pick("Candidate", "候補"),
            Self::Champion => l.pick("Champion", "チャンピオン"),
            Self::Anchor => l.pick("Anchor", "基準"),
            Self::Rival => l.pick("The target's net", "公開先の評価関数"),
            Self::Side(Color::Black) => l.pick("Black", "先手"),
            Self::Side(Color::White) => l.pick("White", "後手"),
            Self::Named(name) => name,
        }
    }
}

pub fn occasion(l: Language, purpose: Option<Purpose>) -> &'static str {
    match purpose {
        None => l.pick("Self-play", "自己対局"),
        Some(Purpose::Gate) => l.pick("Gate", "昇格戦"),
        Some(Purpose::Check) => l.pick("Longer check", "長時間での確認"),
        Some(Purpose::Anchor) => l.pick("Anchor match", "棋力測定"),
        Some(Purpose::Challenge) => l.pick("Challenge", "入れ替え戦"),
        Some(Purpose::Book) => l.pick("Book test", "定跡の検証"),
        Some(Purpose::Line) => l.pick("Test in a line", "戦型別の検定"),
        Some(Purpose::Parity) => l.pick("Test of no loss in general", "全体で弱くないことの検定"),
        Some(Purpose::LineScore) => l.pick("Score in a line", "戦型別の棋力測定"),
    }
}

/// `roles` are Black's and White's.
pub fn ending(l: Language, ending: &Ending, roles: &[Role; 2]) -> String {
    let name = |side: Color| roles[usize::from(side == Color::White)].name(l);
    let (result, reason) = match *ending {
        Ending::Win { winner, by } => {
            let (winner, reason) = (name(winner), WINS.iter().find(|it| it.0 == by));
            (say!(l, "{winner} won", "{winner}の勝ち"), reason.map(|it| l.pick(it.1, it.2)))
        }
        Ending::Draw(by) => {
            let reason = DRAWS.iter().find(|it| it.0 == by);
            (l.pick("Drawn", "引き分け").into(), reason.map(|it| l.pick(it.1, it.2)))
        }
        Ending::Fault(ref fault) => {
            let reason = match fault.kind {
                FaultKind::Crash => l.pick("crash", "異常終了"),
                FaultKind::Timeout => l.pick("no answer in time", "応答なし"),
                FaultKind::IllegalMove => l.pick("illegal move", "非合法手"),
                FaultKind::FalseDeclaration => l.pick("false declaration", "誤った入玉宣言"),
            };
            let side = name(fault.side);
            (say!(l, "No result: {side} failed", "{side}の異常で無効"), Some(reason))
        }
        Ending::Unfinished => (l.pick("No result", "勝敗なし").into(), None),
    };
    match reason {
        Some(reason) => say!(l, "{result} ({reason})", "{result}（{reason}）"),
        None => result,
    }
}

/// A review keeps its game's ending as text. Any other text than a win's or a draw's is no result.
pub fn parse_ending(text: &str) -> Ending {
    let wins = WINS.iter().flat_map(|&(by, ..)| {
        [Color::Black, Color::White].map(|winner| Ending::Win { winner, by })
    });
    let mut endings = wins.chain(DRAWS.map(|(by, ..)| Ending::Draw(by)));
    endings.find(|ending| ending.to_string() == text).unwrap_or(Ending::Unfinished)
}
