//! The error rates of the default tests. `--nocapture` prints the table in `docs/gate.md`.

use yonabe_gate::{Decision, Pentanomial, Rung};
use yonabe_stage::Seed;

const GATES: u32 = 10_000;
const DRAWS: f64 = 0.02;
/// Openings favour one colour by up to this much, evenly spread.
const OPENING_BIAS: f64 = 100.0;

/// The chances of each pair score for a player whose mean score is that of a lead of `elo`.
fn pair_chances(elo: f64) -> [f64; 5] {
    let logistic = |elo: f64| 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    let chances = |lead: f64| {
        let game = |bias| {
            let win = logistic(lead + bias);
            [(1.0 - DRAWS) * (1.0 - win), DRAWS, (1.0 - DRAWS) * win]
        };
        let mut chances = [0.0; 5];
        for bias in (-10..=10).map(|step| f64::from(step) / 10.0 * OPENING_BIAS) {
            for (i, j) in (0..9).map(|both| (both / 3, both % 3)) {
                chances[i + j] += game(bias)[i] * game(-bias)[j] / 21.0;
            }
        }
        chances
    };
    // Draws and lopsided openings pull the score toward ½; find the lead that makes up for it.
    let score = |lead| (0..5).map(|i| chances(lead)[i] * i as f64 / 4.0).sum::<f64>();
    chances((0..30).fold(elo, |lead, _| lead + 700.0 * (logistic(elo) - score(lead))))
}

/// Whether one gate promotes, and after how many games.
fn gate(rung: &Rung, chances: &[f64; 5], rng: &mut fastrand::Rng) -> (bool, u64) {
    let (lower, upper) = rung.sprt.llr_bounds();
    // A pair moves the ratio by about elo1 / 170 at most, so far from the bounds it is not worked out.
    let stride = rung.sprt.elo1 / 170.0;
    let cap = u64::from(rung.max_games / 2);
    let mut pairs = Pentanomial::default();
    loop {
        let llr = rung.sprt.llr(&pairs);
        let room = (upper - llr).min(llr - lower);
        if room <= 0.0 || pairs.pairs() == cap {
            return (rung.sprt.decide(&pairs) == Some(Decision::Accept), 2 * pairs.pairs());
        }
        for _ in 0..((room / stride).ceil() as u64).min(cap - pairs.pairs()) {
            let mut luck = rng.f64();
            let bin = (0..4).find(|&bin| {
                luck -= chances[bin];
                luck < 0.0
            });
            pairs.0[bin.unwrap_or(4)] += 1;
        }
    }
}

/// The percentage of candidates that are promoted when they lead by `elo`.
fn promoted(rung: &Rung, elo: f64) -> f64 {
    let chances = pair_chances(elo);
    let mut rng = Seed(elo.to_bits()).derive("rung", rung.max_games.into()).rng();
    let gates: Vec<_> = (0..GATES).map(|_| gate(rung, &chances, &mut rng)).collect();
    let percent = 100.0 * gates.iter().filter(|gate| gate.0).count() as f64 / f64::from(GATES);
    let games = gates.iter().map(|gate| gate.1).sum::<u64>() / u64::from(GATES);
    println!("{}, {elo:+} Elo: {percent:.2}% in {games} games", rung.sprt);
    percent
}

#[test]
fn no_rung_promotes_an_equal_net_more_than_one_time_in_twenty() {
    assert!(Rung::LADDER.iter().all(|rung| promoted(rung, 0.0) <= 5.0));
}

#[test]
fn no_rung_promotes_a_net_30_elo_weaker_one_time_in_a_hundred() {
    assert!(Rung::LADDER.iter().all(|rung| promoted(rung, -30.0) < 1.0));
}

#[test]
fn every_rung_mostly_promotes_the_gain_it_looks_for() {
    let power = Rung::LADDER.map(|rung| promoted(&rung, rung.sprt.elo1));
    assert!(power[0] >= 90.0 && power.iter().all(|&percent| percent >= 70.0), "{power:?}");
}
