//! A page of line charts that stands alone, for work outside a run.

use maud::{DOCTYPE, PreEscaped, html};

use crate::chart::{Chart, Line, Point};

const STYLE: &str = include_str!("../assets/style.css");
const GRID: &str =
    "main { display: grid; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)) }";

/// A chart for each named series of `[x, y]`, where x counts `unit`.
pub fn plots<'a>(
    title: &str,
    unit: &str,
    series: impl Iterator<Item = (&'a str, Vec<[f64; 2]>)>,
) -> String {
    let chart = |(name, points): (&str, Vec<[f64; 2]>)| {
        let points = points.into_iter().map(|[x, y]| Point { x, y, error: None }).collect();
        Chart { axes: [name, unit], points, levels: Vec::new(), line: Line::Straight }.render()
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; title { (title) } style { (PreEscaped(STYLE)) (GRID) } }
            body { h1 { (title) } main { @for one in series { (chart(one)) } } }
        }
    };
    page.into_string()
}
