"""Poses, shapes and their queries, against closed forms and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reference import MAP_ORIGIN, cube_mesh, every_shape, ray_distances
from scipy.spatial.transform import Rotation

import planetree as pt

TURN = Rotation.from_euler("xyz", (0.3, -1.1, 2.0))


def test_poses_agree_with_scipy(rng):
    pose, points = pt.Pose((1, 2, 3), TURN), rng.normal(size=(5, 3))
    moved = TURN.apply(points) + np.array([1, 2, 3])
    assert_allclose(pose.transform(points), moved)
    assert_allclose(pose.transform(points[0]), moved[0], strict=True)
    assert_allclose(pose.inverse().transform(moved), points)
    assert_allclose(pose.matrix[:3], np.column_stack([TURN.as_matrix(), (1, 2, 3)]))
    assert_allclose(pt.Pose.from_matrix(pose.matrix).transform(points), moved)
    assert_allclose(pt.Pose.from_matrix(TURN.as_matrix().astype("f4")).matrix[:3, 3], 0)

    other = pt.Pose((4, 0, 0), (0, 0, 2, 2))
    assert_allclose((pose @ other).matrix, pose.matrix @ other.matrix, atol=1e-14)
    assert len({pt.Pose(), pt.Pose((0, -0.0, 0), (0, 0, 0, 3)), other}) == 2


def test_half_spaces_keep_their_solid_side():
    floor = pt.HalfSpace(0, 2, 0, 2).transformed(pt.Pose((0, 1, 0)))
    assert (floor.normal.tolist(), floor.offset) == ([0, 1, 0], 2)
    assert floor.opposite() == pt.HalfSpace(0, -1, 0, -2)
    assert floor.depth([(7, 0, 7), (0, 5, 0)]).tolist() == [2, -3]
    assert floor.depth((7, 0, 7)) == 2.0
    assert pt.HalfSpace(1, 0, 3).opposite().depth((5, 9)) == 2.0


@pytest.mark.parametrize("origin", [np.zeros(3), MAP_ORIGIN], ids=["origin", "map"])
@pytest.mark.parametrize("shape", every_shape(), ids=repr)
def test_a_ball_above_each_shape(shape, origin):
    def at(height):
        return pt.Pose(origin + np.array([0, height, 0]))

    ball = pt.Sphere(0.5)
    gap = pt.separation(shape, at(0), ball, at(4))
    assert gap.distance == pytest.approx(2.5, abs=1e-6)
    expected = [(0, 1, 0), (0, 1, 0), (0, 3.5, 0)]
    assert_allclose([gap.normal, gap.point_a - origin, gap.point_b - origin], expected, atol=1e-6)
    assert [pt.overlaps(shape, at(0), ball, at(y)) for y in (1.6, 1.4)] == [False, True]

    hit = pt.cast_shape(ball, at(4), (0, -5, 0), shape, at(0))
    assert (hit.fraction, hit.started_penetrating) == (pytest.approx(0.5, abs=1e-6), False)
    assert_allclose(hit.normal, (0, -1, 0), atol=1e-6)
    assert pt.cast_shape(ball, at(4), (0, -2, 0), shape, at(0)) is None


def test_a_ray_gives_its_distance_in_world_units():
    cylinder = pt.Cylinder(0.5, 0.5)
    hit = pt.cast_ray(cylinder, pt.Pose(), (0, 1000, 0), (0, -7, 0))
    assert (hit.distance, hit.point.tolist(), hit.normal.tolist()) == (
        999.5,
        [0, 0.5, 0],
        [0, 1, 0],
    )
    assert (hit.triangle, hit.child, hit.started_inside) == (None, None, False)
    assert pt.cast_ray(cylinder, None, (0, 1000, 0), (0, -1, 0), max_distance=999) is None
    assert pt.cast_ray(cylinder, None, (0, 0, 0), (0, -1, 0)).started_inside


def test_rays_on_a_mesh(rng):
    mesh, pose, count = cube_mesh(solid=True), pt.Pose((1, 2, 3), TURN), 40_000
    origins = rng.normal(size=(count, 3))
    origins *= 3 / np.linalg.norm(origins, axis=1, keepdims=True)
    directions = rng.normal(size=(count, 3)) - origins
    hits = pt.cast_rays(mesh, pose, pose.transform(origins), TURN.apply(directions))

    expected = ray_distances(origins, directions, [[-1, -1, -1, 1, 1, 1]])[:, 0]
    assert_allclose(hits.distances, expected)
    assert_array_equal(hits.hit, np.isfinite(expected))
    corners = mesh.vertices[mesh.triangles[hits.triangles[hits.hit]]]
    points = np.einsum("nc,ncx->nx", hits.barycentric[hits.hit], corners)
    assert_allclose(hits.points[hits.hit], pose.transform(points), atol=1e-9)
    normals = np.trunc(points * (1 + 1e-12))
    assert_allclose(hits.normals[hits.hit], TURN.apply(normals), atol=1e-9)
    assert (hits.triangles[~hits.hit] == -1).all() and np.isnan(hits.points[~hits.hit]).all()


def test_closest_points_and_containment_on_a_mesh(rng):
    points, pose = rng.uniform(-2, 2, (20_000, 3)), pt.Pose((1, 2, 3), TURN)
    past = np.abs(points) - 1
    signed = np.linalg.norm(np.maximum(past, 0), axis=1) + np.minimum(past.max(axis=1), 0)
    points = pose.transform(points)

    found = pt.closest_points(cube_mesh(solid=True), pose, points)
    assert_allclose(found.distances, signed, atol=1e-12)
    assert_allclose(found.points + found.normals * signed[:, None], points, atol=1e-9)
    assert_array_equal(pt.contains(cube_mesh(solid=True), pose, points), signed <= 0)

    surface = cube_mesh(solid=False)
    assert_allclose(pt.closest_points(surface, pose, points).distances, abs(signed), atol=1e-12)
    assert surface.is_closed() and not pt.contains(surface, pose, points).any()


def test_a_height_field_has_rows_along_z():
    field = pt.HeightField([[0, 1, 2], [10, 11, 12]], spacing=(2, 5))
    hits = pt.cast_rays(field, None, [(4, 20, 0), (2, 20, 5)], (0, -1, 0))
    assert_allclose(hits.points[:, 1], [2, 11])


def test_hits_on_a_compound_name_the_child():
    pair = pt.Compound((pt.Sphere(1), pt.Pose((x, 0, 0))) for x in (0, 5))
    assert pt.cast_rays(pair, None, (2, 0, 0), [(1, 0, 0), (-1, 0, 0)]).children.tolist() == [1, 0]
    assert pair.bounds(pt.Pose((1, 0, 0))).tolist() == [0, -1, -1, 7, 1, 1]
    assert pt.HalfSpace(0, 1, 0, 0).bounds() is None
