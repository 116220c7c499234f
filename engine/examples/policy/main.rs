//! Trains the search's policy from nothing, on self-play with the shipped net.
//!
//! Each round plays so many games with the last round's policy, and trains a new one on all the
//! games so far.
//!
//! `cargo run --release --example policy -- FILE GAMES...`

mod games;
mod model;

use std::error::Error;
use std::{fs, thread};

use fastrand::Rng;
use yonabe_engine::policy::{Lesson, Policy};
use yonabe_engine::{Net, Parameters, Searcher};

use self::model::{Marks, Model, Optimiser};

const HASH_MIB: usize = 4;

/// A move that is pruned is never seen to be good, so these games prune less.
const LENIENCE: [(&str, i32); 4] = [
    ("checks_only_base", 500),
    ("doubt_base", 9000),
    ("lmp_base", 900),
    ("lmp_improving_base", 1400),
];

const EPOCHS: usize = 3;
const BATCH: usize = 128;
const RATE: f32 = 0.006;
const WARM_UP_STEPS: f32 = 200.0;

/// One game in so many is held out.
const HOLDOUT_ONE_IN: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next();
    let rounds: Vec<usize> = arguments.map(|it| it.parse()).collect::<Result<_, _>>()?;
    let file =
        file.filter(|_| !rounds.is_empty()).ok_or("give a FILE, and the GAMES of each round")?;

    let (mut model, mut rng) = (Model::zero(), Rng::with_seed(1));
    let (mut taught, mut held_out) = (Vec::new(), Vec::new());
    for games in rounds {
        let seeds: Vec<_> = (0..games).map(|_| rng.u64(..)).collect();
        for (n, lessons) in play(&Policy::new(&model.file()), &seeds)?.into_iter().enumerate() {
            if n % HOLDOUT_ONE_IN == 0 { &mut held_out } else { &mut taught }.extend(lessons);
        }
        model = fit(&mut taught, &mut rng);
        fs::write(&file, model.file()).map_err(|error| format!("cannot write {file}: {error}"))?;

        let (mut marks, mut unused) = (Marks::default(), Model::zero());
        held_out.iter().for_each(|lesson| model.study(lesson, &mut unused, &mut marks));
        println!("{} lessons: {marks}; order_history {:.0}", taught.len(), model.order_history());
    }
    Ok(())
}

/// The lessons of a game for each seed.
fn play(policy: &Policy, seeds: &[u64]) -> std::io::Result<Vec<Vec<Lesson>>> {
    let mut params = Parameters::default();
    for (name, value) in LENIENCE {
        Parameters::named(name).expect("it is in the table").set(&mut params, value);
    }
    let play_all = |seeds: &[u64]| {
        let mut searcher = Searcher::new(Net::shipped().into(), HASH_MIB);
        searcher.set_parameters(params);
        searcher.set_policy(policy.clone());
        Vec::from_iter(
            seeds.iter().map(|&seed| games::play(&mut searcher, &mut Rng::with_seed(seed))),
        )
    };
    let shares = seeds.chunks(seeds.len() / thread::available_parallelism()? + 1);
    Ok(thread::scope(|scope| {
        let threads: Vec<_> = shares.map(|seeds| scope.spawn(|| play_all(seeds))).collect();
        threads.into_iter().flat_map(|it| it.join().expect("games do not panic")).collect()
    }))
}

fn fit(lessons: &mut [Lesson], rng: &mut Rng) -> Model {
    let (mut model, mut gradient, mut optimiser) =
        (Model::random(rng), Model::zero(), Optimiser::new());
    let (mut step, steps) = (0.0, (EPOCHS * lessons.len().div_ceil(BATCH)) as f32);
    for _ in 0..EPOCHS {
        rng.shuffle(lessons);
        for batch in lessons.chunks(BATCH) {
            batch.iter().for_each(|it| model.study(it, &mut gradient, &mut Marks::default()));
            step += 1.0;
            let rate = RATE * f32::min(step / WARM_UP_STEPS, 1.0 - step / steps);
            optimiser.step(&mut model, &mut gradient, rate);
        }
    }
    model
}
