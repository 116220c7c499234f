//! How strong the champions are, and how near the candidates came.

use maud::{Markup, html};
use yonabe_storage::{Rating, Status};

use crate::chart::{Chart, Line, Point};
use crate::language::{Language, say};
use crate::numbers;
use crate::views::lists::GenerationRow;
use crate::views::overview::{Overview, PlacedRating};

pub fn card(l: Language, view: &Overview, status: &Status, newest: u32) -> Markup {
    let champion = view.rating_of(status.run.champion);
    let on_ladder =
        champion.and_then(|it| Some(numbers::elo(Some(it.ladder_elo?), it.ladder_error)));
    let has_candidates = view.generations.iter().any(|row| row.gate.is_some());
    html! {
        section.broad #rating {
            h2 { (l.pick("Rating", "レーティング")) }
            @match &on_ladder {
                Some(_) if champion.is_some_and(|it| it.ladder_error == Some(0.0)) => p { (l.pick(
                    "The champion is the net that came with yonabe. The ladder that all runs share counts it as 0.",
                    "チャンピオンは同梱の評価関数で、共通の尺度の基準（0）です。",
                )) },
                Some(elo) => p { (say!(
                    l,
                    "The champion stands at {elo}\u{a0}Elo on the ladder that all runs share, where the shipped net is 0.",
                    "同梱の評価関数を 0 とする共通の尺度で、チャンピオンは {elo}\u{a0}Elo です。",
                )) },
                None => p { (l.pick(
                    "The champion has no place yet on the ladder that all runs share. Anchor games will give it one.",
                    "共通の尺度でのレーティングはまだありません。棋力測定の対局が進むと表示されます。",
                )) },
            }
            @if status.promotions > 0 && champion.is_some() {
                (champions(l, view, on_ladder.is_some(), newest))
            } @else if has_candidates {
                div.pair { (candidates(l, &view.generations)) }
                p.note { (l.pick(
                    "Each candidate against the champion that it met, with 95% intervals.",
                    "各候補の、チャンピオンに対する成績と 95% 区間。",
                )) }
            }
        }
    }
}

fn champions(l: Language, view: &Overview, is_on_ladder: bool, newest: u32) -> Markup {
    let height = |it: &Rating| {
        if is_on_ladder { it.ladder_elo.zip(it.ladder_error) } else { Some((it.elo, it.elo_error)) }
    };
    let title = if is_on_ladder {
        l.pick("Elo on the ladder", "Elo（共通の尺度）")
    } else {
        l.pick("Elo over the start", "Elo（開始時を 0）")
    };
    let (champions, anchors): (Vec<_>, Vec<_>) =
        view.ratings.iter().partition(|it| it.generation.is_some());
    let chart = |axis, place: fn(&PlacedRating) -> f64, present: f64| {
        let point = |it: &&PlacedRating| {
            height(&it.rating).map(|(y, error)| Point { x: place(it), y, error: Some(error) })
        };
        let level =
            |it: &&PlacedRating| Some((numbers::player(&it.rating.player), height(&it.rating)?.0));
        Chart {
            axes: [title, axis],
            points: champions.iter().filter_map(point).collect(),
            levels: anchors.iter().filter_map(level).collect(),
            line: Line::StepsUntil(present),
        }
        .render()
    };
    html! {
        div.pair {
            (chart(l.pick("Generation", "世代"), |it| it.generation.unwrap_or(0).into(), newest.into()))
            (chart(l.pick("Core-hours", "コア時間"), |it| it.core_hours, view.core_hours()))
        }
        p.note { (l.pick(
            "The champions up to now, with 95% intervals, from games that had no say in their promotion.",
            "歴代チャンピオンと 95% 区間。昇格の判定とは別の対局から求めています。",
        )) }
    }
}

fn candidates(l: Language, rows: &[GenerationRow]) -> Markup {
    let point = |row: &GenerationRow| {
        let gate = row.gate.as_ref()?;
        Some(Point { x: row.number.into(), y: gate.elo?, error: gate.elo_error })
    };
    Chart {
        axes: [l.pick("Candidate's Elo", "候補の Elo"), l.pick("Generation", "世代")],
        points: rows.iter().rev().filter_map(point).collect(),
        levels: vec![(l.pick("champion", "チャンピオン").into(), 0.0)],
        line: Line::None,
    }
    .render()
}
