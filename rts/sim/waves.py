"""The book of waves: which have begun, who came with each, and when one is cleared.

A wave is cleared, once, when it has let out all of its units and none of them is still alive and its player's.
"""

from typing import Any

import numpy as np

from rts.ecs.table import Array
from rts.sim import economy
from rts.sim.announcements import announce
from rts.sim.commands import command
from rts.sim.world import World


def title(number: int, name: str) -> str:
    return f"Wave {number}: {name}" if name else f"Wave {number}"


def members(world: World, number: int) -> Array:
    """The rows of an open wave's units."""
    rows = economy.owned(world, world.story.open_waves[number]["player"])
    return rows[world.units.wave[rows] == number]


@command
def begin_wave(world: World, player: int, name: str, message: str | None, at: Array | None) -> int:
    story = world.story
    story.wave, story.upcoming = story.wave + 1, None
    text = title(story.wave, name) if message is None else message
    state = {"name": name, "player": player, "is_out": False, "is_told": bool(text), "tick": world.tick}
    story.open_waves[story.wave] = state | {"began": world.tick}
    announce(world, "wave_started", text, at, wave=story.wave, name=name)
    world.last_activity = world.tick
    return story.wave


@command
def enlist(world: World, handles: Array, number: int) -> None:
    world.units.wave[world.units.living(handles)] = number
    world.story.open_waves[number]["tick"] = world.tick
    world.units.touch()


@command
def close_wave(world: World, number: int) -> None:
    world.story.open_waves[number]["is_out"] = True
    world.units.touch()


@command
def skip_wave(world: World, name: str, reason: str) -> None:
    story = world.story
    story.wave, story.skipped, story.upcoming = story.wave + 1, story.skipped + 1, None
    announce(world, "wave_skipped", f"{title(story.wave, name)} is skipped: {reason}", wave=story.wave, name=name)
    _note_survival(world)
    world.units.touch()


@command
def expect_wave(world: World, upcoming: dict[str, Any] | None) -> None:
    world.story.upcoming = upcoming


@command
def warn_of_wave(world: World, number: int, name: str, seconds: float, at: Array | None) -> None:
    announce(world, "wave_warned", f"{title(number, name)} comes in {seconds:.0f} s", at, wave=number, name=name)


def review(world: World) -> None:
    """Clear the waves that have nobody left."""
    story = world.story
    if story.open_waves:
        for number in world.units.derived("spent waves", lambda: _spent(world)):
            wave = story.open_waves.pop(number)
            text = f"{title(number, wave['name'])} is cleared" * wave["is_told"]
            announce(world, "wave_cleared", text, wave=number, name=wave["name"])
            _note_survival(world)
            world.units.touch()


def _spent(world: World) -> list[int]:
    units, seats = world.units, len(world.team_of)
    rows = units.having("wave")
    present = set(np.unique(units.wave[rows] * seats + units.owner[rows]).tolist())
    open_waves = world.story.open_waves.items()
    return [n for n, wave in open_waves if wave["is_out"] and n * seats + wave["player"] not in present]


def _note_survival(world: World) -> None:
    story = world.story
    if story.defender >= 0 and (world.units.team == world.team_of[story.defender]).any():
        story.survived = min(story.open_waves, default=story.wave + 1) - 1
