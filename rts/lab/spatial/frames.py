"""Frames of a game: in each, some points go, some come and some move.

A point keeps its row from frame to frame. Those that come get the next rows, so a row is never used twice.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rts.lab.spatial.workloads import is_snapped, snapped
from rts.spatial.arrays import Floats, Ints

FRAMES = 20
_FEWEST_FRAMES = 5
_MOST_MOVES = 5_000_000  # in all the frames of a case, which every index's process is sent
_TURNOVER = 0.1  # points that come and go, for each that moves,
_MOST_TURNOVER = 0.01  # up to this share of all the points


class Frame(NamedTuple):
    removed: Ints
    inserted: Floats
    moved: Ints
    places: Floats
    """Of the rows that moved."""


class Moment(NamedTuple):
    """The points that there are at one time."""

    names: Ints
    points: Floats


def generated(points: Floats, share: float, step: float, seed: int) -> list[Frame]:
    """In each frame, another `share` of the points moves by up to `step` along each axis."""
    random = np.random.default_rng(seed)
    size = len(points)
    moving = max(round(share * size), 1) if share else 0
    turnover = min(round(moving * _TURNOVER), int(size * _MOST_TURNOVER))
    on_the_lattice = is_snapped(points)

    def near(places: Floats) -> Floats:
        steps = random.uniform(-step, step, places.shape)
        return places + (snapped(steps) if on_the_lattice else steps)

    frames = []
    rows = np.arange(size)
    points = points.copy()
    for number in range(max(min(FRAMES, _MOST_MOVES // (moving + 1)), _FEWEST_FRAMES)):
        leaving = random.choice(size, turnover, replace=False)
        removed = rows[leaving]
        inserted = near(points[random.integers(0, size, turnover)])
        rows = np.append(np.delete(rows, leaving), size + number * turnover + np.arange(turnover))
        points = np.concatenate((np.delete(points, leaving, axis=0), inserted))
        movers = np.sort(random.choice(size, moving, replace=False)) if moving < size else np.arange(size)
        points[movers] = places = near(points.take(movers, axis=0))
        frames.append(Frame(np.sort(removed), inserted, rows[movers], places))
    return frames


def recorded(moments: Sequence[Moment]) -> list[Frame]:
    """The frames that lead from the first moment to each of the others."""
    row_of = {name: row for row, name in enumerate(moments[0].names.tolist())}
    points = moments[0].points.copy()
    frames = []
    for names, places in moments[1:]:
        gone = row_of.keys() - set(names.tolist())
        removed = np.array(sorted(row_of.pop(name) for name in gone), np.int64)
        is_new = np.array([name not in row_of for name in names.tolist()], np.bool_)
        row_of |= {name: row for row, name in enumerate(names[is_new].tolist(), len(points))}
        points = np.concatenate((points, places[is_new]))
        rows = np.array([row_of[name] for name in names.tolist()], np.int64)
        moved = np.sort(rows[(points[rows] != places).any(axis=1)])
        points[rows] = places
        frames.append(Frame(removed, places[is_new], moved, points[moved]))
    return frames


def played(points: Floats, frames: Sequence[Frame], chosen: range) -> Iterator[tuple[Ints, Floats]]:
    """The rows and the points that there are after each of the chosen frames."""
    size = len(points)
    points = np.concatenate([points, *(frame.inserted for frame in frames)])
    is_present = np.arange(len(points)) < size
    for number, frame in enumerate(frames):
        is_present[frame.removed] = False
        is_present[size : size + len(frame.inserted)] = True
        size += len(frame.inserted)
        points.view(np.complex128)[frame.moved] = frame.places.view(np.complex128)  # a point as one number
        if number in chosen:
            yield is_present.nonzero()[0], points.compress(is_present, axis=0)


def share_moving(points: Floats, frames: Sequence[Frame]) -> float:
    return sum(len(frame.moved) for frame in frames) / len(frames) / len(points)
