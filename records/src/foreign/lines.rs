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
    longest: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Self {
        Self::with_longest(input, MAX_LINE_BYTES)
    }

    /// A line of more than `longest` bytes is an error.
    pub(super) fn with_longest(input: impl Read + 'a, longest: usize) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let input: Box<dyn Read> =
            Box::new(decoder.utf8_passthru(true).strip_bom(true).build(input));
        Self { input: BufReader::new(input).bytes().peekable(), number: 0, longest }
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
                _ if line.len() < self.longest => line.push(byte),
                _ => return Err(too_long(&format!("line {}", self.number), self.longest)),
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    /// The lines that are left as one text of up to `most` bytes, in which each keeps its number.
    pub(super) fn rest(&mut self, most: usize) -> io::Result<String> {
        let (mut text, mut last) = (String::new(), 1);
        while let Some((number, line)) = self.next()? {
            let breaks = (number - std::mem::replace(&mut last, number)) as usize;
            if text.len() + breaks + line.len() > most {
                return Err(too_long("the file", most));
            }
            text.extend(std::iter::repeat_n('\n', breaks));
            text += &line;
        }
        Ok(text)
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

pub(super) fn too_long(what: &str, limit: usize) -> io::Error {
    io::Error::other(format!("{what} is longer than the limit of {} MiB", limit >> 20))
}
