"""Turning whatever a player names as a force into a table for `rts.sim.prediction`."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from rts.api import arguments
from rts.api.known_structures import KnownStructures, Remembered
from rts.api.last_seen import SeenUnits
from rts.api.selection import Selection
from rts.api.sightings import Sightings
from rts.api.squads import Squad
from rts.content.diagnostics import quote
from rts.engine.ecs.table import Array
from rts.engine.sets import distinct
from rts.sim.core.world import World
from rts.sim.prediction import columns, forces

Part: TypeAlias = Selection | Squad | Sightings | SeenUnits | KnownStructures | Mapping[str, float]
Force: TypeAlias = Part | Sequence[Part]

_NOBODY = np.zeros((0, columns.WIDTH))


def table_of(world: World, team: int, force: Force, researcher: int | None) -> Array:
    """Counts of prefabs are of new units, with the research of `researcher`. A unit that is named twice counts once."""
    if isinstance(force, Selection):
        arguments.require_same_game(world, force)
        return forces.of_units(world, team, force.distinct._rows)
    tables = []
    counted: set[int] = set()
    for part in force if isinstance(force, list | tuple) else [force]:
        if isinstance(part, Selection | Squad | Sightings | Remembered):
            handles, table = _units(world, team, part)
            if not counted.isdisjoint(handles):
                table = table[[handle not in counted for handle in handles]]
            counted.update(handles)
        elif isinstance(part, Mapping):
            kinds = np.array([world.catalog.kind(name) for name in part], np.int64)
            counts = np.array([arguments.amount(count, "a count") for count in part.values()], float)
            table = forces.of_prefabs(world, researcher, kinds, counts)
        else:
            raise TypeError(
                "a force should be a selection, a squad, sightings, `last_seen`, `enemy_buildings`, counts such as "
                f"{{'ranger': 8}}, or a list of these, not {quote(part)}"
            )
        if len(table):
            tables.append(table)
    return tables[0] if len(tables) == 1 else np.concatenate([_NOBODY, *tables])


def _units(world: World, team: int, part: Selection | Squad | Sightings | Remembered) -> tuple[list[int], Array]:
    """Their handles, and their table."""
    arguments.require_same_game(world, part)
    if not part:
        return [], _NOBODY
    if isinstance(part, Squad):
        part = part.units
    if isinstance(part, Selection | Sightings):
        rows = part.distinct._rows if isinstance(part, Selection) else distinct(part._others[part.exists])
        return world.columns.handle[rows].tolist(), forces.of_units(world, team, rows)
    known = part._known
    if isinstance(part, SeenUnits):
        table = forces.of_remembered(world, known["kind"], known["health"], known["position"])
        table[:, columns.DAMAGE] = known["attack_damage"]
        table[:, columns.ARMOUR] = known["armour"]
    else:
        table = forces.of_remembered(world, known["kind"], known["health_current"], known["position"])
    return known["handle"].tolist(), table
