"""Buying towers and their upgrades, where they cover most of the waves' way."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from rts import Amount, Array, Behaviour, Prefab, PrefabName, Units, View, saved, setting
from rts.ai.commanders.mazing import buildable, price, sites_over, way_of

_MOST_TRIES = 40  # sites that it asks about for one tower
_OFF_THE_WALLS = 0.5  # a new site counts for less than a wall, because it may spoil a lane that is still to come


class Purchase(NamedTuple):
    value: float
    """What it adds, for each credit."""
    name: str
    site: Array
    old: Units | None
    """The wall or the tower that is to become it."""


class Traffic(NamedTuple):
    """A point for each tile that the waves walk, and for each that they fly."""

    ground: Array
    air: Array


class Arm(Behaviour):
    """Buy the kind of tower that is furthest behind its share: a new one or an upgrade, whichever adds more.

    A place is as good as the length of way that it reaches. A new tower goes beside the way, or replaces a wall.
    """

    mix: dict[PrefabName, Amount] = setting({}, "each tower's share of its spending, with upgrades; default: equal")
    air: float = setting(1.5, "what a tile of the flyers' way counts for, against one of the walkers'")
    tall: float = setting(1.25, "how much it prefers an upgrade to a new tower")

    spent: dict[str, float] = saved({}, "on each kind of tower, and on its upgrades")
    saves_for: str = saved("", "what it has chosen, and cannot yet afford")
    rests_until: float = saved(0.0, "when it next looks, after finding nothing to buy")

    def get_weight(self, me: View) -> float:
        is_saving = bool(self.saves_for) and not me.can_afford(self.saves_for)
        return 0.0 if is_saving or me.time < self.rests_until else 0.6

    def execute(self, me: View) -> None:
        traffic = _traffic(me)
        self.saves_for = ""
        for tower in self._towers(me, traffic):
            if purchase := self._best(me, tower, traffic):
                self._buy(me, tower, purchase)
                return
        self.rests_until = me.time + 10

    def sites(self, me: View, tower: Prefab, traffic: Traffic) -> Array:
        """Where a new tower may go: near the way, but not on it, since that would spoil the maze."""
        radius = tower.body.radius
        points = np.concatenate(traffic)
        steps = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
        near = sites_over((points[:, None] + steps).reshape(-1, 2), radius)
        if not len(traffic.ground):
            return near
        return near[KDTree(traffic.ground).query(near, p=np.inf)[0] >= radius + 0.5]

    def _towers(self, me: View, traffic: Traffic) -> list[Prefab]:
        """The kinds that have something to shoot at, the one that is furthest behind its share first."""
        towers = [prefab for prefab in buildable(me) if prefab.attack and len(_targets(prefab, traffic))]
        shares = {tower.name: self.mix.get(tower.name, 0.0) if self.mix else 1.0 for tower in towers}
        towers = [tower for tower in towers if shares[tower.name]]
        return sorted(towers, key=lambda one: (self.spent.get(one.name, 0) + price(me, one.name)) / shares[one.name])

    def _best(self, me: View, tower: Prefab, traffic: Traffic) -> Purchase | None:
        built = me.buildings.finished
        built = built[~built.morphing]
        options = []
        for old_name in dict.fromkeys(built.prefab.tolist()):
            alike = built.of_type(old_name)
            for name in alike.upgrades:
                if name in _family(me, tower.name) and me.is_unlocked(name):
                    cover = self._cover(me.prefabs[name], alike.position, traffic)
                    best = int(cover.argmax())
                    liking = self.tall if me.prefabs[old_name].attack else 1.0
                    # Cover is compared for a tower's reach, and a branch loses a little for each one that it has.
                    value = cover[best] * liking / _reach(me.prefabs[name]) / (1 + 0.02 * me.count(name))
                    options.append(Purchase(float(value), name, alike.position[best], alike[best]))
        best_value = max((option.value for option in options), default=0.0)
        if me.is_unlocked(tower.name) and len(sites := self.sites(me, tower, traffic)):
            values = self._cover(tower, sites, traffic) / _reach(tower) / (1 + 0.02 * me.count(tower.name))
            if any(option.old and not option.old.armed.any() for option in options):
                values *= _OFF_THE_WALLS
            values[~_is_clear(me, sites, tower.body.radius)] = 0
            for place in np.argsort(-values, kind="stable")[:_MOST_TRIES]:
                if values[place] <= best_value:
                    break
                if me.can_place(tower.name, sites[place]):
                    return Purchase(float(values[place]), tower.name, sites[place], None)
        return max(options, key=lambda option: option.value) if best_value else None

    def _cover(self, tower: Prefab, sites: Array, traffic: Traffic) -> Array:
        """For each site, how many tiles of way a tower would reach from it."""
        assert tower.attack
        cover = np.zeros(len(sites))
        for points, weight, other in (traffic.ground, 1.0, "air"), (traffic.air, self.air, "ground"):
            if len(points) and tower.attack.targets != other:
                cover += weight * KDTree(points).query_ball_point(sites, _reach(tower), return_length=True)
        return cover

    def _buy(self, me: View, tower: Prefab, purchase: Purchase) -> None:
        name = purchase.name
        if not me.can_afford(name):
            self.saves_for = name
        elif purchase.old.upgrade(name) if purchase.old else me.build(name, at=purchase.site, queue=True):
            self.spent = {**self.spent, tower.name: self.spent.get(tower.name, 0) + price(me, name)}
        else:
            self.rests_until = me.time + 5


def _traffic(me: View) -> Traffic:
    ground, air = [np.zeros((0, 2))], [np.zeros((0, 2))]
    for route in me.wave_routes:
        if route.width:
            ground.append(way_of(me, route))
        if route.has_flyers:
            stops = np.array([route.start, *route.via, route.goal])
            air += [np.linspace(a, b, int(np.abs(b - a).max()) + 1) for a, b in pairwise(stops)]
    return Traffic(np.concatenate(ground), np.concatenate(air))


def _targets(tower: Prefab, traffic: Traffic) -> Array:
    assert tower.attack
    return {"ground": traffic.ground, "air": traffic.air, "all": np.concatenate(traffic)}[tower.attack.targets]


def _reach(tower: Prefab) -> float:
    assert tower.attack
    return tower.attack.range + tower.body.radius


def _family(me: View, name: str) -> list[str]:
    """A tower, and all the towers that it can become."""
    family = [name]
    for member in family:
        if morph := me.prefabs[member].morph:
            family += [other for other in morph.to if other not in family and me.prefabs[other].attack]
    return family


def _is_clear(me: View, sites: Array, radius: float) -> Array:
    """Which sites are on open terrain and clear of its team's buildings. It spares `can_place` most questions."""
    x, y = sites.astype(int).T
    width, height = me.map_size
    is_clear = (x >= 0) & (y >= 0) & (x < width) & (y < height)
    is_clear[is_clear] = me.terrain[y[is_clear], x[is_clear]]
    buildings = me.buildings | me.allies.having("building")
    if buildings:
        gaps, nearest = KDTree(buildings.position).query(sites, p=np.inf)
        is_clear &= gaps >= radius + buildings.radius[nearest]
    return is_clear
