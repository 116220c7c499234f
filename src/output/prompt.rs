//! Questions at a terminal, in the user's language.

use std::io::{self, BufRead, IsTerminal, Write};

use anyhow::ensure;

use crate::platform;

/// Whether somebody is there to see a question and to answer it.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn pick<T>(english: T, japanese: T) -> T {
    if platform::prefers_japanese() { japanese } else { english }
}

pub struct Prompt<'a> {
    pub input: &'a mut dyn BufRead,
    pub output: &'a mut dyn Write,
}

impl Prompt<'_> {
    /// Has `talk` ask its questions on standard input and output.
    pub fn at_terminal<T>(talk: impl FnOnce(&mut Prompt) -> T) -> T {
        talk(&mut Prompt { input: &mut io::stdin().lock(), output: &mut io::stdout() })
    }

    /// Asks until `take` accepts an answer. No answer stands for the `usual` one.
    pub fn ask<T>(
        &mut self,
        question: &str,
        usual: &str,
        mut take: impl FnMut(&str) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        writeln!(self.output, "\n{question}")?;
        loop {
            write!(self.output, "[{usual}] > ")?;
            self.output.flush()?;
            let mut line = Vec::new();
            ensure!(self.input.read_until(b'\n', &mut line)? > 0, "a question got no answer");
            let line = String::from_utf8_lossy(&line);
            match take(Some(line.trim()).filter(|it| !it.is_empty()).unwrap_or(usual)) {
                Ok(answer) => return Ok(answer),
                Err(error) => writeln!(self.output, "{error:#}")?,
            }
        }
    }
}

/// `answer` in lower case, and in ASCII where Japanese input has made it full-width.
pub fn plain(answer: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => {
            char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')).unwrap_or(c)
        }
        '〜' => '~',
        'ー' | '−' | '–' => '-',
        _ => c,
    };
    answer.chars().map(narrow).collect::<String>().to_lowercase()
}
