use std::io::Read;

use fastrand::Rng;
use yonabe_records::{Provenance, Shard, ShardError};

use crate::samples;

/// A file with a sound header and checksum around any frames.
fn seal(games: u32, records: u32, frames: &[Vec<u8>; 3]) -> Vec<u8> {
    let lengths = frames.iter().map(|frame| frame.len() as u32);
    let mut file = b"YNBSHARD".to_vec();
    file.extend([1, games, records].into_iter().chain(lengths).flat_map(u32::to_le_bytes));
    file.extend(frames.concat());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn frames(shard: &Shard) -> [Vec<u8>; 3] {
    let file = shard.encode();
    let mut body = &file[32..];
    [20, 24, 28].map(|at| {
        let length = u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
        body.split_off(..length as usize).unwrap().to_vec()
    })
}

#[test]
fn shards_of_every_size_come_back_unchanged() {
    let sizes = [(0, 0), (1, 0), (1, 1), (200, 3), (64, 64), (65, 64), (70, 150)];
    for (seed, (games, plies)) in (0..).zip(sizes) {
        let shard = samples::shard(seed, games, plies);
        let file = shard.encode();
        assert_eq!(shard.validate(), Ok(()));
        assert_eq!(Shard::decode(&file).as_ref(), Ok(&shard));
        assert_eq!(Shard::decode_records(&file), Ok((shard.provenance, shard.records)));
    }
}

#[test]
fn a_file_cut_anywhere_is_truncated() {
    let file = samples::shard(1, 2, 10).encode();
    for length in 0..file.len() {
        assert_eq!(Shard::decode(&file[..length]), Err(ShardError::Truncated), "{length}");
    }
}

#[test]
fn every_flipped_bit_is_noticed_even_when_games_are_skipped() {
    let file = samples::shard(2, 2, 10).encode();
    for bit in 0..file.len() * 8 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let error = Shard::decode_records(&damaged).unwrap_err();
        assert!(bit / 8 < 32 || error == ShardError::Checksum, "bit {bit}: {error}");
    }
}

#[test]
fn foreign_and_newer_files_are_told_from_damaged_ones() {
    assert_eq!(Shard::decode(b"SQLite format 3\0"), Err(ShardError::Foreign));
    assert_eq!(Shard::decode(b"YNBSHARD\x02\0\0\0"), Err(ShardError::Newer(2)));
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let sound = frames(&Shard::default());
    let excess = |file: Vec<u8>| match Shard::decode(&file) {
        Err(ShardError::TooLarge { what, .. }) => what,
        other => panic!("{other:?}"),
    };
    assert_eq!(excess(seal(0, u32::MAX, &sound)), "records");
    assert_eq!(excess(seal(u32::MAX, 0, &sound)), "games");

    let blanks = zstd::encode_all(std::io::repeat(b' ').take(65 << 20), 1).unwrap();
    let with_blanks = |index: usize| {
        let mut frames = sound.clone();
        frames[index] = blanks.clone();
        seal(0, 0, &frames)
    };
    assert_eq!(excess(with_blanks(0)), "bytes of provenance");
    assert_eq!(excess(with_blanks(1)), "bytes of games");
    assert!(matches!(Shard::decode(&with_blanks(2)), Err(ShardError::Malformed(_))));
}

#[test]
fn nonsense_under_a_sound_checksum_is_refused_or_valid() {
    let shard = samples::shard(3, 3, 12);
    let (sound, rng) = (frames(&shard), &mut Rng::with_seed(3));
    let mut refused = 0;
    for _ in 0..1500 {
        let (mut frames, index) = (sound.clone(), rng.usize(..3));
        let mut contents = zstd::decode_all(&frames[index][..]).unwrap();
        let at = rng.usize(..contents.len());
        contents[at] = rng.u8(..);
        frames[index] = zstd::bulk::compress(&contents, 1).unwrap();
        match Shard::decode(&seal(3, shard.records.len() as u32, &frames)) {
            Ok(decoded) => assert_eq!(decoded.validate(), Ok(())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn illegal_moves_and_missing_games_are_invalid() {
    let (mut illegal, mut orphan) = (samples::shard(4, 1, 5), samples::shard(4, 1, 5));
    illegal.games[0].moves.remove(0);
    orphan.records[3].game = 1;
    for (shard, cause) in [(illegal, "is not legal"), (orphan, "of game 1")] {
        let error = shard.validate().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(Shard::decode(&shard.encode()), Err(error));
    }
}

#[test]
fn one_game_in_fifty_is_held_out_and_never_the_first() {
    let held = |seed, game| Provenance { seed, ..Provenance::default() }.is_holdout(game);
    assert!((0..1000).all(|seed| !held(seed, 0)));
    let count: usize =
        (0..500).map(|seed| (1..=100).filter(|&game| held(seed, game)).count()).sum();
    assert!((900..1100).contains(&count), "{count}");
}
