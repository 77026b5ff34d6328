"""A case is one kind of query on one set of points: all that an index is given, and nothing of the answer."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rts.lab.spatial import frames
from rts.lab.spatial.frames import Frame
from rts.spatial.arrays import Floats, Ints

METHODS = {
    "nearest": "nearest",
    "nearest_within": "nearest",
    "k_nearest": "k_nearest",
    "within": "within",
    "within_each": "within",
    "count": "count",
    "pairs": "pairs",
    "box": "box",
    "nearest_masked": "nearest",
    "nearest_one": "nearest_one",
    "overlaps": "overlaps",
    "raycast": "raycast",
}
"""Each query, and the method of an index that answers it."""
UNBOUNDED = ("nearest", "k_nearest", "nearest_masked", "nearest_one")
AMONG_THE_POINTS = ("pairs", "overlaps")  # these have no queries of their own
MOST_FOUND = 100_000_000  # numbers in one answer; some peers need 50 bytes for each

FOES = 0b1110  # the mask of `nearest_masked`: three teams of four
_TEAMS = 4
_GIANT_EVERY, _GIANT = 200, 20  # one circle in so many is so many times as wide as the usual one
_USUAL_CIRCLE = {"overlaps": 1 / 4, "raycast": 1 / 16}  # of the reach; with wider ones, most rays would start in one
_RAY_LENGTH = 8  # times the reach
_CHECK_EVERY = 5  # frames


class Case(NamedTuple):
    query: str
    points: Floats
    arguments: tuple[Any, ...]
    """The method's arguments. An array among them has a row for each query, and frames share the rows out equally."""
    radii: Floats | None = None
    """Of each row, and so are `layers`. There may be more than there are points, for those that frames insert."""
    layers: Ints | None = None
    frames: Sequence[Frame] = ()
    threads: int = 1

    @classmethod
    def of(
        cls, query: str, points: Floats, places: Floats, radius: float, k: int, frames: Sequence[Frame] = ()
    ) -> "Case":
        """Radii that differ, and the half-sides of boxes, are from a half to one and a half times the usual."""
        random = np.random.default_rng(0)
        reaches = radius * (random.integers(4, 13, (len(places), 2)) / 8)
        sizes = len(points) + np.cumsum([0, *(len(frame.inserted) - len(frame.removed) for frame in frames)])
        rows = np.arange(len(points) + sum(len(frame.inserted) for frame in frames))
        arguments: tuple[Any, ...] = (places, radius)
        radii = layers = None
        match query:
            case "nearest":
                arguments = (places, math.inf)
            case "nearest_masked":
                arguments = (places, math.inf)
                layers = 1 << (rows + 1) % _TEAMS
            case "nearest_one":
                arguments = (places,)
            case "k_nearest":
                arguments = (places, min(k, int(sizes.min())))
            case "within_each":
                arguments = (places, reaches[:, 0].copy())
            case "pairs":
                arguments = (radius,)
            case "box":
                arguments = (places - reaches, places + reaches)
            case "overlaps":
                arguments = ()
            case "raycast":
                arguments = (places, random.normal(0, 1, places.shape), _RAY_LENGTH * radius)
        if query in _USUAL_CIRCLE:
            widths = np.where((rows + 1) % _GIANT_EVERY, random.integers(4, 13, len(rows)) / 8, _GIANT)
            radii = radius * _USUAL_CIRCLE[query] * widths
        return cls(query, points, arguments, radii, layers, frames)

    @property
    def method(self) -> str:
        return METHODS[self.query]

    @property
    def queries(self) -> int:
        """How many there are, in each frame if there are frames. Where points seek each other, each is one."""
        if self.query in AMONG_THE_POINTS:
            return len(self.points)
        return len(self.arguments[0]) // max(len(self.frames), 1)

    @property
    def checked_frames(self) -> range:
        """Every few, up to the last."""
        return range((len(self.frames) - 1) % _CHECK_EVERY, len(self.frames), _CHECK_EVERY)

    def asking(self, rows: Ints | slice) -> "Case":
        """The same case, with only the queries in `rows`."""
        return self._replace(arguments=tuple(each[rows] if np.ndim(each) else each for each in self.arguments))

    def in_frame(self, number: int) -> "Case":
        """The same case, with only one frame's queries."""
        return self.asking(slice(number * self.queries, (number + 1) * self.queries))

    def stills(self) -> Iterator["Still"]:
        """The plain questions that the case comes down to: one, or one for each frame that is checked."""
        moments = [(0, (np.arange(len(self.points)), self.points))]
        if self.frames:
            chosen = self.checked_frames
            moments = list(zip(chosen, frames.played(self.points, self.frames, chosen), strict=True))
        for number, (rows, points) in moments:
            if self.layers is not None:
                is_seen = self.layers[rows] & FOES != 0
                rows = rows[is_seen]
                points = points.compress(is_seen, axis=0)
            if len(rows):
                radii = None if self.radii is None else self.radii[rows]
                case = Case(self.query, points, self.in_frame(number).arguments, radii, threads=self.threads)
                yield Still(case, rows, number)

    def first(self, size: int) -> "Case":
        """A smaller case of the same kind."""
        if self.query == "k_nearest":
            size = max(size, self.arguments[1])
        if size >= len(self.points):
            return self
        points = self.points[:size]
        queries = max(self.queries * size // len(self.points), 1)
        if not self.frames:
            return self.asking(slice(queries))._replace(points=points)
        fewer = frames.generated(points, min(frames.share_moving(self.points, self.frames), 1), 0, 0)
        fewer = fewer[: len(self.frames)]
        rows = size + sum(len(frame.inserted) for frame in fewer)
        radii = None if self.radii is None else np.resize(self.radii, rows)
        layers = None if self.layers is None else np.resize(self.layers, rows)
        return self.asking(slice(queries * len(fewer)))._replace(
            points=points, radii=radii, layers=layers, frames=fewer
        )

    def at(self, tick: int) -> "Case":
        """On odd ticks the points are shifted by one row, which changes the answer but not the work.

        That would turn the steps of frames into leaps, so those stay as they are.
        """
        return self._replace(points=np.roll(self.points, 0 if self.frames else tick % 2, axis=0))

    def moved(self) -> "Case":
        """A copy in which the points have moved, so that even the answers to `count` change.

        Every third point leaves its place and joins the one before it. The answer stays about as large.
        """
        case = self.at(1)
        case.points[1::3] = case.points[:-1:3]
        return case

    def fits_float32(self) -> bool:
        """Whether float32 holds every place exactly."""
        places = [self.points, *(each for each in self.arguments if np.ndim(each) == 2)]
        places += [each for frame in self.frames for each in (frame.inserted, frame.places)]
        with np.errstate(over="ignore"):
            return all((each.astype(np.float32) == each).all() for each in places)


class Still(NamedTuple):
    """A case with no frames and no layers, whose points are just those that the queries can find."""

    case: Case
    rows: Ints
    """What the whole case calls each of those points."""
    frame: int
