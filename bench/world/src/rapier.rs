//! rapier's collision pipeline, on colliders that have no bodies.

/// The two crates have the same names but share no types. Each module first defines `vector`,
/// `pose`, `cuboid` and `hills`.
macro_rules! contender {
    () => {
        use std::hint::black_box;

        use harness::stats::seconds;
        use planetree::glam::Vec3;
        use rapier::parry::query::ShapeCastOptions;
        use rapier::prelude::*;

        use crate::contender::{Cast, Contender, Pair, time_casts};
        use crate::scene::{self, Ground, MARGIN, Model, Scene};

        pub struct Rapier {
            pipeline: CollisionPipeline,
            islands: IslandManager,
            broad_phase: BroadPhaseBvh,
            narrow_phase: NarrowPhase,
            no_bodies: RigidBodySet,
            colliders: ColliderSet,
            shapes: Vec<SharedShape>,
            handles: Vec<ColliderHandle>,
        }

        fn shape(model: &Model) -> SharedShape {
            match *model {
                Model::Ball { radius } => SharedShape::ball(radius),
                Model::Capsule { radius, half_height } => {
                    SharedShape::capsule_y(half_height, radius)
                }
                Model::Cuboid { half_extents } => cuboid(half_extents),
                Model::Hull { ref points } => {
                    let points: Vec<_> = points.iter().copied().map(vector).collect();
                    SharedShape::convex_hull(&points).expect("the points are not flat")
                }
            }
        }

        impl Rapier {
            /// With `on_slab`, a flat ground is a box and not a half-space.
            pub fn new(scene: &Scene, on_slab: bool) -> Self {
                let (center, half_extents) = scene.slab();
                let ground = match scene.ground {
                    Ground::Flat if on_slab => {
                        ColliderBuilder::new(cuboid(half_extents)).translation(vector(center))
                    }
                    Ground::Flat => ColliderBuilder::new(SharedShape::halfspace(vector(Vec3::Y))),
                    Ground::Hills => ColliderBuilder::new(hills(scene)),
                };
                let shapes: Vec<_> = scene.models.iter().map(shape).collect();
                let mut colliders = ColliderSet::new();
                colliders.insert(ground);
                let add = |(&model, &at): (&usize, _)| {
                    let collider = ColliderBuilder::new(shapes[model].clone())
                        .position(pose(at))
                        .active_collision_types(ActiveCollisionTypes::all())
                        .active_events(ActiveEvents::COLLISION_EVENTS);
                    colliders.insert(collider)
                };
                let handles = scene.bodies.iter().zip(&scene.frames[0]).map(add).collect();
                Self {
                    pipeline: CollisionPipeline::new(),
                    islands: IslandManager::new(),
                    broad_phase: BroadPhaseBvh::new(),
                    narrow_phase: NarrowPhase::new(),
                    no_bodies: RigidBodySet::new(),
                    colliders,
                    shapes,
                    handles,
                }
            }

            fn queries(&self) -> QueryPipeline<'_> {
                let (dispatcher, all) = (self.narrow_phase.query_dispatcher(), QueryFilter::new());
                self.broad_phase.as_query_pipeline(
                    dispatcher,
                    &self.no_bodies,
                    &self.colliders,
                    all,
                )
            }
        }

        impl Contender for Rapier {
            fn frame(&mut self, poses: &[scene::Pose]) -> f64 {
                let poses: Vec<_> = poses.iter().copied().map(pose).collect();
                seconds(|| {
                    for (&handle, &pose) in self.handles.iter().zip(&poses) {
                        self.colliders[handle].set_position(pose);
                    }
                    self.pipeline.step(
                        MARGIN,
                        &mut self.islands,
                        &mut self.broad_phase,
                        &mut self.narrow_phase,
                        &mut self.no_bodies,
                        &mut self.colliders,
                        &(),
                        &(),
                    );
                })
            }

            fn contacts(&self) -> Vec<(Pair, f32)> {
                let deepest = |pair: &ContactPair| {
                    let [a, b] = [pair.collider1, pair.collider2].map(|it| it.into_raw_parts().0);
                    Some(((a, b), pair.find_deepest_contact()?.1.dist))
                };
                self.narrow_phase.contact_pairs().filter_map(deepest).collect()
            }

            fn cast_rays(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
                let queries = self.queries();
                let convert = |it: &Cast| Ray::new(vector(it.start.1), vector(it.displacement));
                time_casts(casts, fractions, convert, |ray| {
                    Some(
                        black_box(queries.cast_ray_and_get_normal(ray, 1.0, true))?
                            .1
                            .time_of_impact,
                    )
                })
            }

            fn cast_shapes(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
                let (queries, options) =
                    (self.queries(), ShapeCastOptions::with_max_time_of_impact(1.0));
                let convert =
                    |it: &Cast| (&*self.shapes[it.model], pose(it.start), vector(it.displacement));
                time_casts(casts, fractions, convert, |&(shape, ref start, motion)| {
                    let hit = queries.cast_shape(start, motion, shape, options);
                    Some(black_box(hit)?.1.time_of_impact)
                })
            }
        }
    };
}

pub mod in_2d {
    use rapier2d as rapier;

    contender!();

    fn vector(it: Vec3) -> Vector {
        Vector::new(it.x, it.y)
    }

    fn pose((rotation, position): scene::Pose) -> Pose {
        let x_axis = rotation * Vec3::X;
        Pose::new(vector(position), x_axis.y.atan2(x_axis.x))
    }

    fn cuboid(half_extents: Vec3) -> SharedShape {
        SharedShape::cuboid(half_extents.x, half_extents.y)
    }

    fn hills(scene: &Scene) -> SharedShape {
        SharedShape::polyline(scene.polyline().into_iter().map(vector).collect(), None)
    }
}

pub mod in_3d {
    use rapier3d as rapier;

    contender!();

    fn vector(it: Vec3) -> Vector {
        Vector::new(it.x, it.y, it.z)
    }

    fn pose((rotation, position): scene::Pose) -> Pose {
        Pose::from_parts(vector(position), Rotation::from_array(rotation.to_array()))
    }

    fn cuboid(half_extents: Vec3) -> SharedShape {
        SharedShape::cuboid(half_extents.x, half_extents.y, half_extents.z)
    }

    fn hills(scene: &Scene) -> SharedShape {
        let (vertices, triangles) = scene.mesh();
        let vertices = vertices.into_iter().map(vector).collect();
        SharedShape::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES)
            .expect("the mesh is sound")
    }
}
