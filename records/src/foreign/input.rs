//! A file's bytes, decompressed, with a look at the first of them.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

/// How much of a file its format is told from.
const HEAD_BYTES: u64 = 64 << 10;

pub(super) struct Input<'a> {
    head: Cursor<Vec<u8>>,
    rest: Box<dyn Read + 'a>,
    /// An error within the head waits for its turn, so that what comes before it is not lost.
    error: Option<io::Error>,
}

impl<'a> Input<'a> {
    /// Undoes gzip or zstd.
    pub(super) fn open(file: impl Read + 'a) -> io::Result<Self> {
        let file = Self::peek(file)?;
        match file.head() {
            [0x1f, 0x8b, 8, ..] => Self::peek(MultiGzDecoder::new(file)),
            // The second is a skippable frame, with which pzstd begins.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::peek(zstd::Decoder::new(file)?)
            }
            _ => Ok(file),
        }
    }

    fn peek(mut file: impl Read + 'a) -> io::Result<Self> {
        let mut head = Vec::new();
        match (&mut file).take(HEAD_BYTES).read_to_end(&mut head).err() {
            Some(error) if head.is_empty() => Err(error),
            error => Ok(Self { head: Cursor::new(head), rest: Box::new(file), error }),
        }
    }

    pub(super) fn head(&self) -> &[u8] {
        self.head.get_ref()
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 => self.error.take().map_or_else(|| self.rest.read(buffer), Err),
            length => Ok(length),
        }
    }
}
