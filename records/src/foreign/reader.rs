//! From a file of any format to its items.

use std::collections::VecDeque;
use std::io::{BufReader, Cursor, Read};

use serde::Serialize;
use yonabe_engine::{Book, Game, Move};

use super::lines::Lines;
use super::transcript::{GameReader, Notation, Transcript};
use super::{Example, Item, ReadError, csa, kif, usi};

/// How much of a file its format is told from.
const HEAD_BYTES: u64 = 64 << 10;

/// The formats that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// KIF or KI2, with or without a board diagram.
    Kif,
    /// CSA, up to version 3.
    Csa,
    /// A `position` command or an SFEN on each line.
    Usi,
    /// YaneuraOu's `.db`, for its positions.
    Book,
    /// An object with `sfen` and `cp` on each line.
    Jsonl,
    /// PackedSfenValue.
    Psv,
    /// HuffmanCodedPosAndEval.
    Hcpe,
}

impl Format {
    /// Whether it holds labels, and not games.
    pub const fn has_labels(self) -> bool {
        matches!(self, Self::Jsonl | Self::Psv | Self::Hcpe)
    }

    fn of(head: &[u8]) -> Result<Self, ReadError> {
        let is_utf16 = [b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| head.starts_with(*mark));
        if head.contains(&0) && !is_utf16 { Self::of_binary(head) } else { Self::of_text(head) }
    }

    fn of_binary(head: &[u8]) -> Result<Self, ReadError> {
        let sound = |format: Self| {
            let (size, decode) = format.codec();
            head.chunks_exact(size).take(32).filter(|record| decode(record).is_ok()).count()
        };
        // A position of either kind can pass for one of the other, but not at the wrong stride.
        let fits = |format: Self| head.len().is_multiple_of(format.codec().0);
        let likelier = [Self::Hcpe, Self::Psv].into_iter().max_by_key(|&it| (sound(it), fits(it)));
        likelier.filter(|&format| sound(format) > 0).ok_or(ReadError::Unknown)
    }

    fn of_text(head: &[u8]) -> Result<Self, ReadError> {
        let (mut lines, mut is_empty) = (Lines::new(head), true);
        // A title, or some other line that tells nothing, may come first.
        while let Some((_, line)) = lines.next()? {
            if line.starts_with("sfen ")
                && lines.next_uncommented()?.is_some_and(|it| is_book_move(&it.1))
            {
                return Ok(Self::Book);
            }
            match line.chars().next() {
                _ if line.starts_with("#YANEURAOU-DB") => return Ok(Self::Book),
                Some('#') => {}
                Some('{') => return Ok(Self::Jsonl),
                _ if usi::is_telling(&line) => return Ok(Self::Usi),
                _ if csa::is_telling(&line) => return Ok(Self::Csa),
                _ if kif::is_telling(&line) => return Ok(Self::Kif),
                _ => is_empty = false,
            }
        }
        Err(if is_empty { ReadError::Empty } else { ReadError::Unknown })
    }

    fn codec(self) -> (usize, Decode) {
        match self {
            Self::Hcpe => (Example::HCPE_BYTES, Example::from_hcpe),
            _ => (Example::PSV_BYTES, Example::from_psv),
        }
    }
}

type Decode = fn(&[u8]) -> Result<Example, String>;

fn is_book_move(line: &str) -> bool {
    line.split(' ').next().is_some_and(|word| word.parse::<Move>().is_ok())
        && line.split(' ').any(|word| word == "none" || word.parse::<i32>().is_ok())
}

/// The items of one file, in memory that does not grow with it, unless it is a book.
///
/// A game that is at fault gives one error, and the games after it follow. Any other error is the
/// last item.
///
/// ```
/// use yonabe_records::{Format, Item, Reader};
/// let mut reader = Reader::new("▲７六歩 △３四歩 ▲２二角成".as_bytes())?;
/// assert_eq!(reader.format(), Format::Kif);
/// let Some(Ok(Item::Game(game))) = reader.next() else { panic!() };
/// assert_eq!(game.record.moves[2].mv.to_string(), "8h2b+");
/// # Ok::<(), yonabe_records::ReadError>(())
/// ```
pub struct Reader<'a> {
    format: Format,
    /// `None` once the file has ended, well or badly.
    source: Option<Source<'a>>,
    ready: VecDeque<Result<Item, ReadError>>,
    has_given: bool,
}

enum Source<'a> {
    Games(Lines<'a>, Box<GameReader>),
    Json(Lines<'a>),
    Records { input: Box<dyn Read + 'a>, read: u64 },
    Book(std::vec::IntoIter<yonabe_engine::Position>),
}

impl<'a> Reader<'a> {
    /// Reads enough of `input` to tell its format.
    pub fn new(mut input: impl Read + 'a) -> Result<Self, ReadError> {
        let mut head = Vec::new();
        (&mut input).take(HEAD_BYTES).read_to_end(&mut head)?;
        let format = Format::of(&head)?;
        let mut input = Cursor::new(head).chain(input);
        let games = |input, notation: Box<dyn Notation>| {
            Source::Games(Lines::new(input), Box::new(GameReader::new(notation)))
        };
        let source = match format {
            Format::Kif => games(input, Box::<kif::Kif>::default()),
            Format::Csa => games(input, Box::<csa::Csa>::default()),
            Format::Usi => games(input, Box::new(usi::Usi)),
            Format::Jsonl => Source::Json(Lines::new(input)),
            Format::Psv | Format::Hcpe => {
                Source::Records { input: Box::new(BufReader::new(input)), read: 0 }
            }
            Format::Book => {
                let mut file = Vec::new();
                input.read_to_end(&mut file)?;
                let book = Book::from_bytes(&file);
                let book = book.map_err(|error| ReadError::Line(error.line as u64, error.cause))?;
                Source::Book(book.positions().into_iter())
            }
        };
        Ok(Self { format, source: Some(source), ready: VecDeque::new(), has_given: false })
    }

    /// The file's format.
    pub const fn format(&self) -> Format {
        self.format
    }

    /// Reads a little, and says whether there may be more.
    fn advance(&mut self, source: &mut Source) -> Result<bool, ReadError> {
        let item = match source {
            Source::Games(lines, scribe) => {
                let line = lines.next()?;
                self.ready.extend(scribe.take_down(line.as_ref()));
                return Ok(line.is_some());
            }
            Source::Book(positions) => {
                positions.next().map(|position| Transcript::of(Game::new(position)).into_item())
            }
            Source::Json(lines) => {
                let parse = |(number, line): (u64, String)| {
                    Example::from_json(&line).map_err(|cause| ReadError::Line(number, cause))
                };
                lines.next_uncommented()?.map(parse).transpose()?.map(Item::Label)
            }
            Source::Records { input, read } => {
                let (size, decode) = self.format.codec();
                let mut record = Vec::with_capacity(size);
                *read += 1;
                let example = match input.take(size as u64).read_to_end(&mut record)? {
                    0 => return Ok(false),
                    length if length == size => decode(&record),
                    length => Err(format!("the file ends after {length} of its {size} bytes")),
                };
                Some(Item::Label(example.map_err(|cause| ReadError::Record(*read, cause))?))
            }
        };
        Ok(item.map(|item| self.ready.push_back(Ok(item))).is_some())
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Item, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty()
            && let Some(mut source) = self.source.take()
        {
            match self.advance(&mut source) {
                Ok(has_more) => self.source = has_more.then_some(source),
                Err(error) => self.ready.push_back(Err(error)),
            }
        }
        let is_first = !std::mem::replace(&mut self.has_given, true);
        self.ready.pop_front().or_else(|| is_first.then_some(Err(ReadError::Empty)))
    }
}
