//! For each scene a line for each tree, with a dot in each of four columns.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Area, color, heading, label};
use crate::{Edit, Error, Figure, Measured, Report, SceneSummary};

const LINE: u32 = 15;
/// The room above a strip's lines, for its heading and the columns' titles.
const TITLES: u32 = 42;
const GAP: u32 = 14;
const NAMES_WIDTH: u32 = 256;
/// The room kept for the number beside the rightmost dot.
const NUMBER_WIDTH: u32 = 64;
const FOOTNOTE: &str = "Trees are named insertion + upkeep. Less is better. \
    Scales are logarithmic and shared down a column, with a line at each power of ten.";
const GRID: RGBColor = RGBColor(218, 218, 218);
const STRIPE: RGBColor = RGBColor(245, 245, 245);

#[derive(Clone, Copy)]
enum Column {
    Height,
    Edit,
    Query,
    Ray,
}

impl Column {
    const ALL: [Self; 4] = [Self::Height, Self::Edit, Self::Query, Self::Ray];

    fn title(self, scene: &SceneSummary) -> &'static str {
        match (self, scene.edit) {
            (Self::Height, _) => "height / least possible",
            (Self::Edit, Edit::Insert) => "ns per insert",
            (Self::Edit, Edit::Move) => "ns per move",
            (Self::Query, _) => "ns per box query",
            (Self::Ray, _) => "ns per ray",
        }
    }

    fn value(self, scene: &SceneSummary, result: &Measured) -> f64 {
        match self {
            Self::Height => result.shape.relative_height(),
            Self::Edit => result.nanoseconds.of_edit(scene.edit).median,
            Self::Query => result.nanoseconds.query.median,
            Self::Ray => result.nanoseconds.ray.median,
        }
    }

    /// The exponents at the ends of the column's scale: a whole one, and the greatest value's.
    fn exponents(self, report: &Report) -> (f64, f64) {
        let all = report.by_scene().flat_map(|(scene, results)| {
            results.iter().map(move |result| self.value(scene, result).log10())
        });
        let (least, most) = all.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        (least.floor(), most.max(least.floor() + 1.0))
    }
}

fn strip_height(results: &[Measured]) -> u32 {
    TITLES + LINE * results.len() as u32 + GAP
}

pub(super) fn height(report: &Report) -> u32 {
    report.by_scene().map(|(_, results)| strip_height(results)).sum::<u32>() + LINE
}

pub(super) fn draw(area: &Area<'_>, report: &Report) -> Result<(), Error> {
    let mut rest = area.clone();
    for (scene, results) in report.by_scene() {
        let strip;
        (strip, rest) = rest.split_vertically(strip_height(results));
        heading(&strip, &scene.to_string())?;
        for (line, result) in results.iter().enumerate() {
            let top = TITLES + LINE * line as u32;
            let band = strip.clone().shrink((0, top), (strip.dim_in_pixel().0, LINE));
            band.fill(if line % 2 == 0 { &STRIPE } else { &WHITE })?;
            label(&strip, &result.tree.to_string(), (4, middle_of(line)), HPos::Left)?;
        }
        let columns = strip.margin(0, GAP, NAMES_WIDTH, 0).split_evenly((1, Column::ALL.len()));
        for (column, area) in Column::ALL.into_iter().zip(columns) {
            draw_column(&area, column, column.exponents(report), scene, results)?;
        }
    }
    label(&rest, FOOTNOTE, (0, LINE as i32 / 2), HPos::Left)
}

fn draw_column(
    area: &Area<'_>,
    column: Column,
    (least, most): (f64, f64),
    scene: &SceneSummary,
    results: &[Measured],
) -> Result<(), Error> {
    let (width, height) = area.dim_in_pixel();
    let x = |exponent: f64| {
        ((exponent - least) / (most - least) * f64::from(width - NUMBER_WIDTH)).round() as i32
    };
    label(area, column.title(scene), (0, TITLES as i32 - 10), HPos::Left)?;
    for exponent in least as i32..=most.floor() as i32 {
        let x = x(f64::from(exponent));
        area.draw(&PathElement::new([(x, TITLES as i32), (x, height as i32)], GRID))?;
    }
    for (line, result) in results.iter().enumerate() {
        let value = column.value(scene, result);
        let (x, y, color) = (x(value.log10()), middle_of(line), color(result.tree));
        area.draw(&PathElement::new([(0, y), (x, y)], color))?;
        area.draw(&Circle::new((x, y), 4, color.filled()))?;
        label(area, &Figure(value).to_string(), (x + 8, y), HPos::Left)?;
    }
    Ok(())
}

fn middle_of(line: usize) -> i32 {
    (TITLES + LINE * line as u32 + LINE / 2) as i32
}
