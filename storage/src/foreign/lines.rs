//! The lines of a text file, whatever wrote it.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::SHIFT_JIS;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Far more than the longest game needs on one line.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Lines that are not blank, trimmed and with their numbers.
pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let input = decoder.utf8_passthru(true).strip_bom(true).build(input);
        Self { input: Box::new(BufReader::new(input)), number: 0 }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<(u64, String)>> {
        loop {
            let mut bytes = Vec::new();
            if (&mut self.input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            self.number += 1;
            if bytes.len() as u64 == MAX_LINE_BYTES {
                return Err(io::Error::other(format!("line {} is over a megabyte", self.number)));
            }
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
