"""A map's ground, and the two kinds of text that describe it: a scene's rows and a Moving AI file.

Tile (i, j) spans [i, i+1) x [j, j+1) with y downward, and is `tiles[j, i]`. A tile is one letter:
`.` grass, `G` dirt, `S` marsh and `B` brush are open; `@` and `O` rock, `T` trees and `W` water are blocked.

Each tile also has a height, from 0 to 9. A step of one between two tiles that share a side is a slope, which can be
walked. A step of two or more is a cliff, and the upper tile is blocked. So a ramp is a patch of 1 between 0 and 2.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts.content.diagnostics import SourceLocation
from rts.content.map_art import MapArt
from rts.content.toml_types import TomlTable

MAX_SIDE = 2048
MAX_PROBLEMS = 20
BRUSH_LETTER = "B"
OPEN_LETTERS = ".GSB"
BLOCKED_LETTERS = "@OTW"
OPAQUE_LETTERS = "@OT"
MAX_HEIGHT = 9
CLIFF_STEP = 2

Tiles = NDArray[np.uint8]
Problem = tuple[int, str]

_IS_OPEN = np.array([chr(code) in OPEN_LETTERS for code in range(256)])
_UNKNOWN_LETTER = re.compile(f"[^{re.escape(OPEN_LETTERS + BLOCKED_LETTERS)}]")
_NOT_A_DIGIT = re.compile("[^0-9]")
_LEGEND = f"use {' '.join(OPEN_LETTERS)} for open ground and {' '.join(BLOCKED_LETTERS)} for blocked"
_HEADER = (
    ("type octile", re.compile(r"type\s+octile")),
    ("height N", re.compile(r"height\s+([0-9]{1,20})")),
    ("width N", re.compile(r"width\s+([0-9]{1,20})")),
    ("map", re.compile("map")),
)


class MapUnit(NamedTuple):
    """An object of a Tiled map that may stand for units."""

    kind: str
    """Its class, which may be a prefab's name."""
    keys: TomlTable
    """As in a table of `[[units]]`."""
    location: SourceLocation
    stamp: tuple[int, int] | None
    """Its layer and its row in the map's picture."""


@dataclass(frozen=True, eq=False)
class TileMap:
    """The ground of one map, with the places where players start and resources lie."""

    tiles: Tiles
    """A read-only (height, width) array of ASCII letter codes."""
    starts: tuple[tuple[float, float], ...] = ()
    """The centre of each seat's first base."""
    fields: tuple[tuple[float, float], ...] = ()
    """The centre of each resource field."""
    name: str = ""
    """That of the file which it came from, or "generated". A map that a scene describes itself has none."""
    heights: Tiles = field(default_factory=lambda: np.zeros((), np.uint8))
    """A read-only (height, width) array of numbers from 0 to 9. Left out, the ground is level."""
    objects: tuple[tuple[str, tuple[float, float]], ...] = ()
    """Things that belong to nobody, such as watchtowers: each is a prefab's name and a point."""
    # Only a Tiled map has the rest.
    art: MapArt | None = None
    places: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    seats: tuple[tuple[str, tuple[float, float], SourceLocation], ...] = ()
    """Those of the `starts` that name a player."""
    units: tuple[MapUnit, ...] = ()
    places_units: bool = True

    def __post_init__(self) -> None:
        # Private copies, so that no later write by the caller can leave `open` stale.
        shape = np.shape(self.tiles)
        for name in ("tiles", "heights"):
            values = np.array(np.broadcast_to(getattr(self, name), shape), dtype=np.uint8, order="C")
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    @classmethod
    def blank(cls, width: int, height: int) -> "TileMap":
        """Open grass from edge to edge."""
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
            raise ValueError(f"a map cannot be {width} by {height} tiles; make each side 1 to {MAX_SIDE}")
        return cls(np.full((height, width), ord("."), dtype=np.uint8))

    @property
    def width(self) -> int:
        return self.tiles.shape[1]

    @property
    def height(self) -> int:
        return self.tiles.shape[0]

    @cached_property
    def open(self) -> NDArray[np.bool_]:
        """A read-only (height, width) array that is true where the ground can be walked on."""
        walkable = _IS_OPEN[self.tiles] & ~find_cliffs(self.heights)
        walkable.flags.writeable = False
        return walkable

    @cached_property
    def trees(self) -> NDArray[np.bool_]:
        """A read-only (height, width) array that is true where a tree can be felled. One on a cliff cannot."""
        can_fall = (self.tiles == ord("T")) & ~find_cliffs(self.heights)
        can_fall.flags.writeable = False
        return can_fall

    def is_open_at(self, point: tuple[float, float]) -> bool:
        """Whether a point is on the map, and on ground that can be walked on."""
        x, y = point
        return 0 <= x < self.width and 0 <= y < self.height and bool(self.open[int(y), int(x)])

    def trees_at(self, points: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The columns and the rows of the `trees` that lie under any of these (n, 2) points."""
        is_inside = ((points >= 0) & (points < (self.width, self.height))).all(axis=1)
        columns, rows = points[is_inside].astype(np.int64).T
        has_tree = self.trees[rows, columns]
        return columns[has_tree], rows[has_tree]

    def with_stumps(self, points: NDArray[np.float64]) -> "TileMap":
        """The same map with dirt in place of the trees at these points."""
        columns, rows = self.trees_at(points)
        tiles = self.tiles.copy()
        tiles[rows, columns] = ord("G")
        return replace(self, tiles=tiles)

    def as_text(self) -> dict[str, str]:
        """The `rows` of a `[map]` table, and its `heights` unless they are all 0."""
        grids = {"rows": self.tiles, "heights": self.heights + ord("0")} if self.heights.any() else {"rows": self.tiles}
        return {key: grid_as_text(grid) for key, grid in grids.items()}


def grid_as_text(letters: Tiles) -> str:
    return "".join(f"{row.tobytes().decode()}\n" for row in letters)


def find_cliffs(heights: Tiles) -> NDArray[np.bool_]:
    """Which tiles stand two or more above a tile that they share a side with."""
    around = np.pad(heights, 1, mode="edge")
    lowest = np.minimum.reduce([around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]])
    return heights >= lowest + CLIFF_STEP


class MapError(ValueError):
    """What is wrong with a map's text: the first `MAX_PROBLEMS` pairs of line number, from 1, and message."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems: list[Problem] = list(islice(problems, MAX_PROBLEMS))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(f"line {line}: {message}" for line, message in self.problems)


def parse_rows(text: str) -> Tiles:
    """Read a scene's `rows`: one line of letters a row, with any white space around them."""
    first, rows = _split_rows(text, 1)
    # The commonest length is the intended one, so a slip in the first row is blamed on that row.
    width = Counter(len(row) for row in rows if row).most_common(1)[0][0]
    return _to_tiles(rows, first, width, "the map's width is")


def parse_heights(text: str, width: int, height: int) -> Tiles:
    """Read a scene's `heights`, which has a digit for each tile of a map of this size."""
    first, body = _trim(text, 1)
    rows = [row.strip() for row in body.split("\n")] if body else []
    if problems := list(islice(_height_problems(rows, first, width, height), MAX_PROBLEMS)):
        raise MapError(problems)
    return np.frombuffer("".join(rows).encode("ascii"), dtype=np.uint8).reshape(height, width) - np.uint8(ord("0"))


def _height_problems(rows: list[str], first: int, width: int, height: int) -> Iterator[Problem]:
    if len(rows) != height:
        yield first, f"there are {len(rows)} rows of heights, but the map has {height}; write a digit for each tile"
    for number, row in enumerate(rows, first):
        if wrong := _NOT_A_DIGIT.search(row):
            yield number, f"{wrong[0]!r} at tile {wrong.end()} of this row is not a height; use the digits 0 to 9"
        if len(row) != width:
            remedy = f"add {width - len(row)}" if len(row) < width else f"remove {len(row) - width}"
            yield number, f"this row's length is {len(row)}, but the map's width is {width}; {remedy}"


def parse_moving_ai(text: str) -> Tiles:
    """Read a Moving AI `.map` file: the lines `type octile`, `height N`, `width N` and `map`, then rows."""
    top, body = _trim(text, 1)
    lines = body.split("\n", len(_HEADER))
    *header, grid = lines + [""] * (len(_HEADER) + 1 - len(lines))
    height, width = _read_header(header, top)
    first, rows = _split_rows(grid, top + len(_HEADER))

    problems = []
    if len(rows) != height:
        cause = f"the header gives height {height}, but the grid's is {len(rows)}"
        problems.append((top + 1, f"{cause}; correct the header or the rows"))
    if len(rows[0]) != width and all(len(row) == len(rows[0]) for row in rows):
        cause = f"the header gives width {width}, but the grid's is {len(rows[0])}"
        problems.append((top + 2, f"{cause}; correct the header or the rows"))
        width = len(rows[0])
    return _to_tiles(rows, first, width, "the header gives width", problems)


def _read_header(header: list[str], top: int) -> list[int]:
    """The height and the width."""
    sides = []
    for number, (line, (form, pattern)) in enumerate(zip(header, _HEADER, strict=True), top):
        match = pattern.fullmatch(line.strip().lower())
        if not match:
            found = repr(line.strip()[:30]) if line.strip() else "nothing"
            forms = ", ".join(repr(expected) for expected, _ in _HEADER)
            remedy = f"begin a .map file with the four lines {forms}"
            raise MapError([(number, f"expected {form!r} but found {found}; {remedy}")])
        for side in map(int, match.groups()):
            if not 1 <= side <= MAX_SIDE:
                raise MapError([(number, f"a side cannot be {side} tiles; make it 1 to {MAX_SIDE}")])
            sides.append(side)
    return sides


def _trim(text: str, first: int) -> tuple[int, str]:
    """Drop white space from both ends of a text that begins on line `first`, and say where it now begins."""
    body = text.strip()
    return first + text.count("\n", 0, text.find(body[:1])), body


def _split_rows(text: str, first: int) -> tuple[int, list[str]]:
    """The first row's line number, and the bare rows."""
    first, body = _trim(text, first)
    if not body:
        raise MapError([(first, f"the map has no rows; write one line of letters a row, and {_LEGEND}")])
    height = body.count("\n") + 1
    if height > MAX_SIDE:
        raise MapError([(first + MAX_SIDE, f"the map has {height} rows; cut it to {MAX_SIDE} or fewer")])
    return first, [row.strip() for row in body.split("\n")]


def _to_tiles(rows: list[str], first: int, width: int, claim: str, known: Iterable[Problem] = ()) -> Tiles:
    problems = [*known, *islice(_row_problems(rows, first, width, claim), MAX_PROBLEMS)]
    if problems:
        raise MapError(problems)
    return np.frombuffer("".join(rows).encode("ascii"), dtype=np.uint8).reshape(len(rows), width)


def _row_problems(rows: list[str], first: int, width: int, claim: str) -> Iterator[Problem]:
    for number, row in enumerate(rows, first):
        if not row:
            yield number, "a blank line interrupts the rows; remove it"
        elif len(row) > MAX_SIDE:
            yield number, f"this row has {len(row)} tiles; cut the map to {MAX_SIDE} or fewer across"
            return
        else:
            if unknown := _UNKNOWN_LETTER.search(row):
                yield number, f"unknown letter {unknown[0]!r} at tile {unknown.end()} of this row; {_LEGEND}"
            if len(row) != width:
                remedy = f"add {width - len(row)}" if len(row) < width else f"remove {len(row) - width}"
                yield number, f"this row's length is {len(row)}, but {claim} {width}; {remedy}"
