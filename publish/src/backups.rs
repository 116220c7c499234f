//! Copies of what the owner had put on a site.

use std::path::{Path, PathBuf};

use yonabe_records::NetId;
use yonabe_stage::files::write_atomically;
use yonabe_storage::Severity;

use crate::Error;

/// The folder `backups/SITE` of a run. Nothing in it is ever replaced or deleted.
pub struct Backups<'a> {
    /// The run's directory.
    pub run: &'a Path,
    /// The name of the site.
    pub site: &'a str,
    /// Tells the user of each new copy.
    pub report: &'a dyn Fn(Severity, &str),
}

impl Backups<'_> {
    /// Copies a file, and says what becomes of it, as in "is replaced". Each version is told once.
    pub fn save(
        &self,
        name: &str,
        bytes: &[u8],
        severity: Severity,
        fate: &str,
    ) -> Result<(), Error> {
        if let Some(copy) = self.save_quietly(name, bytes)? {
            let (site, copy) = (self.site, copy.display());
            (self.report)(
                severity,
                &format!("{name} on {site} {fate}; the run has a copy, {copy}"),
            );
        }
        Ok(())
    }

    /// Gives the copy's path within the run, if it is new.
    pub(crate) fn save_quietly(&self, name: &str, bytes: &[u8]) -> Result<Option<PathBuf>, Error> {
        let file = format!("{}-{name}", NetId::of(bytes).short());
        let copy = Path::new("backups").join(self.site).join(file);
        if self.run.join(&copy).exists() {
            return Ok(None);
        }
        write_atomically(&self.run.join(&copy), bytes)?;
        Ok(Some(copy))
    }
}
