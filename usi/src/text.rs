//! From an engine's bytes to lines of text, in bounded memory.

use std::borrow::Cow;

use crate::{MAX_LINE_BYTES, Problem};

/// Reads UTF-8, or failing that Shift_JIS, which engines built for Windows print.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.trim_start_matches('\u{feff}').into(),
        Err(_) => encoding_rs::SHIFT_JIS.decode_without_bom_handling(bytes).0,
    }
}

/// Cuts chunks of output into lines.
#[derive(Debug, Default)]
pub(crate) struct Lines {
    bytes: Vec<u8>,
    /// Where the first unread line starts.
    start: usize,
    /// Where the last whole line ends, after its line feed.
    end: usize,
    /// Whether any line has been in no known encoding.
    pub garbled: bool,
}

impl Lines {
    pub fn push(&mut self, chunk: &[u8]) -> Result<(), Problem> {
        self.bytes.drain(..self.start);
        self.end -= self.start;
        self.start = 0;
        let unchecked = self.end;
        if let Some(last) = chunk.iter().rposition(|&byte| byte == b'\n') {
            self.end = self.bytes.len() + last + 1;
        }
        self.bytes.extend_from_slice(chunk);
        let fresh = &self.bytes[unchecked..];
        let too_long = |line: &[u8]| line.len() > MAX_LINE_BYTES;
        if too_long(fresh) && fresh.split(|&byte| byte == b'\n').any(too_long) {
            return Err(Problem::LineTooLong);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// The next whole line without the space around it, or an empty one if there is none.
    pub fn pop(&mut self) -> Cow<'_, str> {
        let unread = &self.bytes[self.start..self.end];
        let line = unread.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        self.start += line.len();
        let text = decode(line.trim_ascii());
        self.garbled |=
            matches!(&text, Cow::Owned(text) if text.contains(char::REPLACEMENT_CHARACTER));
        text
    }

    /// Forgets every whole line.
    pub fn discard(&mut self) {
        self.start = self.end;
    }
}

/// The end of a stream, kept for error messages.
#[derive(Debug, Default)]
pub(crate) struct Tail(Vec<u8>);

impl Tail {
    const BYTES: usize = 2048;
    const LINES: usize = 6;
    const COLUMNS: usize = 300;

    pub fn push(&mut self, chunk: &[u8]) {
        self.0.extend_from_slice(chunk);
        self.0.drain(..self.0.len().saturating_sub(Self::BYTES));
    }

    /// The last few lines, safe to print on a terminal.
    pub fn quote(&self) -> String {
        let printable = |line: &[u8]| -> String {
            let visible = |c: char| if c.is_control() { ' ' } else { c };
            decode(line).chars().take(Self::COLUMNS).map(visible).collect()
        };
        let lines = self.0.rsplit(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let mut last: Vec<_> =
            lines.filter(|line| !line.is_empty()).take(Self::LINES).map(printable).collect();
        last.reverse();
        last.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_do_not_depend_on_where_chunks_are_cut() {
        let bytes = b"\xef\xbb\xbfid name \x8f\xab\r\n\xef\xbb\xbfusiok\r\n\nid name \x8f\xab\x8a\xfb\nrest";
        for size in 1..=bytes.len() {
            let (mut lines, mut read) = (Lines::default(), Vec::new());
            for chunk in bytes.chunks(size) {
                lines.push(chunk).unwrap();
                while !lines.is_empty() {
                    read.push(lines.pop().into_owned());
                }
            }
            assert_eq!(read[1..], ["usiok", "", "id name 将棋"], "chunks of {size}");
        }
    }

    #[test]
    fn a_line_may_reach_the_limit_but_not_pass_it() {
        let mut lines = Lines::default();
        assert_eq!(lines.push(&[b'x'; MAX_LINE_BYTES]), Ok(()));
        assert_eq!(lines.push(b"\n"), Ok(()));
        assert_eq!(lines.push(&[b'x'; MAX_LINE_BYTES]), Ok(()));
        assert_eq!(lines.push(b"x\n"), Err(Problem::LineTooLong));
    }

    #[test]
    fn a_tail_keeps_the_last_lines_without_control_characters() {
        let mut tail = Tail::default();
        (0..10_000).for_each(|n| tail.push(format!("line\x1b{n}\r\n\n").as_bytes()));
        assert!(tail.0.len() <= Tail::BYTES);
        assert!(tail.quote().starts_with("line 9994\nline 9995\n"), "{}", tail.quote());
    }
}
