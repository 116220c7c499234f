use fastrand::Rng;
use yonabe_records::*;
use yonabe_storage::*;

use crate::samples;

fn import_games(catalogue: &Catalogue, seeds: &[u64]) -> (u64, u64) {
    let mut importer = Importer::new(catalogue);
    for &seed in seeds {
        importer.add_game(samples::game(&mut Rng::with_seed(seed), 30)).unwrap();
    }
    importer.finish().map(|it| (it.games, it.known)).unwrap()
}

#[test]
fn a_game_goes_in_once_for_as_long_as_its_shard_is_kept() {
    let (_dir, run) = samples::run();
    let catalogue = run.catalogue();
    assert_eq!(import_games(catalogue, &[1, 2, 1]), (2, 1));
    assert_eq!(import_games(catalogue, &[2, 3]), (1, 1));
    catalogue.set_aside(catalogue.all_shards().unwrap()[0].id, "damaged").unwrap();
    assert_eq!(import_games(catalogue, &[1, 2, 3]), (2, 1));
}

#[test]
fn imports_outlast_sweeps_and_pruning_until_a_generation_takes_them_up() {
    let (dir, run) = samples::run();
    let source = samples::shard(1, 8, 100);
    let labels: Vec<_> =
        source.records.iter().filter_map(|record| source.example(record)).collect();
    let beside = Catalogue::open_read_write(dir.path()).unwrap();
    let mut importer = Importer::new(&beside);
    (0..2).for_each(|_| importer.add_labels(&labels, Some("theirs")).unwrap());
    let count = labels.len() as u64;
    assert_eq!(
        importer.finish().unwrap(),
        Imported { labels: count, known: count, ..Imported::default() }
    );

    let catalogue = run.catalogue();
    run.sweep().unwrap();
    assert_eq!(catalogue.prune(u64::MAX).unwrap().bytes, 0);
    assert_eq!(catalogue.labelled_shards().unwrap(), []);
    catalogue.take_up_imports(1).unwrap();
    let shard = run.store().shard(catalogue.labelled_shards().unwrap()[0].id).unwrap();
    assert_eq!(
        shard.records.iter().filter_map(|record| shard.example(record)).collect::<Vec<_>>(),
        labels
    );
    assert_eq!(catalogue.generation_counts(1).unwrap(), Counts::default());
    assert_eq!(catalogue.verify().unwrap().problems, [""; 0]);
}
