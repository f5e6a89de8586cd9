"""The types of the native module. Its docstrings are in the Rust source."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Protocol, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, disjoint_base

from ._arrays import Floats, Ints
from ._results import (
    BoxHits,
    Contacts,
    Ejection,
    Events,
    MoverHit,
    Poses,
    RayHit,
    ShapeHit,
    SurfacePoints,
)

__all__ = [
    "BoxIndex",
    "BroadPhase",
    "Capsule",
    "Compound",
    "Cone",
    "ConvexHull",
    "Cuboid",
    "Cylinder",
    "HalfSpace",
    "HeightField",
    "Mesh",
    "Mover",
    "Pose",
    "Segment",
    "Separation",
    "Shape",
    "Sphere",
    "Tree",
    "Triangle",
    "World",
    "cast_ray",
    "cast_rays",
    "cast_shape",
    "closest_points",
    "contains",
    "load",
    "overlaps",
    "separation",
    "set_thread_count",
    "thread_count",
]

class _SciPyRotation(Protocol):
    def as_quat(self) -> Any: ...

_Rotations: TypeAlias = ArrayLike | _SciPyRotation

@disjoint_base
class BoxIndex:
    @property
    def dim(self) -> int: ...
    def ids(self) -> Ints: ...
    def boxes(self, ids: ArrayLike) -> Floats: ...
    def update(self, ids: ArrayLike, boxes: ArrayLike) -> None: ...
    def remove(self, ids: ArrayLike) -> None: ...
    def pairs(self) -> Ints: ...
    def query(self, boxes: ArrayLike) -> Ints: ...
    def nearest(
        self, points: ArrayLike, k: int = 1, max_distance: float | None = None
    ) -> BoxHits: ...
    def cast_rays(
        self, origins: ArrayLike, directions: ArrayLike, max_distance: float | None = None
    ) -> BoxHits: ...
    def in_half_space(self, half_space: HalfSpace) -> Ints: ...
    def __len__(self) -> int: ...
    def __contains__(self, id: object, /) -> bool: ...

@final
class Tree(BoxIndex):
    def __new__(cls, boxes: ArrayLike | None = None, *, dim: int | None = None) -> Self: ...
    def insert(self, boxes: ArrayLike) -> Ints: ...

@final
class BroadPhase(BoxIndex):
    def __new__(cls, boxes: ArrayLike | None = None, *, dim: int | None = None) -> Self: ...
    def insert(
        self,
        boxes: ArrayLike,
        *,
        fixed: bool = False,
        layers: int | None = None,
        collides_with: int | None = None,
    ) -> Ints: ...
    def insert_half_space(
        self,
        half_space: HalfSpace,
        *,
        fixed: bool = False,
        layers: int | None = None,
        collides_with: int | None = None,
    ) -> int: ...
    def update_half_space(self, id: SupportsIndex, half_space: HalfSpace) -> None: ...
    def step(self) -> Events: ...

@final
class Pose:
    __match_args__ = ("position", "rotation")
    def __new__(
        cls, position: ArrayLike | None = None, rotation: _Rotations | None = None
    ) -> Self: ...
    @staticmethod
    def from_matrix(matrix: ArrayLike) -> Pose: ...
    @property
    def position(self) -> Floats: ...
    @property
    def rotation(self) -> Floats: ...
    @property
    def matrix(self) -> Floats: ...
    def inverse(self) -> Pose: ...
    def transform(self, points: ArrayLike) -> Floats: ...
    def __matmul__(self, other: Pose, /) -> Pose: ...
    def __rmatmul__(self, other: Pose, /) -> Pose: ...

@disjoint_base
class Shape:
    def bounds(self, pose: Pose | None = None) -> Floats | None: ...

@final
class HalfSpace(Shape):
    def __new__(cls, *coefficients: float) -> Self: ...
    @property
    def normal(self) -> Floats: ...
    @property
    def offset(self) -> float: ...
    def opposite(self) -> HalfSpace: ...
    def transformed(self, pose: Pose) -> HalfSpace: ...
    def depth(self, points: ArrayLike) -> Floats | Any: ...

@final
class Sphere(Shape):
    __match_args__ = ("radius",)
    def __new__(cls, radius: float) -> Self: ...
    @property
    def radius(self) -> float: ...

@final
class Cuboid(Shape):
    __match_args__ = ("half_extents",)
    def __new__(cls, half_extents: ArrayLike) -> Self: ...
    @property
    def half_extents(self) -> Floats: ...

@final
class Capsule(Shape):
    __match_args__ = ("radius", "half_height")
    def __new__(cls, radius: float, half_height: float) -> Self: ...
    @property
    def radius(self) -> float: ...
    @property
    def half_height(self) -> float: ...

@final
class Cylinder(Shape):
    __match_args__ = ("radius", "half_height")
    def __new__(cls, radius: float, half_height: float) -> Self: ...
    @property
    def radius(self) -> float: ...
    @property
    def half_height(self) -> float: ...

@final
class Cone(Shape):
    __match_args__ = ("radius", "half_height")
    def __new__(cls, radius: float, half_height: float) -> Self: ...
    @property
    def radius(self) -> float: ...
    @property
    def half_height(self) -> float: ...

@final
class Segment(Shape):
    __match_args__ = ("a", "b")
    def __new__(cls, a: ArrayLike, b: ArrayLike) -> Self: ...
    @property
    def a(self) -> Floats: ...
    @property
    def b(self) -> Floats: ...

@final
class Triangle(Shape):
    __match_args__ = ("a", "b", "c")
    def __new__(cls, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Self: ...
    @property
    def a(self) -> Floats: ...
    @property
    def b(self) -> Floats: ...
    @property
    def c(self) -> Floats: ...

@final
class ConvexHull(Shape):
    __match_args__ = ("points",)
    def __new__(cls, points: ArrayLike) -> Self: ...
    @property
    def points(self) -> Floats: ...

@final
class Mesh(Shape):
    __match_args__ = ("vertices", "triangles", "solid")
    def __new__(cls, vertices: ArrayLike, triangles: ArrayLike, solid: bool = False) -> Self: ...
    @property
    def vertices(self) -> Floats: ...
    @property
    def triangles(self) -> Ints: ...
    @property
    def solid(self) -> bool: ...
    def is_closed(self) -> bool: ...

@final
class HeightField(Shape):
    __match_args__ = ("heights", "spacing")
    def __new__(cls, heights: ArrayLike, spacing: ArrayLike) -> Self: ...
    @property
    def heights(self) -> Floats: ...
    @property
    def spacing(self) -> Floats: ...

@final
class Compound(Shape):
    __match_args__ = ("children",)
    def __new__(cls, children: Iterable[tuple[Shape, Pose | None]]) -> Self: ...
    @property
    def children(self) -> tuple[tuple[Shape, Pose], ...]: ...

@final
class Separation:
    __match_args__ = ("distance", "normal", "point_a", "point_b")
    def __new__(
        cls, distance: float, normal: ArrayLike, point_a: ArrayLike, point_b: ArrayLike
    ) -> Self: ...
    @property
    def distance(self) -> float: ...
    @property
    def normal(self) -> Floats: ...
    @property
    def point_a(self) -> Floats: ...
    @property
    def point_b(self) -> Floats: ...

def separation(a: Shape, pose_a: Pose | None, b: Shape, pose_b: Pose | None) -> Separation: ...
def overlaps(a: Shape, pose_a: Pose | None, b: Shape, pose_b: Pose | None) -> bool: ...
def cast_shape(
    a: Shape, pose_a: Pose | None, displacement: ArrayLike, b: Shape, pose_b: Pose | None
) -> ShapeHit | None: ...
def cast_ray(
    shape: Shape,
    pose: Pose | None,
    origin: ArrayLike,
    direction: ArrayLike,
    max_distance: float | None = None,
) -> RayHit | None: ...
def cast_rays(
    shape: Shape,
    pose: Pose | None,
    origins: ArrayLike,
    directions: ArrayLike,
    max_distance: float | None = None,
) -> SurfacePoints: ...
def closest_points(shape: Shape, pose: Pose | None, points: ArrayLike) -> SurfacePoints: ...
def contains(shape: Shape, pose: Pose | None, points: ArrayLike) -> NDArray[np.bool_]: ...

@final
class World:
    margin: float
    def __new__(cls, *, margin: float = 0.0) -> Self: ...
    def add(
        self,
        shape: Shape,
        pose: Pose | None = None,
        *,
        fixed: bool = False,
        sensor: bool = False,
        layers: int | None = None,
        collides_with: int | None = None,
        name: str = "",
    ) -> int: ...
    def add_many(
        self,
        shapes: Shape | Sequence[Shape],
        positions: ArrayLike,
        rotations: _Rotations | None = None,
        *,
        fixed: bool = False,
        sensor: bool = False,
        layers: int | None = None,
        collides_with: int | None = None,
    ) -> Ints: ...
    def remove(self, ids: ArrayLike) -> None: ...
    def ids(self) -> Ints: ...
    def name(self, id: SupportsIndex) -> str: ...
    def shape(self, id: SupportsIndex) -> Shape: ...
    def set_shape(self, id: SupportsIndex, shape: Shape) -> None: ...
    def is_fixed(self, id: SupportsIndex) -> bool: ...
    def set_fixed(self, id: SupportsIndex, fixed: bool) -> None: ...
    def pose(self, id: SupportsIndex) -> Pose: ...
    def set_pose(self, id: SupportsIndex, pose: Pose | None) -> None: ...
    def poses(self, ids: ArrayLike) -> Poses: ...
    def set_poses(
        self, ids: ArrayLike, positions: ArrayLike, rotations: _Rotations | None = None
    ) -> None: ...
    def contacts(self, *, all_points: bool = False) -> Contacts: ...
    def sensor_pairs(self) -> Ints: ...
    def step(self) -> Events: ...
    def eject(self, *, tolerance: float = 0.0, limit: float | None = None) -> Ejection: ...
    def cast_ray(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: float | None = None,
        *,
        layers: int | None = None,
        without: SupportsIndex | None = None,
    ) -> RayHit | None: ...
    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: float | None = None,
        *,
        layers: int | None = None,
        without: SupportsIndex | None = None,
    ) -> SurfacePoints: ...
    def cast_shape(
        self,
        shape: Shape,
        pose: Pose | None,
        displacement: ArrayLike,
        *,
        layers: int | None = None,
        without: SupportsIndex | None = None,
    ) -> ShapeHit | None: ...
    def overlaps(
        self,
        shape: Shape,
        pose: Pose | None = None,
        *,
        layers: int | None = None,
        without: SupportsIndex | None = None,
    ) -> Ints: ...
    def closest_points(
        self,
        points: ArrayLike,
        max_distance: float | None = None,
        *,
        layers: int | None = None,
        without: SupportsIndex | None = None,
    ) -> SurfacePoints: ...
    def containing(
        self, points: ArrayLike, *, layers: int | None = None, without: SupportsIndex | None = None
    ) -> Ints: ...
    def __len__(self) -> int: ...
    def __contains__(self, id: object, /) -> bool: ...

@final
class Mover:
    pose: Pose
    shape: Shape
    def __new__(
        cls,
        shape: Shape,
        pose: Pose | None = None,
        *,
        up: ArrayLike | None = None,
        max_slope: float | None = None,
        step_height: float | None = None,
        snap_distance: float | None = None,
        skin: float | None = None,
    ) -> Self: ...
    def move_and_slide(
        self,
        world: World,
        displacement: ArrayLike,
        *,
        layers: int | None = None,
        without: SupportsIndex | None = None,
    ) -> Floats: ...
    def clip_velocity(self, velocity: ArrayLike) -> Floats: ...
    @property
    def is_grounded(self) -> bool: ...
    @property
    def is_crushed(self) -> bool: ...
    @property
    def ground(self) -> MoverHit | None: ...
    @property
    def hits(self) -> list[MoverHit]: ...

def load(path: str | PathLike[str], *, fixed: bool = False) -> World: ...
def thread_count() -> int: ...
def set_thread_count(count: int) -> None: ...
