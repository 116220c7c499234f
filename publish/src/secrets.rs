//! Secrets come from the environment, as `${NAME}` in a setting, and are taken out of all messages.

use std::cmp::Reverse;
use std::env;

use crate::Error;

/// A variable with one of these in its name is hidden even if no setting names it, since a user's
/// command may print it.
const TELLTALES: [&str; 5] = ["TOKEN", "SECRET", "PASSWORD", "WEBHOOK", "_KEY"];
/// Unless its value is so short that hiding it would garble ordinary words.
const SHORTEST_GUESS: usize = 8;

/// Values that must not be shown.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Each with its variable's name, the longest first.
    values: Vec<(String, String)>,
}

impl Secrets {
    /// Those that the `settings` name, and those that look like secrets.
    pub fn of<'a>(settings: impl IntoIterator<Item = &'a str>) -> Self {
        let named: Vec<_> = settings.into_iter().flat_map(variables).collect();
        let is_secret = |(name, value): &(String, String)| {
            let is_telling = TELLTALES.iter().any(|word| name.to_uppercase().contains(word));
            named.contains(&name.as_str()) || is_telling && value.len() >= SHORTEST_GUESS
        };
        let all = env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?.trim().to_owned()))
        });
        let mut values: Vec<_> = all.filter(is_secret).filter(|it| !it.1.is_empty()).collect();
        values.sort_by_key(|(_, value)| Reverse(value.len()));
        Self { values }
    }

    /// The variables that hold them.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(name, _)| name.as_str())
    }

    /// `text`, with `${NAME}` in place of each.
    pub fn hide(&self, text: &str) -> String {
        let hide = |text: String, (name, value): &(String, String)| {
            text.replace(value, &format!("${{{name}}}"))
        };
        self.values.iter().fold(text.into(), hide)
    }
}

pub(crate) fn variables(setting: &str) -> impl Iterator<Item = &str> {
    setting.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// `setting`, with each variable's value in its place.
pub(crate) fn expand(setting: &str) -> Result<String, Error> {
    variables(setting).try_fold(setting.to_owned(), |text, name| {
        let value = env::var(name).ok().filter(|value| !value.trim().is_empty());
        let value = value.ok_or_else(|| Error::Unset(name.into()))?;
        Ok(text.replace(&format!("${{{name}}}"), value.trim()))
    })
}

/// Whether a URL spells out a password, or a token in place of a user.
pub(crate) fn has_bare_credentials(url: &str) -> bool {
    let authority = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    let user = authority.and_then(|rest| rest.split('/').next()?.rsplit_once('@'));
    user.is_some_and(|(user, _)| !user.contains("${"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_expanded_is_hidden_again() {
        let setting = "https://me:${CARGO_MANIFEST_DIR}@localhost/${CARGO_PKG_NAME}";
        let expanded = expand(setting).unwrap();
        assert!(expanded.ends_with("@localhost/yonabe-publish"));
        assert_eq!(Secrets::of([setting]).hide(&expanded), setting);
        assert!(
            matches!(expand("${YONABE_UNSET}"), Err(Error::Unset(name)) if name == "YONABE_UNSET")
        );
    }

    #[test]
    fn a_password_in_the_settings_themselves_is_noticed() {
        let urls =
            ["https://me:pw@host/", "https://me:${PW}@host/", "git@host:a", "http://host/@a"];
        assert_eq!(urls.map(has_bare_credentials), [true, false, false, false]);
    }
}
