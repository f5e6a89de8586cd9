"""Scenes, and the answers to them by brute force."""

import numpy as np
import trimesh

import planetree as pt

MAP_ORIGIN = np.array([5e6, 100, -4e6])


def random_boxes(rng, count, dim, size=1.0):
    mins = rng.uniform(0, 10, (count, dim))
    return np.hstack([mins, mins + rng.uniform(0, size, (count, dim))])


def corners(boxes):
    return np.split(np.asarray(boxes), 2, axis=1)


def touching(first, second):
    (min_a, max_a), (min_b, max_b) = corners(first), corners(second)
    return ((min_a[:, None] <= max_b) & (min_b <= max_a[:, None])).all(axis=2)


def pairs(boxes, ids):
    return np.asarray(ids)[np.argwhere(np.triu(touching(boxes, boxes), 1))]


def point_distances(points, boxes):
    mins, maxes = corners(boxes)
    return np.linalg.norm(np.clip(points[:, None], mins, maxes) - points[:, None], axis=2)


def ray_distances(origins, directions, boxes):
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    times = [(corner - origins[:, None]) / units[:, None] for corner in corners(boxes)]
    enter = np.maximum(np.minimum(*times).max(axis=2), 0)
    return np.where(enter <= np.maximum(*times).min(axis=2), enter, np.inf)


def as_set(pairs):
    return set(map(tuple, pairs.tolist()))


def cube_mesh(solid):
    """From -1 to 1 on each axis."""
    cube = trimesh.creation.box((2, 2, 2))
    return pt.Mesh(cube.vertices, cube.faces, solid=solid)


def every_shape():
    """One of each class. Each reaches up to y = 1, at x = z = 0."""
    return [
        pt.HalfSpace(0, 1, 0, 1),
        pt.Sphere(1),
        pt.Cuboid((2, 1, 3)),
        pt.Capsule(0.25, 0.75),
        pt.Cylinder(2, 1),
        pt.Cone(2, 1),
        pt.Segment((0, 0, 0), (0, 1, 0)),
        pt.Triangle((-1, 1, -1), (1, 1, -1), (0, 1, 1)),
        pt.ConvexHull([(0, 1, 0), (1, 0, 0), (-1, 0, 1), (-1, 0, -1), (0, 0.1, 0)]),
        cube_mesh(solid=False),
        cube_mesh(solid=True),
        pt.HeightField(np.ones((3, 4)), (1, 2)),
        pt.Compound([(pt.Sphere(0.5), pt.Pose((0, 0.5, 0))), (pt.Cuboid((2, 0.1, 2)), None)]),
    ]
