//! A generation's games and training, in figures.

use maud::{Markup, html};
use yonabe_records::Band;
use yonabe_storage::Training;

use super::parts;
use crate::chart::{Chart, Line, Point};
use crate::language::{Language, say};
use crate::numbers::{self, count, percent};
use crate::views::generation::GameSample;

pub fn lengths(l: Language, GameSample { lengths, duplicates, .. }: &GameSample) -> Markup {
    const STEP: usize = 40;
    let within = |from: usize| lengths.iter().filter(|&&moves| moves / STEP == from / STEP).count();
    let games = lengths.len();
    html! {
        @if let Some(&longest) = lengths.iter().max() {
            section {
                h2 { (l.pick("Lengths of games", "手数の分布")) }
                table {
                    thead { tr { th { (l.pick("Moves", "手数")) } th.wide colspan="2" { (say!(l, "In the first {games} games", "最初の {games} 局のうち")) } } }
                    @for from in (0..=longest).step_by(STEP).filter(|&from| within(from) > 0) {
                        tr {
                            td { (from) "–" (from + STEP - 1) }
                            td.wide { (parts::bar(within(from) as f64, games as f64)) }
                            td { (within(from)) }
                        }
                    }
                }
                p.note { (say!(l, "Duplicates among them: {duplicates}.", "重複した棋譜：{duplicates} 局")) }
            }
        }
    }
}

pub fn bands(l: Language, bands: &[Band]) -> Markup {
    let stored: u64 = bands.iter().map(|band| band.stored).sum();
    let sampled: u64 = bands.iter().map(|band| band.sampled).sum();
    let share = |part, whole| {
        html! { td { (count(part)) " " small { (percent(part, whole)) } (parts::bar(part as f64, whole as f64)) } }
    };
    html! {
        @if !bands.is_empty() {
            section {
                h2 { (l.pick("Labels by score", "評価値ごとのラベル数")) }
                table.bands {
                    thead { tr { th { (l.pick("Score (cp)", "評価値 (cp)")) } th { (l.pick("Stored", "保存")) } th { (l.pick("Trained on", "学習に使用")) } } }
                    @for band in bands {
                        tr { td { (in_centipawns(&band.name)) } (share(band.stored, stored)) (share(band.sampled, sampled)) }
                    }
                }
            }
        }
    }
}

/// A band's name has its limits on the engine's scale, as in `300–800`.
fn in_centipawns(name: &str) -> String {
    let letters: Vec<_> = name.chars().collect();
    let parts = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let convert = |part: String| match part.parse::<u32>() {
        Ok(limit) => format!("{:.0}", numbers::centipawns(limit.into())),
        Err(_) => part,
    };
    parts.map(String::from_iter).map(convert).collect()
}

pub fn losses(l: Language, training: &Training) -> Markup {
    let holdout = l.pick("held out", "検証用");
    let chart = Chart {
        axes: [l.pick("Loss", "損失"), l.pick("Positions trained on", "学習した局面数")],
        points: training.loss_curve.iter().map(|it| Point::new(it.positions, it.loss)).collect(),
        levels: training.holdout_loss.map(|loss| (holdout.into(), loss)).into_iter().collect(),
        line: Line::Straight,
    };
    html! {
        section {
            h2 { (l.pick("Training", "学習")) }
            (parts::figures(&[
                (l.pick("Positions", "局面数"), count(training.positions)),
                (l.pick("Time", "時間"), numbers::duration(l, training.seconds)),
                (l.pick("Holdout loss", "検証損失"), training.holdout_loss.map_or(numbers::NONE.into(), numbers::real)),
            ]))
            (chart.render())
        }
    }
}
