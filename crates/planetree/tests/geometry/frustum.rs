use planetree::DepthRange::{NegativeOneToOne, ZeroToOne};
use planetree::glam::dcamera::{lh, rh};
use planetree::glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use planetree::{Aabb3, DepthRange, Frustum, Frustum2, Frustum3, HalfSpace3};

use crate::support::*;

in_2d_and_3d!(boxes_are_judged_by_their_corners);

const NEAR: f64 = 1.0;
const FAR: f64 = 9.0;

/// A projection whose sides are at 45°, or 5 from the axis if it is orthographic.
struct Camera {
    projection: DMat4,
    depth_range: DepthRange,
    /// The z component of the way it looks.
    forward: f64,
    far: f64,
    orthographic: bool,
}

impl Camera {
    fn sees(&self, local: DVec3) -> bool {
        let distance = local.z * self.forward;
        let half_width = if self.orthographic { 5.0 } else { distance };
        (NEAR..=self.far).contains(&distance) && local.truncate().abs().max_element() <= half_width
    }
}

fn cameras() -> Vec<Camera> {
    let (fov, endless) = (90_f64.to_radians(), f64::INFINITY);
    let mut endless_opengl = rh::proj::opengl::perspective(fov, 1.0, NEAR, FAR);
    (endless_opengl.z_axis.z, endless_opengl.w_axis.z) = (-1.0, -2.0 * NEAR);
    let flat =
        |make: fn(f64, f64, f64, f64, f64, f64) -> DMat4| make(-5.0, 5.0, -5.0, 5.0, NEAR, FAR);
    let usual = [
        (rh::proj::opengl::perspective(fov, 1.0, NEAR, FAR), NegativeOneToOne, -1.0, FAR),
        (lh::proj::opengl::perspective(fov, 1.0, NEAR, FAR), NegativeOneToOne, 1.0, FAR),
        (endless_opengl, NegativeOneToOne, -1.0, endless),
        (flat(rh::proj::opengl::orthographic), NegativeOneToOne, -1.0, FAR),
        (rh::proj::vulkan::perspective(fov, 1.0, NEAR, FAR), ZeroToOne, -1.0, FAR),
        (lh::proj::directx::perspective(fov, 1.0, NEAR, FAR), ZeroToOne, 1.0, FAR),
        (rh::proj::directx::perspective_infinite(fov, 1.0, NEAR), ZeroToOne, -1.0, endless),
        (lh::proj::vulkan::perspective_infinite_reverse(fov, 1.0, NEAR), ZeroToOne, 1.0, endless),
        (flat(lh::proj::directx::orthographic), ZeroToOne, 1.0, FAR),
    ];
    let with_reversed = usual.into_iter().flat_map(|(matrix, depth_range, forward, far)| {
        let mut reverse = DMat4::from_diagonal(DVec4::new(1.0, 1.0, -1.0, 1.0));
        reverse.w_axis.z = if depth_range == ZeroToOne { 1.0 } else { 0.0 };
        let orthographic = matrix.w_axis.w == 1.0;
        [matrix, reverse * matrix].map(|projection| Camera {
            projection,
            depth_range,
            forward,
            far,
            orthographic,
        })
    });
    with_reversed.collect()
}

#[test]
fn every_kind_of_projection_gives_what_the_camera_sees() {
    for camera in cameras() {
        let mut seen = 0;
        for_random_cases(|rng| {
            let (pose, map) = DVec3::pose_and_map(rng);
            let matrix = camera.projection * DMat4::from(map.inverse());
            let frustum = Frustum3::from_view_projection(matrix, camera.depth_range).unwrap();
            assert_eq!(frustum.half_spaces().len(), if camera.far.is_finite() { 6 } else { 5 });

            let at_origin = Frustum3::from_view_projection(camera.projection, camera.depth_range);
            let posed = at_origin.unwrap().transformed(pose);
            for scale in [0.2, 1.0, 1e12] {
                let local = vector::<DVec3>(rng) * scale;
                let world = map.transform_point3(local);
                assert_eq!(frustum.contains_point(world), camera.sees(local), "{matrix}");
                assert_eq!(posed.contains_point(world), camera.sees(local), "{matrix}");
                seen += usize::from(camera.sees(local));
            }
        });
        assert!(seen > 200);
    }
}

#[test]
fn a_camera_at_map_coordinates_keeps_its_near_plane() {
    let eye = DVec3::new(5e6, 100.0, -4e6);
    let projection = rh::proj::directx::perspective_infinite_reverse(1.0, 1.5, 0.01);
    for_random_cases(|rng| {
        let forward = vector::<DVec3>(rng).normalize();
        let matrix = projection * rh::view::look_to_mat4(eye, forward, DVec3::Y);
        let frustum = Frustum3::from_view_projection(matrix, ZeroToOne).unwrap();
        assert!(frustum.contains_point(eye + forward * 0.010001));
        assert!(!frustum.contains_point(eye + forward * 0.009999));
    });
}

#[test]
fn the_sides_come_in_the_order_of_clip_space() {
    let cube = Frustum3::from_view_projection(DMat4::IDENTITY, ZeroToOne).unwrap();
    let sides: Vec<_> = cube.half_spaces().iter().map(|side| side.opposite().to_string()).collect();
    let outside = ["x <= -1", "x >= 1", "y <= -1", "y >= 1", "z <= 0", "z >= 1"];
    assert_eq!(sides, outside.map(|text| format!("solid where {text}")));
    assert!(cube.overlaps(Aabb3::new(DVec3::ONE, [2.0; 3]).unwrap()), "touching counts");
}

#[test]
fn a_2d_matrix_gives_the_points_on_screen() {
    for_random_cases(|rng| {
        let to_screen = DVec2::distortion(rng);
        let frustum = Frustum2::from_view_projection(DMat3::from(to_screen)).unwrap();
        let on_screen = vector::<DVec2>(rng) * 0.15;
        let point = to_screen.inverse().transform_point2(on_screen);
        assert_eq!(frustum.contains_point(point), on_screen.abs().max_element() <= 1.0);
    });
}

fn boxes_are_judged_by_their_corners<V: Space>() {
    for_random_cases(|rng| {
        let sides: Vec<_> = (0..rng.usize(0..=6)).map(|_| half_space::<V>(rng)).collect();
        let (frustum, aabb) = (Frustum::from_half_spaces(sides.clone()).unwrap(), aabb::<V>(rng));
        assert_eq!(frustum.half_spaces(), sides);
        let culled = sides.iter().any(|side| corners(aabb).all(|corner| side.depth(corner) < 0.0));
        assert_eq!(frustum.overlaps(aabb), !culled);
        assert_eq!(frustum.contains(aabb), corners(aabb).all(|c| frustum.contains_point(c)));
    });
}

#[test]
fn bad_frusta_are_refused() {
    let endless = std::iter::repeat(HalfSpace3::new(DVec3::Y, 0.0).unwrap());
    assert_refused(Frustum::from_half_spaces(endless), "a frustum holds at most 6 half-spaces");

    let singular = "view-projection matrix cannot be inverted";
    let no_near = rh::proj::directx::perspective_infinite_reverse(1.0, 1.0, 0.0);
    assert_refused(Frustum3::from_view_projection(no_near, ZeroToOne), singular);
    assert_refused(Frustum3::from_view_projection(DMat4::ZERO, ZeroToOne), singular);
    assert_refused(Frustum2::from_view_projection(DMat3::ZERO), singular);
    assert_refused(
        Frustum3::from_view_projection(DMat4::NAN, NegativeOneToOne),
        "view-projection matrix must be a finite number, but is NaN",
    );
}
