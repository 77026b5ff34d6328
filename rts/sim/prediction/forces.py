"""Forces as tables for a prediction, made only of what a team can know.

Each row starts as its prefab's, and takes on what can be seen of the unit.
"""

from collections.abc import Iterable

import numpy as np

from rts.content.prefabs import Prefab
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import ability_summary, mitigation, tables
from rts.sim.core import stats
from rts.sim.core.world import World
from rts.sim.prediction import columns as c
from rts.sim.prediction import force_kernels

_STATS = {
    c.MAX_HEALTH: "health_max",
    c.ARMOUR: "health_armour",
    c.RESISTANCE: "health_magic_resistance",
    c.REGEN: "health_regen",
    c.SPEED: "navigation_speed",
    c.DAMAGE: "attack_damage",
    c.COOLDOWN: "attack_cooldown",
    c.RANGE: "attack_range",
    c.SPLASH: "attack_splash",
    c.HEALING: "healer_rate",
    c.RADIUS: "radius",
    c.FLYING: "flying",
    c.DAMAGE_CODE: "attack_damage_code",
    c.MIN_RANGE: "attack_min_range",
    c.ON_THE_MOVE: "attack_on_the_move",
}
_NO_SHIELDS = np.zeros(0)
_SPELLS = [c.SPELL_BURST, c.SPELL_RATE, c.SPELL_SPREAD, c.STUNS, c.HEALING]
_CROWD = 0.25  # enemies for each square tile of a spell's area
_SHORTEST_COOLDOWN = 1.0
_FIGHT = 20.0  # seconds that a pool of mana has to last


def of_prefabs(world: World, player: int | None, kinds: Array, counts: Array) -> Array:
    """New units, with a player's research or with none."""
    force = _new_units(world, b"" if player is None else world.players.researched[player].tobytes()).take(kinds, 0)
    force[:, c.COUNT] = counts
    force[:, c.HEALTH] *= counts
    return force


def of_remembered(world: World, kinds: Array, health: Array, points: Array) -> Array:
    """Units as they were last seen. Their shields are taken to be full."""
    force = _new_units(world, b"").take(kinds, 0)
    force[:, c.HEALTH] = health + _full_shields(world)[kinds]
    force_kernels.take_on_heights(points, world.obstacles, force)
    return force


@cached()
def _full_shields(world: World) -> Array:
    """By kind."""
    return np.array([values.get("shield_max", 0.0) for values in world.catalog.base_values], float)


def of_units(world: World, team: int, rows: Array) -> Array:
    """Units that the team sees."""
    kinds = world.columns.kind[rows]
    force = _new_units(world, b"").take(kinds, 0)
    shields = mitigation.shields(world) if mitigation.has_shields(world) else _NO_SHIELDS
    force_kernels.take_on_units(world.columns, rows, world.units.healer_rate, shields, world.obstacles, force)
    if world.skills.size:
        _add_spells(world, team, rows, kinds, force)
    return force


@cached()
def _new_units(world: World, researched: bytes) -> Array:
    """A row for each prefab. `researched` has a byte for each research, or is empty for none."""
    catalog = world.catalog
    table = np.zeros((len(catalog.prefabs), c.WIDTH))
    for kind, (row, prefab) in enumerate(zip(table, catalog.prefabs, strict=True)):
        values = stats.values_of(world, kind, researched or bytes(len(catalog.research)))
        for column, name in _STATS.items():
            row[column] = values.get(name, 0.0)
        row[c.COUNT] = 1
        row[c.KIND] = kind
        row[c.MAX_HEALTH] += values.get("shield_max", 0.0)
        row[c.HEALTH] = row[c.MAX_HEALTH]
        row[c.PROJECTILE] = values.get("attack_projectile_speed", 0) > 0
        row[c.CLOAKED] = bool(values.get("has_cloak")) * (1.0 if values.get("cloak_while_firing") else c.SHY)
        row[c.DETECTS] = values.get("detector_range", 0.0) > 0
        row[c.KITES] = bool(prefab.brain and any(part.name == "kite" for part in prefab.brain.parts))
        if prefab.caster:
            row[_SPELLS] += _spells(world, kind, _usual_levels(world, prefab, 1))
    return table


def _add_spells(world: World, team: int, rows: Array, kinds: Array, force: Array) -> None:
    """The levels of its own team's abilities are known. An enemy's are guessed from its own level."""
    units = world.units
    for kind in _caster_kinds(world).intersection(kinds.tolist()):
        is_alike = kinds == kind
        alike = rows[is_alike]
        prefab = world.catalog.prefabs[kind]
        if units.team[alike[0]] == team:
            skills = np.flatnonzero(world.skills.unit == units.handle[alike[0]])
            levels = tuple(
                zip(world.skills.ability[skills].tolist(), tables.levels_of(world, skills).tolist(), strict=True)
            )
        else:
            levels = _usual_levels(world, prefab, int(units.hero_level[alike[0]]))
        most = units.caster_mana[alike].sum()
        charge = units.caster_current[alike].sum() / most if most else 1.0
        burst, rate, spread, stuns, healing = _spells(world, kind, levels)
        force[is_alike, c.SPELL_BURST : c.STUNS + 1] = burst * charge, rate * charge, spread, stuns * charge
        force[is_alike, c.HEALING] += healing * charge


@cached()
def _caster_kinds(world: World) -> set[int]:
    return {kind for kind, prefab in enumerate(world.catalog.prefabs) if prefab.caster}


def _usual_levels(world: World, prefab: Prefab, hero_level: int) -> tuple[tuple[int, int], ...]:
    """Each ability and its level. A hero is taken to have spent a point a level, on its abilities in turn."""
    caster = prefab.caster
    if not caster:
        return ()
    abilities = [world.ability_catalog.ability(name) for name in caster.abilities]
    levels: Iterable[int] = [caster.level] * len(abilities)
    if prefab.hero:
        levels = (len(range(place, hero_level, len(abilities))) for place in range(len(abilities)))
    return tuple(zip(abilities, levels, strict=True))


@cached(keep=256)
def _spells(world: World, kind: int, levels: tuple[tuple[int, int], ...]) -> tuple[float, ...]:
    """The columns in `_SPELLS`, for a caster with full mana."""
    burst = rate = spread = stuns = healing = mana_a_second = 0.0
    for ability, level in levels:
        last = world.ability_catalog.abilities[ability].levels
        known = ability_summary.at(world, ability, np.array([min(level, last)]))
        facts = ability_summary.Facts(*(float(values[0]) for values in known))
        if not level or facts.passive:
            continue
        casts = 1 / max(facts.cooldown + facts.cast_time + facts.channel, _SHORTEST_COOLDOWN)
        area = np.pi * facts.radius * facts.radius + facts.length * facts.width
        others = min(facts.most - 1, max(_CROWD * area, facts.chain - 1))
        burst += facts.damage
        rate += facts.damage * casts
        spread += facts.damage * others
        stuns += facts.stun * casts * (1 + others)
        healing += (facts.healing + facts.shield) * casts * (1 + others)
        mana_a_second += facts.mana * casts
    values = world.catalog.base_values[kind]
    supply = values.get("caster_mana", 0.0) / _FIGHT + values.get("caster_regen", 0.0)
    paid = min(supply / mana_a_second, 1.0) if mana_a_second else 1.0
    return burst, rate * paid, spread / burst if burst else 0.0, stuns * paid, healing * paid
