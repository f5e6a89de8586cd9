"""What queries return. The native module gives each class its fields in the order written here."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Ints


class BoxHits(NamedTuple):
    """The boxes found for each ray or point. Where there is none: -1 and infinity."""

    ids: Ints
    distances: Floats


class Events(NamedTuple):
    """What changed between two steps: sorted (m, 2) ids, each pair with the lower id first."""

    began: Ints
    ended: Ints


class Poses(NamedTuple):
    """(n, 3) positions, and (n, 4) quaternions x, y, z, w."""

    positions: Floats
    rotations: Floats


@dataclass(eq=False)
class RayHit:
    """Where a ray meets a shape."""

    id: int
    """The collider. It is 0 for a shape that is in no world."""
    distance: float
    point: Floats
    normal: Floats
    """Out of a solid, or on the side of a surface that the ray comes from."""
    triangle: int | None
    """Which triangle of a mesh or height field."""
    child: int | None
    """Which child of a compound."""
    started_inside: bool
    """Whether the ray starts in a solid or on its boundary. The distance is then 0."""


@dataclass(eq=False)
class ShapeHit:
    """Where a moving shape first touches another. The fields it shares are as in `RayHit`."""

    id: int
    fraction: float
    """The share of the displacement that is free, from 0 to 1."""
    point: Floats
    normal: Floats
    """From the moving shape toward the other."""
    triangle: int | None
    child: int | None
    started_penetrating: bool


@dataclass(eq=False)
class SurfacePoints:
    """A point on a surface for each of n rays or points, with the fields of `RayHit` as arrays.

    Where a field has no value, an integer is -1, a distance is infinite and a vector is NaN.
    """

    ids: Ints
    distances: Floats
    points: Floats
    normals: Floats
    triangles: Ints
    barycentric: Floats
    """(n, 3): the weight of each corner of the triangle."""
    children: Ints

    @property
    def hit(self) -> NDArray[np.bool_]:
        """The mask of the rows for which something was found."""
        return self.ids >= 0

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(eq=False)
class Contacts:
    """Where colliders touch: a row for each contact, sorted by pair."""

    pairs: Ints
    """(m, 2) ids, the lower first."""
    distances: Floats
    """Negative where they penetrate."""
    points: Floats
    """(m, 3), midway between the two surfaces."""
    normals: Floats
    """(m, 3), from the first of the pair toward the second."""

    def __len__(self) -> int:
        return len(self.pairs)


@dataclass(eq=False)
class Ejection:
    """What `World.eject` did. All that still penetrates is in `stuck` or `unfinished`."""

    ids: Ints
    """The colliders that were moved, sorted."""
    translations: Floats
    """(n, 3): how far each was moved."""
    stuck: Ints
    """(m, 2): a collider for which no room was found, and one that it is stuck on."""
    unfinished: Ints
    """(m, 2): a collider, and one that it still penetrates because of the limit."""

    @property
    def is_clear(self) -> bool:
        """Whether nothing penetrates any more."""
        return len(self.stuck) == 0 and len(self.unfinished) == 0


@dataclass(eq=False)
class MoverHit:
    """Something that a `Mover` ran into, was pushed by, or stands on."""

    id: int
    point: Floats
    normal: Floats
    """From the surface toward the mover."""
    surface: Literal["floor", "wall", "ceiling"]
