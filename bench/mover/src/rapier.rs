//! rapier's `KinematicCharacterController`, in `f32`, with the mover's default settings.

macro_rules! peer {
    ($ours:ty) => {
        pub struct Peer {
            world: PhysicsWorld,
            shape: SharedShape,
        }

        fn narrow(vector: $ours) -> Vector {
            Vector::from_array(vector.to_array().map(|it| it as f32))
        }

        impl crate::race::Rival<$ours> for Peer {
            fn new(ours: &planetree::World<$ours>, shape: &planetree::Shape<$ours>) -> Self {
                let mut world = PhysicsWorld::new();
                for (_, collider, _) in ours.iter() {
                    let (shape, local) = convert(&collider.shape);
                    let builder = ColliderBuilder::new(shape).position(pose(collider.pose) * local);
                    world.insert_collider(builder, None);
                }
                // Steps put the colliders in the tree, and let it tidy itself.
                (0..100).for_each(|_| world.step());
                Self { world, shape: convert(shape).0 }
            }

            fn replay(
                &self,
                moves: &[crate::race::Move<$ours>],
                climbs_steps: bool,
                mut moved: impl FnMut($ours),
            ) {
                let settings = planetree::MoverSettings::<$ours>::default();
                let length = |it: f64| CharacterLength::Absolute(it as f32);
                let controller = KinematicCharacterController {
                    offset: length(settings.skin),
                    snap_to_ground: Some(length(settings.snap_distance)),
                    autostep: climbs_steps.then_some(CharacterAutostep {
                        max_height: length(settings.step_height),
                        min_width: length(0.1),
                        include_dynamic_bodies: false,
                    }),
                    ..KinematicCharacterController::default()
                };
                let (queries, frame) = (self.world.query_pipeline(), crate::level::FRAME as f32);
                for it in moves {
                    let (start, wanted) =
                        (Pose::from_translation(narrow(it.start)), narrow(it.wanted));
                    let result = controller.move_shape(
                        frame,
                        &queries,
                        &*self.shape,
                        &start,
                        wanted,
                        |_| {},
                    );
                    moved(result.translation.to_array().map(f64::from).into());
                }
            }
        }

        /// The shape, and its pose within the collider.
        fn convert(shape: &planetree::Shape<$ours>) -> (SharedShape, Pose) {
            let points = |all: &[$ours]| all.iter().copied().map(narrow).collect::<Vec<_>>();
            let shape = match shape.kind() {
                ShapeKind::Ball { radius } => SharedShape::ball(radius as f32),
                ShapeKind::Capsule { ends: [a, b], radius } => {
                    SharedShape::capsule(narrow(a), narrow(b), radius as f32)
                }
                ShapeKind::Cuboid { half_extents } => {
                    SharedShape::new(Cuboid::new(narrow(half_extents)))
                }
                ShapeKind::ConvexHull(hull) => {
                    SharedShape::convex_hull(&points(hull.vertices())).expect("it is not flat")
                }
                ShapeKind::Mesh(mesh) => facets(points(mesh.vertices()), mesh.facets().to_vec()),
                other => return special(other),
            };
            (shape, Pose::IDENTITY)
        }
    };
}

pub mod two {
    use planetree::ShapeKind;
    use planetree::glam::DVec2;
    use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
    use rapier2d::prelude::*;

    peer!(DVec2);

    fn pose(pose: planetree::Pose2) -> Pose {
        Pose::new(narrow(pose.translation()), pose.angle() as f32)
    }

    fn facets(vertices: Vec<Vector>, segments: Vec<[u32; 2]>) -> SharedShape {
        SharedShape::polyline(vertices, Some(segments))
    }

    fn special(_: ShapeKind<'_, DVec2>) -> (SharedShape, Pose) {
        unreachable!("the levels have no other shapes")
    }
}

pub mod three {
    use planetree::ShapeKind;
    use planetree::glam::DVec3;
    use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
    use rapier3d::parry::utils::Array2;
    use rapier3d::prelude::*;

    peer!(DVec3);

    fn pose(pose: planetree::Pose3) -> Pose {
        let rotation = Rotation::from_array(pose.rotation().to_array().map(|it| it as f32));
        Pose::from_parts(narrow(pose.translation()), rotation)
    }

    fn facets(vertices: Vec<Vector>, triangles: Vec<[u32; 3]>) -> SharedShape {
        SharedShape::trimesh(vertices, triangles).expect("there are triangles")
    }

    fn special(kind: ShapeKind<'_, DVec3>) -> (SharedShape, Pose) {
        match kind {
            ShapeKind::Cylinder { radius, half_height } => {
                (SharedShape::cylinder(half_height as f32, radius as f32), Pose::IDENTITY)
            }
            ShapeKind::Cone { radius, half_height } => {
                (SharedShape::cone(half_height as f32, radius as f32), Pose::IDENTITY)
            }
            // Theirs is centred, and runs along z first.
            ShapeKind::HeightField(field) => {
                let ([nx, nz], spacing) = (field.samples(), field.spacing());
                let height = |it: usize| field.heights()[it / nz + it % nz * nx] as f32;
                let heights = Array2::new(nz, nx, (0..nx * nz).map(height).collect());
                let size = narrow(DVec3::new(
                    spacing.x * (nx - 1) as f64,
                    1.0,
                    spacing.y * (nz - 1) as f64,
                ));
                (
                    SharedShape::heightfield(heights, size),
                    Pose::from_translation(size.with_y(0.0) / 2.0),
                )
            }
            _ => unreachable!("the levels have no other shapes"),
        }
    }
}
