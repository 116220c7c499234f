//! What `init` asks. Each answer fills in a line of the template, and is checked as the file would be.

use std::path::Path;

use anyhow::{Context, ensure};
use toml::Value;
use yonabe_stage::{CommandLine, expand_home};

use crate::config::{Config, ConfigFile, TEMPLATE};
use crate::named_teacher::NamedTeacher;
use crate::output::prompt::{Prompt, pick, plain};

/// Gives the text of the settings file.
pub(super) fn ask(prompt: &mut Prompt) -> anyhow::Result<String> {
    let opening = pick(
        "Four questions. Enter takes the answer in brackets, and all can be changed later.",
        "質問は 4 つです。Enter だけ押すと [ ] の中の答えになります。どれも後から変更できます。",
    );
    writeln!(prompt.output, "{opening}")?;
    [teacher, hours, threads, site]
        .iter()
        .try_fold(TEMPLATE.into(), |text: String, ask| ask(prompt, &text))
}

fn teacher(prompt: &mut Prompt, text: &str) -> anyhow::Result<String> {
    let question = pick(
        "What should teach your net? hao and suisho5 are strong public nets, of which the first run\n\
         downloads 24 MB. Or give the path of a net or a USI engine, or none, which learns slowly.",
        "教師を選んでください。hao（Háo）と suisho5（水匠5）は公開されている強い評価関数で、初回に 24 MB を\n\
         ダウンロードします。評価関数や USI エンジンのパス、none（教師なし。なかなか強くなりません）も使えます。",
    );
    prompt.ask(question, "hao", |answer| {
        let (name, file) = (plain(answer), expand_home(unquoted(answer)));
        let command = if name == "none" {
            return Ok(text.into());
        } else if file.is_file() {
            absolute(&file)?
        } else if NamedTeacher::is_name(&name) {
            name
        } else {
            let program = CommandLine::parse(answer, Path::new("."))?.find();
            ensure!(
                program.is_some(),
                pick("There is no such file.", "そのファイルは見つかりません。")
            );
            answer.into()
        };
        // It refuses an archive that is not a whole teacher's.
        NamedTeacher::find(&command)?;
        fill(text, "command", Value::from(command))
    })
}

fn hours(prompt: &mut Prompt, text: &str) -> anyhow::Result<String> {
    let question = pick(
        "When may it work? Give hours such as 23:00-07:00, or any, for whenever it has been started.\n\
         It keeps the machine awake while it works, but cannot wake it when its hours begin.",
        "学習してよい時間帯を 23:00-07:00 のように入力してください。any なら起動している間はいつでも学習します。\n\
         学習中はスリープを防ぎますが、時間帯が始まってもスリープ中の PC を起こすことはできません。",
    );
    prompt.ask(question, "any", |answer| {
        let answer = plain(answer);
        if answer == "any" {
            return Ok(text.into());
        }
        let times =
            answer.split_once(['-', '~']).and_then(|(a, b)| time_of_day(a).zip(time_of_day(b)));
        let (start, end) = times.filter(|(start, end)| start != end).context(pick(
            "Give two different times, as in 23:00-07:00.",
            "23:00-07:00 のように、異なる 2 つの時刻を入力してください。",
        ))?;
        fill(text, "windows", format!("[{{ start = \"{start}\", end = \"{end}\" }}]"))
    })
}

/// `7` and `7:00` are both `07:00`, and `24` is midnight.
fn time_of_day(text: &str) -> Option<String> {
    let (hour, minute) = text.trim().split_once(':').unwrap_or((text.trim(), "0"));
    let (hour, minute): (u8, u8) = (hour.parse().ok()?, minute.parse().ok()?);
    (hour <= 24 && minute < 60).then(|| format!("{:02}:{minute:02}", hour % 24))
}

fn threads(prompt: &mut Prompt, text: &str) -> anyhow::Result<String> {
    let cores = Config::default().threads();
    let question = pick(
        format!(
            "How many threads may it use? This machine has {cores}. It gives way to your other work."
        ),
        format!(
            "使うスレッドの数を入力してください。この PC には {cores} あります。ほかの作業が優先されます。"
        ),
    );
    prompt.ask(&question, "all", |answer| match plain(answer).as_str() {
        "all" => Ok(text.into()),
        number => {
            let count = number.parse::<u32>().ok().filter(|&count| count > 0);
            let refusal = pick("Give a number from 1 up.", "1 以上の数を入力してください。");
            fill(text, "threads", count.context(refusal)?)
        }
    })
}

fn site(prompt: &mut Prompt, text: &str) -> anyhow::Result<String> {
    let question = pick(
        "Where should each stronger net be published? Give a folder or a git remote, or none.\n\
         The run keeps a site in its own folder in any case.",
        "強くなった評価関数の公開先を、フォルダーか git のリモートで入力してください。none なら公開しません。\n\
         どの場合も、学習用フォルダーの中の site にはサイト一式ができます。",
    );
    let (mut text, is_git) = prompt.ask(question, "none", |answer| {
        let place = unquoted(answer);
        let is_git = place.starts_with("git@") || place.ends_with(".git") || place.contains("://");
        let (key, value) = match place {
            _ if plain(place) == "none" => return Ok((text.into(), false)),
            _ if is_git && !expand_home(place).exists() => ("git", place.into()),
            _ => {
                let path = expand_home(place);
                ensure!(
                    !path.is_file(),
                    pick("That is a file.", "それはフォルダーではありません。")
                );
                (if is_git { "git" } else { "directory" }, absolute(&path)?)
            }
        };
        Ok((
            append(&format!("{text}\n[[publish.targets]]\nname = \"web\"\n"), key, &value)?,
            is_git,
        ))
    })?;
    if is_git {
        let question = pick("Which branch is your site?", "サイトのブランチはどれですか。");
        text = prompt.ask(question, "gh-pages", |answer| append(&text, "branch", answer))?;
        let question =
            pick("Which folder in it may yonabe use?", "その中のどのフォルダーに置きますか。");
        text = prompt.ask(question, "shogi", |answer| match answer {
            "." | "/" => Ok(text.clone()),
            _ => append(&text, "folder", answer),
        })?;
    }
    Ok(text)
}

/// Explorer's "Copy as path", and dropping a file on a terminal, put quotes around it.
fn unquoted(answer: &str) -> &str {
    let within = |quote| answer.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or(within('\'')).unwrap_or(answer)
}

/// So that the daemon finds it wherever it is started.
fn absolute(path: &Path) -> anyhow::Result<String> {
    Ok(std::path::absolute(path)?.to_str().context("its full path is not Unicode")?.into())
}

/// Puts a setting in the place of the first example of its key.
fn fill(text: &str, key: &str, value: impl std::fmt::Display) -> anyhow::Result<String> {
    let example = text.find(&format!("#e.g. {key} = ")).expect("the template shows every key");
    let (before, rest) = text.split_at(example);
    let (_, after) = rest.split_once('\n').expect("its lines are ended");
    checked(format!("{before}{key} = {value}\n{after}"))
}

/// Adds a setting to the last table.
fn append(text: &str, key: &str, value: &str) -> anyhow::Result<String> {
    checked(format!("{text}{key} = {}\n", Value::from(value)))
}

fn checked(text: String) -> anyhow::Result<String> {
    ConfigFile::check(&text).map(|()| text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The settings that these lines lead to, and how many of them were asked for.
    fn answer(lines: &[&str]) -> anyhow::Result<(serde_json::Value, usize)> {
        let (input, mut output) = (lines.join("\r\n") + "\r\n", Vec::new());
        let text = ask(&mut Prompt { input: &mut input.as_bytes(), output: &mut output })?;
        let settings = serde_json::to_value(toml::from_str::<Config>(&text)?)?;
        Ok((settings, String::from_utf8(output)?.matches("] > ").count()))
    }

    #[test]
    fn enter_alone_gives_a_strong_teacher_and_changes_nothing_else() {
        let mut expected = serde_json::to_value(Config::default()).unwrap();
        assert_eq!(answer(&["none", "", "", ""]).unwrap().0, expected);
        expected["teacher"]["command"] = "hao".into();
        assert_eq!(answer(&[""; 4]).unwrap().0, expected);
    }

    #[test]
    fn paths_are_kept_as_they_were_pasted_and_full_width_input_is_understood() {
        let folder = tempfile::Builder::new().prefix("将棋 it's ").tempdir().unwrap();
        let (net, site) = (folder.path().join("nn.bin"), folder.path().join(r"new\table"));
        std::fs::write(&net, "").unwrap();
        let lines = [&format!("\"{}\"", net.display()), "ＡＮＹ", "３", site.to_str().unwrap()];
        let (settings, _) = answer(&lines).unwrap();
        assert_eq!(
            (&settings["teacher"]["command"], &settings["threads"]),
            (&json!(net), &json!(3))
        );
        assert_eq!(settings["publish"]["targets"][0]["directory"], json!(site));
    }

    #[test]
    fn hours_are_read_as_people_write_them() {
        let text = TEMPLATE.replace("#e.g. zone", "zone");
        for typed in
            ["23:00-07:00\n", "23 - 7\n", "２３：００〜７：００\n", "25-7\n7-7\nnight\n23-7\n"]
        {
            let mut prompt = Prompt { input: &mut typed.as_bytes(), output: &mut Vec::new() };
            let filled = hours(&mut prompt, &text).unwrap();
            assert!(
                filled.contains("\nwindows = [{ start = \"23:00\", end = \"07:00\" }]\n"),
                "{typed}"
            );
        }
    }

    #[test]
    fn an_answer_that_the_settings_would_refuse_is_asked_for_again() {
        let lines = [
            ["no-such-engine", "SUISHO5", "", "0", "5000", "2"].as_slice(),
            &["https://me:secret@localhost/a.git", "git@localhost:a.git", "main", "../up", ""],
        ]
        .concat();
        let (settings, asked) = answer(&lines).unwrap();
        assert_eq!((asked, &settings["teacher"]["command"]), (lines.len(), &json!("suisho5")));
        let target = ["git", "branch", "folder"].map(|key| &settings["publish"]["targets"][0][key]);
        assert_eq!(target, ["git@localhost:a.git", "main", "shogi"]);
    }

    #[test]
    fn the_end_of_the_input_is_no_answer() {
        assert!(answer(&["hao"]).is_err());
    }
}
