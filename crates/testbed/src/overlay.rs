//! What can be drawn over any scene: the boxes of a tree, and contacts with their normals.

use anyhow::Result;
use macroquad::prelude::{KeyCode, is_key_pressed};
use planetree::glam::DVec3;
use planetree::{Aabb, Tree, World};

use crate::painter::{INK, Painter};
use crate::shapes::{Drawn, cube_faces};

/// No scene has a taller tree.
const LEVELS: usize = 6;

#[derive(Clone, Copy)]
pub struct Overlays {
    /// 0 is the root.
    pub tree_level: Option<usize>,
    pub contacts: bool,
}

impl Overlays {
    pub fn obey_keys(&mut self) {
        self.contacts ^= is_key_pressed(KeyCode::C);
        if is_key_pressed(KeyCode::T) {
            let next = self.tree_level.map_or(0, |level| level.saturating_add(1));
            self.tree_level = (next < LEVELS).then_some(next);
        }
    }

    pub fn help(self) -> String {
        let tree = self.tree_level.map_or("off".into(), |level| format!("level {level}"));
        let contacts = if self.contacts { "on" } else { "off" };
        format!("P pause     N step     R restart     T tree: {tree}     C contacts: {contacts}")
    }

    pub fn draw<V: Drawn, T: Sync>(self, painter: &mut Painter, world: &World<V, T>) -> Result<()> {
        if self.tree_level.is_some() {
            // A world keeps its own tree to itself, so this is one of the same boxes.
            let bounds = world.iter().filter_map(|(_, it, _)| it.posed().aabb().transpose());
            let tree: Tree<V, ()> = bounds.map(|aabb| Ok((aabb?, ()))).collect::<Result<_>>()?;
            self.draw_tree(painter, &tree);
        }
        if self.contacts {
            for manifold in world.contacts().flat_map(|pair| pair.manifolds) {
                for contact in manifold.contacts() {
                    self.draw_contact(painter, contact.point, manifold.normal());
                }
            }
        }
        Ok(())
    }

    pub fn draw_contact<V: Drawn>(self, painter: &mut Painter, point: V, normal: V) {
        if self.contacts {
            painter.arrow(point.in_space(), normal.in_space(), 30.0, INK);
        }
    }

    /// Past the leaves come the boxes that they hold.
    pub fn draw_tree<V: Drawn, T>(self, painter: &mut Painter, tree: &Tree<V, T>) {
        let Some(level) = self.tree_level else { return };
        if level >= tree.height() {
            return tree.iter().for_each(|(_, aabb, _)| draw_box(painter, aabb));
        }
        let mut nodes = Vec::from_iter(tree.root());
        for _ in 0..level {
            nodes = nodes.into_iter().flat_map(|node| node.children()).collect();
        }
        nodes.into_iter().for_each(|node| draw_box(painter, node.aabb()));
    }
}

fn draw_box<V: Drawn>(painter: &mut Painter, aabb: Aabb<V>) {
    let (center, half) = (aabb.center().in_space(), aabb.size().in_space() / 2.0);
    let faces = cube_faces().skip(if V::DIM == 2 { 5 } else { 0 });
    faces.for_each(|face| painter.outline(&face.map(|it: DVec3| center + it * half), 1.6, INK));
}
