//! `yonabe sprt`: what pair counts say about strength.

use anyhow::ensure;
use serde_json::json;
use yonabe_gate::{Decision, Model, Pentanomial, Sprt};

use crate::output::console::say;

/// Work out a sequential test's state, and Elo, from pair counts
#[derive(Debug, clap::Args)]
pub struct Args {
    /// How many pairs of games scored 0, ½, 1, 1½ and 2 points
    #[arg(value_name = "N0,N1,N2,N3,N4")]
    pairs: Pentanomial,
    #[command(flatten)]
    bounds: Bounds,
    /// Print JSON alone
    #[arg(long)]
    json: bool,
}

/// The flags that describe a test.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Sequential test")]
pub(super) struct Bounds {
    /// The lead that is not worth having [default: 0]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    elo0: Option<f64>,
    /// The lead that is [default: 5]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    elo1: Option<f64>,
    /// The scale of the bounds: normalized or logistic
    #[arg(long, default_value_t = Model::Normalized)]
    model: Model,
    /// The chance of accepting a lead of elo0
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,
    /// The chance of rejecting a lead of elo1
    #[arg(long, default_value_t = 0.05)]
    beta: f64,
}

impl Bounds {
    pub(super) fn are_given(&self) -> bool {
        self.elo0.is_some() || self.elo1.is_some()
    }

    pub(super) fn sprt(&self) -> anyhow::Result<Sprt> {
        let Self { elo0, elo1, model, alpha, beta } = *self;
        let sprt =
            Sprt { elo0: elo0.unwrap_or(0.0), elo1: elo1.unwrap_or(5.0), model, alpha, beta };
        sprt.validate()?;
        Ok(sprt)
    }
}

/// Prints the figures.
pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { pairs, bounds, json } = args;
    ensure!(pairs.pairs() > 0, "all five counts are zero, so there is nothing to measure");
    let sprt = bounds.sprt()?;
    if json {
        let (llr, elo, nelo) = (sprt.llr(&pairs), pairs.elo(), pairs.nelo());
        say!("{}", json!({ "llr": llr, "elo": elo.value, "elo_error": elo.error, "nelo": nelo }));
    } else {
        print_figures(&pairs, Some(sprt));
    }
    Ok(())
}

/// Prints what `pairs`, of which there is at least one, show.
pub(super) fn print_figures(pairs: &Pentanomial, sprt: Option<Sprt>) {
    say!("Pairs       {pairs}");
    say!("Score       {:.1}%", 100.0 * pairs.score());
    say!("Elo         {:.2} (95%), nElo {:+.2}", pairs.elo(), pairs.nelo());
    if let Some(sprt) = sprt {
        let (lower, upper) = sprt.llr_bounds();
        let state = match sprt.decide(pairs) {
            Some(Decision::Accept) => "accepted",
            Some(Decision::Reject) => "rejected",
            None => "undecided",
        };
        say!("LLR         {:.2} ({lower:.2}, {upper:.2}) for {sprt}: {state}", sprt.llr(pairs));
    }
}
