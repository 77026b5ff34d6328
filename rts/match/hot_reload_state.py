"""Fitting a match's state to an edited scene.

Whatever is numbered keeps its number, and a definition that an edit removed stays for the units that still need it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rts.ai.monsters.blackboard import UNBORN
from rts.ai.monsters.compiler import CompiledMonster
from rts.ai.scheduler import IDLE
from rts.content.ai_config import AgentConfig
from rts.content.library import SECTIONS
from rts.content.prefabs import Prefab
from rts.content.scene import Scene
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.plain_data import Snapshot
from rts.engine.ecs.schema import is_built_in
from rts.engine.ecs.table import Array, Table
from rts.engine.pathing.geometry import node_shift
from rts.match.setup import MatchWorld, declared_fields
from rts.sim.abilities import buffs, skills, states, tables
from rts.sim.core import ranges, spawn_placement, spawning, stats
from rts.sim.economy import accounts
from rts.sim.items import inventory
from rts.sim.items import tables as item_tables
from rts.sim.morphing import under_way
from rts.sim.morphing.feature import MORPHING
from rts.sim.movement import navigation
from rts.sim.movement.modes import UNPLANNED
from rts.sim.orders.kinds import AI_LAYER, NO_ORDER
from rts.sim.vision import fog

_RESTART = "cannot change in mid-match; undo that, or start the scene again"


def reload_blockers(world: MatchWorld, edited: Scene) -> Iterator[str]:
    scene = world.scene
    if [(seat.name, seat.team) for seat in scene.players] != [(seat.name, seat.team) for seat in edited.players]:
        yield f"the players and their teams {_RESTART}"
    if scene.layout.open.shape != edited.layout.open.shape:
        yield f"the map's size {_RESTART}"
    if scene.keys.fog != edited.keys.fog:
        yield f"the fog {_RESTART}"
    for kind in np.unique(np.concatenate((world.units.kind, world.sites.kind))).tolist():
        old = world.catalog.prefabs[kind]
        if bool(old.building) != bool(edited.prefabs.get(old.name, old).building):
            yield f"whether a {old.name} is a building {_RESTART}"
    for name in sorted({*scene.prefabs} & {*edited.research} | {*scene.research} & {*edited.prefabs}):
        yield f"whether {name} is a prefab or research {_RESTART}"


def in_old_order(old: Scene, edited: Scene) -> Scene:
    """The edited scene, with the old one's numbers. What stays only for old units loses what scripts no longer have."""
    sections: Any = {key: {**getattr(old, key), **getattr(edited, key)} for key in SECTIONS}
    known = edited.registry.stats
    for key in ("research", "buffs", "items"):
        sections[key] = {name: stats.keeping_only(definition, known) for name, definition in sections[key].items()}
    for name in old.prefabs.keys() - edited.prefabs.keys():
        prefab = old.prefabs[name]
        parts = {key: part for key, part in prefab.parts.items() if type(part) is edited.registry.components.get(key)}
        parts = {key: stats.keeping_only(part, known) for key, part in parts.items()}
        is_stock = prefab.brain and all(is_built_in(part.cls) for part in prefab.brain.parts)
        brain = prefab.brain if is_stock else None
        sections["prefabs"][name] = Prefab(name, parts, brain, tuple(edited.registry.components))
    resources = tuple(dict.fromkeys((*old.resources, *edited.resources)))
    return replace(edited, resources=resources, **sections)


def reshaped(state: Snapshot, world: MatchWorld) -> Snapshot:
    """A snapshot whose columns fit a world's. One that has changed its type starts afresh; a wider one is padded."""
    for key, stored in state["world"].items():
        if isinstance(table := getattr(world, key), Table):
            columns = stored["columns"]
            for name in columns.keys() & table.defaults.keys():
                blank = table.defaults[name]
                values = columns[name]
                if values.shape[1:] != blank.shape or values.dtype != blank.dtype:
                    columns[name] = fresh = np.full((len(values), *blank.shape), blank)
                    if values.ndim == fresh.ndim and np.can_cast(values.dtype, blank.dtype):
                        shared = tuple(map(slice, np.minimum(values.shape, fresh.shape)))
                        fresh[shared] = values[shared]
    return state


def adapt(old: MatchWorld, world: MatchWorld) -> None:
    """Bring a world that has the old one's state into line with its own definitions. Rows are the same in both."""
    units = world.units
    _renumber_items(old, world)
    shares = np.divide(units.health_current, units.health_max, out=np.ones(len(units)), where=units.health_max > 0)
    maxima = units.health_max.copy()
    health = units.health_current.copy()
    for kind in np.unique(units.kind).tolist():
        _redefine(old, world, kind, (units.kind == kind).nonzero()[0])
    for row in units.live_rows(np.unique(item_tables.table_of(world).unit)).tolist():
        inventory.refresh_all(world, row)
    stats.refresh(world, units.spawn_order)
    _fit_ranges(world)
    units.health_current[:] = np.where(units.health_max == maxima, health, shares * units.health_max)
    prefabs = len(old.catalog.prefabs)
    researching = (units.production_queue >= prefabs).nonzero()
    units.production_queue[researching] += len(world.catalog.prefabs) - prefabs
    _renumber_queued_research(old, world)
    _change_minds(old, world)
    _redefine_off_map(old, world)
    if _effects(old) != _effects(world):  # what is in flight can no longer be told apart
        for table in (world.pending, world.shoves, world.brushes):
            table.remove(np.arange(len(table)))
        units.states[:] &= ~states.DISPLACED
    if MORPHING not in world.features:  # nothing would complete them
        under_way.cancel(world, units.spawn_order)
    _unstick_units(world)
    accounts.invalidate_economy(world)


def _fit_ranges(world: MatchWorld) -> None:
    """A script may have narrowed a field's range. A value that is now outside it would spoil every later save."""
    for name, fields in declared_fields(world.scene.registry).items():
        table = getattr(world, name)
        for column, field in fields.items():
            if limits := ranges.limits(world, field):
                values = np.asarray(table[column])
                is_outside = ~((limits[0] <= values) & (values <= limits[1]))
                if is_outside.any():
                    table[column][:] = np.where(is_outside, table.defaults[column], values)


def _renumber_items(old: MatchWorld, world: MatchWorld) -> None:
    """Items' buffs are numbered after the rest, so a new buff moves them along."""
    first = old.ability_catalog.first_item
    for table in (world.buffs, world.tables["stowed_buffs"]):
        table.buff[table.buff >= first] += world.ability_catalog.first_item - first
        table.invalidate()


def _renumber_queued_research(old: MatchWorld, world: MatchWorld) -> None:
    """Research is numbered after the prefabs, so a new prefab moves it along."""
    prefabs = len(old.catalog.prefabs)
    for stored in world.command_queue:
        item = stored["arguments"].get("item")
        if isinstance(item, int) and item >= prefabs:
            stored["arguments"]["item"] = item + len(world.catalog.prefabs) - prefabs


def _redefine(old: MatchWorld, world: MatchWorld, kind: int, rows: Array) -> None:
    units = world.units
    before = old.catalog.base_values[kind]
    now = world.catalog.base_values[kind]
    stats_now = world.scene.registry.stats
    former_stats = {stat.column for name, stat in old.scene.registry.stats.items() if name not in stats_now}
    for name in (before.keys() | now.keys()) & units.defaults.keys() - {"mind_brain"}:
        if name in former_stats or not np.array_equal(before.get(name), now.get(name)):  # type: ignore[arg-type]
            units[name][rows] = now.get(name, units.defaults[name])
    units.invalidate()
    unleashed = rows[units.has_navigation[rows] & (units.navigation_leash[rows] == 0)]
    units.navigation_leash[unleashed] = np.maximum(fog.sight(world)[unleashed], navigation.SHORTEST_LEASH)
    prefab = world.catalog.prefabs[kind]
    had, has = ({*(one.caster.abilities if one.caster else ())} for one in (old.catalog.prefabs[kind], prefab))
    for name in sorted(had ^ has):
        level = prefab.caster.level if prefab.caster and name in has and not prefab.hero else 0
        skills.set_level(world, rows, world.ability_catalog.ability(name), level, owned=name in has)
    world.uses_abilities |= world.catalog.uses_abilities[kind]


def _redefine_off_map(old: MatchWorld, world: MatchWorld) -> None:
    """Units off the map lose the values that their prefab has lost, and get its brain if any brain has changed."""
    table = world.off_map
    for kind in np.unique(table.kind).tolist():
        places = ((table.kind == kind) & np.isinf(table.returns)).nonzero()[0]
        before = old.catalog.base_values[kind]
        now = world.catalog.base_values[kind]
        for name in (before.keys() - now.keys()) & table.defaults.keys():
            table[name][places] = table.defaults[name]
        if old.catalog.brains != world.catalog.brains:
            table.mind_brain[places] = now["mind_brain"]


def _change_minds(old: MatchWorld, world: MatchWorld) -> None:
    """A unit that had some prefab's or wave group's brain gets the one that is now in that place."""
    units = world.units
    before = [*(prefab.brain for prefab in old.catalog.prefabs), *old.scene.other_brains]
    now = [*(prefab.brain for prefab in world.catalog.prefabs[: len(old.catalog.prefabs)]), *world.scene.other_brains]
    for kind, number in np.unique(np.column_stack((units.kind, units.mind_brain)), axis=0).tolist():
        rows = ((old.units.kind == kind) & (old.units.mind_brain == number)).nonzero()[0]
        mind = old.catalog.brains[number - 1] if number else None
        place = kind if before[kind] == mind else before.index(mind) if mind else None
        heir = None if place is None else now[place if place < len(now) else kind]
        units.mind_brain[rows] = world.catalog.brains.index(heir) + 1 if heir else 0
        if _renumber(units, rows, mind, heir):
            units.order_kind[rows, AI_LAYER] = NO_ORDER
        if mind and mind.plan and (not heir or mind.tables != heir.tables):
            _carry_over_states(world, rows, mind.plan, heir.plan if heir else None)
    minds = ([*(seat.commander for seat in one.scene.players), one.scene.mission.director] for one in (old, world))
    for row, (mind, heir) in enumerate(zip(*minds, strict=True)):
        _renumber(world.players, np.array([row]), mind, heir)


def _renumber(table: Table, rows: Array, mind: AgentConfig | None, heir: AgentConfig | None) -> bool:
    """If the list of behaviours has changed, its agents decide afresh. Cooldowns, and spent rules, go by name."""
    before, now = ([part.name for part in (one.own_parts if one else ())] for one in (mind, heir))
    if before == now:
        return False
    ready = table.mind_ready_at[rows]
    table.mind_running[rows] = IDLE
    table.mind_weights[rows] = 0.0
    table.mind_ready_at[rows] = 0.0
    for index, name in enumerate(before[: ready.shape[1]]):
        if name in now:
            table.mind_ready_at[rows, now.index(name)] = ready[:, index]
    return True


def _carry_over_states(world: MatchWorld, rows: Array, plan: CompiledMonster, heir: CompiledMonster | None) -> None:
    """A monster keeps its state by name, and learns any skill that is new. One whose state is gone starts again."""
    units = world.units
    names = [state.name for state in (heir.states if heir else ())]
    numbers = np.array([*(names.index(state.name) if state.name in names else UNBORN for state in plan.states), UNBORN])
    was_waiting = plan.is_waiting(units.mind_state[rows])
    units.mind_state[rows] = numbers[units.mind_state[rows]]
    units.mind_calls[rows] = 0
    is_unborn = units.mind_state[rows] == UNBORN
    units.mind_fights[rows[is_unborn]] = False
    units.mind_target[rows[is_unborn]] = NOBODY
    buffs.remove(world, tables.stacks_on(world, rows[was_waiting & is_unborn], world.ability_catalog.buff("hidden")))
    for ability in (
        world.ability_catalog.ability(name) for name in (heir.abilities if heir else ()) if name not in plan.abilities
    ):
        skills.set_level(world, rows[~units.has_hero[rows] & (tables.skills_of(world, rows, ability) < 0)], ability, 1)


def _effects(world: MatchWorld) -> list[tuple[str, str]]:
    return [(world.ability_catalog.home_of(part), type(part).__name__) for part in world.ability_catalog.parts]


def _unstick_units(world: MatchWorld) -> None:
    """The map, or a body's size, may have changed: buildings go back on whole tiles, and walkers out of walls."""
    units = world.units
    for row in units.having("half_extent"):
        units.position[row] = spawning.aligned(world, units.position[row], units.half_extent[row])
    world.rebuild_caches()
    rows = (~units.flying & units.has_navigation).nonzero()[0]
    sizes = np.ceil(2 * units.radius[rows])
    x, y = np.maximum(units.position[rows] + node_shift(sizes[:, None]), 0).astype(np.int64).T
    for row in rows[world.terrain.room[y, x] < sizes]:
        units.position[row] = spawn_placement.nearest_open(world, units.position[row], units.radius[row])
    units.navigation_path_mode[:] = UNPLANNED
    world.movement_asleep = False
    units.invalidate()
    fog.update_fog(world)
