use fastrand::Rng;
use yonabe_records::*;
use yonabe_storage::LabelFile;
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
    (0..2).for_each(|_| {
        importer.add_labels(&labels, Some(&LabelFile::new("theirs", &labels, |it| it))).unwrap()
    });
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

fn labels(seed: u64) -> Vec<Example> {
    let shard = samples::shard(seed, 4, 60);
    shard.records.iter().filter_map(|record| shard.example(record)).collect()
}

fn import_labels(catalogue: &Catalogue, labels: &[Example], file: Option<&str>) -> [usize; 3] {
    let mut importer = Importer::new(catalogue);
    importer
        .add_labels(labels, file.map(|name| LabelFile::new(name, labels, |it| it)).as_ref())
        .unwrap();
    let Imported { labels, positions, known, .. } = importer.finish().unwrap();
    [labels, positions, known].map(|count| count as usize)
}

#[test]
fn importing_labels_again_to_be_relabelled_drops_them_and_queues_their_positions_once() {
    let ((_dir, run), labels) = (samples::run(), labels(1));
    let (catalogue, count) = (run.catalogue(), labels.len());
    assert_eq!(import_labels(catalogue, &labels, Some("theirs")), [count, 0, 0]);
    catalogue.take_up_imports(1).unwrap();
    assert_eq!(import_labels(catalogue, &labels, None), [0, count, 0]);
    assert_eq!(catalogue.labelled_shards().unwrap(), []);

    let [waiting] = catalogue.take_up_imports(1).unwrap().try_into().unwrap();
    assert_eq!((waiting.kind, waiting.counts.records), (ShardKind::Positions, count as u64));
    let relabelled = samples::put_labels(&run, 1);
    let unit = catalogue.shards(1).unwrap().pop().unwrap().unit;
    catalogue.record_labels(1, unit, &relabelled, samples::SPENT).unwrap();
    for file in [None, Some("theirs")] {
        assert_eq!(import_labels(catalogue, &labels, file), [0, 0, count]);
    }
    assert_eq!(catalogue.labelled_shards().unwrap()[0].id, relabelled.id);
}

#[test]
fn a_file_that_has_grown_adds_only_its_new_labels() {
    let ((_dir, run), labels) = (samples::run(), labels(2));
    let import = |count, file| import_labels(run.catalogue(), &labels[..count], file);
    assert_eq!(import(50, Some("theirs")), [50, 0, 0]);
    assert_eq!(import(120, Some("theirs")), [70, 0, 50]);
    assert_eq!(import(120, Some("theirs")), [0, 0, 120]);
    assert_eq!(import(130, None), [0, 130, 0]);
}

#[test]
fn a_file_that_is_mostly_draws_has_none() {
    let ((_dir, run), mut labels) = (samples::run(), labels(3));
    labels.iter_mut().for_each(|label| label.result = Some(GameResult::Draw));
    labels[0].result = Some(GameResult::Win);
    import_labels(run.catalogue(), &labels, Some("theirs"));
    let shard = run.store().shard(run.catalogue().all_shards().unwrap()[0].id).unwrap();
    let results = shard.records.iter().filter_map(|record| shard.example(record)?.result);
    assert_eq!(results.collect::<Vec<_>>(), [GameResult::Win]);
}
