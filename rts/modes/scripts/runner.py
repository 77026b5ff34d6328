"""Runs one script: its first step, its handlers, and the step behind each wait that is over."""

import inspect

from rts.api.errors import ScriptError
from rts.api.events import handlers_of
from rts.api.scenario import Scenario
from rts.content.diagnostics import quote
from rts.engine.ecs.schema import Schema, saved
from rts.modes.scripts import wait_conditions
from rts.modes.scripts.script import MADE, Script, Wait, members_of
from rts.modes.scripts.wait_conditions import Waiting

MOST_THREADS = 10_000


class Runner(Schema):
    """A step that fails is reported, and tried again only after a reload."""

    has_started: bool = saved(False)
    threads: list[list[Waiting]] = saved([], "each goes on at the first of its waits that is over")
    failed: list[tuple[str, tuple[object, ...]]] = saved([], "the steps to try again, with their arguments")

    def __init__(self, name: str, script: Script, game: Scenario) -> None:
        super().__init__()
        self.name = name
        self.script = script
        self._game = game
        self._handlers = handlers_of(type(script))

    def run(self) -> None:
        game = self._game
        if not self.has_started:
            self.has_started = True
            self._step("start", ())
        past_events = game._world.past_events
        for name, kinds in self._handlers if past_events.entries else ():
            for event in game.events.of_kind(*kinds) if past_events.of_kind(*kinds) else ():
                self._step(name, (event,), may_retry=False)
        tick = game.tick
        for thread in self.threads[:]:
            if thread[0]["since"] < tick:
                self._poll(thread)

    def resume(self, thread: list[Waiting], wait: Waiting) -> None:
        """Go on as if a wait were over."""
        self._drop(thread)
        is_punctual = self._game.tick - 1 < wait.get("due", -1) <= self._game.tick
        self._step(wait["then"], wait["args"], wait["due"] if is_punctual else None)

    def call(self, name: str, args: tuple[object, ...]) -> None:
        """Run the step of a button or a choice."""
        self._step(name, args)

    def reloaded(self) -> None:
        """Fit what was saved to a script that has been edited. A `ValueError` says why it does not fit."""
        if self.script.restarts:
            self.has_started = False
            self.threads = []
            self.failed = []
        for name, args in self.failed:
            if hasattr(self.script, name):
                self.threads.append([{"kind": "time", "then": name, "args": args, "since": -1, "due": 0.0}])
        self.failed = []
        for wait in (wait for thread in self.threads for wait in thread):
            for name in filter(None, (wait["then"], wait.get("test"))):
                if not callable(getattr(self.script, name, None)):
                    raise ValueError(f"{self.name} is waiting to call {name}, which it no longer has; put that back")

    def _poll(self, thread: list[Waiting]) -> None:
        for wait in thread:
            try:
                is_over = wait_conditions.is_over(wait, self.script, self._game)
            except (Exception, SystemExit) as error:
                self._fail(error, wait.get("test") or wait["then"])
                return
            if is_over:
                self.resume(thread, wait)
                return

    def _step(self, name: str, args: tuple[object, ...], now: float | None = None, *, may_retry: bool = True) -> None:
        game = self._game
        try:
            MADE.set(False)
            waits = _waits_in(getattr(self.script, name)(game, *args))
            if MADE.get() and not waits:
                raise TypeError("this step made a wait and did not return it; write `return` before it")
            if len(self.threads) + len(waits) > MOST_THREADS:
                raise ValueError(f"a script can wait for at most {MOST_THREADS:,} things at once")
            since = game.tick if now is None else now
            self.threads += [
                [wait_conditions.begin(one, self.script, game, since) for one in members_of(w)] for w in waits
            ]
        except (Exception, SystemExit) as error:
            if may_retry:
                self.failed.append((name, args))
            self._fail(error, name)

    def _drop(self, thread: list[Waiting]) -> None:
        self.threads = [other for other in self.threads if other is not thread]

    def _fail(self, error: BaseException, name: str) -> None:
        function = getattr(self.script, name, self.script.start)
        self._game._world.errors.append(ScriptError.of(error, f"{self.name}.{name}", function, self._game.tick))


def _waits_in(returned: object) -> list[Wait]:
    waits = []
    for one in returned if isinstance(returned, list | tuple) else [returned]:
        if one is None:
            continue
        if inspect.isgenerator(one) or inspect.iscoroutine(one):
            one.close()
            raise TypeError("a step cannot yield or await, because that cannot be saved; return the wait instead")
        if not isinstance(one, Wait):
            raise TypeError(f"a step returns a wait such as after(5, then=self.go_on), or nothing, not {quote(one)}")
        waits.append(one)
    return waits
