use yonabe_gate::{Encounter, Pentanomial, fit_ratings};

fn played<P>(first: P, second: P, pairs: [u32; 5]) -> Encounter<P> {
    Encounter { players: [first, second], pairs: Pentanomial(pairs) }
}

#[test]
fn error_bars_cover_the_true_ratings_95_times_in_a_hundred() {
    let truth = [0.0, 250.0, 400.0, 480.0, 500.0];
    let mut rng = fastrand::Rng::with_seed(3);
    let mut covered = 0;
    for _ in 0..400 {
        let encounters = [(1, 0), (2, 0), (2, 1), (3, 1), (3, 2), (4, 2), (4, 3)].map(|(a, b)| {
            let win = 1.0 / (1.0 + 10f64.powf((truth[b] - truth[a]) / 400.0));
            let mut pairs = [0; 5];
            for _ in 0..50 {
                pairs[2 * (0..2).filter(|_| rng.f64() < win).count()] += 1;
            }
            played(a, b, pairs)
        });
        let last = fit_ratings(&encounters, &0)[&4];
        covered += u32::from((last.value - truth[4]).abs() < last.error);
    }
    assert!((368..=392).contains(&covered), "{covered} of 400");
}

#[test]
fn clean_sweeps_give_finite_ratings_in_order() {
    let sweeps: Vec<_> = (0..40).rev().map(|n| played(n + 1, n, [0, 0, 0, 0, 500])).collect();
    let ratings = fit_ratings(&sweeps, &0);
    assert_eq!((ratings[&0].value, ratings[&0].error), (0.0, 0.0));
    for n in 0..40 {
        assert!(ratings[&(n + 1)].value > ratings[&n].value + 1000.0);
        assert!(ratings[&(n + 1)].error > ratings[&n].error && ratings[&(n + 1)].error < 1e4);
    }
}

#[test]
fn players_with_no_link_to_zero_have_no_rating() {
    let even = [5, 0, 10, 0, 5];
    let encounters = [played('a', 'z', even), played('b', 'c', even), played('b', 'z', [0; 5])];
    assert!(fit_ratings(&encounters, &'z').into_keys().eq(['a', 'z']));
}
