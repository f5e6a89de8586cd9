"""Collision detection with arrays in and out.

- `Tree` and `BroadPhase` hold boxes that move, in 2D or 3D.
- `separation`, `cast_rays`, `closest_points` and their kin ask about shapes at poses, in 3D.
- `World` holds many shapes, finds their contacts and ejects them.

Numbers are float64, in any unit. Touching counts as a hit. Bad input raises `ValueError`, or
`KeyError` for an id, and changes nothing. The manual is docs/python.md in the repository.
"""

from ._native import (
    BoxIndex,
    BroadPhase,
    Capsule,
    Compound,
    Cone,
    ConvexHull,
    Cuboid,
    Cylinder,
    HalfSpace,
    HeightField,
    Mesh,
    Pose,
    Segment,
    Separation,
    Shape,
    Sphere,
    Tree,
    Triangle,
    World,
    cast_ray,
    cast_rays,
    cast_shape,
    closest_points,
    contains,
    overlaps,
    separation,
    set_thread_count,
    thread_count,
)
from ._results import (
    BoxHits,
    Contacts,
    Ejection,
    Events,
    Poses,
    RayHit,
    ShapeHit,
    SurfacePoints,
)

__all__ = [
    "BoxHits",
    "BoxIndex",
    "BroadPhase",
    "Capsule",
    "Compound",
    "Cone",
    "Contacts",
    "ConvexHull",
    "Cuboid",
    "Cylinder",
    "Ejection",
    "Events",
    "HalfSpace",
    "HeightField",
    "Mesh",
    "Pose",
    "Poses",
    "RayHit",
    "Segment",
    "Separation",
    "Shape",
    "ShapeHit",
    "Sphere",
    "SurfacePoints",
    "Tree",
    "Triangle",
    "World",
    "cast_ray",
    "cast_rays",
    "cast_shape",
    "closest_points",
    "contains",
    "overlaps",
    "separation",
    "set_thread_count",
    "thread_count",
]
