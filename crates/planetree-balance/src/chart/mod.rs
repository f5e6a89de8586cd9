//! The report as a picture: the row's trees side by side, then a strip of plots for each scene.

mod plots;
mod trees;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::{Contender, Error, Report};

const WIDTH: u32 = 1000;
const PADDING: u32 = 16;
const INK: RGBColor = RGBColor(34, 34, 34);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

impl From<DrawingAreaErrorKind<std::io::Error>> for Error {
    fn from(error: DrawingAreaErrorKind<std::io::Error>) -> Self {
        Self::Chart(error.to_string())
    }
}

/// Draws `report` as an SVG document.
pub fn chart(report: &Report) -> Result<String, Error> {
    let mut svg = String::new();
    let height = trees::HEIGHT + plots::height(report) + 2 * PADDING;
    // The backend finishes the document when it is dropped, at the end of this block.
    {
        let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let inside = page.margin(PADDING, PADDING, PADDING, PADDING);
        let (top, bottom) = inside.split_vertically(trees::HEIGHT);
        trees::draw(&top, report.reinsertions_per_step)?;
        plots::draw(&bottom, report)?;
    }
    Ok(svg)
}

/// One colour for each kind of upkeep, from Okabe and Ito's set for colour-blind readers.
fn color(tree: Contender) -> RGBColor {
    use planetree_classic::Upkeep;
    match tree {
        Contender::Classic(_, Upkeep::None) => RGBColor(110, 110, 110),
        Contender::Classic(_, Upkeep::Avl | Upkeep::AvlOnce) => RGBColor(0, 114, 178),
        Contender::Classic(_, Upkeep::Area) => RGBColor(0, 158, 115),
        Contender::Classic(_, Upkeep::Reinsert { .. }) => RGBColor(204, 121, 167),
        Contender::Planetree => RGBColor(213, 94, 0),
    }
}

/// Writes a line of text whose middle is at the height of `at`. The backend escapes it.
fn label(area: &Area<'_>, text: &str, at: (i32, i32), align: HPos) -> Result<(), Error> {
    write(area, text, at, align, ("sans-serif", 15).into_font())
}

fn heading(area: &Area<'_>, text: &str) -> Result<(), Error> {
    write(area, text, (0, 10), HPos::Left, ("sans-serif", 19, FontStyle::Bold).into_font())
}

fn write(
    area: &Area<'_>,
    text: &str,
    at: (i32, i32),
    align: HPos,
    font: FontDesc<'_>,
) -> Result<(), Error> {
    Ok(area.draw_text(text, &font.color(&INK).pos(Pos::new(align, VPos::Center)), at)?)
}
