"""Attack-in-range: scan for a target, keep it while it is alive, seen and in range, and hit it on the cooldown."""

from collections.abc import Collection, Iterator
from functools import reduce
from operator import or_
from typing import Any, Literal

import numpy as np

from rts.content.checking import Amount, ClassName
from rts.content.effects import Effects, wrong_levels
from rts.content.prefabs import Prefab
from rts.ecs.component import Component
from rts.ecs.schema import saved, setting
from rts.ecs.table import Array
from rts.kernels import weapons
from rts.kernels.codes import NOBODY, PHYSICAL, TICK_RATE
from rts.sim import events, nearby, projectiles, vision
from rts.sim.catalog import DEFAULT_SCAN
from rts.sim.health import DAMAGE_KINDS
from rts.sim.nearby import Nearby
from rts.sim.powers import states
from rts.sim.world import World


class Attack(Component):
    """A weapon."""

    range: float = setting(doc="the gap between the two bodies, in tiles", most=4096)
    damage: float = setting(doc="for each hit")
    cooldown: float = setting(1.0, "seconds from one hit to the next", least=0.001)
    scan: float = setting(DEFAULT_SCAN, "seconds between searches for a target", above=0)
    kind: Literal["physical", "magical", "pure"] = setting("physical", "armour, magic resistance or nothing reduces it")
    windup: float = setting(0.0, "seconds of aiming before a shot; it is part of the cooldown")
    projectile_speed: float = setting(0.0, "tiles a second; 0 hits at once")
    splash: float = setting(0.0, "it hits every enemy this near the point of impact", most=4096)
    min_range: float = setting(0.0, "it cannot hit what is nearer than this")
    bonus: dict[ClassName, Amount] = setting({}, "damage factors against classes or prefabs: `{ armoured = 2 }`")
    targets: Literal["all", "ground", "air"] = setting("all", "what it can hit")
    on_the_move: bool = setting(False, "it fires while walking")
    effects: Effects = setting([], "what else lands on each unit that it hits")

    damage_code: int = saved(PHYSICAL)
    reload: float = saved(0.0, "ticks until it can fire")
    target: int = saved(NOBODY, "whom it is shooting")
    prey: int = saved(NOBODY, "whom it would chase, if its order or stance lets it")
    chases_from: int = saved(0, "the tick until which it has given up chasing")

    def starting_values(self) -> dict[str, Any]:
        loaded = {"attack_damage_code": DAMAGE_KINDS[self.kind], "attack_reload": self.windup * TICK_RATE}
        return super().starting_values() | loaded

    def faults(self) -> Iterator[tuple[str, str]]:
        yield from wrong_levels(self, 1)
        if self.min_range > self.range:
            yield "min_range", f"this is beyond the range of {self.range:g}, so it could never fire; lower it"
        if self.windup > self.cooldown:
            yield "windup", f"the wind-up is part of the cooldown, so it can be at most {self.cooldown:g}"

    def factor_against(self, victim: Prefab, classes: Collection[str]) -> float:
        if not victim.health or self.targets == ("ground" if victim.body.flying else "air"):
            return 0.0
        factor = 1.0
        for name, bonus in self.bonus.items():
            factor *= bonus if name in classes else 1.0
        return factor


def scan(world: World) -> None:
    """Units whose scan is due find their nearest enemy, and choose a target."""
    units = world.units
    due = tuple([cadence.seconds for cadence in world.catalog.scans if cadence.is_due(world.tick)])
    if due:
        for team in range(len(world.teams)):
            rows, sight, farthest = units.derived(("scanning", team, due), lambda: _scanners(world, team, due))  # noqa: B023
            if len(rows):
                _scan(world, rows, sight, farthest, *nearby.seen_foes(world, team, farthest))


def _scanners(world: World, team: int, due: tuple[float, ...]) -> tuple[Array, Array, float]:
    """A team's units with these scan intervals, how far each looks, and the most of that."""
    units, rows = world.units, nearby.team_rows(world, team)
    if len(due) < len(world.catalog.scans):
        intervals = np.where(units.has_attack[rows], units.attack_scan[rows], DEFAULT_SCAN)
        rows = rows[reduce(or_, [intervals == seconds for seconds in due])]
    sight = vision.scope(world).take(rows)
    return rows, sight, sight.max(initial=0)


def _scan(world: World, rows: Array, sight: Array, farthest: float, enemies: Nearby, girth: float) -> None:
    units, catalog = world.units, world.catalog
    if not len(enemies.rows):
        units.vision_enemy[rows] = units.attack_prey[rows] = NOBODY
        return
    fighters, points = units.view(weapons.Fighters), units.position.take(rows, axis=0)
    nearest, distances = enemies.nearest(points, farthest + girth)
    wider = np.empty(len(rows))
    weapons.first_look(fighters, rows, nearest, sight, catalog.bonus, catalog.best_bonus, wider)
    if len(unsure := ((wider >= 0) & (distances <= wider + girth)).nonzero()[0]):
        offsets, candidates = enemies.within(points.take(unsure, axis=0), wider[unsure] + girth)
        claimed = projectiles.incoming(world)
        weapons.choose_targets(fighters, rows[unsure], sight[unsure], offsets, candidates, catalog.bonus, claimed)


def fire(world: World) -> None:
    units = world.units
    armed = units.having("has_attack")
    shots, amounts = units.derived("shots", lambda: (np.empty((2, len(armed)), np.int64), np.empty(len(armed))))
    if world.has_powers:
        armed = states.lacking(world, armed, states.HALTED | states.DISARMED)
    if count := weapons.fire(units.view(weapons.Fighters), armed, shots, amounts):
        shooters, victims = shots[0, :count].copy(), shots[1, :count].copy()
        aims = units.position.take(victims, axis=0)
        events.emit(world, "shot", shooters, target=units.handle[victims], aim=aims, aim_seen_by=units.seen_by[victims])
        projectiles.shoot(world, shooters, victims, amounts[:count])
