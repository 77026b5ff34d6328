"""Turning whatever a player names as a force into a table for `rts.sim.prediction`."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from rts.api import arguments
from rts.api.known_structures import KnownStructures
from rts.api.last_seen import SeenUnits
from rts.api.selection import Selection
from rts.api.sightings import Sightings
from rts.api.squads import Squad
from rts.content.diagnostics import quote
from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.prediction import columns, forces

Part: TypeAlias = Selection | Squad | Sightings | SeenUnits | KnownStructures | Mapping[str, float]
Force: TypeAlias = Part | Sequence[Part]


def table_of(world: World, team: int, force: Force, researcher: int | None) -> Array:
    """Counts of prefabs are of new units, with the research of `researcher`. A unit that is named twice counts once."""
    if isinstance(force, Selection):
        arguments.require_same_game(world, force)
        return forces.of_units(world, team, force.distinct._rows)
    tables = [np.zeros((0, columns.WIDTH))]
    counted = np.zeros(0, np.int64)
    for part in force if isinstance(force, list | tuple) else [force]:
        if isinstance(part, Mapping):
            kinds = np.array([world.catalog.kind(name) for name in part], np.int64)
            counts = np.array([arguments.amount(count, "a count") for count in part.values()], float)
            tables.append(forces.of_prefabs(world, researcher, kinds, counts))
            continue
        handles, table = _units(world, team, part)
        tables.append(table[~np.isin(handles, counted)] if len(counted) else table)
        counted = np.concatenate((counted, handles))
    return np.concatenate(tables)


def _units(world: World, team: int, part: object) -> tuple[Array, Array]:
    """Their handles, and their table."""
    arguments.require_same_game(world, part)
    if isinstance(part, Squad):
        part = part.units
    if isinstance(part, Selection | Sightings):
        rows = part.distinct._rows if isinstance(part, Selection) else np.unique(part._others[part.exists])
        return world.columns.handle[rows], forces.of_units(world, team, rows)
    if not isinstance(part, SeenUnits | KnownStructures):
        raise TypeError(
            "a force should be a selection, a squad, sightings, `last_seen`, `enemy_buildings`, counts such as "
            f"{{'ranger': 8}}, or a list of these, not {quote(part)}"
        )
    table = forces.of_remembered(world, part._known["kind"], part.health, part.position)
    if isinstance(part, SeenUnits):
        table[:, columns.DAMAGE] = part.attack_damage
        table[:, columns.ARMOUR] = part.armour
    return part._table_handles, table
