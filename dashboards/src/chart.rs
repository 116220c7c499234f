//! Charts as inline SVG.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::numbers;

/// Small enough that the text is legible when a phone scales it down.
const SIZE: (u32, u32) = (440, 260);
// These are stand-ins, which the style sheet replaces with the theme's colours.
const TEXT: RGBColor = RGBColor(0, 0, 1);
const GRID: RGBColor = RGBColor(0, 0, 2);
const DATA: RGBColor = RGBColor(0, 0, 3);

/// More marks than this would run together.
const MOST_MARKS: usize = 60;

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// Half the height of its error bar. A point that has one is also marked.
    pub error: Option<f64>,
}

pub struct Chart<'a> {
    /// What the vertical axis measures, and what the horizontal one counts.
    pub axes: [&'a str; 2],
    pub points: Vec<Point>,
    /// Named horizontal lines, such as bounds.
    pub levels: Vec<(String, f64)>,
    pub line: Line,
}

/// How a chart's points are joined.
#[derive(Clone, Copy)]
pub enum Line {
    Straight,
    /// Each height holds until the next point, and the last until this place.
    StepsUntil(f64),
    /// They are separate measurements.
    None,
}

impl Chart<'_> {
    /// The chart of whatever is finite; nothing if no point is.
    pub fn render(mut self) -> Markup {
        self.points.retain(|point| point.y.is_finite());
        self.levels.retain(|(_, y)| y.is_finite());
        if self.points.is_empty() {
            return html! {};
        }
        figure(self.axes, |svg| self.draw(svg))
    }

    fn draw(&self, svg: &mut String) -> Drawing {
        let canvas = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let (first, last) = (self.points[0].x, self.points[self.points.len() - 1].x);
        let (left, right) = match self.line {
            Line::Straight => (0.0, last),
            Line::StepsUntil(end) => (0.0, end.max(last)),
            Line::None => (first - 1.0, last + 1.0),
        };
        let is_whole = right.fract() == 0.0 && self.points.iter().all(|it| it.x.fract() == 0.0);
        let right = if is_whole { right.max(1.0) } else { right };
        let ranges = [self.heights(), left..right];
        let (mut chart, font) = (axes(&canvas, self.axes, ranges, is_whole)?, font());

        for (name, y) in &self.levels {
            chart.draw_series(DashedLineSeries::new(
                [(left, *y), (right, *y)],
                5,
                5,
                TEXT.into(),
            ))?;
            chart.draw_series([
                EmptyElement::at((left, *y)) + Text::new(name.clone(), (6, -16), font.clone())
            ])?;
        }
        chart.draw_series(LineSeries::new(self.path(right), DATA.stroke_width(2)))?;
        let marked = self
            .points
            .iter()
            .rev()
            .step_by(self.points.len().div_ceil(MOST_MARKS))
            .filter(|point| point.error.is_some() || self.points.len() == 1);
        chart.draw_series(marked.map(|point| {
            let [low, high] = point.extent();
            ErrorBar::new_vertical(point.x, low, point.y, high, DATA.filled(), 7)
        }))?;
        Ok(canvas.present()?)
    }

    fn path(&self, right: f64) -> Vec<(f64, f64)> {
        let points = self.points.iter();
        match self.line {
            Line::Straight => points.map(|it| (it.x, it.y)).collect(),
            Line::StepsUntil(_) => {
                let ends = points.clone().skip(1).map(|next| next.x).chain([right]);
                points.zip(ends).flat_map(|(it, end)| [(it.x, it.y), (end, it.y)]).collect()
            }
            Line::None => Vec::new(),
        }
    }

    /// A range that holds everything with room to spare, and is never empty.
    fn heights(&self) -> Range<f64> {
        let all = self
            .points
            .iter()
            .flat_map(Point::extent)
            .chain(self.levels.iter().map(|level| level.1));
        let (low, high) =
            all.fold((f64::MAX, f64::MIN), |(low, high), y| (low.min(y), high.max(y)));
        let least = 1e-3 * low.abs().max(high.abs());
        let room = if high - low > least { 0.1 * (high - low) } else { least.max(1.0) };
        low - room..high + room
    }
}

/// A candidate's scores against its teacher's. One that saturates bends away from the diagonal.
pub fn scatter(titles: [&str; 2], scores: &[[f64; 2]]) -> Markup {
    let reach = 1.05 * scores.iter().flatten().map(|score| score.abs()).fold(100.0, f64::max);
    figure(titles, |svg| {
        let canvas = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let mut chart = axes(&canvas, titles, [-reach..reach, -reach..reach], false)?;
        chart.draw_series(DashedLineSeries::new(
            [(-reach, -reach), (reach, reach)],
            5,
            5,
            TEXT.into(),
        ))?;
        let dot = |&[x, y]: &[f64; 2]| Circle::new((x, y), 2, DATA.mix(0.6).filled());
        chart.draw_series(scores.iter().map(dot))?;
        Ok(canvas.present()?)
    })
}

type Drawing<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn figure(titles: [&str; 2], draw: impl FnOnce(&mut String) -> Drawing) -> Markup {
    let mut svg = String::new();
    draw(&mut svg).expect("drawing into a string cannot fail");
    html! { figure.chart role="img" aria-label=(titles.join(" / ")) { (PreEscaped(svg)) } }
}

fn font() -> TextStyle<'static> {
    ("sans-serif", 17).into_font().color(&TEXT)
}

/// With `counts`, the horizontal axis is marked only at whole numbers.
fn axes<'a, 'b>(
    canvas: &'a DrawingArea<SVGBackend<'b>, Shift>,
    [y_title, x_title]: [&str; 2],
    [up, across]: [Range<f64>; 2],
    counts: bool,
) -> Drawing<ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>> {
    let [x_decimals, y_decimals] = [&across, &up]
        .map(|range| (1.0 - (range.end - range.start).log10().floor()).clamp(0.0, 9.0) as usize);
    let show =
        |value: f64, decimals: usize| format!("{:.decimals$}", value + 0.0).replace('-', "−");
    let x_label = |&x: &f64| match counts {
        true if (x - x.round()).abs() > 1e-6 => String::new(),
        true => numbers::count(x.round() as u64),
        false => show(x, x_decimals),
    };
    // Labels with a sign or with decimals are wide.
    let x_labels = if counts { 7 } else { 5 };
    let mut chart = ChartBuilder::on(canvas)
        .margin_top(8)
        .margin_right(22)
        .x_label_area_size(50)
        .y_label_area_size(80)
        .build_cartesian_2d(across, up)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .axis_style(GRID)
        .label_style(font())
        .x_desc(x_title)
        .y_desc(y_title)
        .x_labels(x_labels)
        .y_labels(7)
        .x_label_formatter(&x_label)
        .y_label_formatter(&|&y| show(y, y_decimals))
        .draw()?;
    Ok(chart)
}

impl Point {
    pub fn new(x: u64, y: f64) -> Self {
        Self { x: x as f64, y, error: None }
    }

    fn extent(&self) -> [f64; 2] {
        let error = self.error.filter(|error| error.is_finite()).unwrap_or(0.0);
        [self.y - error, self.y + error]
    }
}
