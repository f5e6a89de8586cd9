"""Meshes against trimesh with embreex, and single separations against python-fcl and coal."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import coal
import fcl
import numpy as np
import trimesh
from numpy.typing import NDArray
from race import Cell
from trimesh.ray.ray_pyembree import RayMeshIntersector

import planetree as pt


def bumpy_ball() -> Any:
    """20,480 triangles, closed and concave."""
    ball = trimesh.creation.icosphere(5)
    radii = 1 + 0.2 * np.sin(5 * ball.vertices).prod(axis=1, keepdims=True)
    return trimesh.Trimesh(ball.vertices * radii, ball.faces)


def nearly_all_equal(ours: Any, theirs: Any) -> None:
    """Embree works in float32, so a ray that grazes an edge may fall on its other side."""
    assert np.mean(ours != theirs) <= 1e-3


def close(ours: Any, theirs: Any) -> None:
    """trimesh takes distances whose squares are within 1e-8 as equal, and FCL stops early."""
    assert np.allclose(np.abs(ours), theirs, rtol=0, atol=1e-3)


def ray_cells(size: int) -> Iterator[Cell]:
    rng, theirs = np.random.default_rng(size), bumpy_ball()
    ours, embree = pt.Mesh(theirs.vertices, theirs.faces), RayMeshIntersector(theirs)
    origins = 3 * trimesh.util.unitize(rng.normal(size=(size, 3)))
    directions = rng.uniform(-1, 1, (size, 3)) - origins
    embree.intersects_first(origins[:1], directions[:1])
    yield Cell(
        "mesh rays",
        size,
        2,
        lambda: pt.cast_rays(ours, None, origins, directions).triangles,
        {"trimesh": lambda: embree.intersects_first(origins, directions)},
        nearly_all_equal,
    )


def point_cells(size: int) -> Iterator[Cell]:
    rng, theirs = np.random.default_rng(size), bumpy_ball()
    ours = pt.Mesh(theirs.vertices, theirs.faces, solid=True)
    assert isinstance(theirs.ray, RayMeshIntersector)
    # trimesh slows down with the distance from the surface, so the points are near it.
    points = theirs.vertices[rng.integers(len(theirs.vertices), size=size)]
    points = np.asarray(points) + rng.normal(0, 0.02, (size, 3))
    theirs.nearest.on_surface(points[:1])
    theirs.contains(points[:1])
    yield Cell(
        "closest points",
        size,
        10,
        lambda: pt.closest_points(ours, None, points).distances,
        {"trimesh": lambda: theirs.nearest.on_surface(points)[1]},
        close,
    )
    yield Cell(
        "containment",
        size,
        10,
        lambda: pt.contains(ours, None, points),
        {"trimesh": lambda: theirs.contains(points)},
        nearly_all_equal,
    )


def our_distances(a: pt.Shape, b: pt.Shape, poses: list[pt.Pose]) -> list[float]:
    separation, home = pt.separation, pt.Pose()
    return [separation(a, home, b, pose).distance for pose in poses]


def fcl_distances(a: Any, others: list[Any]) -> list[float]:
    distance, request, result = fcl.distance, fcl.DistanceRequest(), fcl.DistanceResult()
    return [distance(a, b, request, result) for b in others]


def coal_distances(distance: Any, poses: list[Any]) -> list[float]:
    home, request, result = coal.Transform3s(), coal.DistanceRequest(), coal.DistanceResult()
    # A result keeps the least distance that it has seen, so it must be cleared.
    return [result.clear() or distance(home, pose, request, result) for pose in poses]


def separation_cells(size: int) -> Iterator[Cell]:
    rng = np.random.default_rng(size)
    positions: NDArray[np.float64] = 2.5 * trimesh.util.unitize(rng.normal(size=(size, 3)))
    ours = [pt.Pose(position, rng.normal(size=4)) for position in positions]
    placed = [(pose.matrix[:3, :3].copy(), pose.position) for pose in ours]
    # The peers' capsules and cylinders lie along z, and they take whole lengths.
    y_to_z = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
    placed = [(y_to_z @ turn @ y_to_z.T, y_to_z @ position) for turn, position in placed]
    kinds: dict[str, tuple[pt.Shape, str, tuple[float, ...]]] = {
        "spheres": (pt.Sphere(0.5), "Sphere", (0.5,)),
        "capsules": (pt.Capsule(0.3, 0.5), "Capsule", (0.3, 1.0)),
        "cuboids": (pt.Cuboid((0.5, 0.5, 0.5)), "Box", (1.0, 1.0, 1.0)),
        "cylinders": (pt.Cylinder(0.5, 0.5), "Cylinder", (0.5, 1.0)),
    }
    for name, (shape, their_name, sizes) in kinds.items():
        in_fcl, in_coal = (getattr(peer, their_name)(*sizes) for peer in (fcl, coal))
        objects = [fcl.CollisionObject(in_fcl, fcl.Transform(*pose)) for pose in placed]
        poses = [coal.Transform3s(*pose) for pose in placed]
        peers = {
            "python-fcl": partial(fcl_distances, fcl.CollisionObject(in_fcl), objects),
            "coal": partial(coal_distances, coal.ComputeDistance(in_coal, in_coal), poses),
        }
        job = partial(our_distances, shape, shape, ours)
        yield Cell(f"separation of {name}", size, 2, job, dict(peers), close)
