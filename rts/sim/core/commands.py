"""The one door into the world. People, commanders, brains and scripts all change it through commands.

A command is a function in its feature's `commands.py`, marked `@command()` or `@scenario_power()`. Whoever calls it
names the issuer, whose rights are checked here. Its arguments are plain data: numbers, text and arrays, with units as
handles.

A command that is given between ticks has its full effect before it returns, and its record goes to
`world.on_command`. `submit` takes a record for now or for a later tick, and `check` says whether it would be refused.
"""

import bisect
import functools
import inspect
from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core import command_rights
from rts.sim.core.authority import OWN_BRAIN, SCENARIO, Authority
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.orders.kinds import PLAYER_LAYER

P = ParamSpec("P")
R = TypeVar("R")

Command = Callable[Concatenate[World, Authority, P], R]
Predicate = Callable[..., CommandResult]


class CommandType(NamedTuple):
    """One registered command."""

    name: str
    give: Callable[..., object]
    """Check the issuer's rights, carry the command out and record it."""
    carry_out: Callable[..., object]
    """The function as it was written, which checks no rights."""
    parameters: tuple[str, ...]
    for_players: bool
    for_brains: bool
    predicate: Predicate | None


COMMANDS: dict[str, CommandType] = {}


def command(
    *, predicate: Predicate | None = None, for_brains: bool = True
) -> Callable[[Command[P, CommandResult]], Command[P, CommandResult]]:
    """Register a command that players may give. It takes the world, the issuer, and `handles` or a `player`.

    `rts.sim.core.command_rights` says what those may be. If the rules can refuse the command, `predicate` gives the
    same answer without changing anything. It takes the world, and by name the issuer or any of the arguments.
    """

    def register(function: Command[P, CommandResult]) -> Command[P, CommandResult]:
        @functools.wraps(function)
        def give(world: World, issuer: Authority, /, *args: P.args, **kwargs: P.kwargs) -> CommandResult:
            if world.scoring or world.replaced_at is not None:
                _require_writable(world)
            if issuer.player is None and world.in_tick and (for_brains or issuer == SCENARIO):
                result = function(world, issuer, *args, **kwargs)  # there is nothing to check or to record
            else:
                result = _give(world, _record(world, issuer, function.__name__, args, kwargs))
            is_for_nobody = args and isinstance(args[0], np.ndarray) and not len(args[0])
            if not result.reason and not is_for_nobody:
                world.command_count += 1
            return result

        parameters = tuple(inspect.signature(function).parameters)[2:]
        if "handles" not in parameters and "player" not in parameters:
            raise TypeError(f"{function.__name__} should take `handles` or a `player`, or be a scenario's power")
        _register(CommandType(function.__name__, give, function, parameters, True, for_brains, predicate))
        return give

    return register


def scenario_power(*, for_brains: bool = False) -> Callable[[Callable[Concatenate[World, P], R]], Command[P, R]]:
    """Register a command that no player may give: trying raises a PermissionError.

    Callers pass the issuer after the world, as for any command. The function itself does not take it.
    """

    def register(function: Callable[Concatenate[World, P], R]) -> Command[P, R]:
        @functools.wraps(function)
        def give(world: World, issuer: Authority, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if world.scoring or world.replaced_at is not None:
                _require_writable(world)
            if issuer != SCENARIO and not (for_brains and issuer == OWN_BRAIN):
                raise PermissionError(power_refusal(function.__name__))
            result = function(world, *args, **kwargs)
            is_for_nobody = args and isinstance(args[0], np.ndarray) and not len(args[0])
            if not is_for_nobody:
                world.command_count += 1
            if not world.in_tick:
                settle(world)
                if world.on_command:
                    world.on_command(_record(world, issuer, function.__name__, args, kwargs))
            return result

        parameters = tuple(inspect.signature(function).parameters)[1:]
        _register(CommandType(function.__name__, give, function, parameters, False, for_brains, None))
        return give

    return register


def power_refusal(name: str) -> str:
    return f"`{name}` is a scenario's power, which players and brains do not have"


def check(world: World, record: CommandRecord) -> CommandResult:
    """Whether a command would be accepted as the world is now. It changes nothing."""
    allowed = _check_rights(world, record)
    predicate = COMMANDS[record.name].predicate
    if not allowed or predicate is None:
        return allowed
    available = {"world": world, "issuer": record.issuer, **record.arguments}
    return predicate(**{name: available[name] for name in inspect.signature(predicate).parameters})


def submit(world: World, record: CommandRecord) -> CommandResult:
    """Carry a command out or, if its tick is still to come, queue it. What `check` refuses now is not queued."""
    _require_writable(world)
    validate(record)
    if record.tick < world.tick:
        return CommandResult(f"Tick {record.tick} has been played already")
    if not (allowed := _check_rights(world, record)):
        return allowed
    if record.tick > world.tick:
        return _queue(world, record)
    result = COMMANDS[record.name].give(world, record.issuer, **record.arguments)
    return result if isinstance(result, CommandResult) else YES


def validate(record: CommandRecord) -> None:
    """Raise a ValueError unless the record names a command, and has that command's arguments."""
    if record.name not in COMMANDS:
        raise ValueError(f"there is no command called {record.name!r}")
    parameters = COMMANDS[record.name].parameters
    if set(record.arguments) != set(parameters):
        raise ValueError(f"a {record.name} command should have the arguments {', '.join(parameters)}")
    record.validate()


def settle(world: World) -> None:
    """Finish what a command has begun between ticks, where no system will run to do so."""
    for hook in world.hooks.after_command:
        hook(world)
    world.last_activity = world.tick


def rows_with(world: World, handles: Array, column: str) -> tuple[Array, Array]:
    """The rows of the living units that have something, and their places among the handles."""
    rows = world.units.rows_of(handles)
    places = np.logical_and(rows >= 0, world.units[column][rows] if world.units.size else 0).nonzero()[0]
    return rows[places], places


def _register(definition: CommandType) -> None:
    if definition.name in COMMANDS:
        raise ValueError(f"there is already a command called {definition.name!r}")
    COMMANDS[definition.name] = definition


def _require_writable(world: World) -> None:
    if world.scoring:
        raise RuntimeError("get_weight only reads; give orders in execute")
    if world.is_replaced:
        raise ValueError("a reload has replaced this game; use the one that it returned, and its views and units")


def _record(
    world: World, issuer: Authority, name: str, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> CommandRecord:
    arguments = dict(zip(COMMANDS[name].parameters, args, strict=False))
    return CommandRecord(world.tick, issuer, name, {**arguments, **kwargs})


def _check_rights(world: World, record: CommandRecord) -> CommandResult:
    definition = COMMANDS[record.name]
    issuer = record.issuer
    if issuer == SCENARIO or (issuer == OWN_BRAIN and definition.for_brains):
        return YES
    if not definition.for_players:
        return CommandResult(power_refusal(record.name))
    if issuer.player is None or issuer.layer != PLAYER_LAYER:
        return CommandResult(f"A brain cannot give the command `{record.name}`")
    if not 0 <= issuer.player < world.neutral:
        return CommandResult(f"There is no player number {issuer.player}")
    return command_rights.check_arguments(world, issuer.player, record.arguments)


def _give(world: World, record: CommandRecord) -> CommandResult:
    """Check and carry out a command that players may give, unless commands are being sent away or delayed."""
    if world.send_command and not world.in_tick:
        return world.send_command(record)
    if world.command_delay and not world.in_tick:
        return _queue(world, record._replace(tick=world.tick + world.command_delay))
    allowed = _check_rights(world, record)
    if allowed.reason:
        return allowed
    result = COMMANDS[record.name].carry_out(world, record.issuer, **record.arguments)
    assert isinstance(result, CommandResult)
    if not world.in_tick:
        settle(world)
        if world.on_command:
            world.on_command(record)
    return result


def _queue(world: World, record: CommandRecord) -> CommandResult:
    if not COMMANDS[record.name].for_players:
        return CommandResult("A scenario's powers act at once, and cannot be queued")
    answer = check(world, record)
    if answer:
        bisect.insort(world.command_queue, record.stored(), key=itemgetter("tick"))
        if world.on_command and not world.in_tick:
            world.on_command(record)
    return answer
