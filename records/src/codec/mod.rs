//! The shard file: a header, three zstd frames and a checksum. `docs/formats.md` has the layout.

mod bytes;
mod error;
mod games;
mod records;

use std::io::{Read, Write};

use bytes::Reader;
pub use error::ShardError;

use crate::{GameRecord, Provenance, Record, Shard};

const MAGIC: [u8; 8] = *b"YNBSHARD";
const VERSION: u32 = 1;
const LEVEL: i32 = 3;
/// The log of the largest zstd window that a frame may ask for.
const WINDOW_LOG: u32 = 23;

/// The most that a shard may hold of something.
#[derive(Clone, Copy)]
struct Limit(usize, &'static str);

const FILE_BYTES: Limit = Limit(Shard::MAX_FILE_BYTES, "bytes");
const RECORDS: Limit = Limit(Shard::MAX_RECORDS, "records");
const GAMES: Limit = Limit(1 << 16, "games");
const GAME_BYTES: Limit = Limit(64 << 20, "bytes of games");
const PROVENANCE_BYTES: Limit = Limit(1 << 20, "bytes of provenance");

impl Limit {
    fn check(self, amount: usize) -> Result<usize, ShardError> {
        let Self(limit, what) = self;
        if amount <= limit { Ok(amount) } else { Err(ShardError::TooLarge { what, limit }) }
    }
}

impl Shard {
    /// The most records that a shard may hold.
    pub(crate) const MAX_RECORDS: usize = 1 << 22;
    /// The largest shard file.
    /// No shard's file is larger.
    pub const MAX_FILE_BYTES: usize = 256 << 20;

    /// The shard's file. It can be decoded if the shard passes [`validate`](Self::validate).
    pub fn encode(&self) -> Vec<u8> {
        let frames = [
            compress(|frame| frame.write_all(&self.provenance_json())),
            compress(|frame| frame.write_all(&games::encode(&self.games))),
            compress(|frame| records::encode(&self.records, frame)),
        ];
        let mut file = MAGIC.to_vec();
        file.extend(VERSION.to_le_bytes());
        let sizes = [self.games.len(), self.records.len()].into_iter();
        for size in sizes.chain(frames.iter().map(Vec::len)) {
            bytes::put_size(&mut file, size);
        }
        file.extend(frames.concat());
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    /// Reads a shard's file, replaying every game to check its moves.
    pub fn decode(file: &[u8]) -> Result<Self, ShardError> {
        let parts = Parts::split(file)?;
        Ok(Self {
            provenance: parts.provenance()?,
            games: parts.games()?,
            records: parts.records()?,
        })
    }

    /// Reads a shard's file without its games. The checksum still covers all of it.
    pub fn decode_records(file: &[u8]) -> Result<(Provenance, Vec<Record>), ShardError> {
        let parts = Parts::split(file)?;
        Ok((parts.provenance()?, parts.records()?))
    }

    /// Reads a shard's file without its records. The checksum still covers all of it.
    pub fn decode_games(file: &[u8]) -> Result<Vec<GameRecord>, ShardError> {
        Parts::split(file)?.games()
    }

    /// Checks that the shard is within the size limits, its games legal and its records' games
    /// present.
    pub fn validate(&self) -> Result<(), ShardError> {
        PROVENANCE_BYTES.check(self.provenance_json().len())?;
        RECORDS.check(self.records.len())?;
        GAMES.check(self.games.len())?;
        GAME_BYTES.check(games::encode(&self.games).len())?;
        self.games.iter().try_for_each(games::check_moves)?;
        records::check_games(&self.records, self.games.len())
    }

    fn provenance_json(&self) -> Vec<u8> {
        serde_json::to_vec(&self.provenance).expect("provenance is only strings and numbers")
    }
}

/// A file whose header and checksum are sound, with its frames still compressed.
struct Parts<'a> {
    game_count: usize,
    record_count: usize,
    provenance: &'a [u8],
    games: &'a [u8],
    records: &'a [u8],
}

impl<'a> Parts<'a> {
    fn split(file: &'a [u8]) -> Result<Self, ShardError> {
        if file.iter().zip(MAGIC).any(|(&found, expected)| found != expected) {
            return Err(ShardError::Foreign);
        }
        let mut input = Reader::new(file);
        input.take(MAGIC.len())?;
        let version = u32::from_le_bytes(input.array()?);
        if version > VERSION {
            return Err(ShardError::Newer(version));
        }
        FILE_BYTES.check(file.len())?;

        let (game_count, record_count) = (input.size()?, input.size()?);
        let lengths = [input.size()?, input.size()?, input.size()?];
        let [provenance, games, records] = lengths.map(|length| input.take(length));
        let (provenance, games, records) = (provenance?, games?, records?);
        let checksum: [u8; 4] = input.array()?;
        if crc32fast::hash(&file[..file.len() - checksum.len()]).to_le_bytes() != checksum {
            return Err(ShardError::Checksum);
        }
        input.finish()?;
        let (game_count, record_count) = (GAMES.check(game_count)?, RECORDS.check(record_count)?);
        Ok(Self { game_count, record_count, provenance, games, records })
    }

    fn provenance(&self) -> Result<Provenance, ShardError> {
        let json = inflate(self.provenance, PROVENANCE_BYTES)?;
        serde_json::from_slice(&json).map_err(ShardError::malformed)
    }

    fn games(&self) -> Result<Vec<GameRecord>, ShardError> {
        games::decode(&inflate(self.games, GAME_BYTES)?, self.game_count)
    }

    fn records(&self) -> Result<Vec<Record>, ShardError> {
        records::decode(decompressor(self.records)?, self.record_count, self.game_count)
    }
}

fn compress(fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Vec<u8> {
    let frame = zstd::Encoder::new(Vec::new(), LEVEL).and_then(|mut encoder| {
        fill(&mut encoder)?;
        encoder.finish()
    });
    frame.expect("compressing into memory cannot fail")
}

fn decompressor(frame: &[u8]) -> Result<impl Read, ShardError> {
    let mut decoder = zstd::Decoder::with_buffer(frame).map_err(ShardError::malformed)?;
    decoder.window_log_max(WINDOW_LOG).map_err(ShardError::malformed)?;
    Ok(decoder)
}

/// Decompresses a whole frame, giving up as soon as it outgrows `limit`.
fn inflate(frame: &[u8], limit: Limit) -> Result<Vec<u8>, ShardError> {
    let mut contents = Vec::new();
    let mut bounded = decompressor(frame)?.take(limit.0 as u64 + 1);
    limit.check(bounded.read_to_end(&mut contents).map_err(ShardError::malformed)?)?;
    Ok(contents)
}
