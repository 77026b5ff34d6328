"""Which waves have begun, and how each ends. `rts.sim.waves.wave_members` says who is in one.

A wave is cleared, once, when it has let out all of its units and has no member left. One that is called off ends in
the same way, but does not count as cleared.
"""

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.combat import health
from rts.sim.core.announcements import announce
from rts.sim.core.authority import SCENARIO
from rts.sim.core.commands import scenario_power
from rts.sim.core.world import World
from rts.sim.waves import wave_members
from rts.sim.waves.state import NextWave, OpenWave


def title(number: int, name: str) -> str:
    return f"Wave {number}: {name}" if name else f"Wave {number}"


def dismiss(world: World, *groups: Array) -> None:
    """Take these rows out of the match. They count as nobody's losses, and their deaths set nothing off."""
    pending = world.pending
    for rows in groups:
        health.mark_for_death(world, rows)
    losses = world.players.losses.copy()
    waiting = pending.size
    health.resolve_damage(world)
    world.players.losses[:] = losses
    if pending.size > waiting:
        pending.remove(np.arange(waiting, pending.size))


@scenario_power()
def begin_wave(world: World, player: int, name: str, message: str | None, at: Array | None) -> int:
    progress = world.waves
    progress.wave += 1
    progress.upcoming = None
    text = title(progress.wave, name) if message is None else message
    world.wake_systems()
    progress.open_waves[progress.wave] = OpenWave(
        name=name, player=player, is_out=False, is_told=bool(text), tick=world.tick, began=world.tick
    )
    announce(world, "wave_started", text, at, wave=progress.wave, name=name)
    world.last_activity = world.tick
    return progress.wave


@scenario_power()
def enlist(world: World, handles: Array, number: int) -> None:
    world.units.wave[world.units.live_rows(handles)] = number
    world.waves.open_waves[number]["tick"] = world.tick
    world.units.invalidate()


@scenario_power()
def close_wave(world: World, number: int) -> None:
    world.waves.open_waves[number]["is_out"] = True
    world.waves.open_waves[number].pop("to_come", None)
    world.units.invalidate()


@scenario_power()
def hold_back(world: World, number: int, count: int) -> None:
    """Say how many of a wave's units are still to come out."""
    world.waves.open_waves[number]["to_come"] = count


@scenario_power()
def call_off_wave(world: World, number: int, news: str) -> None:
    """No more of a wave's units come, and it will not count as cleared. The `news` follows its title."""
    wave = world.waves.open_waves[number]
    close_wave(world, SCENARIO, number)
    if not wave.get("is_called_off"):
        wave["is_called_off"] = True
        world.waves.skipped += 1
    announce(world, "wave_skipped", f"{title(number, wave['name'])} {news}", wave=number, name=wave["name"])


@scenario_power()
def skip_wave(world: World, name: str, reason: str) -> None:
    progress = world.waves
    progress.wave += 1
    progress.skipped += 1
    progress.upcoming = None
    announce(world, "wave_skipped", f"{title(progress.wave, name)} is skipped: {reason}", wave=progress.wave, name=name)
    _note_survival(world)
    world.units.invalidate()


@scenario_power()
def expect_wave(world: World, upcoming: NextWave | None) -> None:
    world.waves.upcoming = upcoming


@scenario_power()
def warn_of_wave(world: World, number: int, name: str, seconds: float, at: Array | None) -> None:
    announce(world, "wave_warned", f"{title(number, name)} comes in {seconds:.0f} s", at, wave=number, name=name)


def clear_finished_waves(world: World) -> None:
    """End the waves that have nobody left."""
    progress = world.waves
    if progress.open_waves:
        for number in _spent(world):
            if not world.is_dry_run and wave_members.awaits_summons(world, number):
                continue
            wave = progress.open_waves.pop(number)
            if not wave.get("is_called_off"):
                text = f"{title(number, wave['name'])} is cleared" if wave["is_told"] else ""
                announce(world, "wave_cleared", text, wave=number, name=wave["name"])
            _note_survival(world)
            world.units.invalidate()


@cached("units.version")
def _spent(world: World) -> list[int]:
    present = set(np.unique(world.units.wave[wave_members.members(world)]).tolist())
    return [number for number, wave in world.waves.open_waves.items() if wave["is_out"] and number not in present]


def _note_survival(world: World) -> None:
    progress = world.waves
    if progress.defender >= 0 and (world.units.team == world.team_of[progress.defender]).any():
        progress.survived = min(progress.open_waves, default=progress.wave + 1) - 1
