//! Shapes and poses in parry's three crates, whose interfaces differ in little but their types.

macro_rules! conversions {
    ($module:ident, $parry:ident, |$half:ident, $point:ident| { $($kind:pat => $shape:expr,)+ }, $rotation:expr) => {
        #[allow(clippy::unnecessary_cast, reason = "one of the crates is in f64")]
        pub mod $module {
            use planetree::glam::{DQuat, DVec3};
            use $parry::math::{Pose, Real, Rotation, Vector};
            use $parry::shape::SharedShape;

            use crate::reference::{Kind, Model, Placed};

            pub fn vector(vector: DVec3) -> Vector {
                Vector::from_array(std::array::from_fn(|axis| vector[axis] as Real))
            }

            pub fn pose(placed: &Placed) -> Pose {
                let rotation: fn(DQuat) -> Rotation = $rotation;
                Pose::from_parts(vector(placed.position), rotation(placed.rotation))
            }

            /// `None` if parry refuses it.
            pub fn shape(model: &Model) -> Option<SharedShape> {
                let points: Vec<_> = model.points.iter().copied().map(vector).collect();
                let ($half, $point) = (vector(model.half), |index: usize| points[index]);
                Some(match model.kind {
                    Kind::HalfSpace => SharedShape::halfspace(Vector::Y),
                    Kind::Ball => SharedShape::ball($half.x),
                    Kind::Capsule => SharedShape::capsule_y($half.y, $half.x),
                    Kind::Segment => SharedShape::segment($point(0), $point(1)),
                    Kind::Hull => SharedShape::convex_hull(&points)?,
                    $($kind => $shape,)+
                    _ => return None,
                })
            }
        }
    };
}

macro_rules! conversions_3d {
    ($module:ident, $parry:ident) => {
        conversions!($module, $parry, |half, point| {
            Kind::Cuboid => SharedShape::cuboid(half.x, half.y, half.z),
            Kind::Cylinder => SharedShape::cylinder(half.y, half.x),
            Kind::Cone => SharedShape::cone(half.y, half.x),
            Kind::Triangle => SharedShape::triangle(point(0), point(1), point(2)),
        }, |it| Rotation::from_array(it.to_array().map(|part| part as Real)));
    };
}

conversions_3d!(single_3d, parry3d);
conversions_3d!(double_3d, parry3d_f64);
conversions!(single_2d, parry2d, |half, point| {
    Kind::Cuboid => SharedShape::cuboid(half.x, half.y),
}, |it| Rotation::new(2.0 * it.z.atan2(it.w) as f32));
