//! Every answer of the Open Dynamics Engine in `tests/data`, through shapes.

use planetree::{Pose3, Ray3, Shape3};

use crate::ode_rows::{Row, TOLERANCE, all_rows, rows};
use crate::support::assert_near;

fn body(row: &Row) -> Option<Shape3> {
    let shape = match row.0["kind"].as_str()? {
        "sphere" => Shape3::sphere(row.number("radius")),
        "box" => Shape3::cuboid(row.vector("half_extents")),
        "capsule" => Shape3::capsule(row.number("radius"), row.number("half_height")),
        "cylinder" => Shape3::cylinder(row.number("radius"), row.number("half_height")),
        _ => return None,
    };
    Some(shape.unwrap())
}

#[test]
fn bodies_have_the_same_depth_and_normal() {
    let bodies: Vec<_> = all_rows().filter_map(|row| Some((body(&row)?, row))).collect();
    assert_eq!(bodies.len(), 200 - 34 - 33);
    for (body, row) in bodies {
        let pose = Pose3::new(row.array::<4>("rotation"), row.vector("position")).unwrap();
        let floor = Shape3::from(row.half_space());
        let (floor, body) = (floor.at(Pose3::IDENTITY), body.at(pose));
        row.assert_contact(-floor.separation(body).distance);
        row.assert_contact(-body.separation(floor).distance);
        if row.0["boundary"] == true {
            continue;
        }
        assert_eq!(row.0["hit"], floor.overlaps(body));
        assert_eq!(row.0["hit"], floor.manifold(body, 0.0).is_some());
        if let Some(manifold) = floor.manifold(body, 0.0) {
            row.assert_contact(
                manifold.contacts().iter().map(|it| -it.distance).fold(0.0, f64::max),
            );
            assert!(manifold.normal().abs_diff_eq(row.vector("normal"), TOLERANCE));
            assert!(body.separation(floor).normal.abs_diff_eq(-row.vector("normal"), TOLERANCE));
        }
    }
}

#[test]
fn points_have_the_same_depth() {
    for row in rows("point", 34) {
        let floor = Shape3::from(row.half_space());
        let projection = floor.at(Pose3::IDENTITY).project_point(row.vector("point")).unwrap();
        assert_near(-projection.distance, row.number("depth"), TOLERANCE);
    }
}

/// To ODE the plane is a surface, so a ray from inside meets it as it would the opposite solid.
#[test]
fn rays_hit_alike() {
    for row in rows("ray", 33) {
        let (solid, origin) = (row.half_space(), row.vector("origin"));
        let floor =
            Shape3::from(if solid.contains_point(origin) { solid.opposite() } else { solid });
        let ray = Ray3::new(origin, row.vector("direction")).unwrap();
        let hit = floor.at(Pose3::IDENTITY).cast_ray(ray, row.number("length"));
        assert_eq!(row.0["hit"], hit.is_some(), "{}", row.0);
        if let Some(hit) = hit {
            assert_near(hit.distance, row.number("distance"), TOLERANCE);
            assert!(hit.normal.abs_diff_eq(row.vector("normal"), TOLERANCE), "{}", row.0);
        }
    }
}
