//! A finished match, for people and for programs.

use serde_json::{Value, json};
use yonabe_gate::{Standing, Terms};

use crate::commands::sprt::print_figures;
use crate::output::console::say;

pub(super) fn print(names: &[String; 2], terms: &Terms, standing: &Standing) {
    let Standing { games, wins, draws, losses, identical_pairs, duplicate_pairs, .. } = standing;
    let [a, b] = [0, 1].map(|side| format!("{} ({})", names[side], terms.sides[side].control));
    say!("{a} against {b}");
    if let Some(conclusion) = standing.conclusion {
        say!("Games       {games}: {}", conclusion.in_words());
    }
    say!("W/D/L       {wins}/{draws}/{losses}");
    if is_measured(standing) {
        print_figures(&standing.pairs, terms.sprt);
    }
    if identical_pairs + duplicate_pairs > 0 {
        say!(
            "Duplicates  {identical_pairs} pairs played one game twice and count as level; \
             {duplicate_pairs} repeated an earlier game and do not count"
        );
    }
    let [a, b] = standing.conduct;
    say!("Faults      A: {}; B: {}", a.faults, b.faults);
    say!("Unsearched  A: {} moves; B: {} moves", a.unsearched_moves, b.unsearched_moves);
}

pub(super) fn json(terms: &Terms, standing: &Standing) -> Value {
    let pairs = Some(standing.pairs).filter(|_| is_measured(standing));
    let mut report = json!(standing);
    report["score"] = json!(pairs.map(|pairs| pairs.score()));
    report["elo"] = json!(pairs.map(|pairs| pairs.elo().value));
    report["elo_error"] = json!(pairs.map(|pairs| pairs.elo().error));
    report["nelo"] = json!(pairs.map(|pairs| pairs.nelo()));
    report["llr"] = json!(pairs.and(standing.llr()));
    report["faults"] = json!(standing.faults());
    report["terms"] = json!(terms);
    report
}

/// A void match, or one with nothing scored, gives no estimate that could be mistaken for a result.
fn is_measured(standing: &Standing) -> bool {
    !standing.is_void() && standing.pairs.pairs() > 0
}
