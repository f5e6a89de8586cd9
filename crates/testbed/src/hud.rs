//! Text and bars, in pixels.

use std::path::Path;

use anyhow::{Context, Result};
use macroquad::prelude::*;

use crate::demos::Topic;
use crate::painter::{AMBER, INK, PANEL, STONE};

pub const TOP_BAR: f32 = 40.0;
pub const BOTTOM_BAR: f32 = 58.0;
const MARGIN: f32 = 16.0;
const TEXT: u16 = 16;

pub struct Hud {
    font: Font,
}

impl Hud {
    pub fn new() -> Result<Self> {
        Ok(Self { font: load_ttf_font_from_bytes(epaint_default_fonts::UBUNTU_LIGHT)? })
    }

    /// Draws from a point of the baseline, and returns the width.
    pub fn text(&self, text: &str, at: Vec2, font_size: u16, color: Color) -> f32 {
        let style = TextParams { font: Some(&self.font), font_size, color, ..Default::default() };
        draw_text_ex(text, at.x.round(), at.y.round(), style).width
    }

    fn text_at_right(&self, text: &str, y: f32, color: Color) {
        let width = measure_text(text, Some(&self.font), TEXT, 1.0).width;
        self.text(text, vec2(screen_width() - MARGIN - width, y), TEXT, color);
    }

    pub fn top(&self, topics: &[Topic], current: Topic, timings: &str) {
        draw_rectangle(0.0, 0.0, screen_width(), TOP_BAR, PANEL);
        let mut x = MARGIN;
        for (digit, &topic) in (1..).zip(topics) {
            let color = if topic == current { INK } else { STONE };
            let width =
                self.text(&format!("{digit}  {}", topic.title()), vec2(x, 26.0), TEXT, color);
            if topic == current {
                draw_rectangle(x, TOP_BAR - 3.0, width, 3.0, AMBER);
            }
            x += width + 2.0 * MARGIN;
        }
        self.text_at_right(timings, 26.0, INK);
    }

    pub fn bottom(&self, status: &str, scene_help: &str, common_help: &str) {
        let top = screen_height() - BOTTOM_BAR;
        draw_rectangle(0.0, top, screen_width(), BOTTOM_BAR, PANEL);
        self.text(status, vec2(MARGIN, top + 23.0), TEXT, INK);
        self.text(scene_help, vec2(MARGIN, top + 46.0), TEXT, STONE);
        self.text_at_right(common_help, top + 46.0, STONE);
    }
}

pub fn save_screen(path: &Path) -> Result<()> {
    // macroquad panics if it cannot write, or does not know the extension.
    let name = path
        .to_str()
        .filter(|it| it.ends_with(".png"))
        .context("a screenshot's name must end in .png")?;
    std::fs::File::create(path).with_context(|| format!("cannot write {name}"))?;
    let mut image = get_screen_data();
    image.get_image_data_mut().iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
    image.export_png(name);
    Ok(())
}
