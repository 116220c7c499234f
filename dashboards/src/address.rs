//! The names of things. They are all in one folder, so that any prefix or static host may serve them.

use std::fmt;

use yonabe_records::NetId;
use yonabe_storage::{MatchId, Severity};

use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Overview,
    /// The part of the overview that changes by the second.
    Now,
    /// A page of the list, counted from the oldest so that its address lasts.
    Generations(u32),
    /// Paged likewise.
    Nights(u32),
    Generation(u32),
    Game(GameId),
    /// Paged as the generations are.
    Nets(u32),
    Net(NetId),
    Reviews,
    Review(u32),
    Lines,
    Line(u32),
    Events(Severity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId {
    pub generation: u32,
    /// `None` for self-play.
    pub of_match: Option<MatchId>,
    pub index: usize,
}

impl Address {
    /// The inverse of its text.
    fn parse(stem: &str) -> Option<Self> {
        Some(match stem.split('-').collect::<Vec<_>>()[..] {
            ["index" | "overview"] => Self::Overview,
            ["now"] => Self::Now,
            ["generations", page] => Self::Generations(page.parse().ok()?),
            ["nights", page] => Self::Nights(page.parse().ok()?),
            ["generation", number] => Self::Generation(number.parse().ok()?),
            ["game", generation, of_match, index] => Self::Game(GameId {
                generation: generation.parse().ok()?,
                of_match: (of_match != "selfplay")
                    .then(|| of_match.parse().map(MatchId))
                    .transpose()
                    .ok()?,
                index: index.parse::<usize>().ok()?.checked_sub(1)?,
            }),
            ["nets", page] => Self::Nets(page.parse().ok()?),
            ["net", id] => Self::Net(id.parse().ok()?),
            ["reviews"] => Self::Reviews,
            ["review", number] => Self::Review(number.parse().ok()?),
            ["lines"] => Self::Lines,
            ["line", number] => Self::Line(number.parse().ok()?),
            ["events", least] => {
                Self::Events(*Severity::ALL.iter().find(|it| it.to_string() == least)?)
            }
            _ => return None,
        })
    }

    /// The play page has both languages in one file.
    pub fn page(self, language: Language) -> String {
        match (self, language) {
            (Self::Net(_), _) | (_, Language::English) => format!("{self}.html"),
            (_, Language::Japanese) => format!("{self}.ja.html"),
        }
    }

    /// The address, the language and the extension in a file's name.
    pub fn in_name(name: &str) -> Option<(Self, Language, &str)> {
        let (stem, language, extension) = match name.split_once('.')? {
            (stem, "ja.html") => (stem, Language::Japanese, "html"),
            (stem, extension) => (stem, Language::English, extension),
        };
        Some((Self::parse(stem)?, language, extension))
    }

    /// The page of a list that has the generation, or the night, with this number.
    pub fn page_of(number: u32) -> u32 {
        number.div_ceil(PAGE).max(1)
    }
}

/// How many rows a page of a list has.
pub const PAGE: u32 = 100;

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Overview => f.write_str("index"),
            Self::Now => f.write_str("now"),
            Self::Generations(page) => write!(f, "generations-{page}"),
            Self::Nights(page) => write!(f, "nights-{page}"),
            Self::Generation(number) => write!(f, "generation-{number}"),
            Self::Game(GameId { generation, of_match, index }) => {
                let of_match = of_match.map_or("selfplay".into(), |id| id.0.to_string());
                write!(f, "game-{generation}-{of_match}-{}", index + 1)
            }
            Self::Nets(page) => write!(f, "nets-{page}"),
            Self::Net(id) => write!(f, "net-{id}"),
            Self::Reviews => f.write_str("reviews"),
            Self::Review(number) => write!(f, "review-{number}"),
            Self::Lines => f.write_str("lines"),
            Self::Line(number) => write!(f, "line-{number}"),
            Self::Events(least) => write!(f, "events-{least}"),
        }
    }
}
