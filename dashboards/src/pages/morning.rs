//! The overview's first screen: what the latest night did, what is wrong, and what is going on.

use maud::{Markup, html};
use yonabe_storage::{Night, Problem, State, Timestamp};

use super::frame::Frame;
use super::lines;
use super::parts::{self, prose};
use crate::explain::{night, problem, stage};
use crate::language::{Language, say};
use crate::views::now::Now;
use crate::views::overview::Overview;

const DAY_SECONDS: u64 = 24 * 3600;

pub fn first_screen(view: &Overview, frame: Frame) -> Markup {
    let l = frame.language;
    let offline = l.pick(
        "The server does not answer, so this page may be out of date.",
        "サーバーが応答しないため、この表示は古い可能性があります。",
    );
    html! {
        header {
            @match &view.now.night {
                Some(night) => (latest_night(l, view, night)),
                None => (no_night(l, view)),
            }
            @if !view.lines.is_empty() { (lines::list(l, view.lines.iter())) }
            div #offline .alert hidden { (offline) }
            (to_do(l, view))
            div #now data-live[frame.is_live] { (now(&view.now, frame)) }
        }
    }
}

fn latest_night(l: Language, view: &Overview, night: &Night) -> Markup {
    let number = night.number;
    let its_own = view.generations.iter().filter(|row| row.number >= night.first_generation);
    let findings: Vec<_> = its_own.filter_map(|row| row.finding).collect();
    let problems = view.now.problems.iter().map(|it| &it.problem);
    html! {
        p.dateline { (say!(l, "Night {number}", "第{number}夜")) " · " (parts::time_span(night.started, night.ended)) }
        h1 { (night::headline(l, night, view.now.is_night_under_way())) }
        p.lead #story {
            (night::story(l, night, &findings))
            @if night.promotions > 0 { (l.pick(" ", "")) (night::publication(l, night, problems)) }
        }
    }
}

fn no_night(l: Language, view: &Overview) -> Markup {
    let has_failed = view.now.daemon.as_ref().is_some_and(|it| it.problem.is_some());
    let (english, japanese) = match (&view.status, &view.now.daemon) {
        (Some(_), _) => ("Nothing has been trained yet", "まだ学習していません"),
        (None, _) if has_failed => ("The first start failed", "最初の起動に失敗しました"),
        (None, _) if !view.now.problems.is_empty() => ("The run cannot start", "起動できません"),
        (None, _) if view.now.is_working() => ("The run is starting", "起動中です"),
        (None, _) => ("The run has not begun", "まだ開始されていません"),
    };
    html! { h1 { (l.pick(english, japanese)) } }
}

/// The open problems and any advice, or that there is neither.
fn to_do(l: Language, view: &Overview) -> Markup {
    let problems = &view.now.problems;
    let calm = match view.now.daemon.as_ref().map_or(State::Stopped, |daemon| daemon.state) {
        State::Stopped => l.pick(
            "Nothing is wrong, but yonabe is stopped.",
            "エラーはありませんが、yonabe は停止中です。",
        ),
        _ => l.pick("Nothing is wrong.", "問題はありません。"),
    };
    html! {
        @if let count @ 2.. = problems.len() {
            p { b { (say!(l, "{count} things need your attention.", "要対応が {count} 件あります。")) } }
        }
        @if !problems.is_empty() {
            ul #problems { @for open in problems { (open_problem(l, &open.problem)) } }
        }
        @if let Some((title, remedy)) = view.advice(l) {
            div.alert #advice { b { (title) } p { (prose(&remedy)) } }
        } @else if problems.is_empty() && view.status.is_some() {
            div.alert.calm { b { (calm) } }
        }
    }
}

fn open_problem(l: Language, open: &Problem) -> Markup {
    html! {
        li.alert.problem data-subject=(open.subject) {
            b { (problem::title(l, open)) } " "
            small { (l.pick("since ", "")) (parts::time(open.since)) (l.pick("", " から")) }
            @if !open.cause.is_empty() { pre lang="en" { (open.cause) } }
            p { (prose(problem::next_step(l, open.subject))) }
        }
    }
}

/// A part of a page. Its `data-key` changes when the rest of the overview is out of date.
pub fn now(view: &Now, frame: Frame) -> Markup {
    let (l, stop) = (frame.language, frame.language.pick(". ", "。"));
    let state = view.daemon.as_ref().map_or(State::Stopped, |daemon| daemon.state);
    // A problem's reason is in the list of problems.
    let reason = view.daemon.as_ref().filter(|it| it.problem.is_none()).map(|it| &it.reason);
    let done = view.headway.as_ref().and_then(|it| Some(it.done as f64 / it.total? as f64));
    html! {
        div data-key=(view.key()) {
            p {
                @if !frame.is_live {
                    (l.pick("This report is from ", "このレポートは ")) (parts::time(Timestamp::now())) (l.pick(". ", " 時点のものです。"))
                }
                @if state != State::Working {
                    (stage::daemon(l, state))
                    @if let Some(reason) = reason.filter(|it| state == State::Waiting && !it.is_empty()) {
                        (l.pick(": ", "：")) span lang="en" { (reason) }
                    }
                    (stop)
                }
                @if let Some(days) = idle_days(view) {
                    (say!(l, "No work has been done for {days} days. ", "{days} 日間、学習していません。"))
                }
                @if state == State::Paused { (prose(l.pick("`yonabe resume` goes on. ", "`yonabe resume` で再開します。"))) }
                @if state == State::Stopped && view.problems.is_empty() && frame.is_live {
                    (prose(l.pick("Nothing will be trained until you type `yonabe run`. ", "`yonabe run` を実行するまで学習は行われません。")))
                }
                @if let Some((number, stage)) = view.generation {
                    (parts::generation_link(l, number)) (stage::activity(l, stage, view.is_working()))
                    @if let Some(headway) = &view.headway { (l.pick(": ", "：")) (stage::progress(l, headway)) }
                    (stop)
                }
            }
            @if let Some(queue) = &view.cluster {
                p.note #queue { (say!(l, "On the cluster, {queue}.", "クラスタ：{queue}")) }
            }
            @if let Some((_, stage)) = view.generation.filter(|_| view.is_working()) { (parts::stages(l, stage, done)) }
        }
    }
}

/// "Last night" would mislead when the latest night is days ago.
fn idle_days(view: &Now) -> Option<u64> {
    let last = view.night.as_ref()?.ended?;
    Some(Timestamp::now().since(last).as_secs() / DAY_SECONDS).filter(|&days| days >= 2)
}
