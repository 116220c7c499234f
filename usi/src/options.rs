//! The one place that decides which options an engine is sent.

use yonabe_stage::expand_home;

use crate::declared::Declared;
use crate::spec::THREAD_OPTIONS;
use crate::{EngineOption, Problem};

/// What makes an engine a fair opponent and a cheap teacher, under each engine's names for it.
const SAFE_DEFAULTS: &[(&[&str], &str)] = &[
    // One thread, little memory, and no thinking on the other side's time.
    (THREAD_OPTIONS, "1"),
    (&["USI_Hash", "Hash"], "16"),
    (&["DfPn_Hash"], "64"),
    (&["USI_Ponder", "Ponder", "Stochastic_Ponder"], "false"),
    // Every move is searched.
    (&["USI_OwnBook", "OwnBook"], "false"),
    (&["BookFile"], "no_book"),
    (&["BookDepth"], "0"),
    // Every score is printed, for the best move alone and without a bias against draws.
    (&["PvInterval"], "0"),
    (&["MultiPV"], "1"),
    (&["Contempt"], "0"),
    (&["Resign_Threshold"], "0"),
    // The clock means what it says.
    (&["NetworkDelay", "NetworkDelay2", "Byoyomi_Margin", "ByoyomiMargin", "Time_Margin"], "0"),
    (&["MinimumThinkingTime", "Minimum Thinking Time"], "1"),
    (&["RoundUpToFullSecond"], "false"),
    // The referee's rule for declaring a win.
    (&["EnteringKingRule"], "CSARule27"),
];

/// The safe defaults that the engine declares and the user leaves alone, then the user's options.
pub(crate) fn choose(
    declared: &[Declared],
    wishes: &[EngineOption],
) -> Result<Vec<EngineOption>, Problem> {
    let users: Vec<_> =
        wishes.iter().map(|wish| admit(declared, wish)).collect::<Result<_, _>>()?;
    // Turning a book on takes several options, and one of ours left off would defeat the rest.
    let is_book = |name: &str| name.contains("Book");
    let left_to_user = |name: &str| {
        users.iter().any(|user| user.name == name || is_book(&user.name) && is_book(name))
    };
    let mut options: Vec<_> = declared
        .iter()
        .filter(|option| !left_to_user(&option.name))
        .filter_map(safe_default)
        .collect();
    options.extend(users);
    Ok(options)
}

fn safe_default(option: &Declared) -> Option<EngineOption> {
    let (_, wish) = SAFE_DEFAULTS.iter().find(|(names, _)| names.contains(&&*option.name))?;
    Some(EngineOption { name: option.name.clone(), value: option.nearest(wish)? })
}

/// Checks one of the user's options, and spells its name as the engine does.
fn admit(declared: &[Declared], wish: &EngineOption) -> Result<EngineOption, Problem> {
    let EngineOption { name, value } = wish;
    let Some(option) = declared.iter().find(|option| option.name.eq_ignore_ascii_case(name)) else {
        return Err(Problem::BadOption(format!(
            "has no option `{name}`; {}",
            suggestion(declared, name)
        )));
    };
    option.check(value).map_err(|takes| {
        Problem::BadOption(format!("cannot set `{name}` to `{value}`; give {takes}"))
    })?;
    let is_path = value.starts_with("~/");
    let value = if is_path { expand_home(value).display().to_string() } else { value.clone() };
    Ok(EngineOption { name: option.name.clone(), value })
}

fn suggestion(declared: &[Declared], unknown: &str) -> String {
    let plain = |name: &str| name.to_lowercase().replace("usi_", "").replace(['_', ' '], "");
    let names: Vec<&str> = declared.iter().map(|option| option.name.as_str()).collect();
    let distances =
        names.iter().map(|name| (strsim::levenshtein(&plain(name), &plain(unknown)), name));
    match distances.min() {
        Some((0..=2, name)) => format!("did you mean `{name}`?"),
        Some(_) => format!("it has {}", names.join(", ")),
        None => "it declares none".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(wishes: &[&str]) -> Result<String, String> {
        let declared = [
            "name Thread type spin default 2 min 1 max 8",
            "name Hash type spin default 1024 min 64 max 4096",
            "name OwnBook type check default true",
            "name BookFile type combo default a.db var no_book var a.db",
            "name EnteringKingRule type combo default None var None",
        ];
        let declared = declared.map(|text| Declared::parse(text).unwrap());
        let wishes: Vec<_> = wishes.iter().map(|wish| wish.parse().unwrap()).collect();
        let options = choose(&declared, &wishes).map_err(|problem| problem.to_string())?;
        Ok(options.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn defaults_keep_to_what_the_engine_declares() {
        assert_eq!(chosen(&[]).unwrap(), "Thread=1 Hash=64 OwnBook=false BookFile=no_book");
    }

    #[test]
    fn the_users_options_come_last_and_one_book_option_frees_them_all() {
        assert_eq!(
            chosen(&["BookFile=a.db", "thread=4"]).unwrap(),
            "Hash=64 BookFile=a.db Thread=4"
        );
    }

    #[test]
    fn a_wrong_name_or_value_says_what_to_try() {
        for (wish, advice) in [
            ("Threads=2", "did you mean `Thread`?"),
            ("USI_Hash=64", "did you mean `Hash`?"),
            ("FV_SCALE=24", "it has Thread, Hash, OwnBook, BookFile, EnteringKingRule"),
            ("Thread=9", "give a whole number from 1 to 8"),
            ("OwnBook=yes", "give true or false"),
            ("BookFile=b.db", "give one of no_book, a.db"),
        ] {
            let error = chosen(&[wish]).unwrap_err();
            assert!(error.ends_with(advice), "{error}");
        }
    }
}
