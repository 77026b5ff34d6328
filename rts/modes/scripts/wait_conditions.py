"""A wait as a save holds it, and whether it is over."""

from typing import Any

import numpy as np

from rts.api import arguments
from rts.api.events import Event
from rts.api.scenario import Scenario
from rts.api.selection import Selection, fraction
from rts.api.units import Units
from rts.content.diagnostics import nearest, quote, unknown
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.snapshot import freeze
from rts.modes.scripts.script import Script, Wait, method_name
from rts.sim.core.vectors import distances
from rts.sim.core.world import World
from rts.spatial.arrays import smallest

_PLAINLY_MISSPELT = 0.75

Waiting = dict[str, Any]
"""A wait's `kind`, the name in `then`, its `args`, the tick `since` which it has waited, and its own terms."""


def begin(wait: Wait, script: Script, game: Scenario, now: float) -> Waiting:
    """`now` is in ticks, with the fraction that the last timed wait left, so that a chain of them keeps time."""
    if wait.then is None:
        raise TypeError("say what to do when the wait is over, with then=self.some_method")
    if wait.then.__self__ is not script:  # type: ignore[attr-defined]
        raise TypeError("a script can go on only with a method of its own")
    world = game._world
    terms = dict(wait.terms)
    if wait.kind == "time":
        terms = {"due": now + terms["seconds"] * TICK_RATE}
    elif wait.kind == "area":
        terms["place"] = tuple(arguments.points(world, terms["place"]).tolist())
        if not isinstance(terms["by"], str | Selection | None):
            raise TypeError(f"`by` should be a player's name, a tag or a selection, not {quote(terms['by'])}")
        is_unheard_of = isinstance(terms["by"], str) and terms["by"] not in (*game.players, *world.tags)
        if is_unheard_of and nearest(terms["by"], game.players, _PLAINLY_MISSPELT):  # or else it is a tag to come
            raise ValueError(unknown("player", terms["by"], game.players))
    elif wait.kind == "event":
        for key, known in (("player", game.players), ("prefab", game.prefabs)):
            if terms[key] is not None and terms[key] not in known:
                raise ValueError(unknown(key, terms[key], known))
    elif "units" in terms:
        terms["teams"] = _teams(game, _subjects(game, terms["units"]))
    freeze(wait.args)
    return {"kind": wait.kind, "then": method_name(wait.then, "`then`"), "args": wait.args, "since": game.tick, **terms}


def is_over(wait: Waiting, script: Script, game: Scenario) -> bool:
    match wait["kind"]:
        case "time":
            return bool(game.tick + EPSILON >= wait["due"])
        case "condition":
            return bool(getattr(script, wait["test"])(game))
        case "event":
            return any(_is_wanted(event, wait) for event in game.events.of_kind(wait["event"]))
        case "area":
            walkers = _walkers(game, wait["by"])
            return (
                bool(walkers)
                and smallest(distances(walkers.position, np.array(wait["place"], float))) <= wait["radius"]
            )
    left = holding_out(wait, game)
    if left is None:
        return False
    rows = left._rows
    if not len(rows) or wait["kind"] != "hurt":
        return not len(rows)
    units = game._world.units
    shares = fraction(units.health_current[rows], units.health_max[rows])
    return bool(shares[shares.argmin()] < wait["below"])


def holding_out(wait: Waiting, game: Scenario) -> Units | None:
    """The units that a wait is for, and that are still on their side. None until some unit has had the tag."""
    subject = wait["units"]
    if isinstance(subject, str) and subject not in game._world.tags:
        return None
    wait["teams"] = wait["teams"] or _teams(game, _subjects(game, subject))
    if isinstance(subject, str):
        return _tagged_in_teams(game._world, game, subject, wait["teams"])
    return _in_teams(game._world, subject, wait["teams"])


def _in_teams(world: World, units: Units, teams: int) -> Units:
    return units[(teams >> world.units.team[units._rows]) & 1 == 1]


@cached("units.version")
def _tagged_in_teams(world: World, game: Scenario, tag: str, teams: int) -> Units:
    return _in_teams(world, _tagged(world, game, tag), teams)


@cached("units.version")
def _tagged(world: World, game: Scenario, tag: str) -> Units:
    return game.units.tagged(tag)


def is_for_defeat(wait: Waiting, world: World) -> bool:
    """Whether it waits for harm to come to the defender's own units."""
    return bool(wait.get("teams") == 1 << world.team_of[world.waves.defender])


def describe(wait: Waiting, world: World) -> str:
    match wait["kind"]:
        case "time":
            return f"{wait['due'] / TICK_RATE:g} s"
        case "condition":
            return f"{wait['test']}()"
        case "event":
            return f"the event {wait['event']!r}"
        case "area":
            return "a unit at [{:g}, {:g}]".format(*wait["place"])
    subject = repr(wait["units"]) if isinstance(wait["units"], str) else "a selection"
    is_unheard_of = isinstance(wait["units"], str) and wait["units"] not in world.tags
    caveat = ", though no unit has had that tag" if is_unheard_of else ""
    return f"{subject} to be {wait['kind']}{caveat}"


def _subjects(game: Scenario, units: str | Units) -> Units:
    if not isinstance(units, str):
        return units
    return _tagged(game._world, game, units)


def _teams(game: Scenario, units: Units) -> int:
    return int(np.bitwise_or.reduce(1 << game._world.units.team[units._rows]))


def _walkers(game: Scenario, by: str | Units | None) -> Units:
    return by if isinstance(by, Selection) else _walkers_of(game._world, game, by)


@cached("units.version")
def _walkers_of(world: World, game: Scenario, by: str | None) -> Units:
    if by is None:
        units = game.units[world.units.team[world.units.spawn_order] == world.team_of[world.waves.defender]]
    else:
        units = game.units.owned_by(by) if isinstance(by, str) and by in game.players else _subjects(game, by)
    return units[units.speed > 0]


def _is_wanted(event: Event, wait: Waiting) -> bool:
    wanted = np.ones(len(event), bool)
    for key, field in (("player", "owner"), ("prefab", "prefab")):
        if wait[key] is not None:
            wanted &= getattr(event, field) == wait[key]
    return bool(wanted.any())
