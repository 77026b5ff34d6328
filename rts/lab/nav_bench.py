"""How fast and how well units find their way on a map."""

import math
import statistics
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from rts.content.tile_map import TileMap
from rts.engine.ecs import rng
from rts.engine.ecs.table import Array
from rts.match.game import Game
from rts.match.loading import load
from rts.sim.core.world import NO_ROWS
from rts.sim.movement.terrain import FlowField, Terrain, label_regions

T = TypeVar("T")

SPEED = 3.0
LONG_MARCH = 200.0  # tiles; on a small map, as far as it allows
_WALKER = {"body": {"radius": 0.4}, "health": {"max": 1}, "navigation": {"speed": SPEED}, "vision": {"range": 9}}


class Course:
    """A map, with seeded choices of places on its largest stretch of open ground."""

    def __init__(self, layout: TileMap, seed: int = 0) -> None:
        self.layout = layout
        self._seed = seed
        regions = label_regions(layout.open)
        largest = np.bincount(regions.ravel(), minlength=2)[1:].argmax() + 1
        self.tiles = np.argwhere(regions == largest)[:, ::-1]
        self._terrain = Terrain(layout.open)

    def places(self, count: int, stream: str, among: Array | None = None) -> Array:
        tiles = self.tiles if among is None else among
        return tiles[(rng.uniform(self._seed, stream, np.arange(count)) * len(tiles)).astype(int)] + 0.5

    def game(self) -> Game:
        rows = "\n".join(row.tobytes().decode() for row in self.layout.tiles)
        return load({"map": {"rows": rows}, "players": {"blue": {}}, "prefabs": {"walker": _WALKER}})

    def long_march(self) -> tuple[Array, Array]:
        """Two places in the open, far apart."""
        from scipy import ndimage

        clearance = ndimage.distance_transform_edt(np.pad(self.layout.open, 1))[1:-1, 1:-1][tuple(self.tiles.T[::-1])]
        roomy = self.tiles[clearance >= min(12, 0.7 * clearance.max())]
        start = self.places(1, "march", roomy)[0]
        distances = self.field(start).distances(self.nodes(roomy))
        far = (distances >= min(LONG_MARCH, distances.max())) & (distances <= 1.5 * LONG_MARCH)
        return start, self.places(1, "goal", roomy[far] if far.any() else roomy)[0]

    def nodes(self, points: Array) -> Array:
        tiles = np.atleast_2d(points).astype(np.int64) + 1
        return tiles[:, 1] * (self.layout.width + 2) + tiles[:, 0]

    def field(self, goal: Array) -> FlowField:
        field = FlowField(self._terrain.ground(1), int(self.nodes(goal)[0]))
        field.reach(NO_ROWS)
        return field


def measure(layout: TileMap, walks: int, army: int, errands: int, seed: int) -> dict[str, float]:
    course = Course(layout, seed)
    return {
        "width": layout.width,
        "height": layout.height,
        **time_fields(course),
        **lone_walks(course, walks),
        **march(course, army),
        **separate_errands(course, errands),
    }


def time_fields(course: Course, goals: int = 9) -> dict[str, float]:
    """Full fields to the same goals, ours and scipy's in turn. Each side's graph is built beforehand."""
    graph = grid_graph(course.layout.open)
    width = course.layout.width
    course.field(course.tiles[0])
    ours = []
    theirs = []
    error = 0.0
    for goal in course.places(goals, "fields"):
        field, seconds = _timed(lambda: course.field(goal))  # noqa: B023
        ours.append(seconds)
        reference, seconds = _timed(lambda: csgraph.dijkstra(graph, indices=[int(goal[1]) * width + int(goal[0])]))  # noqa: B023
        theirs.append(seconds)
        differences = field.distances(course.nodes(course.tiles)) - reference[0, course.tiles @ (1, width)]
        error = max(error, float(np.abs(differences).max()))
    field_ms = 1000 * statistics.median(ours)
    scipy_ms = 1000 * statistics.median(theirs)
    return {"field_ms": field_ms, "scipy_ms": scipy_ms, "speed_up": scipy_ms / field_ms, "largest_difference": error}


def grid_graph(is_open: Array) -> sparse.csr_array:
    """The map as scipy's graph: 8 ways, and a diagonal needs both tiles beside it."""
    height, width = is_open.shape
    padded = np.pad(is_open, 1)
    numbers = np.arange(is_open.size).reshape(height, width)

    def shifted(dx: int, dy: int) -> Array:
        return padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]

    sources = []
    targets = []
    lengths = []
    for dx, dy in ((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy):
        sources.append(numbers[is_open & shifted(dx, dy) & shifted(dx, 0) & shifted(0, dy)])
        targets.append(sources[-1] + dy * width + dx)
        lengths.append(np.full(len(sources[-1]), math.sqrt(dx * dx + dy * dy)))
    ends = np.concatenate(sources).astype(np.int32), np.concatenate(targets).astype(np.int32)
    return sparse.csr_array((np.concatenate(lengths), ends), shape=(is_open.size,) * 2)


def lone_walks(course: Course, count: int) -> dict[str, float]:
    game = course.game()
    ratios = []
    arrived = 0
    for start, goal in zip(course.places(count, "from"), course.places(count, "to"), strict=True):
        walked, _, there = walk_alone(game, start, goal)
        ratios.append(walked / (game.path_length(start, goal) or 1.0))
        arrived += there
    return {
        "walked_over_shortest": statistics.mean(ratios),
        "worst_walk": max(ratios),
        "walks_arrived": arrived / count,
    }


def walk_alone(game: Game, start: Array, goal: Array) -> tuple[float, float, bool]:
    """How far and how long one unit walks, and whether it gets there."""
    unit = game.spawn("walker", at=start, player="blue")
    began = game.time
    unit.move(goal)
    trail = [unit.position[0]]
    limit = game.time + _patience(game.path_length(start, goal))
    while not unit.idle and game.time < limit:
        game.step()
        trail.append(unit.position[0])
    unit.kill()
    return float(np.hypot(*np.diff(trail, axis=0).T).sum()), game.time - began, math.dist(trail[-1], goal) < 0.5


def march(course: Course, count: int) -> dict[str, float]:
    """An army crosses the map. It has arrived when it has stopped on the ground round its goal."""
    game = course.game()
    start, goal = course.long_march()
    _, alone, _ = walk_alone(game, start, goal)
    army = game.spawn("walker", count, at=start, player="blue")
    began = game.time
    worst = _run_until_idle(game, lambda: army.move(goal), _patience(alone * SPEED) + count / 2)
    took = game.time - began
    game.run(seconds=5)
    pairs = game.world.index(army.position).pairs(0.8)
    closest = np.hypot(*(army.position[pairs[:, 0]] - army.position[pairs[:, 1]]).T).min(initial=0.8)
    near = course.field(goal).distances(course.nodes(army.idle.position)) <= 3 + math.sqrt(count)
    return {
        "march_length": game.path_length(start, goal),
        "march_arrived": int(near.sum()) / count,
        "march_over_lone_time": took / max(alone, game.dt),
        "march_overlap": 1 - closest / 0.8,
        "march_worst_tick_ms": 1000 * worst,
    }


def separate_errands(course: Course, count: int) -> dict[str, float]:
    """Units all over the map are sent, in one tick, each to a goal of its own."""
    game = course.game()
    goals = course.places(count, "errand goals")
    for start in course.places(count, "errand starts"):
        game.spawn("walker", at=start, player="blue")
    units = game.units
    arrived = np.zeros(count, bool)

    def note_arrivals() -> None:  # one that has arrived may be pushed away again
        arrived[:] |= units.is_in(units.idle) & (units.distance_to(goals) <= 2)

    worst = _run_until_idle(
        game, lambda: units.move(goals), _patience(3 * sum(course.layout.open.shape)), note_arrivals
    )
    return {"errands_arrived": float(arrived.mean()), "errands_worst_tick_ms": 1000 * worst}


def _run_until_idle(
    game: Game, order: Callable[[], None], seconds: float, watch: Callable[[], None] | None = None
) -> float:
    """Give an order and play until it is done. Return the longest tick, with the order counted into the first."""
    limit = game.time + seconds
    units = game.units
    worst = _timed(order)[1] + _timed(game.step)[1]
    while len(units.idle) < len(units) and game.time < limit:
        worst = max(worst, _timed(game.step)[1])
        if watch:
            watch()
    return worst


def _patience(length: float) -> float:
    return 10 + 3 * length / SPEED


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started
