//! Scene files from the command line. Objects that cut into each other are red.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use macroquad::prelude::{KeyCode, is_key_pressed};
use planetree::{Aabb, Collider, ColliderId, EjectSettings, Pose2, Shape2, World};
use planetree_scene::{Bodies, Boxes, Scene};

use super::Demo;
use crate::camera::Camera;
use crate::overlay::Overlays;
use crate::painter::{PALETTE, Painter, RED};
use crate::shapes::Drawn;

/// Objects that are sunk by less than this share of the scene's size are taken to rest on each other.
const TOLERANCE: f64 = 1e-4;

struct Loaded<V: Drawn> {
    world: World<V>,
    bounds: Aabb<V>,
    penetrating: BTreeSet<ColliderId>,
}

pub fn open(files: &[PathBuf]) -> Result<Box<dyn Demo>> {
    let scene = Scene::read_all(files)?;
    scene.warnings().iter().for_each(|warning| eprintln!("Warning: {warning}"));
    match scene.boxes() {
        Boxes::D2(boxes) => {
            let collider = |it: &Aabb<_>| {
                let (shape, pose) =
                    (Shape2::rectangle(it.size() / 2.0)?, Pose2::from_translation(it.center())?);
                Ok(Collider::moving(shape).at(pose))
            };
            load(boxes, boxes.iter().map(collider))
        }
        Boxes::D3(boxes) => {
            let bodies = Bodies::new(&scene, &[], &|_| {})?;
            let collider = |object| {
                Ok(bodies.placed(object).map(|(shape, pose)| Collider::moving(shape).at(pose))?)
            };
            load(boxes, (0..boxes.len()).map(collider))
        }
    }
}

fn load<V: Drawn>(
    boxes: &[Aabb<V>],
    colliders: impl Iterator<Item = Result<Collider<V>>>,
) -> Result<Box<dyn Demo>> {
    let bounds =
        boxes.iter().copied().reduce(Aabb::union).context("name a file with something in it")?;
    let mut loaded = Loaded { world: World::new(), bounds, penetrating: BTreeSet::new() };
    loaded.world.insert_many(colliders.map(|it| Ok((it?, ()))).collect::<Result<Vec<_>>>()?)?;
    loaded.inspect();
    Ok(Box::new(loaded))
}

impl<V: Drawn> Loaded<V> {
    fn tolerance(&self) -> f64 {
        TOLERANCE * self.bounds.size().max_abs()
    }

    fn inspect(&mut self) {
        self.world.step();
        let sunk = self.world.contacts().filter(|pair| pair.distance() < -self.tolerance());
        self.penetrating = sunk.flat_map(|pair| [pair.a, pair.b]).collect();
    }
}

impl<V: Drawn> Demo for Loaded<V> {
    fn camera(&self) -> Camera {
        let (center, diagonal) = (self.bounds.center().in_space(), self.bounds.size().length());
        let span = if diagonal > 0.0 { diagonal } else { 1.0 };
        if V::DIM == 2 {
            Camera::flat(center.truncate(), span)
        } else {
            Camera::orbit(center, span)
        }
    }

    fn obey(&mut self, _: &Camera) -> Result<()> {
        if is_key_pressed(KeyCode::E) {
            self.world.eject_with(EjectSettings {
                tolerance: self.tolerance(),
                ..EjectSettings::default()
            })?;
            self.inspect();
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        Ok(())
    }

    fn draw(&self, painter: &mut Painter, overlays: Overlays) -> Result<()> {
        for ((id, collider, ()), color) in self.world.iter().zip(PALETTE.into_iter().cycle()) {
            V::draw(
                painter,
                collider.posed(),
                if self.penetrating.contains(&id) { RED } else { color },
            );
        }
        overlays.draw(painter, &self.world)
    }

    fn status(&self) -> String {
        format!(
            "{} objects, of which {} cut into another.",
            self.world.len(),
            self.penetrating.len()
        )
    }

    fn help(&self) -> &'static str {
        "E eject     drag: orbit     right drag: pan     wheel: zoom"
    }
}
