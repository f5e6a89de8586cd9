//! What must hold for every pair of shapes in every pose.
//!
//! `SHAPE_CASES=10000 cargo test --release --test shapes` runs that many scenes of each pair.

use std::collections::BTreeMap;

use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{Ray, ShapeHit};

use crate::reference::{Kind, Scene, Space, direction, rotation};
use crate::support::case_count;

in_2d_and_3d!(
    separation_has_a_certificate,
    no_shorter_move_parts_the_shapes,
    swapping_or_moving_both_keeps_the_distance,
    moving_by_the_depth_leaves_them_touching,
    overlap_follows_the_distance,
    contacts_lie_on_both_shapes_and_include_the_deepest,
    a_cast_ends_at_the_first_touch,
    a_ray_ends_on_the_surface,
    a_point_projects_to_the_surface,
    bounds_are_tight,
);

type Verdict = Result<(), String>;

fn ensure_near(what: &str, actual: f64, expected: f64, tolerance: f64) -> Verdict {
    let error = (actual - expected).abs() / tolerance;
    ensure!(
        actual == expected || error <= 1.0,
        "{what} is {actual:e}, not {expected:e}: {error:.1e} tolerances out"
    );
    Ok(())
}

/// Checks `count` scenes of each ordered pair of kinds, and reports the first fault of each.
fn for_scenes<V: Space>(count: u64, check: impl Fn(&Scene, &mut Rng) -> Verdict) {
    let count = case_count(count);
    let mut faults = BTreeMap::new();
    for kinds in V::KINDS.iter().flat_map(|&a| V::KINDS.iter().map(move |&b| [a, b])) {
        for seed in 0..count * u64::from(kinds != [Kind::HalfSpace; 2]) {
            let rng = &mut Rng::with_seed(seed << 8 | (kinds[0] as u64) << 4 | kinds[1] as u64);
            if let Err(fault) = check(&Scene::awkward::<V>(kinds, rng), rng) {
                faults.entry(kinds).or_insert((0, seed, fault)).0 += 1;
            }
        }
    }
    let lines = faults.iter().map(|(kinds, (count, seed, fault))| {
        format!("{kinds:?}: {count} faults, first at seed {seed}: {fault}\n")
    });
    assert!(faults.is_empty(), "{}", lines.collect::<String>());
}

fn separation_has_a_certificate<V: Space>() {
    for_scenes::<V>(400, |scene, _| scene.certify(&scene.separation::<V>()));
}

/// Seeds of the benchmark's comparison whose searches end in a sliver, or stall.
#[test]
fn points_are_right_where_a_speck_meets_a_giant() {
    use Kind::*;
    let all = [HalfSpace, Ball, Capsule, Cuboid, Cylinder, Cone, Triangle, Hull];
    for seed in [16_910, 183_647, 344_746] {
        let rng = &mut Rng::with_seed(seed);
        let mut kinds = [rng.usize(..all.len()), rng.usize(1..all.len())].map(|it| all[it]);
        rng.shuffle(&mut kinds);
        let scene = Scene::awkward::<DVec3>(kinds, rng);
        assert_eq!(scene.certify(&scene.separation::<DVec3>()), Ok(()), "seed {seed}");
    }
}

fn no_shorter_move_parts_the_shapes<V: Space>() {
    for_scenes::<V>(60, |scene, _| {
        let distance = scene.separation::<V>().distance;
        let widest = if distance < 0.0 { scene.widest_gap::<V>() } else { distance };
        ensure_near("distance", distance, widest.max(distance), scene.tolerance())
    });
}

fn swapping_or_moving_both_keeps_the_distance<V: Space>() {
    for_scenes::<V>(100, |scene, rng| {
        let (before, [small, large]) = (scene.separation::<V>(), scene.sizes());
        let turn = rotation::<V>(rng);
        let swapped = Scene { a: scene.b.clone(), b: scene.a.clone() };
        let moved = swapped.moved(turn, direction::<V>(rng) * large);
        let after = moved.separation::<V>();
        let tolerance = scene.tolerance().max(moved.tolerance());
        ensure_near(
            "swapped distance",
            swapped.separation::<V>().distance,
            before.distance,
            tolerance,
        )?;
        ensure_near("moved distance", after.distance, before.distance, tolerance)?;
        // Shapes that are apart have one normal. Tilting it by θ narrows the gap by θ² / 2 of it.
        if before.distance > 1e-2 * small {
            let tilt = (turn * before.normal.lift() + after.normal.lift()).length();
            ensure_near("normal's tilt", tilt, 0.0, (8.0 * tolerance / before.distance).sqrt())?;
        }
        Ok(())
    });
}

fn moving_by_the_depth_leaves_them_touching<V: Space>() {
    for_scenes::<V>(200, |scene, _| {
        let mut moved = scene.clone();
        moved.set_gap::<V>(0.0);
        ensure_near("distance", moved.separation::<V>().distance, 0.0, moved.tolerance())
    });
}

fn overlap_follows_the_distance<V: Space>() {
    for_scenes::<V>(200, |scene, _| {
        let (distance, overlaps) =
            scene.ask::<V, _>(|a, b| (a.separation(b).distance, a.overlaps(b)));
        let agrees = distance.abs() <= scene.tolerance() || overlaps == (distance < 0.0);
        ensure!(agrees, "overlap is {overlaps} at a distance of {distance:e}");
        Ok(())
    });
}

fn contacts_lie_on_both_shapes_and_include_the_deepest<V: Space>() {
    for_scenes::<V>(300, |scene, rng| {
        let (tolerance, small) = (scene.tolerance(), scene.sizes()[0]);
        let margin = [0.0, 0.02, 1.0][rng.usize(..3)] * small;
        let (distance, manifold) =
            scene.ask::<V, _>(|a, b| (a.separation(b).distance, a.manifold(b, margin)));
        let Some(manifold) = manifold else {
            ensure!(distance > margin - tolerance, "no contact at {distance:e}");
            return Ok(());
        };
        let (normal, contacts) = (manifold.normal().lift(), manifold.contacts());
        ensure!((1..=2 * (V::DIM - 1)).contains(&contacts.len()), "{} contacts", contacts.len());
        let deepest = contacts.iter().map(|it| it.distance).fold(f64::INFINITY, f64::min);
        ensure_near("deepest contact", deepest, distance, tolerance)?;
        ensure_near("gap along the normal", scene.gap_along(normal), distance, tolerance)?;
        for (nth, contact) in contacts.iter().enumerate() {
            ensure!(contact.distance <= margin + tolerance, "a contact is past the margin");
            ensure!(contacts[..nth].iter().all(|it| it.id != contact.id), "an id is repeated");
            let step = normal * (0.5 * contact.distance);
            let point = contact.point.lift();
            let excess = scene.a.excess(point - step).max(scene.b.excess(point + step));
            // Two round edges that are nearly in line bear on each other along their length.
            let is_rolling = [&scene.a, &scene.b].iter().any(|it| {
                V::DIM == 3 && matches!(it.model.kind, Kind::Capsule | Kind::Cylinder | Kind::Cone)
            });
            let allowed = tolerance + if is_rolling { 0.02 * small } else { 0.0 };
            ensure_near("contact's distance from the shapes", excess.max(0.0), 0.0, allowed)?;
        }
        Ok(())
    });
}

/// A displacement toward the second shape, past it, or any way.
fn displacement<V: Space>(scene: &Scene, rng: &mut Rng) -> DVec3 {
    let [small, large] = scene.sizes();
    let toward = scene.b.position - scene.a.position;
    match rng.u32(..4) {
        0 => scene.a.rotation * DVec3::AXES[rng.usize(..V::DIM)] * large * (4.0 * rng.f64() - 2.0),
        1 => direction::<V>(rng) * small * rng.f64(),
        _ => (toward + direction::<V>(rng) * large * rng.f64()) * 2.0 * rng.f64(),
    }
}

fn a_cast_ends_at_the_first_touch<V: Space>() {
    for_scenes::<V>(200, |scene, rng| {
        let mut scene = scene.clone();
        if rng.bool() {
            scene.set_gap::<V>(scene.sizes()[rng.usize(..2)] * rng.f64());
        }
        let displacement = displacement::<V>(&scene, rng);
        let hit = scene.ask::<V, _>(|a, b| a.cast(V::lower(displacement), b)).unwrap();
        check_cast(&scene, displacement, hit)
    });
}

fn check_cast<V: Space>(scene: &Scene, displacement: DVec3, hit: Option<ShapeHit<V>>) -> Verdict {
    let at = |fraction: f64| {
        let mut moved = scene.clone();
        moved.a.position += displacement * fraction;
        moved
    };
    let (start, tolerance) =
        (scene.separation::<V>().distance, at(1.0).tolerance().max(scene.tolerance()));
    let Some(hit) = hit else {
        // The distance is convex along the move, so bisecting on its slope finds the least.
        let (mut low, mut high) = (0.0, 1.0);
        let allowed = if start > 2.0 * tolerance { tolerance } else { 6.0 * tolerance };
        for _ in 0..16 {
            let middle = 0.5 * (low + high);
            let now = at(middle).separation::<V>();
            ensure!(
                now.distance >= -allowed,
                "missed at {middle}: {:e}, from {start:e}",
                now.distance
            );
            *(if now.normal.lift().dot(displacement) > 0.0 { &mut low } else { &mut high }) =
                middle;
        }
        return Ok(());
    };
    if hit.started_penetrating {
        ensure!(hit.fraction == 0.0 && start < 0.0, "said to start penetrating at {start:e}");
        return Ok(());
    }
    ensure!((0.0..=1.0).contains(&hit.fraction), "the fraction is {}", hit.fraction);
    ensure!(
        hit.normal.lift().dot(displacement) >= -1e-9 * displacement.length(),
        "hit while moving away"
    );
    let end = at(hit.fraction);
    if hit.fraction == 0.0 {
        return ensure_near("distance at the start", start, 0.0, 2.0 * tolerance);
    }
    ensure_near("gap along the normal", end.gap_along(hit.normal.lift()), 0.0, tolerance)?;
    let excess = end.a.excess(hit.point.lift()).max(end.b.excess(hit.point.lift()));
    ensure_near("point's distance from the shapes", excess.max(0.0), 0.0, tolerance)?;
    ensure_near("distance at the end", end.separation::<V>().distance, 0.0, tolerance)
}

/// The scene with a point in place of its first shape.
fn from_a_point(scene: &Scene) -> (Scene, f64) {
    let mut scene = scene.clone();
    scene.a.model = crate::reference::Model::new(Kind::Ball, DVec3::ZERO, |_| Vec::new());
    let tolerance = scene.tolerance() + 1e-14 * scene.a.position.distance(scene.b.position);
    (scene, tolerance)
}

fn a_ray_ends_on_the_surface<V: Space>() {
    for_scenes::<V>(100, |scene, rng| {
        let (scene, tolerance) = from_a_point(scene);
        let (origin, body) = (scene.a.position, &scene.b);
        // A mix of two points of the shape is in it, so the ray must hit no later.
        let [p, q, r] = [(); 3].map(|()| body.model.farthest(direction::<V>(rng)));
        let target = body.position + body.rotation * p.lerp(q, rng.f64()).lerp(r, rng.f64());
        let is_aimed = rng.bool() && body.excess(target) < -tolerance;
        let along_axis = body.rotation * DVec3::AXES[rng.usize(..V::DIM)];
        let heading = if rng.bool() && !is_aimed { -along_axis } else { target - origin };
        let Ok(ray) = Ray::<V>::new(V::lower(origin), V::lower(heading)) else { return Ok(()) };
        let Some(hit) = scene.ask::<V, _>(|_, b| b.cast_ray(ray, f64::INFINITY)) else {
            ensure!(!is_aimed, "missed a point inside");
            let length = 2.0 * (origin.distance(body.position) + scene.sizes()[1]);
            return check_cast::<V>(&scene, ray.direction().lift() * length, None);
        };
        let (point, normal) = (ray.at(hit.distance).lift(), hit.normal.lift());
        let tolerance = tolerance + 1e-14 * hit.distance;
        ensure_near("normal's length", normal.length(), 1.0, 1e-10)?;
        ensure_near("hit's distance from the shape", body.excess(point).max(0.0), 0.0, tolerance)?;
        if !hit.started_inside {
            ensure!(normal.dot(ray.direction().lift()) <= 1e-9, "the normal faces away");
            ensure_near(
                "hit's height",
                (point - body.position).dot(normal),
                body.reach(normal),
                tolerance,
            )?;
        }
        Ok(())
    });
}

fn a_point_projects_to_the_surface<V: Space>() {
    for_scenes::<V>(100, |scene, _| {
        let (scene, tolerance) = from_a_point(scene);
        let (point, body) = (V::lower(scene.a.position), &scene.b);
        let (it, is_inside) =
            scene.ask::<V, _>(|_, b| (b.project_point(point).unwrap(), b.contains_point(point)));
        ensure!(
            it.distance.abs() <= tolerance || is_inside == (body.excess(point.lift()) <= 0.0),
            "containment"
        );
        ensure_near(
            "distance from the shape",
            body.excess(it.point.lift()).max(0.0),
            0.0,
            tolerance,
        )?;
        ensure_near(
            "gap along the normal",
            scene.gap_along(-it.normal.lift()),
            it.distance,
            tolerance,
        )
    });
}

fn bounds_are_tight<V: Space>() {
    for_scenes::<V>(10, |scene, _| {
        let Some(aabb) = scene.ask::<V, _>(|a, _| a.aabb().unwrap()) else {
            ensure!(scene.a.model.kind == Kind::HalfSpace, "no bounds");
            return Ok(());
        };
        let (body, tolerance) = (&scene.a, 1e-14 * (scene.a.position.length() + scene.sizes()[1]));
        for (i, axis) in DVec3::AXES.into_iter().enumerate().take(V::DIM) {
            ensure_near("max", aabb.max()[i], body.position[i] + body.reach(axis), tolerance)?;
            ensure_near("min", aabb.min()[i], body.position[i] - body.reach(-axis), tolerance)?;
        }
        Ok(())
    });
}
