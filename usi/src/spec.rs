//! Which engine to run, as a user writes it.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Engines' names for how many threads they use.
pub(crate) const THREAD_OPTIONS: &[&str] = &["Threads", "Thread"];

/// An outside engine and the user's options for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineSpec {
    /// A path, a name on `PATH`, or either with arguments. `~` and quotes work as in a shell.
    pub command: String,
    /// Sent in this order, after the safe defaults.
    pub options: Vec<EngineOption>,
}

impl EngineSpec {
    /// `command` with the safe defaults alone.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), options: Vec::new() }
    }
}

/// One `setoption`, written `NAME=VALUE`.
///
/// ```
/// let option: yonabe_usi::EngineOption = "Skill Level = 3".parse()?;
/// assert_eq!((option.name(), option.value()), ("Skill Level", "3"));
/// # Ok::<(), yonabe_usi::ParseOptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct EngineOption {
    pub(crate) name: String,
    pub(crate) value: String,
}

/// The text is not a `NAME=VALUE` on one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an engine option; write NAME=VALUE on one line, such as FV_SCALE=24")]
pub struct ParseOptionError(String);

impl EngineOption {
    /// The option's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value; empty for a button.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// How many threads an engine uses when it is given `options`.
    pub fn threads(options: &[Self]) -> NonZeroUsize {
        let sets_threads = |option: &&Self| {
            THREAD_OPTIONS.iter().any(|name| name.eq_ignore_ascii_case(&option.name))
        };
        let set = options.iter().rfind(sets_threads).and_then(|option| option.value.parse().ok());
        set.unwrap_or(NonZeroUsize::MIN)
    }

    pub(crate) fn command(&self) -> String {
        match self.value.as_str() {
            "" => format!("setoption name {}\n", self.name),
            value => format!("setoption name {} value {value}\n", self.name),
        }
    }
}

impl FromStr for EngineOption {
    type Err = ParseOptionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            Some((name, value)) if !name.trim().is_empty() && !text.contains(['\n', '\r']) => {
                Ok(Self { name: name.trim().into(), value: value.trim().into() })
            }
            _ => Err(ParseOptionError(text.into())),
        }
    }
}

impl fmt::Display for EngineOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

impl TryFrom<String> for EngineOption {
    type Error = ParseOptionError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<EngineOption> for String {
    fn from(option: EngineOption) -> Self {
        option.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_needs_a_name_and_stays_on_one_line() {
        for text in ["Threads", "=1", " =1", "Threads=1\nquit"] {
            assert!(text.parse::<EngineOption>().is_err(), "{text:?}");
        }
        let option: EngineOption = "EvalDir=評価 a=b".parse().unwrap();
        assert_eq!(option.command(), "setoption name EvalDir value 評価 a=b\n");
    }
}
