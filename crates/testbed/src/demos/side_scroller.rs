//! The same stream of tiles goes into three trees, which are drawn side by side.

use std::collections::VecDeque;

use anyhow::Result;
use macroquad::prelude::{Color, Rect, draw_circle, draw_line, draw_rectangle, vec2};
use macroquad::prelude::{screen_height, screen_width};
use planetree::glam::{DVec2, DVec3};
use planetree::{Aabb2, Pose2, ProxyId, Shape2, Tree2};
use planetree_classic::{self as classic, LeafId, Settings, Upkeep};

use super::{Demo, FRAME};
use crate::camera::Camera;
use crate::hud::{BOTTOM_BAR, Hud};
use crate::overlay::Overlays;
use crate::painter::{AMBER, BACKGROUND, BLUE, GREEN, INK, PANEL, Painter, RED, STONE};
use crate::shapes::Drawn;

const TILES: usize = 200;
/// Tiles a second.
const SPEED: f64 = 8.0;
/// How far ahead of the runner tiles appear.
const LOOKAHEAD: f64 = 24.0;

pub struct SideScroller {
    runner: DVec2,
    next_column: f64,
    tiles: VecDeque<(ProxyId, [LeafId; 2])>,
    ours: Tree2<()>,
    /// Unbalanced, then AVL.
    binary: [classic::Tree2<()>; 2],
}

/// The line from a node up to its parent, as positions along the level and depths.
struct Branch {
    x: [f64; 2],
    depth: usize,
}

impl SideScroller {
    pub fn new() -> Result<Self> {
        let unbalanced = Settings { upkeep: Upkeep::None, ..Settings::BULLET };
        let mut it = Self {
            runner: DVec2::new(TILES as f64, 0.0),
            next_column: 0.0,
            tiles: VecDeque::new(),
            ours: Tree2::new(),
            binary: [classic::Tree2::new(unbalanced)?, classic::Tree2::new(Settings::BOX2D)?],
        };
        it.step()?;
        Ok(it)
    }

    /// Draws one tree, with its levels as far apart as fits.
    fn chart(&self, hud: &Hud, area: Rect, (title, color): (&str, Color), branches: &[Branch]) {
        let height = branches.iter().map(|it| it.depth + 1).max().unwrap_or(0);
        draw_rectangle(area.x, area.y, area.w, area.h, PANEL);
        hud.text(title, area.point() + vec2(14.0, 28.0), 20, INK);
        hud.text(&format!("height {height}"), vec2(area.right() - 116.0, area.y + 28.0), 20, color);

        let pitch = ((area.h - 72.0) / (height.max(2) - 1) as f32).min(32.0);
        let place = |x: f64, depth: usize| {
            let along = 1.0 - (self.next_column - x) as f32 / TILES as f32;
            vec2(area.x + 14.0 + along * (area.w - 28.0), area.y + 56.0 + depth as f32 * pitch)
        };
        for it in branches {
            let (node, parent) =
                (place(it.x[0], it.depth), place(it.x[1], it.depth.saturating_sub(1)));
            draw_line(node.x, node.y, parent.x, parent.y, 1.0, color.with_alpha(0.5));
            draw_circle(node.x, node.y, 1.6, color);
        }
    }
}

impl Demo for SideScroller {
    fn camera(&self) -> Camera {
        Camera::flat(DVec2::ZERO, 30.0)
    }

    fn focus(&self) -> Option<DVec3> {
        Some(DVec3::new(self.runner.x, -5.0, 0.0))
    }

    fn step(&mut self) -> Result<()> {
        self.runner.x += SPEED * FRAME;
        while self.next_column < self.runner.x + LOOKAHEAD {
            let x = self.next_column;
            let top = 2.0 + (1.6 * (0.21 * x).sin() + 0.9 * (0.53 * x).sin()).round() / 2.0;
            let tile = Aabb2::new([x, 0.0], [x + 1.0, top])?;
            let leaves = self.binary.each_mut().map(|tree| tree.insert(tile, ()));
            self.tiles.push_back((self.ours.insert(tile, ()), leaves));
            self.next_column += 1.0;
        }
        for (id, leaves) in self.tiles.drain(..self.tiles.len().saturating_sub(TILES)) {
            self.ours.remove(id)?;
            self.binary.iter_mut().zip(leaves).try_for_each(|(tree, leaf)| tree.remove(leaf))?;
        }
        let ahead = Aabb2::from_center([self.runner.x, 0.0], [1.0, 0.0])?;
        let tops = self.ours.overlaps(ahead).flat_map(|(id, ())| self.ours.aabb(id));
        let ground = tops.map(|tile| tile.max().y).fold(0.0, f64::max);
        self.runner.y += 0.4 * (ground + 0.9 - self.runner.y);
        Ok(())
    }

    fn draw(&self, painter: &mut Painter, overlays: Overlays) -> Result<()> {
        for (_, tile, ()) in self.ours.iter() {
            let shape = Shape2::rectangle(tile.size() / 2.0 - 0.06)?;
            DVec2::draw(painter, shape.at(Pose2::from_translation(tile.center())?), STONE);
        }
        DVec2::draw(
            painter,
            Shape2::capsule(0.45, 0.45)?.at(Pose2::from_translation(self.runner)?),
            AMBER,
        );
        overlays.draw_tree(painter, &self.ours);
        Ok(())
    }

    fn annotate(&self, hud: &Hud) {
        let (top, gap) = (0.36 * screen_height(), 12.0);
        draw_rectangle(0.0, top, screen_width(), screen_height(), BACKGROUND);
        let (width, height) =
            ((screen_width() - gap) / 3.0, screen_height() - BOTTOM_BAR - top - gap);
        let area = |nth: f32| Rect::new(gap + nth * width, top, width - gap, height);
        let [unbalanced, avl] = self.binary.each_ref().map(binary_branches);
        self.chart(hud, area(0.0), ("No balancing", RED), &unbalanced);
        self.chart(hud, area(1.0), ("AVL rotations", BLUE), &avl);
        self.chart(hud, area(2.0), ("planetree", GREEN), &wide_branches(&self.ours));
    }

    fn status(&self) -> String {
        format!(
            "{TILES} tiles, added on the right and removed on the left. Heights count the tiles as a level."
        )
    }

    fn help(&self) -> &'static str {
        "wheel: zoom"
    }
}

fn binary_branches(tree: &classic::Tree2<()>) -> Vec<Branch> {
    let mut waiting = Vec::from_iter(tree.root().map(|root| (root.aabb().center().x, root, 0)));
    let mut branches = Vec::new();
    while let Some((parent, node, depth)) = waiting.pop() {
        let x = node.aabb().center().x;
        branches.push(Branch { x: [x, parent], depth });
        waiting.extend(node.children().into_iter().flatten().map(|child| (x, child, depth + 1)));
    }
    branches
}

fn wide_branches(tree: &Tree2<()>) -> Vec<Branch> {
    let mut waiting = Vec::from_iter(tree.root().map(|root| (root.aabb().center().x, root, 0)));
    let mut branches = Vec::new();
    while let Some((parent, node, depth)) = waiting.pop() {
        let x = node.aabb().center().x;
        branches.push(Branch { x: [x, parent], depth });
        waiting.extend(node.children().map(|child| (x, child, depth + 1)));
        let tiles = node.entries().map(|(_, tile, ())| tile.center().x);
        branches.extend(tiles.map(|tile| Branch { x: [tile, x], depth: depth + 1 }));
    }
    branches
}
