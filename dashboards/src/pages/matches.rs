//! A match, with its test under a fold.

use maud::{Markup, html};
use yonabe_storage::{Match, Standing};

use super::parts;
use crate::address::Address;
use crate::chart::{Chart, Line, Point};
use crate::explain::game::{Role, occasion};
use crate::explain::line;
use crate::explain::verdict::conclusion;
use crate::language::{Language, say};
use crate::numbers;
use crate::views::generation::MatchView;

pub fn card(l: Language, MatchView { played, has_line, counts, games }: &MatchView) -> Markup {
    let Match { pairing, settings, standing, .. } = played;
    let Standing { wins, draws, losses, pairs, faults, duplicate_pairs, .. } = standing;
    let roles = Role::both(pairing);
    let side = |role: &Role, name: &str| {
        html! { (role.name(l)) @if !matches!(role, Role::Named(_)) { " " small { (numbers::player(name)) } } }
    };
    let pairs = pairs.map(|n| n.to_string()).join(", ");
    html! {
        section {
            h2 {
                (occasion(l, Some(pairing.purpose)))
                @if let Some(id) = pairing.line {
                    " · " @if *has_line { a href=(Address::Line(id).page(l)) { (line::number(l, id)) } } @else { (line::number(l, id)) }
                }
            }
            p { (side(&roles[0], &pairing.first)) (l.pick(" against ", " 対 ")) (side(&roles[1], &pairing.second)) }
            (parts::figures(&[
                ("Elo", numbers::elo(standing.elo, standing.elo_error)),
                (l.pick("Won–drawn–lost", "勝–分–敗"), format!("{wins}–{draws}–{losses}")),
            ]))
            @if *faults > 0 { p.failed { (say!(l, "Games that ended in a fault: {faults}.", "異常終了した対局：{faults} 局")) } }
            (parts::games(l, games, Some(&roles)))
            details {
                summary { (l.pick("Statistics", "詳しい統計")) }
                (path(l, standing).render())
                p.note {
                    (l.pick("End: ", "終了：")) (conclusion(l, standing.conclusion))
                    (say!(
                        l,
                        ". Pairs of games that scored 0, ½, 1, 1½ and 2: {pairs}. Duplicate pairs: {duplicate_pairs}.",
                        "。先後2局の得点（0, ½, 1, 1½, 2）ごとの組数：{pairs}。重複した組：{duplicate_pairs}。",
                    ))
                }
                (parts::colours(l, *counts))
                pre { (format!("{settings:#}")) }
            }
        }
    }
}

fn path(l: Language, standing: &Standing) -> Chart<'static> {
    let mut points: Vec<_> =
        standing.llr_path.iter().map(|point| Point::new(point.pairs, point.llr)).collect();
    if points.first().is_some_and(|first| first.x > 0.0) {
        points.insert(0, Point::new(0, 0.0));
    }
    let bounds = standing.llr_bounds.map(|(lower, upper)| {
        vec![(l.pick("reject", "棄却").into(), lower), (l.pick("accept", "採択").into(), upper)]
    });
    Chart {
        axes: [
            l.pick("Log-likelihood ratio", "対数尤度比"),
            l.pick("Pairs of games", "対局の組数"),
        ],
        points,
        levels: bounds.unwrap_or_default(),
        line: Line::Straight,
    }
}
