//! The pages' two languages. Each text has both where it is used, so that neither can lack one.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Japanese,
}

impl Language {
    pub fn pick<T>(self, english: T, japanese: T) -> T {
        match self {
            Self::English => english,
            Self::Japanese => japanese,
        }
    }

    pub fn other(self) -> Self {
        self.pick(Self::Japanese, Self::English)
    }

    pub fn tag(self) -> &'static str {
        self.pick("en", "ja")
    }

    /// The first of the two in an `Accept-Language` header, which browsers send in order.
    pub fn preferred(header: &str) -> Self {
        let named = |range: &str| {
            let both = [Self::English, Self::Japanese];
            both.into_iter().find(|language| range.trim().starts_with(language.tag()))
        };
        header.split(',').find_map(named).unwrap_or(Self::English)
    }

    /// Sentences as a paragraph.
    pub fn paragraph(self, sentences: impl IntoIterator<Item = String>) -> String {
        sentences.into_iter().collect::<Vec<_>>().join(self.pick(" ", ""))
    }

    /// "a, b and c".
    pub fn list<T: AsRef<str>>(self, items: impl IntoIterator<Item = T>) -> String {
        let items: Vec<_> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
        match (self, &items[..]) {
            (Self::English, [first @ .., last]) if !first.is_empty() => {
                format!("{} and {last}", first.join(", "))
            }
            _ => items.join("、"),
        }
    }
}

/// `format!`, with the text in English and in Japanese.
macro_rules! say {
    ($language:expr, $english:literal, $japanese:literal $(,)?) => {
        match $language {
            $crate::language::Language::English => format!($english),
            $crate::language::Language::Japanese => format!($japanese),
        }
    };
}

pub(crate) use say;
