"""Threads and processes."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_equal
from reference import cube_mesh, random_boxes

import planetree as pt


@pytest.fixture(autouse=True)
def three_threads():
    before = pt.thread_count()
    pt.set_thread_count(3)
    yield
    pt.set_thread_count(before)


def large_batches(mesh):
    rng = np.random.default_rng(1)
    boxes, points = random_boxes(rng, 20_000, 3, size=0.2), rng.uniform(-2, 2, (3000, 3))
    tree, world = pt.Tree(boxes), pt.World()
    world.add_many(pt.Sphere(0.1), points)
    return [
        tree.pairs(),
        tree.query(boxes),
        tree.nearest(points, k=2),
        pt.BroadPhase(boxes).step(),
        vars(pt.cast_rays(mesh, None, points, points[::-1])),
        vars(world.contacts()),
    ]


def test_results_do_not_depend_on_the_thread_count():
    threaded = large_batches(cube_mesh(solid=True))
    pt.set_thread_count(1)
    assert_equal(large_batches(cube_mesh(solid=True)), threaded)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_a_child_process_works_after_the_parent_used_threads(method):
    mesh = cube_mesh(solid=True)
    expected = large_batches(mesh)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert_equal(pool.apply_async(large_batches, [mesh]).get(timeout=200), expected)


def test_a_batch_lets_other_threads_run(rng):
    boxes = random_boxes(rng, 20_000, 3, size=0.2)
    tree, started, ran = pt.Tree(boxes), threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(started.wait()))
    thread.start()
    # The GIL now changes hands only where it is given up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        started.set()
        assert any(tree.query(boxes).size and ran for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_readers_see_whole_edits_only(rng):
    states = [random_boxes(rng, 2000, 3, size=0.5) for _ in range(2)]
    answers = [pt.Tree(boxes).pairs().tobytes() for boxes in states]
    tree, ids = pt.Tree(states[0]), np.arange(2000)

    def work(turn):
        tree.update(ids, states[turn % 2])
        return len(tree) == 2000 and tree.pairs().tobytes() in answers

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(work, range(100)))


def test_threads_get_distinct_ids():
    world = pt.World()
    with ThreadPoolExecutor(4) as threads:
        ids = list(threads.map(lambda _: world.add(pt.Sphere(1)), range(500)))
    assert sorted(ids) == list(range(500))


@pytest.mark.parametrize("count", [1, 3])
def test_any_thread_may_make_any_call(count, tmp_path):
    for name in ("a", "b"):
        with (tmp_path / "two.obj").open("a") as file:
            file.write(f"o {name}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n")
    mesh = cube_mesh(solid=True)
    expected = large_batches(mesh)
    pt.set_thread_count(count)
    with ThreadPoolExecutor(1) as thread:
        assert len(thread.submit(pt.load, tmp_path / "two.obj").result()) == 2
        assert_equal(thread.submit(large_batches, mesh).result(), expected)
