"""A player's command on its way through the network, and carrying it out when its tick comes.

The simulation trusts the shapes and ranges of a command's arguments, because the API has checked them. These have not
come through the API, so each is checked here, by its name. A new command whose arguments have new names, and are not
plain flags, numbers or text, needs a line in `_argument`.
"""

import inspect
from collections.abc import Collection, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.net.messages import Order, ProtocolError, Value
from rts.sim.abilities.casting import NO_TARGET
from rts.sim.core import command_rights, commands, spawn_placement
from rts.sim.core.authority import Authority
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.movement.formations import Formation
from rts.sim.movement.navigation import STANCES
from rts.sim.orders.kinds import PLAYER_LAYER

_HUGE = 1e15  # as in the API
_MAX_INDEX = 4096  # of a place in a queue or in a catalog
_GONE = CommandResult("Those units are gone")


def as_order(record: CommandRecord, number: int, tick: int) -> Order:
    arguments = {name: np.asarray(value).tolist() for name, value in record.arguments.items() if name != "player"}
    return Order(number=number, tick=tick, name=record.name, arguments=arguments)


def as_record(world: World, seat: int, order: Order) -> CommandRecord:
    """The command for the present tick. Its issuer is the seat, whatever the order says. It reads no changing state."""
    if seat >= world.neutral or order.name not in commands.COMMANDS or not commands.COMMANDS[order.name].for_players:
        raise ProtocolError("a command that players do not have")
    hints = _hints(order.name)
    if order.arguments.keys() != hints.keys() - {"player"}:
        raise ProtocolError(f"a {order.name} command with the wrong arguments")
    arguments: dict[str, object] = {}
    for name, hint in hints.items():
        try:
            arguments[name] = seat if name == "player" else _argument(world, order, name, hint)
        except (ValueError, TypeError, OverflowError):
            raise ProtocolError(f"a {order.name} command with an impossible `{name}`") from None
    return CommandRecord(world.tick, Authority(seat, PLAYER_LAYER), order.name, arguments)


def carry_out(world: World, record: CommandRecord) -> CommandResult:
    """Give a command that has waited, as far as its issuer may still give it. Every machine does the same."""
    player = record.issuer.player
    assert player is not None
    arguments = dict(record.arguments)
    if "targets" in arguments:
        arguments["targets"] = _known_only(world, player, np.asarray(arguments["targets"]))
    if "handles" in arguments:
        is_owned = command_rights.only_owned(world, player, np.asarray(arguments["handles"])) != NOBODY
        for name, value in arguments.items():
            if isinstance(value, np.ndarray) and (name == "handles" or _is_for_each_unit(name, value, arguments)):
                arguments[name] = value[is_owned]
    if is_for_nobody(arguments):
        return _GONE
    sender = world.send_command
    world.send_command = None
    try:
        return commands.submit(world, record._replace(tick=world.tick, arguments=arguments))
    except Exception as error:  # it fails alike everywhere, so the match can go on
        return CommandResult(f"That order failed: {error}")
    finally:
        world.send_command = sender


def is_for_nobody(arguments: Mapping[str, object]) -> bool:
    """Whether a command is for units, and names none. Fallen heroes count."""
    return "handles" in arguments and not any(
        np.size(np.asarray(arguments.get(name, ()))) for name in ("handles", "fallen")
    )


def _is_for_each_unit(name: str, value: Array, arguments: Collection[str]) -> bool:
    return value.ndim == 2 or (name == "targets" and "points" in arguments)


def _known_only(world: World, player: int, targets: Array) -> Array:
    """The targets, with NOBODY for each that has gone out of the player's sight."""
    if command_rights.check_arguments(world, player, {"targets": targets}):
        return targets
    distinct = np.unique(targets)[:, None]
    known = [one for one in distinct if command_rights.check_arguments(world, player, {"targets": one})]
    return np.where(np.isin(targets, known), targets, NOBODY)


@cache
def _hints(command: str) -> Mapping[str, object]:
    definition = commands.COMMANDS[command]
    annotations = inspect.get_annotations(definition.carry_out, eval_str=True)
    return {name: annotations[name] for name in definition.parameters}


def _argument(world: World, order: Order, name: str, hint: object) -> object:
    value = order.arguments[name]
    kinds = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    if value is None and NoneType in kinds:
        return None
    handles = order.arguments.get("handles")
    for_each = len(handles) if isinstance(handles, list) else -1
    match name:
        case "handles" | "among" | "fallen":
            array = _handles(value, None)
            _require(len(np.unique(array)) == len(array))
            return array
        case "targets":
            return _handles(value, for_each if "points" in order.arguments else None, NO_TARGET)
        case "building" | "only":
            return _handles(value, 1)
        case "point" | "near" | "at":
            return spawn_placement.on_map(world, _floats(value, (2,)))
        case "points":
            return spawn_placement.on_map(world, _floats(value, (for_each, 2)))
        case "goal":
            return spawn_placement.on_map(world, _floats(value, (2,), (for_each, 2)))
        case "facing":
            return _floats(value, (2,))
        case "formation":
            _require(value in get_args(Formation))
        case _ if int in kinds:
            _require(type(value) is int and value in _numbers(world, order.name, name))
        case _ if float in kinds:
            _require(type(value) in (int, float))
            return abs(_floats(value, ()).item())
        case _ if get_origin(hint) is Literal:
            _require(value in get_args(hint))
        case _:
            _require(type(value) in (bool, str) and type(value) in kinds)
    return value


def _numbers(world: World, command: str, name: str) -> range:
    """What a whole number may be. Where no catalog limits it, the command itself refuses one that it does not know."""
    match command, name:
        case "build" | "upgrade" | "queue_upgrade", "kind":
            return range(len(world.catalog.prefabs))
        case "produce", "item":
            return range(len(world.catalog.prices))
        case _, "ability":
            return range(len(world.ability_catalog.abilities))
        case _, "talent":
            return range(len(world.scene.buffs))
        case _, "ware":
            return range(len(world.scene.items))
        case _, "stance":
            return range(len(STANCES))
        case _, "place":
            return range(-_MAX_INDEX, _MAX_INDEX)
    return range(_MAX_INDEX)


def _handles(value: Value, count: int | None, least: int = NOBODY + 1) -> Array:
    _require(isinstance(value, list) and all(type(each) is int and each >= least for each in value))
    array = np.array(value, np.int64)
    _require(count in (None, len(array)))
    return array


def _floats(value: Value, *shapes: tuple[int, ...]) -> Array:
    _require(not isinstance(value, str))
    array = np.array(value, float)
    _require(array.shape in shapes and (np.abs(array) <= _HUGE).all())
    return array


def _require(is_sound: object) -> None:
    if not is_sound:
        raise ValueError
