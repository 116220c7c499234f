//! How other processes steer a daemon. An order is an empty file, so that it works on a full disk.

use std::fs::File;
use std::path::{Path, PathBuf};

use yonabe_stage::files::{self, FileError};

/// Something that the user wants of a daemon. It stands until it is withdrawn.
#[derive(Clone, Copy)]
pub enum Order {
    Pause,
    Stop,
}

/// The orders to the daemon in one directory.
pub struct Control(PathBuf);

impl Control {
    pub fn new(dir: &Path) -> Self {
        Self(dir.into())
    }

    pub fn give(&self, order: Order) -> files::Result<()> {
        let path = self.path(order);
        File::create(&path).map(drop).map_err(FileError::of("create", &path))
    }

    pub fn withdraw(&self, order: Order) -> files::Result<()> {
        files::remove(&self.path(order))
    }

    pub fn stands(&self, order: Order) -> bool {
        self.path(order).exists()
    }

    fn path(&self, order: Order) -> PathBuf {
        self.0.join(match order {
            Order::Pause => "yonabe.pause",
            Order::Stop => "yonabe.stop",
        })
    }
}
