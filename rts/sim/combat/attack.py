"""Attack-in-range: scan for a target, keep it while it is alive, seen and in range, and hit it on the cooldown."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rts.content.effects import Effects, wrong_levels
from rts.content.prefabs import Prefab
from rts.content.validation import Amount, ClassName
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import cached, interchangeable
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Stat, saved, saved_handle, setting
from rts.engine.ecs.table import Array
from rts.engine.sets import distinct
from rts.engine.threads import chunks, close_gaps, side_by_side
from rts.sim.abilities import states
from rts.sim.combat import projectiles
from rts.sim.combat.damage_kinds import PHYSICAL
from rts.sim.combat.health import DAMAGE_KINDS
from rts.sim.combat.kernels import footing, small_scan, weapons
from rts.sim.core import nearby
from rts.sim.core.clock import Cadence
from rts.sim.core.constants import DEFAULT_SCAN
from rts.sim.core.dormancy import DORMANT, Dormancy, WakeTick
from rts.sim.core.kernels.neighbours import Gathered
from rts.sim.core.status_bits import RUNS_MAZE
from rts.sim.core.world import World

_BARRED = states.HALTED | states.DISARMED | RUNS_MAZE


class Attack(Component):
    """A weapon."""

    range: float = setting(doc="the gap between the two bodies, in tiles", most=4096, stat=Stat(is_cached=True))
    damage: float = setting(doc="for each hit", stat=True)
    cooldown: float = setting(1.0, "seconds from one hit to the next", least=0.001, stat=Stat(never_zero=True))
    scan: float = setting(DEFAULT_SCAN, "seconds between searches for a target", above=0)
    kind: Literal["physical", "magical", "pure"] = setting("physical", "armour, magic resistance or nothing reduces it")
    windup: float = setting(0.0, "seconds of aiming before a shot; it is part of the cooldown")
    projectile_speed: float = setting(0.0, "tiles a second; 0 hits at once")
    splash: float = setting(0.0, "it hits every enemy this near the point of impact", most=4096, stat=True)
    min_range: float = setting(0.0, "it cannot hit what is nearer than this")
    bonus: dict[ClassName, Amount] = setting({}, "damage factors against classes or prefabs: `{ armoured = 2 }`")
    targets: Literal["all", "ground", "air"] = setting("all", "what it can hit")
    on_the_move: bool = setting(False, "it fires while walking")
    lobs: bool = setting(False, "with `line_of_sight`, it fires over obstacles, and its splash fells trees")
    effects: Effects = setting([], "what else lands on each unit that it hits")

    damage_code: int = saved(PHYSICAL, bits=8, survives_morph=False)
    cooldown_left: float = saved(0.0, "ticks until it can fire")
    target: int = saved_handle("whom it is shooting", visible="scenario")
    chase_target: int = saved_handle("whom it would chase, if its order or stance lets it", visible="scenario")
    chases_from: int = saved(0, "the tick until which it has given up chasing")
    exposed_to: int = saved(0, "a bit for each team that sees it because it has fired", bits=32, visible="scenario")
    exposed_ticks: int = saved(0, "how much longer they do", least=0, bits=8, visible="scenario")
    footing: int = saved(
        footing.NO_FOOTING, "the height that it has lately stood at, in twelfths", least=-1, bits=8, visible="scenario"
    )

    def starting_values(self) -> dict[str, ArrayLike]:
        loaded = {"attack_damage_code": DAMAGE_KINDS[self.kind], "attack_cooldown_left": self.windup * TICK_RATE}
        return super().starting_values() | loaded

    def validate(self) -> Iterator[tuple[str, str]]:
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


def scan(world: World) -> WakeTick:
    """Units whose scan is due find their nearest enemy, and choose a target."""
    cadence = scan_cadence(world)
    if cadence.is_due(world.tick):
        due = np.array(cadence.due(), float)
        if world.units.size > small_scan.MOST_UNITS:
            teams = range(_fighting_teams(world))
            side_by_side(partial(_scan, world, due), teams, world.threads_for(world.units.size))
        else:
            _scan_small_match(world, due)
    return cadence.next_after(world.tick)


@cached("units.version")
def _fighting_teams(world: World) -> int:
    """How many teams scan. The neutral, who are last, do only if any of them is armed."""
    neutral = nearby.team_rows(world, len(world.teams))
    return len(world.teams) + bool(len(neutral) and np.count_nonzero(world.columns.has_attack[neutral]))


@cached("units.edits", agrees=lambda kept, fresh: set(kept.intervals) >= set(fresh.intervals))
def scan_cadence(world: World) -> Cadence:
    """Every unit's interval. One that only the dead had does no harm, so a death does not renew this."""
    return Cadence(*{seconds or DEFAULT_SCAN for seconds in distinct(world.units.attack_scan).tolist()})


def _scan(world: World, due: Array, team: int) -> None:
    """It changes only this team's units, and only in what no other team's scan reads."""
    columns = world.columns
    catalog = world.catalog
    scanners = world.units.scratch(weapons.Scanners, team)
    count, widest = weapons.list_scanners(columns, world.units.spawn_order, team, due, scanners)
    if not count:
        return
    enemies, max_radius = nearby.foes(world, team, seen=True)
    if not len(enemies.rows):
        return
    nearest, distances = enemies.nearest(scanners.points[:count], widest + max_radius)
    bonus = catalog.bonus
    has_effects = catalog.has_effects
    if count := weapons.first_look(
        columns, scanners, nearest, distances, max_radius, bonus, has_effects, catalog.best_bonus, world.obstacles
    ):
        offsets, candidates = enemies.within(scanners.points[:count], scanners.radii[:count], bounded=True)
        claimed = projectiles.incoming(world)
        weapons.choose_targets(columns, scanners, offsets, candidates, bonus, has_effects, claimed, world.obstacles)


def _scan_small_match(world: World, due: Array) -> None:
    """Among a few units no index pays, and the calls of `_scan` would cost more than their work."""
    catalog = world.catalog
    small_scan.scan(
        world.columns,
        world.units.spawn_order,
        len(world.teams),
        due,
        world.units.scratch(weapons.Scanners),
        world.units.scratch(Gathered),
        _small_scan_scratch(world),
        world.scratch("within", small_scan.MOST_PAIRS),
        catalog.bonus,
        catalog.has_effects,
        catalog.best_bonus,
        projectiles.incoming(world),
        world.obstacles,
    )


@cached(agrees=interchangeable)
def _small_scan_scratch(world: World) -> small_scan.Scratch:
    return small_scan.Scratch.zeros(small_scan.MOST_UNITS + 1)


def settle_footing(world: World) -> Dormancy | None:
    if not _has_slopes(world):
        return DORMANT
    footing.settle(world.columns, world.units.having("has_attack"), world.obstacles)
    return None


@cached()
def _has_slopes(world: World) -> bool:
    return world.scene.keys.line_of_sight and bool(np.ptp(world.scene.layout.heights))


def fire(world: World) -> None:
    units = world.units
    journal = world.events
    hits = world.hits
    most = units.size
    start = hits.size
    notes = journal.reserve(most)
    room = hits.reserve(most)
    shots = world.shots
    if most < world.fewest_for_threads:
        noted, hits.size, launched = weapons.fire(
            world.columns,
            units.spawn_order,
            _BARRED,
            world.catalog.bonus,
            world.catalog.has_effects,
            notes,
            journal.size,
            room,
            start,
            shots,
            0,
            world.obstacles,
            world.scene.keys.uphill_damage,
        )
    else:
        noted, hits.size, launched = _fire_on_threads(world)
    if noted > journal.size:
        journal.noted("shot", world.tick, noted)
        if launched:
            projectiles.launch(world, shots, launched)
        if world.uses_abilities:
            projectiles.carry_effects(world, start)


def _fire_on_threads(world: World) -> tuple[int, int, int]:
    """Each unit adds at most one row to each list, so each thread writes to a stretch as long as its units."""
    rows = world.units.spawn_order
    lists = world.events.columns, world.hits.columns, world.shots
    notes, hits, shots = lists
    firsts = world.events.size, world.hits.size, 0

    def fire_part(part: slice) -> list[tuple[int, int]]:
        starts = [first + part.start for first in firsts]
        ends = weapons.fire(
            world.columns,
            rows[part],
            _BARRED,
            world.catalog.bonus,
            world.catalog.has_effects,
            notes,
            starts[0],
            hits,
            starts[1],
            shots,
            starts[2],
            world.obstacles,
            world.scene.keys.uphill_damage,
        )
        return [(start, end - start) for start, end in zip(starts, ends, strict=True)]

    threads = world.threads_for(len(rows))
    written = zip(*side_by_side(fire_part, chunks(len(rows), threads), threads), strict=True)
    noted, hit, launched = (close_gaps(columns.arrays(), parts) for columns, parts in zip(lists, written, strict=True))
    return noted, hit, launched
