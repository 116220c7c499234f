//! A log of bounded size.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use yonabe_stage::files::is_in_use;

const MAX_BYTES: u64 = 1_000_000;
const OLDER_FILES: u32 = 4;

/// `yonabe.log`, and the older `yonabe.log.1` and so on.
pub(super) struct LogFile {
    dir: PathBuf,
}

impl LogFile {
    pub(super) fn new(dir: &Path) -> Self {
        Self { dir: dir.into() }
    }

    /// Lines are rare, so the file is opened for each. The user may then delete it at any time.
    pub(super) fn append(&mut self, line: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.dir)?;
        if fs::metadata(self.path(0)).is_ok_and(|file| file.len() + line.len() as u64 > MAX_BYTES) {
            self.rotate()?;
        }
        File::options().create(true).append(true).open(self.path(0))?.write_all(line)
    }

    /// While a viewer holds one of the files, none moves, and the newest grows beyond its size.
    fn rotate(&self) -> io::Result<()> {
        if (0..=OLDER_FILES).any(|age| is_in_use(&self.path(age))) {
            return Ok(());
        }
        let mut ages = (0..OLDER_FILES).rev().filter(|&age| self.path(age).exists());
        ages.try_for_each(|age| fs::rename(self.path(age), self.path(age + 1)))
    }

    fn path(&self, age: u32) -> PathBuf {
        self.dir.join(if age == 0 { "yonabe.log".into() } else { format!("yonabe.log.{age}") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_lines_are_kept() {
        let dir = tempfile::tempdir().unwrap();
        let mut log = LogFile::new(dir.path());
        for line in 0..20 {
            log.append(&vec![line; MAX_BYTES as usize / 2]).unwrap();
        }
        let first_line = |age| fs::read(log.path(age)).ok().map(|file| file[0]);
        let kept: Vec<_> = (0..10).filter_map(first_line).collect();
        assert_eq!(kept, [18, 16, 14, 12, 10]);
    }
}
