//! The lines of a text file, whatever wrote it.

use std::io::{self, BufReader, Bytes, Read};
use std::iter::Peekable;

use encoding_rs::SHIFT_JIS;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Far more than the longest game needs on one line.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Lines that are not blank, trimmed and with their numbers.
pub(super) struct Lines<'a> {
    input: Peekable<Bytes<BufReader<Box<dyn Read + 'a>>>>,
    number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let input: Box<dyn Read> =
            Box::new(decoder.utf8_passthru(true).strip_bom(true).build(input));
        Self { input: BufReader::new(input).bytes().peekable(), number: 0 }
    }

    /// A line ends in LF, CRLF or CR.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        self.number += 1;
        while let Some(byte) = self.input.next().transpose()? {
            if byte == b'\r' {
                self.input.next_if(|next| matches!(next, Ok(b'\n')));
            }
            match byte {
                b'\r' | b'\n' => return Ok(Some(line)),
                _ if line.len() < MAX_LINE_BYTES => line.push(byte),
                _ => {
                    return Err(io::Error::other(format!(
                        "line {} is over a megabyte",
                        self.number
                    )));
                }
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    /// The next line that does not begin with `#`.
    pub(super) fn next_uncommented(&mut self) -> io::Result<Option<(u64, String)>> {
        loop {
            match self.next()? {
                Some((_, line)) if line.starts_with('#') => {}
                other => return Ok(other),
            }
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<(u64, String)>> {
        loop {
            let Some(bytes) = self.next_bytes()? else { return Ok(None) };
            // Neither the name of a file nor the encoding that it declares can be trusted.
            let text = String::from_utf8(bytes)
                .unwrap_or_else(|error| SHIFT_JIS.decode(error.as_bytes()).0.into_owned());
            let text = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\x1a".contains(c));
            if !text.is_empty() {
                return Ok(Some((self.number, text.into())));
            }
        }
    }
}
