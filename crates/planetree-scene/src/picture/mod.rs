//! Draws a scene with the library's ray casts.

mod camera;
mod shade;
mod veil;

use std::path::Path;

use planetree::glam::DVec3;
use rayon::prelude::*;

use self::camera::Camera;
use self::shade::{Sample, Shader};
use crate::progress::Stage;
use crate::{Bodies, Check, CheckError, Diagnostic, OnProgress, Region};

/// The size of one panel, in pixels.
const WIDTH: usize = 800;
const HEIGHT: usize = 600;
/// Where in a pixel on an edge the rays go, from its middle.
const SUBSAMPLES: [[f64; 2]; 4] =
    [[-0.375, -0.125], [0.125, -0.375], [0.375, 0.125], [-0.125, 0.375]];
const DIVIDER: [u8; 3] = [150; 3];

/// An image of a scene, or of several side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// In pixels.
    pub width: usize,
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

/// One scene in a picture. Each list is by object, and may be empty.
pub(crate) struct Panel<'a> {
    pub bodies: &'a Bodies<'a>,
    pub is_offender: &'a [bool],
    pub is_moved: &'a [bool],
}

impl Picture {
    /// Draws what a check found: offenders in warm colours, also where they are hidden, the rest
    /// in grey, and half-spaces as blue grids. The view is chosen to fit.
    pub fn of_check(
        bodies: &Bodies,
        half_spaces: &[Region],
        found: &Check,
        progress: OnProgress,
    ) -> Result<Self, CheckError> {
        let panel = Panel { bodies, is_offender: &found.is_offender, is_moved: &[] };
        Self::of_panels(&[panel], half_spaces, progress)
    }

    /// All panels have the same view.
    pub(crate) fn of_panels(
        panels: &[Panel],
        half_spaces: &[Region],
        progress: OnProgress,
    ) -> Result<Self, CheckError> {
        let half_spaces = half_spaces.iter().map(Region::in_3d).collect::<Result<Vec<_>, _>>()?;
        let camera = Camera::framing(panels, &half_spaces);
        let stage = Stage::begin("drawing", (2 * HEIGHT * panels.len()) as u64, progress);
        let render = |panel| Ok(render(&Shader::new(panel, &camera, &half_spaces)?, &stage));
        let images = panels.iter().map(render).collect::<Result<Vec<_>, CheckError>>()?;
        let row =
            |y: usize| images.iter().map(|image| &image[y][..]).collect::<Vec<_>>().join(&DIVIDER);
        let pixels: Vec<_> = (0..HEIGHT).flat_map(row).collect();
        Ok(Self { width: pixels.len() / HEIGHT, pixels })
    }

    /// Writes a PNG file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let path = path.as_ref();
        let png = self.png().map_err(|error| crate::save::cannot_write(path, &error.into()))?;
        crate::save::save(path, &png)
    }

    fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let height = self.pixels.len() / self.width.max(1);
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// One ray a pixel, then more where neighbours differ. Objects get a dark outline.
fn render(shader: &Shader, stage: &Stage) -> Vec<Vec<[u8; 3]>> {
    let coarse: Vec<Vec<Sample>> = by_rows(stage, |x, y| shader.sample(x as f64, y as f64));
    by_rows(stage, |x, y| {
        let own = coarse[y][x];
        let neighbours = [(x + 1, y), (x, y + 1), (x.max(1) - 1, y), (x, y.max(1) - 1)]
            .map(|(x, y)| coarse[y.min(HEIGHT - 1)][x.min(WIDTH - 1)]);
        let is_alike =
            |it: &Sample| it.object == own.object && it.colour.abs_diff_eq(own.colour, 0.04);
        let mut colour = own.colour;
        if !neighbours.iter().all(is_alike) {
            let samples = SUBSAMPLES.map(|[dx, dy]| shader.sample(x as f64 + dx, y as f64 + dy));
            let others = samples.iter().filter(|it| it.object != own.object).count();
            let is_border = neighbours.iter().any(|it| it.object != own.object);
            let ink = if is_border { 0.15 + 0.15 * others.min(2) as f64 } else { 0.0 };
            colour = samples.iter().map(|it| it.colour).sum::<DVec3>() * (0.25 * (1.0 - ink));
        }
        colour.to_array().map(|channel| (255.0 * channel).round() as u8)
    })
}

fn by_rows<T: Send>(stage: &Stage, pixel: impl Fn(usize, usize) -> T + Sync) -> Vec<Vec<T>> {
    let row = |y| (0..WIDTH).map(|x| pixel(x, y)).collect();
    (0..HEIGHT).into_par_iter().map(row).inspect(|_| stage.advance(1)).collect()
}
