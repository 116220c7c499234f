//! KIF and KI2, which differ only in how their moves are laid out.

use std::time::Duration;

use yonabe_engine::{Color, Game, Piece, Position};

use super::diagram::{self, Diagram};
use super::japanese::{Spelled, Words};
use super::quoting;
use super::transcript::{Notation, Transcript};
use crate::{DrawReason, Ending, WinReason};

const MARKS: [char; 6] = ['▲', '△', '☗', '☖', '▼', '▽'];
const SIDES: [(&str, Color); 4] = [
    ("先手", Color::Black),
    ("下手", Color::Black),
    ("後手", Color::White),
    ("上手", Color::White),
];
/// White's first two ranks. A name may go on with 落ち or 落.
const HANDICAPS: [(&str, &str); 15] = [
    ("香", "lnsgkgsn1/1r5b1"),
    ("右香", "1nsgkgsnl/1r5b1"),
    ("角", "lnsgkgsnl/1r7"),
    ("飛車", "lnsgkgsnl/7b1"),
    ("飛香", "lnsgkgsn1/7b1"),
    ("二枚", "lnsgkgsnl/9"),
    ("三枚", "lnsgkgsn1/9"),
    ("四枚", "1nsgkgsn1/9"),
    ("五枚", "2sgkgsn1/9"),
    ("左五枚", "1nsgkgs2/9"),
    ("六枚", "2sgkgs2/9"),
    ("左七枚", "2sgkg3/9"),
    ("右七枚", "3gkgs2/9"),
    ("八枚", "3gkg3/9"),
    ("十枚", "4k4/9"),
];

pub(super) fn is_telling(line: &str) -> bool {
    match Line::of(line) {
        Line::Header(key, _) => {
            ["手合割", "開始日時", "先手", "下手", "後手の持駒", "上手の持駒"].contains(&key)
        }
        Line::Numbered(_, text) => Spelled::parse(&mut Words(text)).is_some(),
        Line::Rank(text) => text.contains('・'),
        Line::Columns | Line::Marked => true,
        _ => false,
    }
}

enum Line<'a> {
    Comment,
    Variation,
    Header(&'a str, &'a str),
    Rank(&'a str),
    Mover(Color),
    /// The heading over KIF's moves.
    Columns,
    Numbered(u32, &'a str),
    /// Moves of KI2.
    Marked,
    Summary(&'a str),
    Other,
}

impl<'a> Line<'a> {
    fn of(line: &'a str) -> Self {
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = line[..line.len() - after_number.len()].parse().ok();
        let mover = SIDES.iter().find(|(name, _)| line.strip_prefix(name) == Some("番"));
        if line.starts_with(['#', '*', '&']) {
            Self::Comment
        } else if line.starts_with("変化") {
            Self::Variation
        } else if line.starts_with("手数--") {
            Self::Columns
        } else if line.starts_with(MARKS) {
            Self::Marked
        } else if let Some(rest) = line.strip_prefix("まで") {
            Self::Summary(rest)
        } else if let Some(rest) = line.strip_prefix('|') {
            Self::Rank(rest)
        } else if let Some(&(_, side)) = mover {
            Self::Mover(side)
        } else if let Some(number) =
            number.filter(|_| after_number.starts_with(char::is_whitespace))
        {
            Self::Numbered(number, after_number.trim_start().trim_start_matches(MARKS))
        } else if let Some((key, value)) = line.split_once(['：', ':']) {
            Self::Header(key.trim(), value.trim())
        } else {
            Self::Other
        }
    }
}

#[derive(Default)]
pub(super) struct Kif {
    diagram: Diagram,
    /// How many ranks of the diagram have been read.
    ranks: u32,
    handicap: Option<String>,
    last_number: Option<u32>,
    in_variation: bool,
    /// Whether the line that sums the game up has come.
    is_summed_up: bool,
}

impl Notation for Kif {
    fn opens_next(&self, line: &str, so_far: &Transcript) -> bool {
        let has_moves = so_far.has_begun() && (so_far.game.is_some() || self.last_number.is_some());
        has_moves
            && match Line::of(line) {
                Line::Header(..) | Line::Rank(_) | Line::Columns => true,
                Line::Numbered(number, _) => number == 1 && !self.in_variation,
                Line::Marked => self.is_summed_up && !self.in_variation,
                _ => false,
            }
    }

    fn read(&mut self, line: &str, transcript: &mut Transcript) -> Result<(), String> {
        match Line::of(line) {
            Line::Variation => self.in_variation = true,
            _ if self.in_variation => {}
            // Some servers have no other way to say it.
            Line::Comment if line.starts_with('*') && line.contains("反則") => {
                transcript.note_foul()
            }
            Line::Header(key, value) => self.header(key, value, transcript)?,
            Line::Rank(text) => {
                self.rank(text).ok_or_else(|| quoting(line, "is not a rank of a board"))?
            }
            Line::Mover(side) => self.diagram.mover = side,
            Line::Numbered(number, text) => {
                let last = self.last_number.replace(number);
                if last.is_some_and(|last| last.checked_add(1) != Some(number)) {
                    return Err(format!("move {number} is out of turn"));
                }
                self.begin(transcript)?;
                Self::entry(text, transcript)?;
            }
            Line::Marked => {
                self.last_number = Some(0);
                self.begin(transcript)?;
                line.split(MARKS)
                    .skip(1)
                    .try_for_each(|text| Self::entry(text.trim(), transcript))?;
            }
            Line::Summary(text) => {
                self.is_summed_up = true;
                sum_up(text, transcript);
            }
            // A move that has lost its number or its mark must not pass for a remark.
            Line::Other if Spelled::parse(&mut Words(line)).is_some() => {
                return Err(quoting(line, "lacks its number, or its ▲ or △"));
            }
            Line::Comment | Line::Columns | Line::Other => {}
        }
        Ok(())
    }

    fn close(&mut self, transcript: &mut Transcript) -> Result<(), String> {
        let outcome = if self.ranks > 0 { self.begin(transcript) } else { Ok(()) };
        *self = Self::default();
        outcome
    }
}

impl Kif {
    fn header(
        &mut self,
        key: &str,
        value: &str,
        transcript: &mut Transcript,
    ) -> Result<(), String> {
        match SIDES.iter().find_map(|&(name, side)| Some((side, key.strip_prefix(name)?))) {
            Some((side, "")) => transcript.players[side.index()] = value.into(),
            Some((side, "の持駒")) => {
                let mut words = Words(value.strip_prefix("なし").unwrap_or(value));
                while !words.0.is_empty() {
                    let kind = words.piece().ok_or_else(|| quoting(value, "is not a hand"))?;
                    self.diagram.hands.extend((0..words.count()).map(|_| Piece::new(side, kind)));
                }
            }
            _ if key == "手合割" => self.handicap = Some(value.into()),
            _ => {}
        }
        Ok(())
    }

    fn rank(&mut self, text: &str) -> Option<()> {
        let mut words = Words(text);
        self.ranks += 1;
        for file in (1..=9).rev() {
            let side = if words.eat("v") || words.eat("V") { Color::White } else { Color::Black };
            words.eat("^");
            let piece =
                if words.eat("・") { None } else { Some(Piece::new(side, words.piece()?)) };
            self.diagram.board[diagram::square(file, self.ranks)?.index()] = piece;
        }
        words.eat("|").then_some(())
    }

    /// Settles the starting position. A diagram wins over the handicap's name.
    fn begin(&self, transcript: &mut Transcript) -> Result<(), String> {
        let start = match (self.ranks, self.handicap.as_deref()) {
            _ if transcript.game.is_some() => return Ok(()),
            (9, _) => self.diagram.position()?,
            (0, None | Some("平手" | "")) => Position::start(),
            (0, Some(name)) => handicap(name).ok_or_else(|| {
                quoting(name, "is no handicap that is known, and no board is drawn")
            })?,
            (ranks, _) => return Err(format!("the board has {ranks} ranks")),
        };
        transcript.game = Some(Game::new(start));
        Ok(())
    }

    /// A move with its time, or a word that ends the game.
    fn entry(text: &str, transcript: &mut Transcript) -> Result<(), String> {
        let mut words = Words(text);
        let Some(spelled) = Spelled::parse(&mut words) else {
            let ending = ending(text, transcript).ok_or_else(|| quoting(text, "is not a move"))?;
            transcript.end(ending);
            return Ok(());
        };
        let written = &text[..text.len() - words.0.len()];
        transcript.play(|position, last| {
            let complain = |complaint| quoting(written, format_args!("{complaint} in {position}"));
            spelled.resolve(position, last).map_err(complain)
        })?;
        time(words.0).into_iter().for_each(|time| transcript.time(time));
        Ok(())
    }
}

pub(super) fn handicap(name: &str) -> Option<Position> {
    let stem = name.trim_end_matches('ち').trim_end_matches('落');
    let (_, ranks) = HANDICAPS.iter().find(|(known, _)| *known == stem)?;
    format!("{ranks}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1").parse().ok()
}

/// The first part of `( 1:02/00:03:04)`.
fn time(text: &str) -> Option<Duration> {
    let (minutes, seconds) = text.split_once('(')?.1.split(['/', ')']).next()?.split_once(':')?;
    let [minutes, seconds] =
        [minutes, seconds].map(|it| it.trim().parse::<u32>().ok().map(u64::from));
    Some(Duration::from_secs(60 * minutes? + seconds?))
}

/// What a word in the place of a move means.
fn ending(text: &str, transcript: &mut Transcript) -> Option<Ending> {
    if text.contains("反則") {
        transcript.note_foul();
    }
    let (mover, win) = (transcript.mover(), |winner, by| Ending::Win { winner, by });
    Some(match text.split(|c: char| c.is_whitespace() || "(+".contains(c)).next()? {
        "投了" => win(!mover, WinReason::Resignation),
        "詰み" | "詰" => win(!mover, WinReason::Mate),
        "切れ負け" | "時間切れ" | "Time-up" => win(!mover, WinReason::Time),
        "入玉勝ち" | "宣言勝ち" | "入玉宣言" | "勝ち宣言" => {
            win(mover, WinReason::Declaration)
        }
        "反則勝ち" => win(mover, WinReason::Foul),
        "反則負け" => win(!mover, WinReason::Foul),
        "千日手" => Ending::Draw(DrawReason::Repetition),
        "持将棋" | "引き分け" => Ending::Draw(DrawReason::Impasse),
        "最大手数" => Ending::Draw(DrawReason::MoveLimit),
        "中断" | "封じ手" | "不詰" | "不戦勝" | "不戦敗" | "エラー" | "トライ" => {
            Ending::Unfinished
        }
        _ => return None,
    })
}

/// The rest of a line such as `まで102手で時間切れにより下手の勝ち`.
fn sum_up(text: &str, transcript: &mut Transcript) {
    let outcome = text.split_once('手').map_or(text, |(_, rest)| rest.trim_start_matches('で'));
    let stated = ending(outcome, transcript);
    let reasons =
        [("反則", WinReason::Foul), ("切れ", WinReason::Time), ("入玉", WinReason::Declaration)];
    let by = reasons.iter().find(|(word, _)| outcome.contains(word));
    let named =
        SIDES.iter().find(|(name, _)| outcome.contains(name)).map(|&(_, side)| Ending::Win {
            winner: if outcome.ends_with("負け") { !side } else { side },
            by: by.map_or(WinReason::Resignation, |&(_, by)| by),
        });
    // A move list that is merely broken off knows less than this line.
    transcript.ending.take_if(|ending| *ending == Ending::Unfinished);
    transcript.end(stated.or(named).unwrap_or(Ending::Unfinished));
}
