"""Answering what an army on foot cannot catch: flyers, and soldiers that are flown in."""

import numpy as np

from rts import Array, Behaviour, BuildingToBuild, TechTree, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import BASE, around, at_command, heart, near, team_buildings
from rts.ai.commanders.forces import Force, census, price, worth
from rts.ai.commanders.roles import own_defence
from rts.ai.commanders.tech import Saver, can_put_up
from rts.ai.commanders.tower_sites import COVER, among_workers, work_place

_MEMORY = 100.0  # seconds for which it fears a raider that it has not seen again
_SLOW = 1.0  # tiles a second: a flyer that nears more slowly is only passing
_ENOUGH = 2  # towers by one building
_MOST_TRIES = 5  # and by one base
_FEWEST_WORKERS = 4  # a base with fewer is not worth guarding


def _raiders(me: View) -> Force:
    """The enemy's flyers that it remembers, if any of them is armed or could carry soldiers."""
    seen = me.last_seen
    army = census(seen[(seen.age < _MEMORY) & (seen.owner != "")])
    flyers = {name: count for name, count in army.items() if me.prefabs[name].body.flying}
    is_raid = any(me.prefabs[name].attack or "cargo" in me.prefabs[name].parts for name in flyers)
    return flyers if is_raid else {}


def _busy_bases(me: View) -> list[Units]:
    """The busiest first."""
    bases = sorted(me.bases, key=lambda base: -base.workers)
    return [base.building for base in bases if base.workers >= _FEWEST_WORKERS or base is bases[0]]


class Shelter(Saver):
    """Once it has seen raiders, put a tower among the workers of each base, and then by the buildings that are bare.

    Towers cannot be lured away, and they leave the army free to attack.
    """

    building: BuildingToBuild = setting("turret", "what to build")
    share: float = setting(0.3, "beyond those among the workers, it spends up to this share of what the raiders cost")
    every: float = setting(3.0, "seconds between looks")
    weight = 0.82

    base: Units | None = saved(None, "one whose workers need a tower")
    site: tuple[float, ...] = saved((), "or else where the buildings do")
    looks_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"building": own_defence(tree, self.building)}

    def on_think(self, me: View) -> None:
        if me.time < self.looks_at:
            return
        self.looks_at = me.time + self.every
        self.base = None
        self.site = ()
        towers = me.buildings.of_type(self.building)
        is_on_the_way = me.count(self.building) > len(towers)
        if is_on_the_way or len(me.workers) <= _FEWEST_WORKERS or not (theirs := _raiders(me)):
            return
        bases = _busy_bases(me)
        self.base = next((base for base in bases if _has_bare_workers(me, base, towers)), None)
        spent = (len(towers) - len(bases) + 1) * price(me, self.building)
        if not self.base and spent <= self.share * worth(me, theirs):
            self.site = _least_covered(me, towers)

    def wish(self, me: View) -> str | None:
        return self.building if (self.base or self.site) and can_put_up(me, self.building) else None

    def buy(self, me: View, name: str) -> object:
        answer = among_workers(me, name, self.base) if self.base else me.build(name, near=self.site)
        self.base = None
        self.site = ()
        return answer


def _has_bare_workers(me: View, base: Units, towers: Units) -> bool:
    """Where there is no room among them, each tower lands too far off. So it gives up after a few."""
    return not around(towers, work_place(me, base), COVER) and len(around(towers, base, BASE)) < _MOST_TRIES


def _least_covered(me: View, towers: Units) -> tuple[float, ...]:
    """The middle of the buildings that have fewest towers near them, unless all have `_ENOUGH`."""
    works = me.buildings - towers
    cover = np.array([len(around(towers, place, COVER)) for place in works.position])
    if not works or cover.min() >= _ENOUGH:
        return ()
    return tuple(heart(works[cover == cover.min()]).tolist())


class KeepCourse(Behaviour):
    """Keep walkers from chasing flyers that they cannot catch, and from running from those that can catch them.

    Those who would give chase walk on, and fight again when the flyer stops or turns.
    """

    leash: float = setting(5.5, "how far from a building those who are at home may follow one")
    repeat_every = 0.25
    may_wait = True
    may_rest = True

    passing: Units | None = saved(None, "those whose attack-move it has made a move")

    def get_weight(self, me: View) -> float:
        return 0.1 * consider(flyers_in_sight=bool(self.passing or me.enemies.flying.any()))

    def execute(self, me: View) -> None:
        passing = self.passing.doing("move") if self.passing else me.army[:0]
        if passing:
            is_lured = _is_lured(passing)
            if turning := passing[~is_lured]:
                turning.attack_move(turning.destination)
            passing = passing[is_lured]
        army = me.army
        enemy = army.nearest_enemy
        is_caught = enemy.flying & (enemy.speed > army.speed) & (enemy.advantage > 0) & (enemy.gap <= army.attack_range)
        if (caught := army[is_caught]) and (fleeing := caught[~at_command(caught)].doing("move")):
            fleeing.attack_move(fleeing.destination)
        if lured := army[_is_lured(army)] - passing:
            passing |= self._send_on(me, lured[at_command(lured) & (lured.order != "move")])
        self.passing = passing or None

    def _send_on(self, me: View, units: Units) -> Units:
        """Those in a squad go on to its goal, and the rest stay by the buildings. Returns those that it has sent."""
        sent = units[:0]
        for squad in me.squads:
            if members := units & squad.units:
                units -= members
                if squad.goal is not None:
                    members.move(squad.goal)
                    sent |= members
        homes = team_buildings(me).position
        if not units or not len(homes):
            return sent
        is_homing = (units.order == "attack_move") & near(units.destination, homes, self.leash)
        nearest = homes[np.square(units.position[:, None] - homes).sum(axis=2).argmin(axis=1)]
        goals = np.where(is_homing[:, None], units.destination, nearest)
        is_sent = is_homing | ~near(units.position, homes, self.leash)
        units[is_sent].move(goals[is_sent])
        return sent | units[is_sent]


def _is_lured(units: Units) -> Array:
    """Whether each walks, and its nearest enemy is a faster flyer that is out of range and not coming nearer."""
    enemy = units.nearest_enemy
    is_lured = enemy.flying & ~units.flying & (enemy.speed > units.speed) & (enemy.gap > units.attack_range)
    if not is_lured.any():
        return is_lured
    velocity = enemy.velocity
    drawing_off = (velocity * (enemy.position - units.position)).sum(axis=1)
    return is_lured & velocity.any(axis=1) & (drawing_off >= -_SLOW * enemy.distance)
