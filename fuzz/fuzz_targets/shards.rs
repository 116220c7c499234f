//! Shards, edited both inside their frames and outside, with the checksum mended.

#![no_main]

use std::sync::LazyLock;

use yonabe_engine::Evaluator;
use yonabe_fuzz::{Edit, edited};
use yonabe_records::{EvaluatorId, Shard};
use yonabe_selfplay::{Settings, Unit, play_unit};
use yonabe_stage::{Cancel, Seed, Silent};

/// The magic, the version and the two counts.
const HEADER: usize = 20;

/// A small shard's header, and what is in its three frames.
static SOUND: LazyLock<(Vec<u8>, [Vec<u8>; 3])> = LazyLock::new(|| {
    let settings =
        Settings { max_plies: 32, sampled_share: 0.2, neighbours: 1, ..Settings::default() };
    let (unit, cancel) = (Unit::new(settings, 2, Seed(1)), Cancel::default());
    let shard =
        play_unit(&unit, &Evaluator::Handwritten, EvaluatorId::Handwritten, &Silent, &cancel);
    let file = shard.unwrap().encode();
    let (lengths, mut frames) = file[HEADER..].split_at(12);
    let lengths: [[u8; 4]; 3] = lengths.as_chunks().0.try_into().unwrap();
    let frames = lengths.map(|length| frames.split_off(..u32::from_le_bytes(length) as usize));
    (file[..HEADER].to_vec(), frames.map(|frame| zstd::decode_all(frame.unwrap()).unwrap()))
});

libfuzzer_sys::fuzz_target!(|input: ([Vec<Edit>; 3], Vec<Edit>)| {
    let ((header, contents), (inside, outside)) = (&*SOUND, input);
    let compress = |n: usize| zstd::bulk::compress(&edited(&contents[n], &inside[n]), 1).unwrap();
    let frames = [0, 1, 2].map(compress);
    let lengths = frames.each_ref().map(|frame| (frame.len() as u32).to_le_bytes());
    let mut file = edited(&[header, lengths.as_flattened(), &frames.concat()].concat(), &outside);
    file.extend(crc32fast::hash(&file).to_le_bytes());

    let Ok(shard) = Shard::decode(&file) else { return };
    assert_eq!(Shard::decode_records(&file).unwrap().1, shard.records);
    assert_eq!(Shard::decode(&shard.encode()).as_ref(), Ok(&shard));
    for position in shard.records.iter().filter_map(|record| record.position.unpack().ok()) {
        assert_eq!(position.pack().unwrap().unpack().unwrap().key(), position.key());
    }
});
