//! What `yonabe` does with no arguments, which is how a double click starts it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use anyhow::{Context, bail, ensure};
use yonabe_stage::CommandLine;
use yonabe_storage::Run;

use crate::commands::USUAL_DIR;
use crate::config::Config;
use crate::output::console::{remark, say};
use crate::output::prompt::{Prompt, has_terminal, pick, plain};
use crate::platform;

/// Explains the program. In a window that would close at once, it offers to `perform` `init` and `run`.
pub fn run(perform: impl Fn(&str) -> ExitCode) -> ExitCode {
    say!("{}", explanation(&name_to_type()));
    if !(has_terminal() && platform::has_own_window()) {
        return ExitCode::SUCCESS;
    }
    let status = offer_to_start(perform).unwrap_or_else(|error| {
        remark!("error: {error:#}");
        ExitCode::FAILURE
    });
    say!(
        "\n{}",
        pick("Press Enter to close this window.", "Enter を押すと、このウィンドウを閉じます。")
    );
    // Whatever comes, or fails to, the window is to close.
    let _ = io::stdin().read_line(&mut String::new());
    status
}

fn explanation(yonabe: &str) -> String {
    let version = env!("CARGO_PKG_VERSION");
    pick(
        format!(
            "\
yonabe {version} trains a shogi net overnight, and publishes each stronger one to your website.
It is run from a terminal:

  {yonabe} init      asks a few questions, and writes the settings
  {yonabe} doctor    tries them, and says what a night can bring
  {yonabe} run       trains until Ctrl-C, and prints the address of its dashboards
  {yonabe} status    says what the night has brought
  {yonabe} --help    lists every command

All that it makes is in the folder {USUAL_DIR}. README.md is the manual; 日本語の手引きは docs/guide.ja.md です。
To play against it in a shogi GUI, register yonabe-usi there, and not this program."
        ),
        format!(
            "\
yonabe {version} は、夜のあいだに将棋の評価関数を学習し、強くなったものをあなたのサイトに公開します。
ターミナルから次のように使います。

  {yonabe} init      いくつかの質問に答えて、設定ファイルを作ります
  {yonabe} doctor    設定を確かめ、一晩で見込める成果を予測します
  {yonabe} run       Ctrl-C を押すまで学習します。ダッシュボードのアドレスも表示します
  {yonabe} status    一晩の成果を表示します
  {yonabe} --help    コマンドの一覧を表示します

作られるものはすべて {USUAL_DIR} フォルダーに入ります。手引きは docs/guide.ja.md です。
将棋所や ShogiHome に登録するのは、このプログラムではなく yonabe-usi です。"
        ),
    )
}

/// A program that has only been unpacked is not on `PATH`, and neither `sh` nor PowerShell looks here.
fn name_to_type() -> String {
    match CommandLine::new("yonabe").find() {
        Some(_) => "yonabe".into(),
        None => Path::new(".").join("yonabe").display().to_string(),
    }
}

fn offer_to_start(perform: impl Fn(&str) -> ExitCode) -> anyhow::Result<ExitCode> {
    // Not the working directory, which is Windows' own if the program was started from a search.
    let home = env::current_exe()?.parent().map(PathBuf::from).context("it is in no folder")?;
    let is_temporary = env::temp_dir()
        .canonicalize()
        .is_ok_and(|temporary| home.canonicalize().is_ok_and(|home| home.starts_with(temporary)));
    ensure!(
        !is_temporary,
        pick(
            "this is a temporary folder, where a run would be lost; extract the whole zip file first",
            "一時フォルダーの中なので、学習の結果が失われます。先に zip ファイルを「すべて展開」してください",
        )
    );
    let dir = home.join(USUAL_DIR);
    let shown = dir.display();
    let question = pick(
        format!("Train now, in {shown}? Answer y or n."),
        format!("今すぐ {shown} で学習を始めますか。y か n を入力してください。"),
    );
    let is_yes = |answer: &str| match plain(answer).as_str() {
        "y" | "yes" | "はい" => Ok(true),
        "n" | "no" | "いいえ" => Ok(false),
        _ => bail!(pick("Answer y or n.", "y か n を入力してください。")),
    };
    if !Prompt::at_terminal(|prompt| prompt.ask(&question, "n", is_yes))? {
        return Ok(ExitCode::SUCCESS);
    }
    env::set_current_dir(&home).with_context(|| format!("cannot enter {}", home.display()))?;
    let is_set_up = Run::inspect(&dir)? || Config::path(&dir).exists();
    let status = if is_set_up { ExitCode::SUCCESS } else { perform("init") };
    Ok(if status == ExitCode::SUCCESS { perform("run") } else { status })
}
