//! The scenes. To add one, implement [`Demo`] and list it in [`Topic`].

mod balls;
mod character;
mod files;
mod half_space;
mod side_scroller;

use std::path::PathBuf;

use anyhow::Result;
use macroquad::prelude::{KeyCode, is_key_down};
use planetree::glam::DVec3;

use crate::camera::Camera;
use crate::hud::Hud;
use crate::overlay::Overlays;
use crate::painter::Painter;

/// Seconds a step.
pub const FRAME: f64 = 1.0 / 60.0;

pub trait Demo {
    /// The view to start with.
    fn camera(&self) -> Camera;
    /// A point for the camera to follow.
    fn focus(&self) -> Option<DVec3> {
        None
    }
    /// Reads the keys and the mouse. It is called while paused too.
    fn obey(&mut self, _camera: &Camera) -> Result<()> {
        Ok(())
    }
    /// Moves on by [`FRAME`]. This is what is timed, and it needs no window.
    fn step(&mut self) -> Result<()>;
    fn draw(&self, painter: &mut Painter, overlays: Overlays) -> Result<()>;
    /// Draws in pixels, over the scene.
    fn annotate(&self, _hud: &Hud) {}
    fn status(&self) -> String;
    fn help(&self) -> &'static str;
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Topic {
    SideScroller,
    HalfSpace,
    Balls,
    Character,
    Files,
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::SideScroller => "Side-scroller",
            Self::HalfSpace => "Half-space",
            Self::Balls => "Tumbling box",
            Self::Character => "Character",
            Self::Files => "Files",
        }
    }

    pub fn open(self, files: &[PathBuf]) -> Result<Box<dyn Demo>> {
        Ok(match self {
            Self::SideScroller => Box::new(side_scroller::SideScroller::new()?),
            Self::HalfSpace => Box::new(half_space::Plough::new()?),
            Self::Balls => Box::new(balls::Tumbler::new()?),
            Self::Character => Box::new(character::Playground::new()?),
            Self::Files => files::open(files)?,
        })
    }
}

/// -1, 0 or 1, by which of two keys is held.
fn key_axis(negative: KeyCode, positive: KeyCode) -> f64 {
    f64::from(is_key_down(positive)) - f64::from(is_key_down(negative))
}
