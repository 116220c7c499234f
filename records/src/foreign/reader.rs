//! From a file of any format to its items.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use yonabe_engine::Game;

use super::input::Input;
use super::lines::Lines;
use super::transcript::{GameReader, Notation, Transcript};
use super::{Example, Format, Item, ReadError, book, csa, hcpe3, jkf, kif, usi};

/// The items of one file, which may be compressed with gzip or zstd. Memory does not grow with the
/// file, unless it is a book or JKF.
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
    Records { input: BufReader<Input<'a>>, read: u64 },
    Hcpe3 { input: BufReader<Input<'a>>, read: u64 },
    Jkf(Lines<'a>),
    Book(std::vec::IntoIter<yonabe_engine::Position>),
}

impl<'a> Reader<'a> {
    /// Reads enough of `input` to tell its format.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        let input = Input::open(input)?;
        let format = Format::of(input.head())?;
        let games = |input, notation: Box<dyn Notation>| {
            Source::Games(Lines::new(input), Box::new(GameReader::new(notation)))
        };
        let source = match format {
            Format::Kif => games(input, Box::<kif::Kif>::default()),
            Format::Csa => games(input, Box::<csa::Csa>::default()),
            Format::Usi => games(input, Box::new(usi::Usi)),
            Format::Jsonl => Source::Json(Lines::new(input)),
            Format::Jkf => Source::Jkf(Lines::with_longest(input, jkf::MAX_BYTES)),
            Format::Psv | Format::Hcpe => Source::Records { input: BufReader::new(input), read: 0 },
            Format::Hcpe3 => Source::Hcpe3 { input: BufReader::new(input), read: 0 },
            Format::Book => Source::Book(book::read(input)?.positions().into_iter()),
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
            Source::Jkf(lines) => {
                self.ready.extend(jkf::games(&lines.rest(jkf::MAX_BYTES)?));
                return Ok(false);
            }
            Source::Hcpe3 { input, read } => {
                *read += 1;
                if input.fill_buf()?.is_empty() {
                    return Ok(false);
                }
                let labels = hcpe3::labels_of_game(input, u16::MAX);
                let labels = labels.map_err(|cause| ReadError::Record(*read, cause))?;
                self.ready.extend(labels.into_iter().map(|label| Ok(Item::Label(label))));
                return Ok(true);
            }
            Source::Games(lines, games) => {
                let line = lines.next()?;
                self.ready.extend(games.read_line(line.as_ref()));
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
