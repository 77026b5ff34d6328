"""The points at which the core lets features act. It calls no feature by name.

Each is a list of functions, called in the order of `rts.match.features`. Scripts' hooks join the lists for spawning,
damage, removal and change of owner, through `rts.match.script_hooks`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rts.engine.ecs.table import Array

if TYPE_CHECKING:
    from rts.sim.core.placement_grid import PlacementGrid
    from rts.sim.core.result import CommandResult
    from rts.sim.core.world import World

FollowUp = Callable[[], None]
"""A hook that runs before a change may return one of these, to be called once the change has been made."""

SpawnHook = Callable[["World", Array, bool], None]
"""`(world, rows, is_new)`, just after units of one prefab and owner are added. One back from off the map is not new."""

DamageHook = Callable[["World", Array, Array], None]
"""`(world, victims, amounts)`, with a value a hit, after armour. It changes `amounts` in place. Healing is negative."""

RemovalHook = Callable[["World", Array], FollowUp | None]
"""`(world, rows)`, just before the rows go: they die, unless `world.is_erasing` or `off_map.is_leaving`."""

OwnerHook = Callable[["World", Array, int], FollowUp | None]
"""`(world, rows, player)`, just before the units become that player's."""

StatsHook = Callable[["World", Array, Array, Array], None]
"""`(world, rows, stats, values)`, while these units' stats are worked out again. `stats` are places among the scene's,
and `values` has a line for each, with a value a unit. It changes those in place."""

WorldHook = Callable[["World"], None]

ConcealHook = Callable[["World"], Array | None]
"""`(world)` gives every unit a bit for each team that cannot see it even in plain sight.

It gives an empty array if no unit is concealed, or None if none can be until units are added or changed.
"""

PlacementRule = Callable[["World", "PlacementGrid", Array, float], "CommandResult"]
"""`(world, plan, centre, half)`, for a building on open tiles. It takes the place of the rule about leaving a way."""


@dataclass
class Hooks:
    on_spawn: list[SpawnHook] = field(default_factory=list)
    modify_damage: list[DamageHook] = field(default_factory=list)
    on_remove: list[RemovalHook] = field(default_factory=list)
    on_change_owner: list[OwnerHook] = field(default_factory=list)
    modify_stats: list[StatsHook] = field(default_factory=list)
    after_command: list[WorldHook] = field(default_factory=list)
    """After a command between ticks, where no system will run to finish what it began."""
    after_units_change: list[WorldHook] = field(default_factory=list)
    """After units have come, gone or changed hands, at a time when no system is about to notice."""
    conceal: list[ConcealHook] = field(default_factory=list)
    placement_rule: list[PlacementRule] = field(default_factory=list)
