//! The error rates of the default tests. `--nocapture` prints the table in `docs/gate.md`.

use yonabe_gate::{Decision, LineRule, Pentanomial, Rung};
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
    // A pair moves the ratio by about this much at most, so far from the bounds it is not worked out.
    let stride = (rung.sprt.elo1 - rung.sprt.elo0) / 170.0;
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

/// The percentage of candidates that are promoted in either way on `rung`, if they lead by `general`
/// from the usual openings and by `in_line` in the first of so many `lines`, and no more in the others.
fn promoted_with_lines(rung: &Rung, lines: usize, [general, in_line]: [f64; 2], gates: u32) -> f64 {
    let (rule, [usual, first]) = (LineRule::new(rung, lines), [general, in_line].map(pair_chances));
    let mut rng = Seed(general.to_bits()).derive("line", in_line.to_bits()).rng();
    let mut games = 0;
    let mut passes = |test: &Rung, chances| {
        let (is_accepted, played) = gate(test, chances, &mut rng);
        games += played;
        is_accepted
    };
    // A clear loss in the general test would spare some parity tests, so this errs on the high side.
    let promotions = (0..gates).filter(|_| {
        passes(rung, &usual)
            || (0..lines).any(|line| passes(&rule.gain, if line == 0 { &first } else { &usual }))
                && passes(&rule.parity, &usual)
    });
    let percent = 100.0 * promotions.count() as f64 / f64::from(gates);
    let (sprt, games) = (rung.sprt, games / u64::from(gates));
    println!(
        "{sprt}, {lines} lines, {general:+} and {in_line:+} Elo: {percent:.2}% in {games} games"
    );
    percent
}

#[test]
fn with_lines_an_equal_net_is_still_promoted_less_than_one_time_in_twenty() {
    for (rung, lines) in Rung::LADDER.iter().flat_map(|rung| [1, 2, 3].map(|lines| (rung, lines))) {
        let of_lines = lines as f64 * LineRule::new(rung, lines).gain.sprt.alpha;
        assert!(rung.sprt.alpha + of_lines <= 0.05 + f64::EPSILON);
    }
    assert!(promoted_with_lines(&Rung::LADDER[0], 1, [0.0, 0.0], GATES) < 5.0);
    assert!(promoted_with_lines(&Rung::LADDER[3], LineRule::MAX_LINES, [0.0, 0.0], GATES) < 5.0);
}

#[test]
fn a_net_that_buys_a_line_with_a_loss_in_general_is_promoted_less_than_one_time_in_twenty() {
    let margins = Rung::LADDER.map(|rung| LineRule::new(&rung, 1).parity.sprt.elo0);
    assert_eq!(margins, [-25.0, -25.0, -25.0, -25.0, -15.0, -10.0]);
    assert!(promoted_with_lines(&Rung::LADDER[0], 1, [-25.0, 100.0], GATES / 2) < 5.0);
}

#[test]
fn a_net_that_is_only_better_in_a_line_is_mostly_promoted() {
    let power = |in_line| promoted_with_lines(&Rung::LADDER[0], 1, [0.0, in_line], GATES / 10);
    assert!(power(50.0) > 65.0 && power(100.0) > 75.0);
}
