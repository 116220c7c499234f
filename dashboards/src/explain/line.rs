//! How far the work on a line has got.

use yonabe_storage::{Estimate, Line, LineOrigin, LineScore, LineState, VerdictKind};

use crate::language::{Language, say};
use crate::numbers::{elo, plural};

/// A report has no line's name.
pub fn name(l: Language, line: &Line) -> String {
    line.name.clone().unwrap_or_else(|| number(l, line.id))
}

pub fn number(l: Language, id: u32) -> String {
    say!(l, "Line\u{a0}{id}", "戦型\u{a0}{id}")
}

pub fn status(l: Language, line: &Line) -> String {
    let japanese = match line.state {
        LineState::Proposed => "提案",
        LineState::Cleared => "弱点ではない",
        LineState::Weak => "弱点",
        LineState::Better => "改善",
        LineState::Fixed if line.is_live => "克服・公開済み",
        LineState::Fixed => "克服・未公開",
        LineState::Shelved => "保留",
    };
    l.pick(line.status(), japanese.into())
}

/// What its state means, and what the owner can do.
pub fn meaning(l: Language, line: &Line) -> String {
    let id = line.id;
    match line.state {
        LineState::Proposed => say!(
            l,
            "The run will measure it, and take it up if it is weak. `yonabe line add NAME {id}` takes it up in any case.",
            "測定して、弱点であれば学習に取り入れます。`yonabe line add NAME {id}` を実行すると、必ず取り入れます。",
        ),
        LineState::Cleared => say!(
            l,
            "The champion did not prove weaker here than in other openings. `yonabe line add NAME {id}` takes it up even so.",
            "ほかの序盤より弱いとは確認できませんでした。`yonabe line add NAME {id}` を実行すると、学習に取り入れます。",
        ),
        LineState::Weak => say!(
            l,
            "No champion has yet proved better here than the one that the work began with. The run is training on it.",
            "開始時のチャンピオンより強いと確認できたチャンピオンは、この戦型ではまだいません。重点的に学習しています。",
        ),
        LineState::Better => say!(
            l,
            "The champion has proved better here, but still loses more ground than in other openings. The run goes on training on it.",
            "この戦型で強くなりましたが、ほかの序盤に比べるとまだ形勢を損ねます。重点的な学習を続けます。",
        ),
        LineState::Fixed if line.is_live => say!(
            l,
            "The champion has proved better here, and holds its ground about as well as in other openings. Every site serves the fix.",
            "この戦型で強くなり、ほかの序盤と同じ程度に形勢を保てるようになりました。すべての公開先に反映済みです。",
        ),
        LineState::Fixed => say!(
            l,
            "The champion has proved better here, and holds its ground about as well as in other openings. A site still serves an earlier net.",
            "この戦型で強くなり、ほかの序盤と同じ程度に形勢を保てるようになりました。まだ反映されていない公開先があります。",
        ),
        LineState::Shelved => say!(
            l,
            "Several generations did not fix it, so the run has stopped. `yonabe line add NAME {id}` takes it up again.",
            "数世代かけても克服できなかったため、中断しました。`yonabe line add NAME {id}` で再開します。",
        ),
    }
}

/// The latest score in a few words, if there is one.
pub fn evidence(l: Language, line: &Line) -> Option<String> {
    let LineScore { slide, usual, elo: lead, games, .. } = *line.scores.last()?;
    Some(match lead {
        Some(Estimate { value, error }) => {
            let (lead, games) = (elo(Some(value), Some(error)), plural(l, games, "game", "局"));
            say!(l, "{lead}\u{a0}Elo in {games}", "{lead}\u{a0}Elo（{games}）")
        }
        None => {
            let [slide, usual] = [slide, usual].map(|it| format!("{:.0}", 100.0 * it.value));
            say!(
                l,
                "slides by {slide} points, and by {usual} elsewhere",
                "勝率の低下 {slide} ポイント（ほかの序盤は {usual}）",
            )
        }
    })
}

pub fn origin(l: Language, origin: LineOrigin) -> &'static str {
    match origin {
        LineOrigin::User => l.pick("Added by hand", "手動で登録"),
        LineOrigin::Review => l.pick("Proposed by a review", "棋譜検討からの提案"),
        LineOrigin::Search => l.pick("Found by the run", "自動で発見"),
    }
}

pub fn defence(l: Language, verdict: Option<VerdictKind>) -> &'static str {
    match verdict {
        Some(VerdictKind::Promoted) => {
            l.pick("The teacher's defence is in the book.", "教師の受け方は定跡に入っています。")
        }
        Some(_) => l.pick(
            "The teacher's defence did not pass the book's gate.",
            "教師の受け方は定跡の検証を通りませんでした。",
        ),
        None => l.pick("The book has no defence of its own for it.", "専用の定跡はありません。"),
    }
}
