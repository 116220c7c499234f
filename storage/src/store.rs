//! The immutable files of a run, named by their contents.

use std::fs::{self, File};
use std::io::ErrorKind::{NotFound, PermissionDenied};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yonabe_engine::{Book, Evaluator, Net, Shape};
use yonabe_records::{
    BookId, CheckpointId, Counts, EvaluatorId, Fingerprint, GameRecord, NetId, Provenance, Record,
    Shard, ShardError, ShardId,
};
use yonabe_stage::files::{self, write_atomically};

use crate::{Error, Result};

pub(crate) const INBOX: &str = "inbox";
pub(crate) const DAMAGED: &str = "damaged";

/// A directory of files named by their hashes, and the extension that they have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Folder {
    pub dir: &'static str,
    pub extension: &'static str,
}

pub(crate) const SHARDS: Folder = Folder { dir: "shards", extension: "shard" };
pub(crate) const NETS: Folder = Folder { dir: "nets", extension: "nnue" };
pub(crate) const BOOKS: Folder = Folder { dir: "books", extension: "db" };
pub(crate) const CHECKPOINTS: Folder = Folder { dir: "checkpoints", extension: "ckpt" };

/// Reads and writes a run's shards, nets and checkpoints, from any thread, without the catalogue.
///
/// A file is durable once its `put_` method returns, and belongs to the run once the catalogue
/// has recorded it. [`Run::sweep`](crate::Run::sweep) deals with one that never was.
#[derive(Clone, Debug)]
pub struct Store {
    dir: Arc<Path>,
}

/// A shard that is on the disk, as the catalogue records it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredShard {
    /// The file's name.
    pub id: ShardId,
    /// The file's size.
    pub bytes: u64,
    /// What is in it.
    pub counts: Counts,
    /// The name of the teacher that labelled it.
    pub teacher: Option<String>,
    /// That teacher's fingerprint.
    pub fingerprint: Option<String>,
    /// Tells its games from any other shard's. Labelling does not change it.
    pub games_id: Fingerprint,
}

/// A net that is on the disk, as the catalogue records it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredNet {
    /// The file's name.
    pub id: NetId,
    /// The net's shape.
    pub shape: Shape,
    /// The file's size.
    pub bytes: u64,
}

impl StoredShard {
    fn describe(shard: &Shard, file: &[u8]) -> Self {
        let (Provenance { player, seed, .. }, counts) = (&shard.provenance, Counts::of(shard));
        let games = serde_json::json!([player, seed, counts.games, counts.plies]);
        Self {
            id: ShardId::of(file),
            bytes: file.len() as u64,
            counts,
            games_id: Fingerprint::of(games.to_string().as_bytes()),
            teacher: shard.provenance.teacher.as_ref().map(|teacher| teacher.name.clone()),
            fingerprint: shard
                .provenance
                .teacher
                .as_ref()
                .and_then(|it| it.fingerprint())
                .map(String::from),
        }
    }
}

impl Store {
    /// The files of the run in `dir`. This touches nothing.
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.into() }
    }

    /// The run directory.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The directory of the run's own static site.
    pub fn site_dir(&self) -> PathBuf {
        self.dir.join("site")
    }

    /// The folder where games are left to be reviewed.
    pub fn inbox_dir(&self) -> PathBuf {
        self.dir.join(INBOX)
    }

    /// The folder of the user's own trainer.
    pub fn hook_dir(&self) -> PathBuf {
        self.dir.join("hook")
    }

    /// The size of everything in the run directory.
    pub fn bytes(&self) -> Result<u64> {
        bytes_under(&self.dir).map_err(Error::io("measure", &self.dir))
    }

    /// The same without the inbox, whose files are the user's.
    pub fn own_bytes(&self) -> Result<u64> {
        let inbox = Self::new(&self.inbox_dir());
        let users = if inbox.dir.is_dir() { inbox.bytes()? } else { 0 };
        Ok(self.bytes()?.saturating_sub(users))
    }

    /// Where a shard is kept.
    pub fn shard_path(&self, id: ShardId) -> PathBuf {
        self.path(SHARDS, id)
    }

    /// Where a net is kept.
    pub fn net_path(&self, id: NetId) -> PathBuf {
        self.path(NETS, id)
    }

    /// Where a checkpoint is kept.
    pub fn checkpoint_path(&self, id: CheckpointId) -> PathBuf {
        self.path(CHECKPOINTS, id)
    }

    /// Validates, encodes and writes a shard.
    pub fn put_shard(&self, shard: &Shard) -> Result<StoredShard> {
        shard.validate().map_err(Error::InvalidShard)?;
        let file = shard.encode();
        let stored = StoredShard::describe(shard, &file);
        write_atomically(&self.shard_path(stored.id), &file)?;
        Ok(stored)
    }

    /// Checks and writes a shard's file that another process has made.
    pub fn put_shard_file(&self, file: &[u8]) -> Result<StoredShard> {
        let stored =
            StoredShard::describe(&Shard::decode(file).map_err(Error::InvalidShard)?, file);
        write_atomically(&self.shard_path(stored.id), file)?;
        Ok(stored)
    }

    /// Reads a whole shard.
    pub fn shard(&self, id: ShardId) -> Result<Shard> {
        self.read_shard(id, Shard::decode)
    }

    /// Reads a shard without its games.
    pub fn records(&self, id: ShardId) -> Result<(Provenance, Vec<Record>)> {
        self.read_shard(id, Shard::decode_records)
    }

    /// Reads a shard's games alone.
    pub fn games(&self, id: ShardId) -> Result<Vec<GameRecord>> {
        self.read_shard(id, Shard::decode_games)
    }

    /// Writes a net file of any known format, byte for byte.
    pub fn put_net(&self, file: &[u8]) -> Result<StoredNet> {
        let shape = Net::from_bytes(file).map_err(Error::InvalidNet)?.shape();
        let id = NetId::of(file);
        write_atomically(&self.net_path(id), file)?;
        Ok(StoredNet { id, shape, bytes: file.len() as u64 })
    }

    /// Reads a net's file, checked against its name.
    pub fn net_bytes(&self, id: NetId) -> Result<Vec<u8>> {
        read_checked(self.net_path(id), |file| NetId::of(file) == id)
    }

    /// Loads a net.
    pub fn net(&self, id: NetId) -> Result<Net> {
        Net::from_bytes(&self.net_bytes(id)?).map_err(Error::InvalidNet)
    }

    /// Loads what a player needs to evaluate positions.
    pub fn evaluator(&self, id: EvaluatorId) -> Result<Evaluator> {
        Ok(match id {
            EvaluatorId::Handwritten => Evaluator::Handwritten,
            EvaluatorId::Net(id) => Evaluator::Net(Arc::new(self.net(id)?)),
        })
    }

    pub(crate) fn put_book(&self, book: &Book) -> Result<BookId> {
        let text = book.to_string();
        let id = BookId::of(text.as_bytes());
        write_atomically(&self.path(BOOKS, id), text.as_bytes())?;
        Ok(id)
    }

    /// Reads a book's file, checked against its name.
    pub fn book_bytes(&self, id: BookId) -> Result<Vec<u8>> {
        read_checked(self.path(BOOKS, id), |file| BookId::of(file) == id)
    }

    /// Loads a book.
    pub fn book(&self, id: BookId) -> Result<Book> {
        Book::from_bytes(&self.book_bytes(id)?).map_err(|_| Error::Altered(self.path(BOOKS, id)))
    }

    /// Writes a trainer's checkpoint, whose format is the trainer's own.
    pub fn put_checkpoint(&self, file: &[u8]) -> Result<CheckpointId> {
        let id = CheckpointId::of(file);
        write_atomically(&self.checkpoint_path(id), file)?;
        Ok(id)
    }

    /// Reads a checkpoint, checked against its name.
    pub fn checkpoint(&self, id: CheckpointId) -> Result<Vec<u8>> {
        read_checked(self.checkpoint_path(id), |file| CheckpointId::of(file) == id)
    }

    pub(crate) fn path(&self, folder: Folder, id: impl std::fmt::Display) -> PathBuf {
        self.dir.join(folder.dir).join(format!("{id}.{}", folder.extension))
    }

    /// Moves one of the run's files to `damaged/`, if it is there.
    pub(crate) fn set_aside(&self, path: &Path) -> Result<()> {
        let dir = self.dir.join(DAMAGED);
        if let Some(name) = path.file_name().filter(|_| path.exists()) {
            files::create_dir(&dir)?;
            files::rename(path, &dir.join(name))?;
        }
        Ok(())
    }

    /// What a stored shard holds, by its contents and not by its name.
    pub(crate) fn describe_shard(&self, id: ShardId) -> Result<StoredShard> {
        self.read_shard(id, |file| Ok(StoredShard::describe(&Shard::decode(file)?, file)))
    }

    /// Shards are read so often that this relies on their checksum, and leaves SHA-256 to `verify`.
    pub(crate) fn read_shard<T>(
        &self,
        id: ShardId,
        decode: impl FnOnce(&[u8]) -> Result<T, ShardError>,
    ) -> Result<T> {
        let path = self.shard_path(id);
        let read = || {
            let file = File::open(&path)?;
            let length = file.metadata()?.len().min(Shard::MAX_FILE_BYTES as u64 + 1);
            let mut contents = Vec::with_capacity(length as usize);
            file.take(length).read_to_end(&mut contents).map(|_| contents)
        };
        let file = read().map_err(Error::io("read", &path))?;
        decode(&file).map_err(|cause| Error::Shard { path, cause })
    }
}

fn bytes_under(dir: &Path) -> io::Result<u64> {
    let size = |entry: fs::DirEntry| match entry.metadata()? {
        folder if folder.is_dir() => bytes_under(&entry.path()),
        file => Ok(file.len()),
    };
    // Files come and go meanwhile, and `lost+found` is closed to all but root.
    let is_no_concern = |cause: &io::Error| matches!(cause.kind(), NotFound | PermissionDenied);
    let sizes = fs::read_dir(dir)?.map(|entry| entry.and_then(size));
    sizes.filter(|size| !size.as_ref().is_err_and(is_no_concern)).sum()
}

fn read_checked(path: PathBuf, is_intact: impl FnOnce(&[u8]) -> bool) -> Result<Vec<u8>> {
    let file = fs::read(&path).map_err(Error::io("read", &path))?;
    if is_intact(&file) { Ok(file) } else { Err(Error::Altered(path)) }
}
