//! What each problem is, and what to do about it.

use yonabe_storage::{Problem, Subject};

use crate::language::Language;

pub fn title(l: Language, Problem { subject, name, .. }: &Problem) -> String {
    let (english, japanese) = match subject {
        Subject::Killed => (
            "The daemon was killed, or the machine went down",
            "デーモンが強制終了されたか、マシンが停止しました",
        ),
        Subject::Stopped => ("The daemon stopped with an error", "デーモンがエラーで停止しました"),
        Subject::Disk => ("There is no room on the disk", "ディスクの空きが足りません"),
        Subject::Settings => ("The settings file is refused", "設定ファイルに誤りがあります"),
        Subject::Teacher => {
            ("The teacher crashes or hangs", "教師エンジンが異常終了するか、応答しません")
        }
        Subject::Trainer => ("Training fails", "学習に失敗しています"),
        Subject::Generation => ("A generation broke off", "世代の処理がエラーで中断しました"),
        Subject::Games => ("Self-play games end in faults", "自己対局が異常終了しています"),
        Subject::Site => {
            ("The run's own site cannot be written", "ローカルのサイトに書き込めません")
        }
        Subject::Target => ("Publishing fails", "公開に失敗しています"),
        Subject::Held => (
            "A target has something that yonabe will not replace unasked",
            "公開先に、無断では置き換えられないファイルがあります",
        ),
        Subject::Approval => {
            ("A new champion waits for your approval", "新しいチャンピオンが承認を待っています")
        }
        Subject::Webhook => ("The webhook fails", "Webhook の送信に失敗しています"),
        Subject::Anchor => ("An anchor cannot be played", "基準エンジンと対局できません"),
        Subject::Report => ("The report cannot be written", "レポートを書き出せません"),
        Subject::Inbox => {
            ("A file from the inbox could not be used", "inbox のファイルを読み込めませんでした")
        }
        Subject::Restart => {
            ("An edited setting needs a restart", "設定の変更を反映するには再起動が必要です")
        }
    };
    let separator = if name.is_empty() { "" } else { l.pick(": ", "：") };
    format!("{}{separator}{name}", l.pick(english, japanese))
}

pub fn next_step(l: Language, subject: Subject) -> &'static str {
    let (english, japanese) = match subject {
        Subject::Killed => (
            "Start `yonabe run` again. It goes on where it was.",
            "`yonabe run` をもう一度実行してください。中断したところから再開します。",
        ),
        Subject::Stopped => (
            "Fix the cause, check with `yonabe doctor`, and start `yonabe run` again.",
            "原因を取り除き、`yonabe doctor` で確認してから `yonabe run` を実行してください。",
        ),
        Subject::Disk => (
            "Make room, or change `disk.budget` or `disk.min_free`. Work then goes on by itself.",
            "空きを作るか、`disk.budget` または `disk.min_free` を変更してください。自動で再開します。",
        ),
        Subject::Settings => (
            "Fix `yonabe.toml`. Until then its edits have no effect, and `yonabe run` cannot start.",
            "`yonabe.toml` を修正してください。それまで変更は反映されず、`yonabe run` も起動できません。",
        ),
        Subject::Teacher => (
            "Try it with `yonabe doctor`, and check its net, its options and the free memory.",
            "`yonabe doctor` で試し、評価関数ファイル、オプション、空きメモリを確認してください。",
        ),
        Subject::Trainer => (
            "Check the `[train]` settings, and try them with `yonabe doctor`.",
            "`[train]` の設定を確認し、`yonabe doctor` で試してください。",
        ),
        Subject::Generation => (
            "A running daemon tries again by itself. If this stays, fix the cause.",
            "実行中のデーモンは自動で再試行します。解消しない場合は原因を取り除いてください。",
        ),
        Subject::Games => (
            "Run `yonabe verify`. If the files are sound, report this as a bug, with the log.",
            "`yonabe verify` を実行してください。ファイルに問題がなければ、ログを添えて不具合を報告してください。",
        ),
        Subject::Site => (
            "Fix the cause, and run `yonabe publish`.",
            "原因を取り除き、`yonabe publish` を実行してください。",
        ),
        Subject::Target => (
            "Fix the cause, or the target in `yonabe.toml`. Then `yonabe publish` tries at once; a run also tries by itself.",
            "原因を取り除くか、`yonabe.toml` の公開先を修正してください。`yonabe publish` ですぐに試せます。学習中は自動でも再試行します。",
        ),
        Subject::Held => (
            "Leave it, or replace it with `yonabe publish --force`.",
            "そのままにするか、`yonabe publish --force` で置き換えてください。",
        ),
        Subject::Approval => (
            "Play it on the run's own site, and run `yonabe publish` to send it to the targets.",
            "ローカルのサイトで指してみて、よければ `yonabe publish` で公開してください。",
        ),
        Subject::Webhook => (
            "Check `publish.webhook`. Its messages are kept, and sent once it works.",
            "`publish.webhook` を確認してください。通知は保存され、復旧後に送信されます。",
        ),
        Subject::Anchor => (
            "Fix its entry in `gate.anchors`, or remove it. Training goes on.",
            "`gate.anchors` の該当項目を修正するか、削除してください。学習は続きます。",
        ),
        Subject::Report => (
            "Fix the cause. The daemon tries again after each generation.",
            "原因を取り除いてください。世代が終わるたびに再試行します。",
        ),
        Subject::Inbox => (
            "Fix it and move it back to `inbox`, or delete it from `inbox/failed`.",
            "修正して `inbox` に戻すか、`inbox/failed` から削除してください。",
        ),
        Subject::Restart => (
            "Run `yonabe stop`, and then `yonabe run`.",
            "`yonabe stop` のあと、`yonabe run` を実行してください。",
        ),
    };
    l.pick(english, japanese)
}
