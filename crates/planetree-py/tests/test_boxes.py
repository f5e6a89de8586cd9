"""Tree and BroadPhase against brute force."""

import pickle

import numpy as np
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal
from reference import as_set, random_boxes

import planetree as pt


def check_queries(index, ids, boxes, rng):
    dim = index.dim
    assert len(index) == len(ids)
    assert_array_equal(index.ids(), ids)
    assert_array_equal(index.boxes(ids), boxes)

    regions = random_boxes(rng, 30, dim, size=3)
    rows, columns = np.nonzero(reference.touching(regions, boxes))
    assert_array_equal(index.query(regions), [rows, ids[columns]])

    points, directions = rng.uniform(-1, 11, (30, dim)), rng.normal(size=(30, dim))
    distances = reference.point_distances(points, boxes)
    found = index.nearest(points, k=3)
    assert_allclose(found.distances, np.sort(distances)[:, :3], atol=1e-12)
    own = np.take_along_axis(distances, np.searchsorted(ids, found.ids), axis=1)
    assert_allclose(own, found.distances, atol=1e-12)

    distances = reference.ray_distances(points, directions, boxes)
    hits = index.cast_rays(points, directions)
    assert_allclose(hits.distances, distances.min(axis=1), atol=1e-12)
    hit = np.isfinite(hits.distances)
    assert_array_equal(hits.ids >= 0, hit)
    assert_allclose(distances[hit, np.searchsorted(ids, hits.ids[hit])], hits.distances[hit])

    below = pt.HalfSpace(*np.eye(dim)[1], 4)
    assert_array_equal(index.in_half_space(below), ids[boxes[:, 1] <= 4])


@pytest.mark.parametrize("kind", [pt.Tree, pt.BroadPhase])
def test_results_equal_brute_force_through_edits(kind, dim, rng):
    ids, boxes = np.arange(200), random_boxes(rng, 200, dim, size=2)
    index, before = kind(boxes), set()
    for turn in range(8):
        pairs = reference.pairs(boxes, ids)
        if kind is pt.BroadPhase:
            began, ended = index.step()
            assert began.tolist() == sorted(map(list, as_set(pairs) - before))
            assert ended.tolist() == sorted(map(list, before - as_set(pairs)))
            before = as_set(pairs)
        assert_array_equal(index.pairs(), pairs)
        check_queries(index, ids, boxes, rng)

        gone = rng.random(len(ids)) < 0.2
        index.remove(ids[gone])
        more = random_boxes(rng, 40, dim, size=2)
        new = index.insert(more)
        assert_array_equal(new, 200 + 40 * turn + np.arange(40))
        ids, boxes = np.append(ids[~gone], new), np.vstack([boxes[~gone], more])
        moved = rng.permutation(len(ids))[:50]
        boxes[moved] = random_boxes(rng, 50, dim, size=2)
        index.update(ids[moved], boxes[moved])
        if turn % 3 == 2:
            index = pickle.loads(pickle.dumps(index))


def test_pairs_are_exact_at_map_coordinates(rng):
    boxes = random_boxes(rng, 500, 3) * 0.01 + np.tile(reference.MAP_ORIGIN, 2)
    assert_array_equal(pt.Tree(boxes).pairs(), reference.pairs(boxes, range(500)))

    past = np.nextafter(5e6 + 1, np.inf)
    tree = pt.Tree([[5e6, 0, 5e6 + 1, 1], [5e6 + 1, 0, 5e6 + 2, 1], [past, 0, 5e6 + 2, 1]])
    assert tree.pairs().tolist() == [[0, 1], [1, 2]]


def test_too_few_neighbours_are_padded():
    tree = pt.Tree([[0, 0, 1, 1], [5, 0, 6, 1]])
    ids, distances = tree.nearest([[2, 0]], k=3)
    assert (ids.tolist(), distances.tolist()) == ([[0, 1, -1]], [[1, 3, np.inf]])
    assert tree.nearest([[2, 0]], k=2, max_distance=1).ids.tolist() == [[0, -1]]


def test_one_origin_or_direction_stands_for_all():
    tree = pt.Tree([[2, -1, 3, 1], [-1, 4, 1, 5]])
    assert tree.cast_rays((0, 0), [(7, 0), (0, 7), (-1, 0)]).distances.tolist() == [2, 4, np.inf]
    assert tree.cast_rays([(0, 0), (-9, 0)], (1, 0), max_distance=5).ids.tolist() == [0, -1]


def test_the_last_box_of_a_repeated_id_wins():
    tree = pt.Tree([[0, 0, 1, 1]])
    tree.update([0, 0], [[1, 1, 2, 2], [3, 3, 4, 4]])
    assert tree.boxes(0).tolist() == [[3, 3, 4, 4]]


def test_churn_does_not_pile_up_removed_ids():
    tree = pt.Tree(dim=2)
    for start in range(0, 50_000, 100):
        ids = tree.insert(np.tile([start, 0, start + 1, 1], (100, 1)))
        tree.remove(ids[1:] if start == 0 else ids)
    assert (0 in tree, 1 in tree, "a" in tree) == (True, False, False)
    assert tree.insert([0, 0, 1, 1]).tolist() == [50_000]
    assert len(pickle.dumps(tree)) < 5_000


def test_a_broad_phase_obeys_motion_layers_and_half_spaces():
    broad, box = pt.BroadPhase(dim=2), [0, 0, 1, 1]
    walls = broad.insert([box, box], fixed=True, layers=1)
    (ghost,) = broad.insert(box, collides_with=2)
    floor = broad.insert_half_space(pt.HalfSpace(0, 1, 0), fixed=True)
    assert broad.step().began.tolist() == [[ghost, floor]]

    broad.update_half_space(floor, pt.HalfSpace(0, 1, -1))
    (ball,) = broad.insert(box, layers=1)
    began, ended = broad.step()
    assert (began.tolist(), ended.tolist()) == ([[wall, ball] for wall in walls], [[ghost, floor]])

    with pytest.raises(ValueError, match=f"row 1: id {floor} is not a box"):
        broad.update([ball, floor], [[7, 7, 8, 8], box])
    with pytest.raises(ValueError, match=f"id {ball} is not a half-space"):
        broad.update_half_space(ball, pt.HalfSpace(0, 1, 0))
    assert broad.boxes(ball).tolist() == [box]
