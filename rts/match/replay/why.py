"""Explaining a moment of a replay, by playing up to it again with inspectors open."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from rts.ai.inspector import Inspector
from rts.content.diagnostics import unknown
from rts.content.outputs import FileError
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import SLOT_BITS
from rts.match.game import Game
from rts.match.replay.replay import Replay
from rts.modes.waves.director import NAME as DIRECTOR

HISTORY = 30 * TICK_RATE
"""Switches go back at least this many ticks."""


class UnitGroup(TypedDict):
    player: str
    prefab: str
    winner: str | None
    units: list[int]


class Moment(NamedTuple):
    tick: int
    inspectors: list[Inspector]
    census: list[UnitGroup]
    """The numbers of the units that have brains, by player, prefab and the behaviour that runs."""


def explain(replay: Replay, tick: int, players: Sequence[str] = (), units: Sequence[int] = ()) -> Moment:
    """The latest decisions, up to and including those of a tick. With no agent named, those of every commander."""
    after = min(tick + 1, replay.last_tick)
    seats = [seat.name for seat in replay.match_info.seats]
    if DIRECTOR in players and replay.game_at(replay.first_tick).world.director:
        seats.append(DIRECTOR)
    for name in players:
        if name not in seats:
            raise FileError(replay.path, unknown("player", name, seats))
    chosen = [_unit(replay, replay.game_at(after), number) for number in units]
    inspectors: list[Inspector] = []

    def open_inspectors(game: Game) -> None:
        everyone = [name for name, commander in game.world.commanders.items() if commander.names]
        if game.world.director:
            everyone.append(DIRECTOR)
        inspectors.extend(map(game.inspect, players or (() if units else everyone)))
        inspectors.extend(Inspector(name, handle, list(game.world.brains), game.tick) for name, handle in chosen)

    game = replay.game_at(after, since=after - HISTORY, prepare=open_inspectors)
    return Moment(tick, inspectors, _census(game))


def _unit(replay: Replay, game: Game, number: int) -> tuple[str, int]:
    unit = game.units[game.units._table_handles >> SLOT_BITS == number]
    if not unit:
        raise FileError(replay.path, f"there is no unit {number} at that moment; leave out --unit for a list")
    with game.inspect(unit) as inspector:
        return inspector.decision.agent, int(unit._table_handles[0])


def _census(game: Game) -> list[UnitGroup]:
    units = game.world.units
    groups = dict[tuple[str, str, str | None], list[int]]()
    for brain in game.world.brains:
        for row in brain.rows().tolist():
            running = [*brain.names, None][units.mind_running[row]]
            key = game.players[units.owner[row]], game.world.catalog.names[units.kind[row]], running
            groups.setdefault(key, []).append(int(units.handle[row]) >> SLOT_BITS)
    return [
        {"player": player, "prefab": prefab, "winner": winner, "units": numbers}
        for (player, prefab, winner), numbers in sorted(groups.items(), key=lambda item: item[0][:2])
    ]
