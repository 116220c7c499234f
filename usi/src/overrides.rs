//! The files with which YaneuraOu and its relatives overrule `setoption`.

use std::path::{Path, PathBuf};

use crate::EngineOption;
use crate::declared::Declared;
use crate::text::decode;

/// The value that one of an engine's options has in the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionValue {
    /// The option's name.
    pub name: String,
    /// Its value.
    pub value: String,
    /// The file that sets it, unless it was sent or is the default.
    pub file: Option<PathBuf>,
}

/// The defaults, then what was sent, then what the files set. The last value of a name holds.
#[derive(Debug, Default)]
pub(crate) struct OptionValues(Vec<OptionValue>);

impl OptionValues {
    /// For an engine that runs in `directory`.
    pub fn new(directory: &Path, declared: &[Declared], sent: &[EngineOption]) -> Self {
        let defaults = declared.iter().map(|option| (&option.name, &option.default));
        let all = defaults.chain(sent.iter().map(|option| (&option.name, &option.value)));
        let value = |(name, value): (&String, &String)| OptionValue {
            name: name.clone(),
            value: value.clone(),
            file: None,
        };
        let mut values = Self(all.map(value).collect());
        values.read(&directory.join("engine_options.txt"));
        if let Some(folder) = values.get("EvalDir") {
            values.read(&directory.join(&folder.value).join("eval_options.txt"));
        }
        values
    }

    pub fn get(&self, name: &str) -> Option<&OptionValue> {
        self.0.iter().rfind(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// One warning for each option that was sent and that a file sets otherwise.
    pub fn conflicts(&self, sent: &[EngineOption]) -> Vec<String> {
        let conflict = |ours: &EngineOption| {
            let OptionValue { name, value, file } = self.get(&ours.name)?;
            let file = file.as_ref().filter(|_| *value != ours.value)?.display();
            Some(format!("{file} sets {name} to {value}, overriding {ours}; remove that line"))
        };
        sent.iter().filter_map(conflict).collect()
    }

    fn read(&mut self, file: &Path) {
        // Usually there is no such file, and one that we cannot read the engine cannot either.
        let Ok(bytes) = std::fs::read(file) else { return };
        let value = |(name, value)| OptionValue { name, value, file: Some(file.into()) };
        self.0.extend(decode(&bytes).lines().filter_map(setting).map(value));
    }
}

/// A line is `NAME VALUE`, `NAME=VALUE`, or a whole declaration with a new default.
fn setting(line: &str) -> Option<(String, String)> {
    if let Some(declaration) = line.trim().strip_prefix("option ") {
        return Declared::parse(declaration).map(|option| (option.name, option.default));
    }
    let mut words = line.split(['=', ' ', '\t']).filter(|word| !word.is_empty());
    Some((words.next()?.into(), words.next()?.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_the_last_word_and_only_a_conflict_with_a_sent_option_is_warned_of() {
        let folder = tempfile::tempdir().unwrap();
        let write = |file, text| std::fs::write(folder.path().join(file), text).unwrap();
        std::fs::create_dir(folder.path().join("hao")).unwrap();
        write("engine_options.txt", "Threads = 8\r\nUSI_Hash 16\r\n\r\nEvalDir hao\r\n");
        write("hao/eval_options.txt", "option name FV_SCALE type spin default 20 min 1 max 99");

        let declared = [Declared::parse("name EvalDir type string default eval").unwrap()];
        let sent = ["Threads=1", "USI_Hash=16", "FV_SCALE=24"].map(|text| text.parse().unwrap());
        let values = OptionValues::new(folder.path(), &declared, &sent);
        let [threads, scale] = values.conflicts(&sent).try_into().unwrap();
        assert!(threads.contains("engine_options.txt sets Threads to 8, overriding Threads=1"));
        assert!(scale.contains("eval_options.txt sets FV_SCALE to 20, overriding FV_SCALE=24"));
        let unsent = values.get("EvalDir").unwrap();
        assert_eq!(unsent.file, Some(folder.path().join("engine_options.txt")));
    }
}
