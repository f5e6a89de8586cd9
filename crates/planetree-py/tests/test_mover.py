import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import planetree as pt

PERSON = pt.Capsule(0.3, 0.6)


@pytest.fixture
def world():
    """A floor with id 1 in the place of a removed collider."""
    world = pt.World()
    world.remove(world.add(PERSON))
    world.step()
    world.add(pt.HalfSpace(0, 1, 0, 0), fixed=True)
    return world


def test_it_slides_along_a_wall(world):
    wall = world.add(pt.HalfSpace(-1, 0, 0, -1), fixed=True)
    mover = pt.Mover(PERSON, pt.Pose((0, 1, 0)), skin=0.02)
    body = world.add(PERSON, mover.pose)
    assert (mover.ground, mover.hits) == (None, [])

    moved = mover.move_and_slide(world, (2, -1, 2), without=body)
    assert_allclose(moved, (0.68, -0.08, 2), atol=1e-4)
    assert_allclose(mover.pose.position, (0.68, 0.92, 2), atol=1e-4)
    assert (mover.is_grounded, mover.is_crushed, mover.ground.id) == (True, False, 1)
    assert (wall, "wall") in [(hit.id, hit.surface) for hit in mover.hits]
    assert_allclose(mover.clip_velocity((1, -1, 1)), (0, 0, 1), atol=1e-9)

    mover.pose = pt.Pose((0, 9, 0))
    assert (mover.is_grounded, mover.ground, mover.hits) == (False, None, [])


@pytest.mark.parametrize(("step_height", "climbs"), [(None, True), (0.1, False)])
def test_it_climbs_steps_up_to_the_height_set(world, step_height, climbs):
    world.add(pt.Cuboid((5, 0.3, 5)), pt.Pose((6, 0, 0)), fixed=True)
    mover = pt.Mover(PERSON, pt.Pose((0, 0.91, 0)), step_height=step_height)
    for _ in range(30):
        mover.move_and_slide(world, (0.1, -0.05, 0))
    assert (mover.pose.position[0] > 2) == climbs


def test_a_pickled_mover_is_carried_as_the_original_is(world):
    lift = world.add(pt.Cuboid((1, 1, 1)), fixed=True)
    mover = pt.Mover(PERSON, pt.Pose((0, 2, 0)))
    mover.move_and_slide(world, (0, -1, 0))
    twin = pickle.loads(pickle.dumps(mover))
    assert twin.ground.id == lift

    world.set_pose(lift, pt.Pose((0.25, 0, 0)))
    moved = mover.move_and_slide(world, (0, -0.1, 0))
    assert_allclose(moved, (0.25, 0, 0), atol=1e-4)
    assert_array_equal(twin.move_and_slide(world, (0, -0.1, 0)), moved)


def test_bad_input_is_refused(world):
    with pytest.raises(ValueError, match="max slope"):
        pt.Mover(PERSON, max_slope=45)
    mover = pt.Mover(PERSON)
    with pytest.raises(ValueError, match="convex"):
        mover.shape = pt.HalfSpace(0, 1, 0, 0)
    with pytest.raises(ValueError, match="NaN"):
        mover.move_and_slide(world, (np.nan, 0, 0))
    assert (repr(mover.shape), mover.pose) == (repr(PERSON), pt.Pose())
