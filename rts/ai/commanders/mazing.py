"""Building a maze: lines of walls across the waves' way, each with one gap, as far from the last as it can be."""

import math
from collections.abc import Iterator

import numpy as np

from rts import Array, Behaviour, BuildingToBuild, Prefab, View, WaveRoute, saved, setting

_MOST_IN_A_THINK = 4
_RICH = 10  # towers that it can afford
_LEAST_GAIN = 2.0  # tiles that a wall off the lines has to add to the way


def buildable(me: View) -> list[Prefab]:
    """The buildings that its workers can put up, cheapest first."""
    workers = [me.prefabs[name].worker for name in dict.fromkeys(me.workers.prefab.tolist())]
    names = dict.fromkeys(name for worker in workers if worker for name in worker.builds)
    return sorted((me.prefabs[name] for name in names), key=lambda prefab: price(me, prefab.name))


def price(me: View, name: str) -> float:
    """With all its resources added up, and never nothing."""
    return max(sum(me.price(name).values()), 0.01)


def way_of(me: View, route: WaveRoute) -> Array:
    """The points of a route's walk, round the buildings that stand or are ordered."""
    return me.path(route.start, route.goal, via=route.via, width=route.width, buildings=True)


def sites_over(points: Array, radius: float) -> Array:
    """The centre of every footprint of this radius that covers one of these points."""
    side = round(2 * radius)
    offsets = np.indices((side, side)).reshape(2, -1).T
    return np.unique((np.floor(points)[:, None] - offsets + radius).reshape(-1, 2), axis=0)


class Wall(Behaviour):
    """Make the waves' way long, with the cheapest building, in a scene that has `mazing`.

    It blocks the way wherever that crosses a line, until no more is allowed there. So the gap that is left is the one
    with the longest walk, whatever the terrain. Lines go up from the middle outward. After the last, it puts a wall
    wherever one adds most.
    """

    wall: BuildingToBuild | None = setting(None, "default: the cheapest building that its workers offer")
    share: float = setting(0.45, "it builds while its walls are worth less than this share of its buildings", most=1)

    lines_done: int = saved(0)
    rests_until: float = saved(0.0, "when it next looks for a place, after finding none")

    def get_weight(self, me: View) -> float:
        wall = self._wall(me)
        return 0.8 if wall and me.time >= self.rests_until and self._wants(me, wall) else 0.0

    def execute(self, me: View) -> None:
        wall = self._wall(me)
        routes = [route for route in me.wave_routes if route.width]
        for _ in range(_MOST_IN_A_THINK):
            if not wall or not self._wants(me, wall):
                return
            site = self._next_site(me, wall, routes) if routes else None
            if site is None or not me.build(wall.name, at=site, queue=True):
                self.rests_until = me.time + 20
                self.lines_done = 0  # a creep may have stood in the way of a wall
                return

    def _wall(self, me: View) -> Prefab | None:
        if self.wall:
            return me.prefabs[self.wall]
        if not (offered := buildable(me)):
            return None
        wall = offered[0]
        tower = next((one for one in offered if one.attack and one.body.radius == wall.body.radius), wall)
        # A wall that can never become a tower takes a good place for ever, so a rich player builds with towers.
        return tower if not wall.morph and me.credits >= _RICH * price(me, tower.name) else wall

    def _wants(self, me: View, wall: Prefab) -> bool:
        if not me.can_build(wall.name):
            return False
        if wall.attack:  # a maze of towers is never a waste
            return True
        towers = me.buildings.having("attack").prefab.tolist()
        walls = me.count(wall.name) * price(me, wall.name)
        return walls <= self.share * (walls + sum(price(me, name) for name in towers))

    def _next_site(self, me: View, wall: Prefab, routes: list[WaveRoute]) -> Array | None:
        ways = [way_of(me, route) for route in routes]
        points = np.concatenate(ways)
        radius = wall.body.radius
        axis, lines = _lines(routes, round(2 * radius))
        for line in lines[self.lines_done :]:
            for site in _sites_on_line(points, axis, line, radius):
                if me.can_place(wall.name, site) and _lengths_with(me, wall, routes, site)[0] < math.inf:
                    return site
            self.lines_done += 1
        return _best_detour(me, wall, routes, points)


def _lines(routes: list[WaveRoute], side: int) -> tuple[int, list[int]]:
    """The axis along which the routes mostly run, and the first tile on it of each line, from the middle outward."""
    courses = [np.array([route.start, *route.via, route.goal]) for route in routes]
    axis = int(np.argmax(sum(np.abs(np.diff(course, axis=0)).sum(axis=0) for course in courses)))
    along = np.concatenate(courses)[:, axis]
    first, last = math.floor(along.min()) + 2, math.floor(along.max()) - side - 1
    middle = (first + last) // 2
    pitch = side + max(route.width for route in routes)
    lines = [line for line in range(first, last + 1) if (line - middle) % pitch == 0]
    return axis, sorted(lines, key=lambda line: abs(line - middle))


def _sites_on_line(points: Array, axis: int, line: int, radius: float) -> Iterator[Array]:
    """The sites on a line that would block these points. Those on a regular grid come first, as they leave no slits."""
    sites = sites_over(points, radius)
    sites = sites[sites[:, axis] == line + radius]
    is_off_grid = (sites[:, 1 - axis] - radius) % (2 * radius) != 0
    yield from sites[np.argsort(is_off_grid, kind="stable")]


def _best_detour(me: View, wall: Prefab, routes: list[WaveRoute], points: Array) -> Array | None:
    free = [site for site in sites_over(points, wall.body.radius) if me.can_place(wall.name, site)]
    now = sum(me.path_length(way.start, way.goal, via=way.via, width=way.width, buildings=True) for way in routes)
    if not free or now == math.inf:
        return None
    gains = _lengths_with(me, wall, routes, np.array(free)) - now
    gains[np.isinf(gains)] = 0
    return free[int(gains.argmax())] if gains.max() >= _LEAST_GAIN else None


def _lengths_with(me: View, wall: Prefab, routes: list[WaveRoute], sites: Array) -> Array:
    """For each site, the routes' total length with a wall there. The rules let a way be shut behind the last wave."""
    lengths = [
        me.path_lengths_with(wall.name, sites, route.start, route.goal, via=route.via, width=route.width)
        for route in routes
    ]
    return np.sum(lengths, axis=0)
