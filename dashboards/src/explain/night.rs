//! What a night did.

use std::collections::BTreeMap;

use yonabe_storage::{Night, OWN_SITE, Problem, Subject};

use super::verdict::Finding;
use crate::language::{Language, say};
use crate::numbers::{NONE, elo, plural};

pub fn headline(l: Language, night: &Night, is_under_way: bool) -> String {
    let gain = elo(night.elo, night.elo_error);
    let (when, ja) = if is_under_way {
        ("Tonight so far", "今夜ここまで")
    } else {
        ("Last night", "昨夜")
    };
    let promotions = plural(l, night.promotions.into(), "promotion", "回");
    let what = match (night.generations, night.promotions, night.elo) {
        (0, ..) => l.pick("no generation finished", "完了した世代なし").into(),
        _ if night.verdicts.is_empty() => l.pick("the work failed", "エラーで中断").into(),
        (_, 0, _) => l.pick("no gain", "向上なし").into(),
        (_, _, None) => say!(l, "{promotions}", "昇格 {promotions}"),
        _ => format!("{gain}\u{a0}Elo"),
    };
    say!(l, "{when}: {what}", "{ja}：{what}")
}

/// For a list.
pub fn gain(l: Language, night: &Night) -> String {
    match (night.promotions, night.elo) {
        (0, _) => NONE.into(),
        (_, None) => l.pick("not measured", "未測定").into(),
        _ => elo(night.elo, night.elo_error),
    }
}

/// What its generations came to, and how the gain was measured or why there is none. `findings` are
/// those of its latest generations.
pub fn story(l: Language, night: &Night, findings: &[Finding]) -> String {
    let generations = plural(l, night.generations.into(), "generation", "世代");
    let promotions = plural(l, night.promotions.into(), "promotion", "回");
    if night.verdicts.is_empty() {
        return l
            .pick(
                "No candidate has reached a verdict, so your site keeps the engine that it had.",
                "判定まで進んだ候補がないため、サイトのエンジンは以前のままです。",
            )
            .into();
    }
    if night.promotions == 0 {
        let reasons = reasons(l, night, findings);
        return say!(
            l,
            "In {generations} no candidate proved stronger than the champion, so nothing new went live. {reasons}",
            "{generations}を終えましたが、チャンピオンより強いと確認できた候補がなく、新たに公開したものはありません。{reasons}",
        );
    }
    let games = plural(l, night.games, "direct game", "局");
    let mut sentences = vec![say!(
        l,
        "{generations}, {promotions}.",
        "{generations}を終え、{promotions}昇格しました。"
    )];
    sentences.push(match night.elo {
        Some(_) => say!(
            l,
            "The gain is from {games} against the champion that the night began with.",
            "上の数値は、その夜の開始時のチャンピオンとの直接対局 {games}で測ったものです。",
        ),
        None => l
            .pick(
                "The anchor games that measure the gain have not been played.",
                "向上幅を測る対局はまだ行われていません。",
            )
            .into(),
    });
    if let Some((gain, error)) = night.elo.zip(night.elo_error) {
        let (least, most) = (gain - error, gain + error);
        if least <= 0.0 {
            sentences.push(
                l.pick("So far it is within its error.", "現時点では誤差の範囲内です。").into(),
            );
        } else if least < gain / 2.0 {
            sentences.push(say!(
                l,
                "The engine is stronger, by anything from {least:.0} to {most:.0} Elo.",
                "強くなったのは確かですが、伸び幅は {least:.0}〜{most:.0} Elo と不確かです。",
            ));
        }
    }
    l.paragraph(sentences)
}

fn reasons(l: Language, night: &Night, findings: &[Finding]) -> String {
    let mut counts = BTreeMap::<_, u32>::new();
    findings.iter().for_each(|it| *counts.entry(it.label(l)).or_default() += 1);
    let each =
        counts.iter().map(|(label, count)| say!(l, "{count} × {label}", "{label} {count} 件"));
    let (each, known) = (each.collect::<Vec<_>>().join(l.pick(", ", "、")), findings.len());
    if known < night.generations as usize {
        say!(l, "The last {known}: {each}.", "直近 {known} 世代の内訳：{each}。")
    } else {
        say!(l, "Why: {each}.", "内訳：{each}。")
    }
}

/// Where the night's champion has got to. The run's own site is no host, so it is not "live".
pub fn publication<'a>(
    l: Language,
    night: &Night,
    problems: impl Iterator<Item = &'a Problem>,
) -> String {
    let has_it = |target: &&String| night.last_champion == night.went_live[*target].into();
    let (own, targets): (Vec<_>, Vec<_>) =
        night.went_live.keys().filter(has_it).partition(|name| *name == OWN_SITE);
    let mut sentences = vec![match (own.is_empty(), quoted(l, &targets)) {
        (_, names) if !targets.is_empty() => {
            say!(
                l,
                "The new champion went live on {names}.",
                "新しいチャンピオンを{names}に公開しました。"
            )
        }
        (false, _) => l
            .pick(
                "The new champion is on the run's own site.",
                "新しいチャンピオンはローカルのサイトに反映済みです。",
            )
            .into(),
        (true, _) => l
            .pick(
                "The new champion is not published yet.",
                "新しいチャンピオンはまだ公開されていません。",
            )
            .into(),
    }];
    sentences.extend(problems.filter_map(|Problem { subject, name, .. }| {
        match subject {
            Subject::Approval => Some(
                l.pick(
                    "It goes to the targets once you approve it.",
                    "承認すると公開先に送られます。",
                )
                .into(),
            ),
            Subject::Target | Subject::Held if !targets.contains(&name) => {
                Some(say!(l, "It has not reached “{name}”.", "「{name}」にはまだ届いていません。"))
            }
            _ => None,
        }
    }));
    l.paragraph(sentences)
}

/// The names of targets, which could pass for words of the sentence.
pub fn quoted(l: Language, names: &[&String]) -> String {
    l.list(names.iter().map(|name| say!(l, "“{name}”", "「{name}」")))
}
