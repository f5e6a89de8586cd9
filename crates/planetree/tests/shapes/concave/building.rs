use planetree::glam::{DAffine3, DMat3, DVec3};
use planetree::{Compound, Error, HeightField, Mesh, Polyline, Pose2, Pose3, Shape2, Shape3};

use super::models::Soup;
use crate::support::{assert_near, assert_vector, cube, half_space};

const HERE: Pose3 = Pose3::IDENTITY;

#[test]
fn bad_meshes_fields_and_compounds_are_refused_by_name() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let compound = Compound::new([(cube(1.0), HERE)]).unwrap();
    let mesh = Soup::cube(1).mesh::<DVec3>();
    let refusals: [(Option<Error>, &str); 14] = [
        (Mesh::surface(corners, []).err(), "triangles, but this has none"),
        (Mesh::surface(corners, [[0, 1, 3]]).err(), "facet 0 uses vertex 3"),
        (Mesh::surface([[f64::NAN; 3]], [[0; 3]]).err(), "vertex must be a finite"),
        (Mesh::solid(corners, [[0, 1, 2]]).err(), "must be closed"),
        (mesh.scaled([1.0, 0.0, 1.0]).err(), "scale cannot be inverted"),
        (mesh.scaled([1e15; 3]).and_then(|it| it.scaled([2.0; 3])).err(), "past the limit"),
        (Polyline::chain([[0.0, 0.0]]).err(), "segments, but this has none"),
        (HeightField::new([0.0; 5], [2, 2], [1.0; 2]).err(), "2 by 2 samples"),
        (HeightField::new([0.0; 2], [2, 1], [1.0; 2]).err(), "at least 2"),
        (HeightField::new([0.0; 4], [usize::MAX; 2], [1.0; 2]).err(), "but this has more"),
        (HeightField::new([0.0; 4], [2, 2], [1.0, 0.0]).err(), "spacing has zero"),
        (HeightField::new([f64::INFINITY; 4], [2, 2], [1.0; 2]).err(), "height must be"),
        (Compound::new([(half_space(0.0, 1.0, 0.0, 0.0), HERE)]).err(), "child 0 is a half-space"),
        (
            Compound::new([(cube(1.0), HERE), (compound.into(), HERE)]).err(),
            "child 1 is a compound",
        ),
    ];
    for (error, expected) in refusals {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn seams_t_junctions_and_flat_triangles_leave_a_mesh_closed() {
    let mut flat = Soup::cube(1);
    flat.push([DVec3::ZERO, DVec3::ZERO, DVec3::X]);
    flat.push([DVec3::ZERO, DVec3::new(0.25, 0.25, 0.0), DVec3::new(1.0, 1.0, 0.0)]);
    let mut junctions = Soup::cube(1);
    junctions.facets.drain(..2);
    junctions.push_quad(DVec3::X, DVec3::Y, DVec3::Z, 3);
    let turn = DMat3::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 1.0);
    let exported = junctions.clone().mapped(|it| (turn * it).as_vec3().as_dvec3());
    for soup in [Soup::cube(3), flat, junctions, exported] {
        assert_near(soup.try_solid().unwrap().signed_volume().unwrap(), 1.0, 1e-6);
    }
    let ball = Soup::blob::<DVec3>(40, |_| 1.0).try_solid().unwrap();
    assert_near(ball.signed_volume().unwrap(), 4.0 / 3.0 * std::f64::consts::PI, 0.03);
}

#[test]
fn a_missing_or_turned_triangle_makes_a_mesh_open() {
    let (mut holed, mut turned) = (Soup::cube(4), Soup::cube(4));
    holed.facets.remove(40);
    turned.facets[40].reverse();
    for soup in [holed, turned] {
        assert!(matches!(soup.try_solid(), Err(Error::OpenMesh { .. })));
        assert_eq!(soup.mesh::<DVec3>().signed_volume(), None);
    }
}

#[test]
fn a_solid_is_the_same_however_each_piece_is_wound() {
    let mut soup = Soup::voxels(&[[0; 3], [3, 0, 0]], 1);
    soup.facets[12..].iter_mut().for_each(|facet| facet.reverse());
    let (shape, ball) = (soup.solid(), Shape3::sphere(0.25).unwrap());
    for x in [0.5, 3.5] {
        assert!(shape.at(HERE).contains_point([x, 0.5, 0.5]));
        let it =
            shape.at(HERE).separation(ball.at(Pose3::from_translation([x, 1.2, 0.5]).unwrap()));
        assert_near(it.distance, -0.05, 1e-12);
        assert_vector(it.normal, DVec3::Y);
    }
}

#[test]
fn a_scaled_mirrored_or_sheared_solid_stays_solid_and_faces_out() {
    let mesh = Soup::cube(1).try_solid().unwrap();
    let shear = DAffine3::from_mat3(DMat3::from_cols(
        DVec3::NEG_X * 2.0,
        DVec3::new(0.1, 3.0, 0.0),
        DVec3::Z,
    ));
    for copy in [mesh.scaled([-2.0, 3.0, 1.0]), mesh.transformed_affine(shear)] {
        let copy = copy.unwrap();
        assert_near(copy.signed_volume().unwrap(), 6.0, 1e-12);
        let it = Shape3::from(copy).at(HERE).project_point([-1.0, 2.9, 0.5]).unwrap();
        assert_near(it.distance, -0.1, 1e-12);
        assert_vector(it.normal, DVec3::Y);
    }
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    let mirrored = Polyline::polygon(corners).unwrap().scaled([-4.0, 1.0]).unwrap();
    assert_eq!(mirrored.signed_volume(), Some(2.0));
    assert!(Shape2::from(mirrored).at(Pose2::IDENTITY).contains_point([-2.0, 0.25]));
}

#[test]
fn a_height_field_is_solid_below_and_nowhere_else() {
    let field: Shape3 =
        HeightField::new([0.0, 1.0, 2.0, 0.0, 1.0, 2.0], [3, 2], [1.0, 4.0]).unwrap().into();
    for depth in [0.001, 1.0, 1e3, 1e6] {
        assert!(field.at(HERE).contains_point([1.5, 1.5 - depth, 1.0]));
        assert!(!field.at(HERE).contains_point([2.001, 1.5 - depth, 1.0]));
        assert!(!field.at(HERE).contains_point([1.5, 1.5 + depth, 1.0]));
        let beside = Pose3::from_translation([3.0, -depth, 2.0]).unwrap();
        assert_near(field.at(HERE).separation(cube(0.25).at(beside)).distance, 0.75, 1e-9);
    }
    assert_eq!(field.at(HERE).aabb().unwrap().unwrap().max(), DVec3::new(2.0, 2.0, 4.0));
    assert_eq!(field.size(), 4.0);
}

#[test]
fn meshes_of_no_size_or_extreme_size_give_finite_answers() {
    let scaled = |scale: f64| Soup::cube(1).mapped(|it| it * scale);
    let mut shapes = vec![half_space(0.0, 1.0, 0.0, 0.0), cube(0.0), cube(1e14)];
    for scale in [0.0, 1e-30, 1.0, 1e14] {
        shapes.extend([scaled(scale).solid(), scaled(scale).surface()]);
    }
    let row =
        (0..40).map(|x| (cube(0.5), Pose3::from_translation([f64::from(x), 0.0, 0.0]).unwrap()));
    shapes.push(Compound::new(row).unwrap().into());
    let turned = Pose3::new([0.1, 0.2, 0.3, 0.9], [0.5, 0.25, 0.0]).unwrap();
    for (a, b) in shapes[3..].iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        for (a, b) in [HERE, turned].map(|pose| (a.at(HERE), b.at(pose))) {
            let it = a.separation(b);
            assert!(it.distance.is_finite() && it.normal.is_normalized(), "{it:?}: {a:?}, {b:?}");
            assert!(a.manifold(b, f64::INFINITY).unwrap().normal().is_normalized());
            assert_eq!(a.manifold(b, f64::NAN), None);
            let hit = a.cast([1e15, 0.0, 6.925e-42], b).unwrap();
            assert!(
                hit.is_none_or(|it| it.normal.is_normalized() && it.point.is_finite()),
                "{hit:?}"
            );
        }
    }
}

#[cfg(feature = "serde")]
mod stored {
    use super::*;
    use crate::concave::models::{floors, guests};

    #[test]
    fn every_shape_comes_back_with_the_same_answers() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let cloud = (0..60).map(|_| crate::reference::direction::<DVec3>(rng) * (0.3 + rng.f64()));
        let others = [
            Shape3::convex_hull(cloud).unwrap(),
            Shape3::segment([0.1; 3], [0.3, -0.7, 0.0]).unwrap(),
            half_space(1.0, 2.0, 3.0, 0.1),
            Soup::lumpy::<DVec3>(rng).solid(),
        ];
        let (probe, pose) = (cube(0.6), Pose3::new([0.1, 0.2, 0.3, 0.9], [0.3, 0.4, 0.1]).unwrap());
        for shape in guests().into_iter().chain(floors().into_iter().map(|it| it.0)).chain(others) {
            let text = serde_json::to_string(&shape).unwrap();
            let loaded: Shape3 = serde_json::from_str(&text).unwrap();
            assert_eq!(serde_json::to_string(&loaded).unwrap(), text);
            let [before, after] =
                [shape, loaded].map(|it| it.at(HERE).manifold(probe.at(pose), 1.0));
            assert!(before.is_some() && before == after, "{before:?} became {after:?}");
        }
    }

    #[test]
    fn a_shared_child_is_stored_once() {
        let mesh = Soup::cube(1).solid();
        let shape = Shape3::from(Compound::new(vec![(mesh, HERE); 50]).unwrap());
        assert_eq!(serde_json::to_string(&shape).unwrap().matches("vertices").count(), 1);
    }

    #[test]
    fn damaged_shapes_are_refused_with_the_cause() {
        let pose = r#"{"rotation":[1,0],"translation":[0,0]}"#;
        for (shape, expected) in [
            (r#"{"ball":{"radius":-1}}"#, "shape 0: radius must be"),
            (r#"{"cone":{"radius":1,"half_height":1}}"#, "only in 3D"),
            (r#"{"mesh":{"vertices":[[0,0]],"indices":[0],"is_solid":false}}"#, "groups of 2"),
            (r#"{"mesh":{"vertices":[[0,0]],"indices":[0,7],"is_solid":false}}"#, "vertex 7"),
            (&format!(r#"{{"compound":[[0,{pose}]]}}"#), "not an earlier shape"),
            ("", "empty"),
        ] {
            let text = format!(r#"{{"version":1,"shapes":[{shape}]}}"#);
            let message = serde_json::from_str::<Shape2>(&text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
        let later = serde_json::from_str::<Shape2>(r#"{"version":2,"shapes":[]}"#);
        assert!(later.unwrap_err().to_string().contains("version 2"));
    }
}
