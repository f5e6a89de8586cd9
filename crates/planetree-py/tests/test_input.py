"""What is accepted, and how the rest is refused."""

from fractions import Fraction

import numpy as np
import pytest
from reference import cube_mesh

import planetree as pt

BOXES = np.array([[0, 0, 2, 2], [1, 1, 3, 3], [5, 5, 6, 6]], dtype=float)


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "boxes",
    [
        *(BOXES.astype(dtype) for dtype in ["f2", "f4", ">f8", "g", "i1", "u8", "O"]),
        BOXES.tolist(),
        [[Fraction(number) for number in row] for row in BOXES],
        np.asfortranarray(BOXES),
        np.repeat(BOXES, 2, axis=1)[:, ::2],
        BOXES[::-1].copy()[::-1],
        misaligned(BOXES),
    ],
)
def test_any_numbers_in_any_layout_are_read(boxes):
    assert pt.Tree(boxes).boxes(range(3)).tolist() == BOXES.tolist()


@pytest.mark.parametrize(
    "ids", [1, np.int8(1), [1], (1.0,), np.array([1], "u8"), np.array([1, 0], ">i8")[::2]]
)
def test_ids_are_whole_numbers_of_any_type(ids):
    tree = pt.Tree(BOXES)
    tree.remove(ids)
    assert tree.ids().tolist() == [0, 2]


@pytest.mark.parametrize("is_list", [False, True])
def test_empty_input_gives_empty_results(is_list, dim):
    boxes, points = ([], []) if is_list else (np.empty((0, 2 * dim)), np.empty((0, dim)))
    tree = pt.Tree(boxes, dim=dim if is_list else None)
    tree.update([], boxes)
    tree.remove([])
    assert (tree.dim, len(tree), tree.insert(boxes).shape) == (dim, 0, (0,))
    assert (tree.pairs().shape, tree.query(boxes).shape) == ((0, 2), (2, 0))
    assert tree.nearest(points, k=3).ids.shape == (0, 3)
    assert tree.cast_rays(points, points).ids.shape == (0,)
    assert tree.nearest(np.zeros((1, dim))).ids.tolist() == [[-1]]


def test_empty_input_to_shapes_and_worlds():
    world, ball = pt.World(), pt.Sphere(1)
    world.set_poses([], [])
    assert world.add_many(ball, []).shape == (0,)
    assert world.contacts().normals.shape == world.eject().translations.shape == (0, 3)
    assert world.containing([]).shape == (2, 0)
    assert pt.cast_rays(ball, None, [], []).points.shape == (0, 3)
    assert pt.closest_points(ball, None, []).points.shape == (0, 3)
    assert pt.contains(ball, None, []).shape == pt.HalfSpace(0, 1, 0, 0).depth([]).shape == (0,)


GOOD = [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: t.insert([GOOD, [0, np.nan, 1, 1]]), ValueError, "boxes, row 1: .*NaN"),
        (lambda t: t.insert([GOOD, [0, 0, np.inf, 1]]), ValueError, "row 1: .*inf"),
        (lambda t: t.insert([GOOD, [0, 0, 1e16, 1]]), ValueError, "row 1: .*limit"),
        (lambda t: t.insert([GOOD, [2, 0, 1, 1]]), ValueError, "row 1: box min x"),
        (lambda t: t.insert([GOOD, [0, 0, 1]]), ValueError, "row 1: it has 3 numbers, not 4"),
        (lambda t: t.insert([GOOD, [0, 0, 1, None]]), ValueError, "row 1: None"),
        (lambda t: t.insert(np.ma.masked_equal(BOXES, 5)), ValueError, "row 2: .*masked"),
        (lambda t: t.insert(np.zeros((2, 6))), ValueError, r"shape \(n, 4\), but has \(2, 6\)"),
        (lambda t: t.insert(np.zeros((2, 2, 4))), ValueError, "shape"),
        (lambda t: t.insert(3.0), ValueError, "shape"),
        (lambda t: t.insert(BOXES + 1j), ValueError, "real numbers"),
        (lambda t: t.insert([list("0011")]), ValueError, "real numbers"),
        (lambda t: t.update([0, 1], [GOOD, [np.nan] * 4]), ValueError, "row 1"),
        (lambda t: t.update([0, 1], [GOOD]), ValueError, "must have 2 rows, but has 1"),
        (lambda t: t.update([0, 3], [GOOD, GOOD]), KeyError, "row 1: id 3 was removed"),
        (lambda t: t.remove([0, 9]), KeyError, "row 1: id 9 was never"),
        (lambda t: t.remove([0, -1]), KeyError, "row 1: id -1"),
        (lambda t: t.remove([0, 2**70]), KeyError, "row 1"),
        (lambda t: t.remove([0, 1, 0]), KeyError, "row 2: id 0 is repeated"),
        (lambda t: t.remove([0, 1.5]), ValueError, "row 1: 1.5"),
        (lambda t: t.remove([0, np.nan]), ValueError, "row 1: nan"),
        (lambda t: t.remove(np.array([True, False])), ValueError, "booleans"),
        (lambda t: t.query([GOOD, [np.nan] * 4]), ValueError, "row 1"),
        (lambda t: t.nearest([[0, 0], [0, np.nan]]), ValueError, "points, row 1"),
        (lambda t: t.nearest([[0, 0]], k=0), ValueError, "k must"),
        (lambda t: t.nearest([[0, 0]], max_distance=np.nan), ValueError, "max_distance"),
        (lambda t: t.cast_rays((0, 0), [[1, 0], [0, 0]]), ValueError, "row 1: .*zero length"),
        (lambda t: t.cast_rays(np.ones((3, 2)), np.ones((2, 2))), ValueError, "3 rows"),
        (lambda t: t.in_half_space(pt.HalfSpace(0, 1, 0, 0)), ValueError, "3D, but must be 2D"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, error, message):
    tree = pt.Tree(BOXES)
    tree.remove(tree.insert(GOOD))
    with pytest.raises(error, match=message):
        call(tree)
    assert tree.boxes(tree.ids()).tolist() == BOXES.tolist()
    assert tree.insert(GOOD).tolist() == [4]


CORNERS = np.eye(3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pt.Tree(np.zeros((2, 5))), r"\(n, 4\) or \(n, 6\)"),
        (lambda: pt.Tree(dim=4), "dim"),
        (lambda: pt.Pose((0, np.nan, 0)), "NaN"),
        (lambda: pt.Pose((0, 0)), r"position must have shape \(3,\)"),
        (lambda: pt.Pose(rotation=(0, 0, 0, 0)), "zero length"),
        (lambda: pt.Pose.from_matrix(np.diag([2, 1, 1, 1])), "scales"),
        (lambda: pt.Pose.from_matrix(np.diag([-1, 1, 1])), "mirrors"),
        (lambda: pt.Pose.from_matrix(pt.Pose((1, 2, 3)).matrix.T), "row 3"),
        (lambda: pt.Pose.from_matrix(np.full((3, 3), np.nan)), "NaN"),
        (lambda: pt.HalfSpace(0, 0, 0, 1), "zero length"),
        (lambda: pt.HalfSpace(0, 1), "4 numbers"),
        (lambda: pt.World().add(pt.HalfSpace(0, 1, 0)), "2D, but must be 3D"),
        (lambda: pt.World(margin=-1), "margin"),
        (lambda: pt.Sphere(-1), "radius"),
        (lambda: pt.ConvexHull(CORNERS), "flat"),
        (lambda: pt.Mesh(CORNERS, [[0, 1, 2], [0, 1, 3]]), "triangles, row 1: 3 is not"),
        (lambda: pt.Mesh(CORNERS, [[0, 1, -1]]), "triangles, row 0"),
        (lambda: pt.Mesh(CORNERS, [[0, 1, 1.5]]), "triangles, row 0"),
        (lambda: pt.Mesh(CORNERS * [1, np.nan, 1], [[0, 1, 2]]), "vertices, row 0"),
        (lambda: pt.Mesh(CORNERS, [[0, 1, 2]], solid=True), "closed"),
        (lambda: pt.Mesh([], []), "none"),
        (lambda: pt.HeightField([[0, 0], [0, np.nan]], (1, 1)), "heights, row 1"),
        (lambda: pt.HeightField(np.empty((3, 0)), (1, 1)), "at least 2"),
        (lambda: pt.Compound([(pt.HalfSpace(0, 1, 0, 0), None)]), "child 0"),
        (lambda: pt.contains(cube_mesh(True), None, [[0, 0, 0], [np.nan] * 3]), "row 1"),
        (lambda: pt.set_thread_count(0), "count"),
    ],
)
def test_bad_arguments_are_value_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()
