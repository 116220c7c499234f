use yonabe_gate::{Model, Pentanomial, Rung, Sprt};

fn sprt(model: Model, elo0: f64, elo1: f64) -> Sprt {
    Sprt { elo0, elo1, model, alpha: 0.05, beta: 0.05 }
}

#[track_caller]
fn assert_near(found: f64, published: f64) {
    assert!((found / published - 1.0).abs() < 0.005, "found {found}, published {published}");
}

#[test]
fn published_likelihood_ratios_are_matched() {
    let llr = |model, elo0, elo1, pairs| sprt(model, elo0, elo1).llr(&Pentanomial(pairs));
    assert_near(llr(Model::Normalized, 0.0, 2.0, [365, 16618, 36229, 16974, 390]), 2.25);
    assert_near(llr(Model::Normalized, 0.0, 5.0, [0, 0, 0, 0, 5550]), 111.82);
    assert_near(llr(Model::Logistic, 0.5, 2.5, [223, 9863, 21279, 10037, 246]), -3.07);
}

#[test]
fn published_elo_is_matched() {
    let pairs = Pentanomial([34, 54, 63, 64, 75]);
    assert_near(pairs.elo().value, 55.58);
    assert_near(pairs.elo().error, 27.65);
    assert_near(pairs.nelo(), 57.94);
}

/// Every way to end `pairs` pairs.
fn outcomes(pairs: u32) -> impl Iterator<Item = Pentanomial> {
    let base = pairs + 1;
    (0..base.pow(5))
        .map(move |code| Pentanomial(std::array::from_fn(|i| code / base.pow(i as u32) % base)))
        .filter(move |outcome| outcome.pairs() == u64::from(pairs))
}

#[test]
fn a_handful_of_pairs_decides_nothing_and_gives_finite_figures() {
    for pairs in (0..=4).flat_map(outcomes) {
        for rung in Rung::LADDER {
            assert_eq!(rung.sprt.decide(&pairs), None, "{pairs} under {}", rung.sprt);
        }
        let logistic = sprt(Model::Logistic, 0.0, 100.0);
        assert_eq!(logistic.decide(&pairs), None, "{pairs}");
        assert!((logistic.llr(&pairs) + pairs.elo().value + pairs.nelo()).is_finite(), "{pairs}");
        assert!(pairs.elo().error > 50.0 && pairs.elo().error.is_finite(), "{pairs}");
    }
}

#[test]
fn swapping_the_players_negates_every_figure() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let mut counts = std::array::from_fn(|_| rng.u32(0..200).saturating_sub(60));
        let ours = Pentanomial(counts);
        counts.reverse();
        let theirs = Pentanomial(counts);
        assert!((ours.elo().value + theirs.elo().value).abs() < 1e-6);
        for model in [Model::Normalized, Model::Logistic] {
            let sum = sprt(model, -5.0, 40.0).llr(&ours) + sprt(model, -40.0, 5.0).llr(&theirs);
            assert!(sum.abs() < 1e-4, "{ours} {model}");
        }
        assert_eq!(ours.to_string().parse(), Ok(ours));
    }
}

#[test]
fn only_real_evidence_is_a_clear_loss() {
    for pairs in [
        [0; 5],
        [5, 0, 0, 0, 0],
        [3, 0, 3, 0, 0],
        [0, 3, 0, 0, 0],
        [12, 1, 20, 0, 7],
        [0, 0, 0, 0, 30],
    ] {
        assert!(!Pentanomial(pairs).is_clear_loss(), "{pairs:?}");
    }
    for pairs in [[6, 0, 0, 0, 0], [3, 3, 9, 0, 0], [20, 1, 20, 0, 7]] {
        assert!(Pentanomial(pairs).is_clear_loss(), "{pairs:?}");
    }
}

#[test]
fn impossible_tests_and_counts_are_refused() {
    for (elo0, elo1) in [(5.0, 5.0), (5.0, 0.0), (f64::NAN, 5.0), (0.0, 1e9)] {
        assert!(sprt(Model::Logistic, elo0, elo1).validate().is_err());
    }
    assert!(Sprt { alpha: 0.0, ..Rung::LADDER[0].sprt }.validate().is_err());
    for text in ["", "1,2,3,4", "1,2,3,4,5,6", "1,2,-3,4,5", "1,2,3.5,4,5"] {
        assert!(text.parse::<Pentanomial>().is_err(), "{text}");
    }
}

#[test]
fn the_ladder_tightens_as_gains_shrink_and_widens_when_they_return() {
    let [leap, tie, collapse] = [[2, 0, 20, 0, 60], [20, 1, 40, 1, 21], [9, 0, 1, 0, 0]];
    let bound_after = |hours, history: &[[u32; 5]]| {
        Rung::after(
            history.iter().copied().map(Pentanomial),
            std::time::Duration::from_hours(hours),
        )
        .sprt
        .elo1
    };
    let bound = |history: &[[u32; 5]]| bound_after(1, history);
    assert_eq!(bound(&[]), 100.0);
    assert_eq!(bound(&[leap, leap, collapse, [0; 5]]), 100.0);
    assert_eq!(bound(&[leap, tie]), 60.0);
    let narrow_pass = [4, 0, 20, 0, 24];
    assert!(Pentanomial(narrow_pass).elo().value > 100.0);
    assert_eq!(bound(&[narrow_pass]), 60.0);
    assert_eq!([bound(&[tie; 9]), bound_after(4, &[tie; 9])], [15.0, 10.0]);
    assert_eq!(bound(&[tie, tie, tie, leap]), 100.0);
}
