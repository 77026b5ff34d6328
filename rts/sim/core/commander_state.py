"""What a commander keeps besides its behaviours' own fields, and the budget of the think that is under way."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, TypedDict

from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.sim.core.event_buffer import EventBuffer

NO_EVENTS = EventBuffer()
"""What a commander has just after it thinks. Nothing is ever added to it."""


class SquadRecord(TypedDict):
    name: str
    units: Any
    """A selection, which the simulation only stores."""
    goal: tuple[float, float] | None
    formed: int
    """The tick."""
    running: list[str]
    """The behaviours that won at its last think."""
    ready_at: dict[str, float]
    """By behaviour, the tick at which its cooldown is over."""
    fields: dict[str, dict[str, Any]]
    """By behaviour, its `saved()` fields for this squad."""


class CommanderState(Schema):
    has_started: bool = saved(False, "it has thought at least once")
    events: EventBuffer = saved([], "all that has happened since it last thought, before the fog filter")
    squads: dict[int, SquadRecord] = saved({}, "by number, oldest first")
    squads_formed: int = saved(0)

    def __init__(self) -> None:
        super().__init__(events=NO_EVENTS)

    def rebuild_caches(self) -> None:
        """A snapshot gives the events back as a list."""
        self.events = EventBuffer().refilled([*self.events]) if len(self.events) else NO_EVENTS


def pass_on(events: EventBuffer, states: Collection[CommanderState]) -> None:
    """Add events to those that each commander has yet to hear. Those who think on the same ticks share a buffer."""
    extended: dict[int, EventBuffer] = {}
    for state in states:
        key = id(state.events)
        if key not in extended:
            extended[key] = EventBuffer() if state.events is NO_EVENTS else state.events
            extended[key].extend(events, 0)
        state.events = extended[key]


@dataclass
class Budget:
    """It lasts for one think of one commander, so it is never saved."""

    player: int
    held: Array | None = None
    """The amount of each resource that cannot be spent, because a stronger wish is saving up."""
    held_for: str = ""
    """The title of the first thing that is being saved up for."""
    is_saving: bool = False
    is_held_back: bool = False
    """These two tell of the behaviour that is running: it began to save up, or was refused what is held."""
