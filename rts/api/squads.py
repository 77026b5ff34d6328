"""Squads: groups of a commander's units that have a goal, and decide for themselves how to reach it."""

from typing import TYPE_CHECKING

import numpy as np

from rts.api import arguments
from rts.api.arguments import Where
from rts.api.selection import Selection, selection_of
from rts.api.units import Units
from rts.content.diagnostics import quote, unknown
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core.authority import Authority
from rts.sim.core.commander_state import CommanderState, SquadRecord
from rts.sim.core.world import NO_ROWS, World
from rts.sim.orders.kinds import PLAYER_LAYER

if TYPE_CHECKING:
    from rts.api.view import View


class Squad:
    """Get one from `me.form_squad`. It may be kept, in a `saved()` field too.

    A unit is in one squad at most. A squad ends when it has no unit on the map, or is disbanded, and is then false.
    """

    def __init__(self, me: "View", number: int) -> None:
        self.me = me
        """Its player's view."""
        self.number = number
        """Counted from 1, in the order in which the commander formed its squads."""
        self._world = me._world
        self._player = me._player

    @property
    def _record(self) -> SquadRecord | None:
        state = self._world.commander_states.get(self._player)
        return state.squads.get(self.number) if state else None

    def __bool__(self) -> bool:
        return bool(self.units)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Squad) and other._world is self._world and other._key == self._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<Squad {self.number}, {self.name or 'ended'}: {len(self.units)} units>"

    @property
    def _key(self) -> tuple[int, int]:
        return self._player, self.number

    def _as_saved_data(self) -> tuple[object, ...]:
        return "squad", *self._key

    @property
    def name(self) -> str:
        """The name that it was formed with, which chooses its behaviours. It is "" once it has ended."""
        record = self._record
        return record["name"] if record else ""

    @property
    def units(self) -> Units:
        record = self._record
        return record["units"] if record else _selection(self._world, self._player, NO_ROWS)

    @property
    def goal(self) -> tuple[float, float] | None:
        """Where it is meant to go. The commander, or its own behaviours, may set it."""
        record = self._record
        return record["goal"] if record else None

    @goal.setter
    def goal(self, where: Where | None) -> None:
        _state_to_change(self._world, self._player)
        if record := self._record:
            record["goal"] = _point(self._world, where)

    @property
    def age(self) -> float:
        """Seconds since it was formed."""
        record = self._record
        return (self._world.tick - record["formed"]) / TICK_RATE if record else 0.0

    @property
    def running(self) -> tuple[str, ...]:
        """The names of the behaviours that won at its last think: one for each channel that had a winner."""
        record = self._record
        return tuple(record["running"]) if record else ()

    def enemies_within(self, radius: float) -> Units:
        """The enemies in sight that are at most this far from the squad's centre."""
        return self.me.enemies.within(self.units.center, radius) if self else self.units

    def add(self, units: Selection) -> None:
        """Take units in, from any other squad too. Those that the player does not own are left out."""
        state = _state_to_change(self._world, self._player)
        if record := self._record:
            _transfer(self._world, self._player, state, units, record)

    def remove(self, units: Selection) -> None:
        """Let units go. They keep their orders."""
        state = _state_to_change(self._world, self._player)
        _transfer(self._world, self._player, state, self.units & units, None)

    def disband(self) -> None:
        """End it. Its units keep their orders."""
        if _state_to_change(self._world, self._player).squads.pop(self.number, None):
            self._world.command_count += 1


def form(me: "View", name: str, units: Selection, goal: Where | None) -> Squad:
    world = me._world
    state = _state_to_change(world, me._player)
    if not isinstance(name, str) or not name:
        raise TypeError(f"a squad's name comes first, as in form_squad('raiders', units), not {quote(name)}")
    config = world.scene.players[me._player].commander
    names = {part.setting("squad") for part in config.squad_parts} if config else set()
    if names and not names & {name, ""}:
        raise ValueError(unknown("squad", name, sorted(names)))
    nobody = _selection(world, me._player, NO_ROWS)
    record = SquadRecord(
        name=name, units=nobody, goal=_point(world, goal), formed=world.tick, running=[], ready_at={}, fields={}
    )
    _transfer(world, me._player, state, units, record)
    if not record["units"]:
        return Squad(me, 0)
    state.squads_formed += 1
    state.squads[state.squads_formed] = record
    return Squad(me, state.squads_formed)


def drop_the_lost(world: World, player: int) -> None:
    """Take out units that have changed owner, and end the squads that have nobody left."""
    squads = world.commander_states[player].squads
    for number, record in list(squads.items()):
        rows = record["units"]._rows
        if np.count_nonzero(is_lost := world.columns.owner[rows] != player):
            kept = np.setdiff1d(record["units"]._handles, world.columns.handle[rows[is_lost]])
            record["units"] = _selection(world, player, kept)
        if not record["units"]:
            del squads[number]


def _transfer(world: World, player: int, state: CommanderState, units: Selection, to: SquadRecord | None) -> None:
    rows = selection_of(world, units)._rows
    handles = world.columns.handle[rows[world.columns.owner[rows] == player]]
    if not len(handles):
        return
    for record in state.squads.values():
        members = record["units"]._handles
        if (is_leaving := is_among(members, handles)).any():
            record["units"] = _selection(world, player, members[~is_leaving])
    if to:
        members = to["units"]._handles
        may_return = (world.units.rows_of(members) >= 0) | is_among(members, world.off_map.unit)
        to["units"] = _selection(world, player, np.union1d(members[may_return], handles))
    world.command_count += 1


def _selection(world: World, player: int, handles: Array) -> Units:
    return Units(world, handles, Authority(player, PLAYER_LAYER), may_repeat=False)


def _point(world: World, where: Where | None) -> tuple[float, float] | None:
    if where is None:
        return None
    x, y = arguments.destination(world, where).tolist()
    return x, y


def _state_to_change(world: World, player: int) -> CommanderState:
    """A change to a squad is not a command, so a replay can repeat it only if the commander itself makes it."""
    if world.scoring:
        raise RuntimeError("get_weight only reads; change squads in execute")
    if world.budget is None or world.budget.player != player:
        raise PermissionError("only a commander's own behaviours can change its squads")
    return world.commander_states[player]
