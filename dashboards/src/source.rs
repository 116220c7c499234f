//! The run, as much of it as the reader may see.

use std::path::Path;

use yonabe_storage::{Catalogue, Event, Result, Severity};

use crate::public::Public;

/// A report has the games and nets of this many of the last generations, to stay small.
const RECENT: u32 = 10;

/// Says why the settings file in a run's directory would be refused, if it would.
pub type SettingsCheck = fn(&Path) -> Option<String>;

#[derive(Clone, Copy)]
pub enum Reader {
    Owner(SettingsCheck),
    /// Whoever finds a report.
    Anybody,
}

impl Reader {
    /// As much of a record as this reader may see.
    pub fn show<T: Public>(self, record: T) -> T {
        match self {
            Self::Owner(_) => record,
            Self::Anybody => record.public(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub catalogue: &'a Catalogue,
    pub reader: Reader,
    /// The number of the newest generation, or 0.
    pub newest: u32,
    /// The same for nights.
    pub newest_night: u32,
}

impl<'a> Source<'a> {
    pub fn new(catalogue: &'a Catalogue, reader: Reader) -> Result<Self> {
        let newest = catalogue.generations_until(u32::MAX, 1)?.pop().map_or(0, |it| it.number);
        Ok(Self { catalogue, reader, newest, newest_night: catalogue.night_count()? })
    }

    pub const fn is_public(&self) -> bool {
        matches!(self.reader, Reader::Anybody)
    }

    /// Whether the games and the net of a generation are on offer, if the run still has them.
    pub const fn has_files_of(&self, generation: u32) -> bool {
        !self.is_public() || generation + RECENT > self.newest
    }

    pub fn show<T: Public>(&self, record: T) -> T {
        self.reader.show(record)
    }

    /// What is for the owner alone. Anybody else gets the empty value.
    pub fn private<T: Default>(&self, load: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_public() { Ok(T::default()) } else { load() }
    }

    pub fn events(&self, generation: Option<u32>, limit: u32) -> Result<Vec<Event>> {
        self.private(|| self.catalogue.events(generation, limit))
    }

    pub fn events_from(&self, least: Severity, limit: u32) -> Result<Vec<Event>> {
        self.private(|| self.catalogue.events_from(least, limit))
    }
}
