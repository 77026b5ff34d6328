"""Scripts: a step does something, and returns what to wait for and the method to go on with.

A wait is plain data, which names that method. So a script that is waiting can be saved, forked and reloaded.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

from rts.ai.behaviour import Stateful
from rts.api import arguments, steps
from rts.api.arguments import Where
from rts.api.events import handlers_of
from rts.api.scenario import Scenario
from rts.api.selection import Selection
from rts.content.diagnostics import quote
from rts.sim.core.events import KINDS

Step = Callable[..., object]
Handler = TypeVar("Handler", bound=Step)

MADE = ContextVar("made", default=False)
"""Whether the step in hand has made a wait, which it then has to return."""


class Script(Stateful, steps.HasSteps):
    """It runs when the scene lists its file. A step returns a wait, a list of waits to go on side by side, or None."""

    restarts: ClassVar[bool] = False
    """Whether a reload drops its waits and calls `start` again. Its saved fields are kept either way."""

    def start(self, game: Scenario) -> object:
        """The first step, in the first tick."""

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from super().validate()
        if type(self).start is Script.start and not handlers_of(type(self)):
            yield "start", "a script begins with `def start(self, game)`, or has a handler marked with @on; add one"


@dataclass(frozen=True)
class Wait:
    kind: str
    terms: dict[str, Any]
    then: Step | None
    args: tuple[object, ...] = ()

    def __post_init__(self) -> None:
        MADE.set(True)
        if self.then is not None:
            method_name(self.then, "`then`")


def method_name(method: object, role: str) -> str:
    return steps.method_name(method, role, was_called=method is None or isinstance(method, Wait))


def after(seconds: float, then: Step | None = None, *args: object) -> Wait:
    """Wait for a time, and at least until the next tick. The `args` are passed to `then`, after the game."""
    return Wait("time", {"seconds": arguments.amount(seconds, "seconds")}, then, args)


def when_cleared(units: str | Selection, then: Step | None = None, *args: object) -> Wait:
    """Wait until every unit with a tag, or of a selection, has died or changed sides."""
    if not isinstance(units, str | Selection):
        raise TypeError(f"when_cleared takes a tag or a selection, not {quote(units)}")
    return Wait("cleared", {"units": units}, then, args)


def when_hurt(units: str | Selection, below: float, then: Step | None = None, *args: object) -> Wait:
    """Wait until one of them has under this share of its health, or they are all gone."""
    if arguments.amount(below, "the share of health") > 1:
        percent = below if below <= 100 else 25
        raise ValueError(f"a share of health runs from 0 to 1; write {percent:g}% as {percent / 100:g}")
    terms = when_cleared(units).terms | {"below": float(below)}
    return Wait("hurt", terms, then, args)


def when_entered(
    place: Where, radius: float = 3.0, then: Step | None = None, *args: object, by: str | Selection | None = None
) -> Wait:
    """Wait until a unit that can move is within a circle: one of a player's, with a tag, or of a selection.

    By default it is one of the defender's team.
    """
    return Wait("area", {"place": place, "radius": arguments.amount(radius, "the radius"), "by": by}, then, args)


def when_event(
    kind: str, then: Step | None = None, *args: object, player: str | None = None, prefab: str | None = None
) -> Wait:
    """Wait for an event, which is then in `game.events`."""
    arguments.one_of(kind, KINDS, "kind of event")
    return Wait("event", {"event": kind, "player": player, "prefab": prefab}, then, args)


def when(condition: Step, then: Step | None = None, *args: object) -> Wait:
    """Wait until a method of the script, which is given the game on every tick, returns something true."""
    return Wait("condition", {"test": method_name(condition, "a condition")}, then, args)


def first_of(*waits: Wait, then: Step | None = None) -> Wait:
    """Wait for whichever comes first, and drop the rest. `then` is for those that have none of their own."""
    if not waits or not all(isinstance(wait, Wait) for wait in waits):
        raise TypeError("first_of takes one or more waits, such as first_of(after(30), when_cleared('raid'), then=...)")
    members = [member for wait in waits for member in members_of(wait)]
    return Wait("first", {"waits": [replace(wait, then=wait.then or then) for wait in members]}, None)


def members_of(wait: Wait) -> Sequence[Wait]:
    return wait.terms["waits"] if wait.kind == "first" else [wait]


def on(*kinds: str) -> Callable[[Handler], Handler]:
    """Make a method of a script a handler, called as `(game, event)` for each event of these kinds.

    Like a step, it may return a wait. In a commander's `Behaviour`, it is called as `(me, event)`.
    """
    if not kinds or not all(isinstance(kind, str) for kind in kinds):
        raise TypeError('say which events, as in @on("died")')
    for kind in kinds:
        arguments.one_of(kind, KINDS, "kind of event")

    def mark(method: Handler) -> Handler:
        vars(method)["handles"] = (*getattr(method, "handles", ()), *kinds)
        return method

    return mark
