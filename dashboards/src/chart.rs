//! Line charts as inline SVG.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

use crate::words;

/// Small enough that the text is legible when a phone scales it down.
const SIZE: (u32, u32) = (440, 230);
// These are stand-ins, which the style sheet replaces with the theme's colours.
const TEXT: RGBColor = RGBColor(0, 0, 1);
const GRID: RGBColor = RGBColor(0, 0, 2);
const DATA: RGBColor = RGBColor(0, 0, 3);

/// A value at some count: of generations, positions or pairs.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: u64,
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
}

impl Chart<'_> {
    /// The chart of whatever is finite; nothing if no point is.
    pub fn render(mut self) -> Markup {
        self.points.retain(|point| point.y.is_finite());
        self.levels.retain(|(_, y)| y.is_finite());
        if self.points.is_empty() {
            return html! {};
        }
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        let caption = self.axes.join(" by ");
        html! {
            figure {
                figcaption { (caption) }
                div role="img" aria-label=(caption) { (PreEscaped(svg)) }
            }
        }
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let canvas = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let (right, heights) =
            (self.points.iter().fold(1, |most, point| most.max(point.x)), self.heights());
        let decimals =
            (1.0 - (heights.end - heights.start).log10().floor()).clamp(0.0, 9.0) as usize;
        let font = ("sans-serif", 17).into_font().color(&TEXT);

        let mut chart = ChartBuilder::on(&canvas)
            .margin_top(8)
            .margin_right(22)
            .x_label_area_size(24)
            .y_label_area_size(56)
            .build_cartesian_2d(0..right, heights)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(font.clone())
            .x_labels(7)
            .y_labels(7)
            .x_label_formatter(&|&x| words::count(x))
            .y_label_formatter(&|y| format!("{y:.decimals$}").replace('-', "−"))
            .draw()?;

        for (name, y) in &self.levels {
            chart.draw_series(DashedLineSeries::new([(0, *y), (right, *y)], 5, 5, TEXT.into()))?;
            chart.draw_series([
                EmptyElement::at((0, *y)) + Text::new(name.clone(), (6, -16), font.clone())
            ])?;
        }
        let line = self.points.iter().map(|point| (point.x, point.y));
        chart.draw_series(LineSeries::new(line, DATA.stroke_width(2)))?;
        let marked =
            self.points.iter().filter(|point| point.error.is_some() || self.points.len() == 1);
        chart.draw_series(marked.map(|point| {
            let [low, high] = point.extent();
            ErrorBar::new_vertical(point.x, low, point.y, high, DATA.filled(), 7)
        }))?;
        Ok(canvas.present()?)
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

impl Point {
    pub const fn new(x: u64, y: f64) -> Self {
        Self { x, y, error: None }
    }

    fn extent(&self) -> [f64; 2] {
        let error = self.error.filter(|error| error.is_finite()).unwrap_or(0.0);
        [self.y - error, self.y + error]
    }
}
