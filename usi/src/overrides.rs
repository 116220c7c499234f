//! The files with which YaneuraOu and its relatives overrule `setoption`.

use std::path::Path;

use crate::EngineOption;
use crate::declared::Declared;
use crate::text::decode;

/// One warning for each option that was sent and that such a file sets otherwise.
pub(crate) fn warnings(
    directory: &Path,
    declared: &[Declared],
    sent: &[EngineOption],
) -> Vec<String> {
    let chosen = sent.iter().rev().map(|option| (&option.name, &option.value));
    let defaults = declared.iter().map(|option| (&option.name, &option.default));
    let eval_file = chosen
        .chain(defaults)
        .find(|(name, _)| *name == "EvalDir")
        .map(|(_, folder)| directory.join(folder).join("eval_options.txt"));

    let mut warnings = Vec::new();
    for file in [directory.join("engine_options.txt")].into_iter().chain(eval_file) {
        // Usually there is no such file, and one that we cannot read the engine cannot either.
        let Ok(bytes) = std::fs::read(&file) else { continue };
        for (name, value) in decode(&bytes).lines().filter_map(setting) {
            let overruled =
                |ours: &&EngineOption| ours.name.eq_ignore_ascii_case(&name) && ours.value != value;
            warnings.extend(sent.iter().find(overruled).map(|ours| {
                let file = file.display();
                format!("{file} sets {name} to {value}, overriding {ours}; remove that line")
            }));
        }
    }
    warnings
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
    fn only_a_different_value_for_a_sent_option_is_warned_of() {
        let folder = tempfile::tempdir().unwrap();
        let write = |file, text| std::fs::write(folder.path().join(file), text).unwrap();
        std::fs::create_dir(folder.path().join("eval")).unwrap();
        write("engine_options.txt", "Threads = 8\r\nUSI_Hash 16\r\n\r\nSlowMover 90\r\n");
        write("eval/eval_options.txt", "option name FV_SCALE type spin default 20 min 1 max 99");

        let declared = [Declared::parse("name EvalDir type string default eval").unwrap()];
        let sent = ["Threads=1", "USI_Hash=16", "FV_SCALE=24"].map(|text| text.parse().unwrap());
        let [threads, scale] = warnings(folder.path(), &declared, &sent).try_into().unwrap();
        assert!(threads.contains("engine_options.txt sets Threads to 8, overriding Threads=1"));
        assert!(scale.contains("eval_options.txt sets FV_SCALE to 20, overriding FV_SCALE=24"));
    }
}
