"""Pickles, reprs and docstrings."""

import copy
import pickle

import pytest
from reference import cube_mesh, every_shape

import planetree as pt

POSE = pt.Pose((1, 2, 3), (1, 2, 3, 4))
GAP = pt.separation(pt.Sphere(1), None, pt.Sphere(1), POSE)


@pytest.mark.parametrize("shape", every_shape(), ids=repr)
def test_a_pickled_shape_gives_the_same_answers(shape):
    twin, ball = pickle.loads(pickle.dumps(shape)), pt.Sphere(0.1)
    assert type(twin) is type(shape)
    assert pt.separation(twin, None, ball, POSE) == pt.separation(shape, None, ball, POSE)


@pytest.mark.parametrize("value", [POSE, GAP, pt.HalfSpace(1, 2, 3, 4), pt.HalfSpace(1, 2, 3)])
def test_values_come_back_exactly(value):
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(value, protocol)) == value
    assert eval(repr(value), vars(pt)) == value


def test_results_pickle():
    hits = pickle.loads(pickle.dumps(pt.cast_rays(pt.Sphere(1), None, (0, 3, 0), (0, -1, 0))))
    assert hits.distances.tolist() == [2]


def test_a_copy_is_independent():
    tree = pt.Tree([[0, 0, 1, 1]])
    copy.copy(tree).remove(0)
    assert len(tree) == 1


def test_a_world_stores_a_shared_mesh_once():
    one, many, mesh = pt.World(), pt.World(), cube_mesh(solid=True)
    one.add(mesh)
    many.add_many(mesh, [(5 * x, 0, 0) for x in range(10)])
    assert len(pickle.dumps(many)) < 10 * len(pickle.dumps(one)) - 9 * mesh.vertices.nbytes


@pytest.mark.parametrize("value", [pt.Tree([[0, 0, 1, 1]]), pt.BroadPhase(), pt.World()])
def test_a_cut_pickle_is_refused(value):
    restore, (stored,) = value.__reduce__()
    with pytest.raises(ValueError, match="damaged"):
        restore(stored[:-1])


def test_reprs_are_short_and_say_what_it_is():
    assert repr(pt.Tree([[0, 0, 1, 1]])) == "<planetree.Tree, 2D, len 1>"
    assert repr(pt.Capsule(0.5, 1)) == "Capsule(radius=0.5, half_height=1.0)"
    assert repr(pt.Cuboid((1, 2, 3))) == "Cuboid(half_extents=(1.0, 2.0, 3.0))"
    assert repr(cube_mesh(True)) == "Mesh(vertices=<8 x 3>, triangles=<12 x 3>, solid=True)"


@pytest.mark.parametrize("name", pt.__all__)
def test_everything_public_has_a_docstring(name):
    value = getattr(pt, name)
    methods = [it for key, it in getattr(value, "__dict__", {}).items() if key[0] != "_"]
    assert all(it.__doc__ for it in [value, *filter(callable, methods)])
