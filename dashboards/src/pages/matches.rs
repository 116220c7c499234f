//! A match, with the path of its test.

use maud::{Markup, html};
use yonabe_storage::{Match, Purpose, Standing};

use super::parts;
use crate::chart::{Chart, Point};
use crate::views::MatchView;
use crate::words;

pub fn card(MatchView { played, counts, games }: &MatchView) -> Markup {
    let Match { pairing, settings, standing, .. } = played;
    let title = match pairing.purpose {
        Purpose::Gate => "Gate",
        Purpose::Check => "Longer check",
        Purpose::Anchor => "Anchor match",
        Purpose::Challenge => "Challenge",
        Purpose::Book => "Book test",
    };
    let Standing { wins, draws, losses, pairs, faults, duplicate_pairs, .. } = standing;
    html! {
        section {
            h2 { (title) }
            p {
                (words::player(&pairing.first)) " against " (words::player(&pairing.second)) ": "
                (standing.conclusion.map_or("not finished", |it| it.in_words()))
            }
            (parts::figures(&[
                ("Elo", words::elo(standing.elo, standing.elo_error)),
                ("Won–drawn–lost", format!("{wins}–{draws}–{losses}")),
            ]))
            (path(standing).render())
            p.note {
                span.failed[*faults > 0] { (words::plural(*faults, "fault")) } ", "
                (words::plural(*duplicate_pairs, "duplicate pair")) ". "
                "Pairs from worst to best: " (pairs.map(|n| n.to_string()).join(", ")) "."
            }
            (parts::games(*counts, games))
            (parts::settings(settings))
        }
    }
}

fn path(standing: &Standing) -> Chart<'static> {
    let mut points: Vec<_> =
        standing.llr_path.iter().map(|point| Point::new(point.pairs, point.llr)).collect();
    if points.first().is_some_and(|first| first.x > 0.0) {
        points.insert(0, Point::new(0, 0.0));
    }
    let bounds = standing
        .llr_bounds
        .map(|(lower, upper)| vec![("reject".into(), lower), ("accept".into(), upper)]);
    Chart {
        axes: ["Log-likelihood ratio", "pairs played"],
        points,
        levels: bounds.unwrap_or_default(),
    }
}
