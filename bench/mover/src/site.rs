//! The levels to walk: generated, or read from files.

use std::path::{Path, PathBuf};

use anyhow::Context;
use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{Aabb, Mesh, Mover, Pose, Shape, Vector, World};

use crate::level::{Floor, Player, SIDE, level, person};
use crate::proof::check_walk;
use crate::support::{Dimension, fix, v};

/// A walk is made in legs of this many steps, each from a new place.
pub const LEG: usize = 1000;

pub struct Site<V: Vector> {
    pub name: String,
    pub world: World<V>,
    /// A room around the level keeps the mover in this.
    bounds: Aabb<V>,
    /// Legs start from here.
    drop_zone: Aabb<V>,
}

pub fn generated<V: Dimension>() -> impl Iterator<Item = Site<V>> {
    let side = f64::from(SIDE);
    let region = move |inset: f64, low, high| {
        Aabb::new(v::<V>(inset, low, inset), v::<V>(side - inset, high, side - inset))
            .expect("it is in order")
    };
    Floor::ALL.into_iter().map(move |floor| Site {
        name: format!("{}D {floor:?}", V::DIM).to_lowercase(),
        world: level(floor, 1),
        bounds: region(0.0, -1.2, 20.0),
        drop_zone: region(1.0, 4.0, 4.0),
    })
}

/// Each OBJ file is one surface mesh, in a room that is a little larger.
pub fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<Site<DVec3>>> {
    let site = |path: &PathBuf| {
        let corners = corners_of(path).with_context(|| path.display().to_string())?;
        let extent = Aabb::<DVec3>::from_points(corners.clone())?.context("no triangles")?;
        let triangles = (0..corners.len() as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
        let bounds = Aabb::new(
            extent.min() - v::<DVec3>(1.0, 0.1, 1.0),
            extent.max() + v::<DVec3>(1.0, 4.0, 1.0),
        )?;
        let mut world = World::new();
        fix(&mut world, Mesh::surface(corners, triangles)?, Pose::IDENTITY);
        fix(
            &mut world,
            DVec3::box_mesh(bounds.size() / 2.0, false),
            Pose::from_translation(bounds.center())?,
        );
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Site { name, world, bounds, drop_zone: extent.translated([0.0, 1.0, 0.0])? })
    };
    paths.iter().map(site).collect()
}

/// Three for each triangle.
fn corners_of(path: &Path) -> anyhow::Result<Vec<DVec3>> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_lines: true,
        ignore_points: true,
        ..Default::default()
    };
    let (models, _) = tobj::load_obj(path, &options)?;
    let corner = |mesh: &tobj::Mesh, index: u32| {
        DVec3::from_array([0, 1, 2].map(|axis| mesh.positions[3 * index as usize + axis]))
    };
    Ok(models
        .iter()
        .flat_map(|it| it.mesh.indices.iter().map(|&index| corner(&it.mesh, index)))
        .collect())
}

impl<V: Dimension> Site<V> {
    /// A mover at a free place, and its player.
    pub fn start_leg(&self, shape: &Shape<V>, leg: usize) -> (Mover<V>, Player<V>) {
        let (mut rng, zone) = (Rng::with_seed(leg as u64), self.drop_zone);
        let place = || V::from_fn(|axis| zone.min()[axis] + rng.f64() * zone.size()[axis]);
        let poses = std::iter::repeat_with(place).take(10_000).flat_map(Pose::from_translation);
        let mut free = poses.filter(|&it| self.world.scene().overlaps(shape.at(it)) == Ok(vec![]));
        let pose = free.next().expect("the level has room for a person");
        (Mover::new(shape.clone(), pose).expect("the shape is convex"), Player::new(leg as u64))
    }

    /// Walks a capsule and a box, prints what goes wrong, and returns how often it does.
    pub fn prove(&self, steps: usize) -> usize {
        let mut faults = 0;
        for (name, shape) in [("capsule", person()), ("box", V::cuboid(v(0.3, 0.9, 0.3)))] {
            for leg in 0..steps.div_ceil(LEG) {
                let (mut mover, mut player) = self.start_leg(&shape, leg);
                let is_inside = |it| self.bounds.contains_point(it);
                if let Err(fault) = check_walk(&self.world, &mut mover, &mut player, LEG, is_inside)
                {
                    println!("{}, {name}, leg {leg}: {fault}", self.name);
                    faults += 1;
                }
            }
        }
        println!("{}: {faults} faults", self.name);
        faults
    }
}
