//! The stages, and what the daemon is doing.

use yonabe_storage::{Stage, StageProgress, State};

use crate::language::{Language, say};
use crate::numbers::{count, duration};

pub fn name(l: Language, stage: Stage) -> String {
    let japanese = match stage {
        Stage::SelfPlay => "自己対局",
        Stage::Relabel => "ラベル付け",
        Stage::Train => "学習",
        Stage::Gate => "昇格判定",
        Stage::Publish => "公開",
        Stage::Anchors => "棋力測定",
        Stage::Done => "完了",
    };
    l.pick(stage.to_string(), japanese.into())
}

/// What follows "Generation 7", with no full stop.
pub fn activity(l: Language, stage: Stage, is_working: bool) -> String {
    let english = match stage {
        Stage::SelfPlay => "playing its games",
        Stage::Relabel => "being labelled by the teacher",
        Stage::Train => "training its candidate",
        Stage::Gate => "at the gate",
        Stage::Publish => "publishing",
        Stage::Anchors => "playing the anchors",
        Stage::Done => "done",
    };
    let stage = name(l, stage);
    if is_working {
        say!(l, " is {english}", "は{stage}の最中です")
    } else {
        say!(
            l,
            " is unfinished, and will go on from its {stage} stage",
            "は未完了で、{stage}から再開します"
        )
    }
}

pub fn daemon(l: Language, state: State) -> &'static str {
    match state {
        State::Working => l.pick("The daemon is working", "デーモンは稼働中です"),
        State::Paused => l.pick("The daemon is paused", "デーモンは一時停止中です"),
        State::Waiting => l.pick("The daemon is waiting", "デーモンは待機中です"),
        State::Stopped | State::Killed => {
            l.pick("No daemon is running", "デーモンは動いていません")
        }
    }
}

pub fn progress(l: Language, progress: &StageProgress) -> String {
    let StageProgress { unit, done, total, seconds_left, note } = progress;
    let (done, counter) = (count(*done), if unit == "games" { "局" } else { "局面" });
    let mut text = match total.map(count) {
        Some(total) => say!(l, "{done} of {total} {unit}", "{done} / {total} {counter}"),
        None => say!(l, "{done} {unit}", "{done} {counter}"),
    };
    text.extend(
        seconds_left.map(|it| duration(l, it)).map(|it| say!(l, ", {it} left", "、残り {it}")),
    );
    format!("{text} {note}").trim_end().into()
}
