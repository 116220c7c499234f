//! A Bradley–Terry fit of ratings to match results.

use std::collections::BTreeMap;

use super::elo::{ELO_PER_LOGIT, Elo, Z_95, expected_score};
use super::pentanomial::Pentanomial;

/// The result of a match between two rated players.
#[derive(Clone, Debug, PartialEq)]
pub struct Encounter<P> {
    /// The first player and the second.
    pub players: [P; 2],
    /// From the first player's view.
    pub pairs: Pentanomial,
}

/// The most likely ratings, with `zero` held at 0 and each error measured from it.
///
/// Each encounter gets one drawn game more than was played, so a clean sweep gives a finite lead.
/// A player whom no chain of encounters links to `zero` has no rating.
///
/// ```
/// use yonabe_gate::{Encounter, Pentanomial, fit_ratings};
/// let played = Encounter { players: ["new", "old"], pairs: Pentanomial([34, 54, 63, 64, 75]) };
/// assert_eq!(fit_ratings(&[played], &"old")["new"].value.round(), 55.0);
/// ```
pub fn fit_ratings<P: Ord + Clone>(encounters: &[Encounter<P>], zero: &P) -> BTreeMap<P, Elo> {
    let (index, edges) = linked_to(zero, encounters);
    let mut ratings = vec![0.0; index.len()];
    let information = loop {
        let (gradient, information) = derivatives(&edges, &ratings);
        let step = information.solve(gradient);
        let longest = step.iter().fold(0.0, |longest, step| step.abs().max(longest));
        if longest < 1e-6 {
            break information;
        }
        // Newton's method. A step that moves no pairing's log-odds by more than 1 always gains.
        let stretch = edges.iter().map(|e| (step[e.first] - step[e.second]).abs());
        let damping = stretch.fold(1.0, f64::max);
        for (rating, step) in ratings.iter_mut().zip(step) {
            *rating += ELO_PER_LOGIT * step / damping;
        }
    };
    let rated = |i: usize| {
        let variance = if i == 0 { 0.0 } else { information.inverse_diagonal(i) };
        Elo { value: ratings[i], error: Z_95 * ELO_PER_LOGIT * variance.sqrt() }
    };
    index.into_iter().map(|(player, i)| (player.clone(), rated(i))).collect()
}

/// An encounter between two numbered players.
struct Edge {
    first: usize,
    second: usize,
    games: f64,
    points: f64,
}

/// Numbers the players that are linked to `zero`, which gets 0, and lists their encounters.
fn linked_to<'a, P: Ord>(
    zero: &'a P,
    encounters: &'a [Encounter<P>],
) -> (BTreeMap<&'a P, usize>, Vec<Edge>) {
    let mut index = BTreeMap::from([(zero, 0)]);
    let mut edges = Vec::new();
    let mut waiting: Vec<_> =
        encounters.iter().filter(|e| e.pairs.pairs() > 0 && e.players[0] != e.players[1]).collect();
    loop {
        let known = edges.len();
        waiting.retain(|Encounter { players, pairs }| {
            if !players.iter().any(|player| index.contains_key(player)) {
                return true;
            }
            let [first, second] = players.each_ref().map(|player| {
                let next = index.len();
                *index.entry(player).or_insert(next)
            });
            let games = 2.0 * pairs.pairs() as f64;
            let points = games * pairs.score();
            edges.push(Edge { first, second, games: games + 1.0, points: points + 0.5 });
            false
        });
        if edges.len() == known {
            return (index, edges);
        }
    }
}

/// The log-likelihood's gradient and negated Hessian in log-odds, with player 0 held still.
fn derivatives(edges: &[Edge], ratings: &[f64]) -> (Vec<f64>, Cholesky) {
    let mut gradient = vec![0.0; ratings.len()];
    let mut lower: Vec<_> = (1..=ratings.len()).map(|width| vec![0.0; width]).collect();
    for &Edge { first, second, games, points } in edges {
        let expected = expected_score(ratings[first] - ratings[second]);
        gradient[first] += points - games * expected;
        gradient[second] -= points - games * expected;
        let weight = games * expected * (1.0 - expected);
        lower[first][first] += weight;
        lower[second][second] += weight;
        lower[first.max(second)][first.min(second)] -= weight;
    }
    gradient[0] = 0.0;
    lower.iter_mut().for_each(|row| row[0] = 0.0);
    lower[0][0] = 1.0;
    (gradient, Cholesky::of(lower))
}

/// The rows of `L`, where a positive definite matrix is `L Lᵀ`.
struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// Factors a matrix given by its lower triangle.
    fn of(mut rows: Vec<Vec<f64>>) -> Self {
        for i in 0..rows.len() {
            for j in 0..=i {
                let rest = rows[i][j] - dot(&rows[i][..j], &rows[j][..j]);
                rows[i][j] = if i == j { rest.sqrt() } else { rest / rows[j][j] };
            }
        }
        Self(rows)
    }

    fn solve(&self, target: Vec<f64>) -> Vec<f64> {
        let mut x = self.forward(target);
        for (i, row) in self.0.iter().enumerate().rev() {
            x[i] /= row[i];
            for j in 0..i {
                x[j] -= row[j] * x[i];
            }
        }
        x
    }

    /// Entry `(i, i)` of the matrix's inverse.
    fn inverse_diagonal(&self, i: usize) -> f64 {
        let column = self.forward((0..self.0.len()).map(|j| f64::from(i == j)).collect());
        dot(&column, &column)
    }

    /// Solves `L x = target`.
    fn forward(&self, mut target: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.0.iter().enumerate() {
            target[i] = (target[i] - dot(&row[..i], &target[..i])) / row[i];
        }
        target
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
