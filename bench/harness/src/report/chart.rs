//! Every cell's ratio as a dot, on one line for each operation and dimension.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::tables::DIMENSIONS;
use crate::results::{CellResult, Operation};

const COLORS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
const CAPTION: &str =
    "Speed over the fastest peer. Dot: a cell. Thick bar: the mean. Grey bar: the target.";

/// The chart as an SVG document. The horizontal axis is logarithmic.
pub fn svg(results: &[CellResult]) -> Result<String> {
    let ratios = || results.iter().filter_map(CellResult::ratio).map(f64::log2);
    let span = ratios().fold(-1.0, f64::min).floor()..ratios().fold(3.0, f64::max).ceil();
    let bottom = -(Operation::ALL.len() as f64) + 0.5;
    let mut svg = String::new();
    {
        let canvas = SVGBackend::with_string(&mut svg, (820, 440)).into_drawing_area();
        canvas.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&canvas)
            .caption(CAPTION, ("sans-serif", 17))
            .margin(16)
            .margin_left(160)
            .margin_bottom(32)
            .build_cartesian_2d(span.clone(), bottom..0.5)?;
        let upright = |x: f64, y: f64, reach: f64, style: ShapeStyle| {
            PathElement::new([(x, y - reach), (x, y + reach)], style)
        };
        let label = |text: &str, (x, y): (i32, i32), side: HPos, color: RGBColor| {
            let font = ("sans-serif", 16).into_font().color(&color);
            canvas.draw(&Text::new(text, (x, y), font.pos(Pos::new(side, VPos::Center))))
        };
        for power in span.start as i32..=span.end as i32 {
            let (x, ink) = (f64::from(power), BLACK.mix(if power == 0 { 1.0 } else { 0.12 }));
            chart.draw_series([PathElement::new([(x, bottom), (x, 0.5)], ink)])?;
            let (left, top) = chart.backend_coord(&(x, bottom));
            label(&format!("{}x", x.exp2()), (left, top + 14), HPos::Center, BLACK)?;
        }
        for (operation, line) in Operation::ALL.into_iter().zip(0..) {
            let middle = -f64::from(line);
            let (left, top) = chart.backend_coord(&(span.start, middle));
            label(operation.name, (left - 36, top), HPos::Right, BLACK)?;
            let grey = BLACK.mix(0.35).stroke_width(3);
            chart.draw_series([upright(operation.target.log2(), middle, 0.42, grey)])?;
            for ((dimension, color), lift) in DIMENSIONS.into_iter().zip(COLORS).zip([0.2, -0.2]) {
                let y = middle + lift;
                let top = chart.backend_coord(&(span.start, y)).1;
                label(&format!("{dimension}D"), (left - 8, top), HPos::Right, color)?;
                let cells = operation.cells(results, dimension);
                let dot = |ratio: f64| Circle::new((ratio.log2(), y), 3, color.mix(0.3).filled());
                chart.draw_series(cells.into_iter().filter_map(CellResult::ratio).map(dot))?;
                let bar = |mean: f64| upright(mean.log2(), y, 0.19, color.stroke_width(4));
                chart.draw_series(operation.mean(results, dimension).map(bar))?;
            }
        }
        canvas.present()?;
    }
    Ok(svg)
}
