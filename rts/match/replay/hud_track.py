"""A replay's record of scripts' counters, buttons and choices.

For each of the three, a chunk has a list of `[tick, [[name, thing], ...]]`: how it began, and each change.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rts.sim.core.world import World
from rts.sim.hud import validation
from rts.sim.hud.state import StoredButton, StoredChoice, StoredCounter


class ScriptHud(NamedTuple):
    """All that scripts have on the HUD at one moment, for every team."""

    counters: Mapping[str, StoredCounter]
    buttons: Mapping[str, StoredButton]
    choices: Mapping[str, StoredChoice]


NO_HUD = ScriptHud({}, {}, {})
_CHECKS: tuple[Callable[[Any, int], None], ...] = (
    validation.check_counters,
    validation.check_buttons,
    validation.check_choices,
)


def hud_of(world: World) -> ScriptHud:
    return ScriptHud(world.mission.counters, world.mission.buttons, world.mission.choices)


class HudWriter:
    def __init__(self, world: World) -> None:
        self._latest = NO_HUD
        self._changes: dict[str, list[list[object]]] = {}
        self.note(world)

    def note(self, world: World) -> None:
        mission = world.mission
        if (mission.counters, mission.buttons, mission.choices) == self._latest:
            return
        now = hud_of(world)
        for part, before, things in zip(ScriptHud._fields, self._latest, now, strict=True):
            if things != before:
                listed = [[name, _without_step(thing)] for name, thing in things.items()]
                self._changes.setdefault(part, []).append([world.tick, listed])
        self._latest = now

    def finish_chunk(self) -> dict[str, list[list[object]]]:
        """The changes in hand. The last of each part also opens the next chunk."""
        changes = self._changes
        self._changes = {part: listed[-1:] for part, listed in changes.items()}
        return changes


def _without_step(thing: Mapping[str, object]) -> dict[str, object]:
    return {key: None if key == "then" else value for key, value in thing.items()}


class HudChunk:
    def __init__(self, data: Mapping[str, Any], teams: int) -> None:
        self._parts = []
        for part, check in zip(ScriptHud._fields, _CHECKS, strict=True):
            changes = [(int(tick), dict(listed)) for tick, listed in data.get(part, ())]
            for _, things in changes:
                check(things, teams)
            self._parts.append(changes)

    def at(self, tick: int) -> ScriptHud:
        return ScriptHud._make(
            next((things for since, things in reversed(changes) if since <= tick), {}) for changes in self._parts
        )
