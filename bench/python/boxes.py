"""Box indexes: planetree, rtree, shapely's STRtree and python-fcl."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

import fcl
import numpy as np
import rtree
import shapely
from numpy.typing import NDArray
from race import Cell

import planetree as pt

Boxes = NDArray[np.float64]

MOST_QUERIES = 10_000


class Index(Protocol):
    """Made from the boxes and the queries, which it may turn into objects of its own untimed."""

    def build(self) -> Any: ...
    def query(self) -> Any: ...
    def pairs(self) -> Any: ...
    def move(self, boxes: Boxes) -> None: ...


class Planetree:
    def __init__(self, boxes: Boxes, queries: Boxes) -> None:
        self.boxes, self.queries, self.ids = boxes, queries, np.arange(len(boxes))
        self.tree = self.build()

    def build(self) -> pt.Tree:
        return pt.Tree(self.boxes)

    def query(self) -> Any:
        return self.tree.query(self.queries)

    def pairs(self) -> Any:
        return self.tree.pairs().T

    def move(self, boxes: Boxes) -> None:
        self.tree.update(self.ids, boxes)


class Shapely:
    def __init__(self, boxes: Boxes, queries: Boxes) -> None:
        self.queries = shapely.box(*queries.T)
        self.move(boxes)

    def build(self) -> Any:
        return shapely.STRtree(self.boxes)

    def query(self) -> Any:
        return self.tree.query(self.queries)

    def pairs(self) -> Any:
        found = self.tree.query(self.boxes)
        return found[:, found[0] < found[1]]

    def move(self, boxes: Boxes) -> None:
        # A diagonal has the same bounds as the box, and is quicker to make.
        self.boxes = shapely.linestrings(boxes.reshape(-1, 2, 2))
        self.tree = self.build()


class Rtree:
    def __init__(self, boxes: Boxes, queries: Boxes) -> None:
        self.queries, self.ids = queries, np.arange(len(boxes))
        self.move(boxes)

    def build(self) -> Any:
        settings = rtree.index.Property(
            dimension=self.boxes.shape[1] // 2,
            leaf_capacity=32,
            index_capacity=32,
            near_minimum_overlap_factor=16,
            fill_factor=0.99,
        )
        return rtree.index.Index((self.ids, *np.hsplit(self.boxes, 2)), properties=settings)

    def touching(self, boxes: Boxes) -> Any:
        ids, counts = self.tree.intersection_v(*np.hsplit(boxes, 2))
        return np.array([np.repeat(np.arange(len(boxes)), counts.astype(int)), ids])

    def query(self) -> Any:
        return self.touching(self.queries)

    def pairs(self) -> Any:
        found = self.touching(self.boxes)
        return found[:, found[0] < found[1]]

    def move(self, boxes: Boxes) -> None:
        # Building anew is far quicker than a deletion and an insertion for each box.
        self.boxes = boxes
        self.tree = self.build()


class Fcl:
    """Its callbacks only count, which is the least that they can do."""

    def __init__(self, boxes: Boxes, queries: Boxes) -> None:
        self.objects, self.queries = self.to_objects(boxes), self.to_objects(queries)
        self.manager = self.build()

    @staticmethod
    def centers_and_sides(boxes: Boxes) -> tuple[Boxes, Boxes]:
        mins, maxes = (np.pad(it, [(0, 0), (0, 3 - it.shape[1])]) for it in np.hsplit(boxes, 2))
        return (mins + maxes) / 2, maxes - mins

    def to_objects(self, boxes: Boxes) -> list[Any]:
        each = zip(*self.centers_and_sides(boxes), strict=True)
        return [fcl.CollisionObject(fcl.Box(*sides), fcl.Transform(at)) for at, sides in each]

    def build(self) -> Any:
        manager = fcl.DynamicAABBTreeCollisionManager()
        manager.registerObjects(self.objects)
        manager.setup()
        return manager

    @staticmethod
    def count(a: object, b: object, total: list[int]) -> bool:
        total[0] += 1
        return False

    def query(self) -> int:
        total = [0]
        for box in self.queries:
            self.manager.collide(box, total, self.count)
        return total[0]

    def pairs(self) -> int:
        total = [0]
        self.manager.collide(total, self.count)
        return total[0]

    def move(self, boxes: Boxes) -> None:
        for box, center in zip(self.objects, self.centers_and_sides(boxes)[0], strict=True):
            box.setTranslation(center)
        self.manager.update()


def scattered(rng: np.random.Generator, count: int, dim: int, among: int) -> Boxes:
    """Boxes about 1 wide, so spread that one touches about two of `among` others."""
    mins = rng.uniform(0, (among * 2 ** (dim - 1)) ** (1 / dim), (count, dim))
    return np.hstack([mins, mins + rng.uniform(0.5, 1.5, (count, dim))])


def same_matches(ours: Any, theirs: Any) -> None:
    if isinstance(theirs, int):
        assert ours.shape[1] == theirs
    else:
        assert np.array_equal(ours, theirs[:, np.lexsort(theirs[::-1])])


def move_then_pairs(index: Index, frames: Iterator[Boxes]) -> Any:
    index.move(next(frames))
    return index.pairs()


def cells(dim: int, size: int) -> Iterator[Cell]:
    rng = np.random.default_rng(size)
    boxes, queries = (
        scattered(rng, size, dim, size),
        scattered(rng, min(size, MOST_QUERIES), dim, size),
    )
    moved = boxes + np.tile(rng.uniform(-0.1, 0.1, (size, dim)), 2)

    kinds: dict[str, Callable[[Boxes, Boxes], Index]] = {"shapely": Shapely} if dim == 2 else {}
    if dim == 3 or size <= 100_000:
        kinds |= {"rtree": Rtree, "python-fcl": Fcl}
    ours = Planetree(boxes, queries)
    peers = {name: kind(boxes, queries) for name, kind in kinds.items()}

    operations: dict[str, Callable[[Index], Callable[[], Any]]] = {
        "build": lambda index: index.build,
        "query": lambda index: index.query,
        "pairs": lambda index: index.pairs,
        "move, then pairs": lambda it: partial(
            move_then_pairs, it, itertools.cycle([moved, boxes])
        ),
    }
    for name, job in operations.items():
        # What a build makes is checked by the operations that use it.
        check = (lambda ours, theirs: None) if name == "build" else same_matches
        jobs = {peer: job(index) for peer, index in peers.items()}
        yield Cell(f"{dim}D {name}", size, 5, job(ours), jobs, check)
