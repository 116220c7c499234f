//! Finding damaged files, and letting the run go on without them.

use std::fs;

use yonabe_records::{EvaluatorId, NetId, ShardId};
use yonabe_stage::Cancel;
use yonabe_stage::files::write_atomically;

use crate::catalogue::Files;
use crate::store::{BOOKS, Folder, NETS};
use crate::{Error, Result, Run, ShardEntry};

/// How closely shards are looked at. Nets and the checkpoint are always read whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// Their sizes, which is instant.
    Sizes,
    /// Every byte.
    Contents,
}

impl Run {
    /// Sets damaged shards aside, restores nets and books that the site has a copy of, and lets go
    /// of others and of a damaged checkpoint. `done` hears a sentence for each file.
    ///
    /// A champion that cannot be restored is an error, since nothing can take its place.
    pub fn mend(
        &self,
        thoroughness: Thoroughness,
        cancel: &Cancel,
        mut done: impl FnMut(String),
    ) -> Result<()> {
        let (catalogue, store) = (self.catalogue(), self.store());
        let Files { shards, nets, books, checkpoint } = catalogue.files()?;
        let champion = catalogue.run()?.map(|run| run.champion);

        for entry in shards.into_iter().take_while(|_| !cancel.is_cancelled()) {
            if let Some(error) = damage(self.examine(&entry, thoroughness))?
                && catalogue.keeps_shard(entry.id)?
            {
                let reason = error.to_string();
                catalogue.set_aside(entry.id, &reason)?;
                done(format!("shard {} was set aside: {reason}", entry.id.short()));
            }
        }
        if let Some(id) = checkpoint
            && let Some(error) = damage(store.checkpoint(id))?
        {
            catalogue.forget_checkpoint()?;
            done(format!("training will go on from a finished net, since {error}"));
        }
        for id in books {
            let Some(error) = damage(store.book_bytes(id))? else { continue };
            if self.restore_from_site(BOOKS, &id.to_string())? {
                done(format!("book {} was restored from the site: {error}", id.short()));
            } else {
                catalogue.forget_book(id)?;
                done(format!("book {} is lost: {error}", id.short()));
            }
        }
        for id in nets.into_iter().take_while(|_| !cancel.is_cancelled()) {
            let Some(error) = damage(store.net_bytes(id))? else { continue };
            if self.restore_from_site(NETS, &id.to_string())? {
                done(format!("net {} was restored from the site: {error}", id.short()));
            } else if champion == Some(EvaluatorId::Net(id)) {
                return Err(Error::ChampionLost(store.net_path(id)));
            } else {
                catalogue.forget_net(id)?;
                done(format!("net {} is lost: {error}", id.short()));
            }
        }
        Ok(())
    }

    fn examine(&self, entry: &ShardEntry, thoroughness: Thoroughness) -> Result<()> {
        let path = self.store().shard_path(entry.id);
        let bytes = fs::metadata(&path).map_err(Error::io("read", &path))?.len();
        let is_intact = |file: &[u8]| Ok(ShardId::of(file) == entry.id);
        let intact = bytes == entry.bytes
            && (thoroughness == Thoroughness::Sizes
                || self.store().read_shard(entry.id, is_intact)?);
        if intact { Ok(()) } else { Err(Error::Altered(path)) }
    }

    fn restore_from_site(&self, folder: Folder, hash: &str) -> Result<bool> {
        match fs::read(self.store().site_dir().join(format!("{hash}.{}", folder.extension))) {
            Ok(file) if NetId::of(&file).to_string() == hash => {
                Ok(write_atomically(&self.store().path(folder, hash), &file).map(|()| true)?)
            }
            _ => Ok(false),
        }
    }
}

/// Tells a damaged file from one that merely cannot be read just now.
fn damage<T>(reading: Result<T>) -> Result<Option<Error>> {
    match reading {
        Ok(_) => Ok(None),
        Err(error) if error.is_damage() => Ok(Some(error)),
        Err(error) => Err(error),
    }
}
