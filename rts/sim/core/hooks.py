"""The four points at which the core lets features act: spawning, damage, removal and change of owner.

Each is a list of functions, called in the order of `rts.match.features`.
Scripts' hooks join the same lists, through `rts.match.script_hooks`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rts.engine.ecs.table import Array

if TYPE_CHECKING:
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


@dataclass
class Hooks:
    on_spawn: list[SpawnHook] = field(default_factory=list)
    modify_damage: list[DamageHook] = field(default_factory=list)
    on_remove: list[RemovalHook] = field(default_factory=list)
    on_change_owner: list[OwnerHook] = field(default_factory=list)
