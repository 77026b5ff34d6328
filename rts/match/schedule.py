"""A match's own list of systems, and the loop that runs those that are due and awake."""

from collections.abc import Callable, Iterable

from rts.engine.ecs.system import Step
from rts.match.setup import MatchWorld
from rts.match.tick import CYCLE, RESTING
from rts.sim.core.dormancy import DORMANT


class _Entry:
    """A system, and what it last said about its sleep. See `rts.sim.core.dormancy`."""

    __slots__ = ("dormant_at", "run", "slept_at", "wakes_at")

    def __init__(self, run: Step) -> None:
        self.run = run
        self.dormant_at = -1  # `units.edits`, when it went dormant
        self.slept_at = -1  # `units.version`, when it named a tick
        self.wakes_at = 0


class Schedule:
    def __init__(self, systems: Iterable[tuple[str, Step]]) -> None:
        self.systems = tuple(systems)
        entries = [(name, _Entry(run)) for name, run in self.systems]
        due = {resting: [entry for name, entry in entries if name not in resting] for resting in set(RESTING)}
        self._due = [due[resting] for resting in RESTING]  # by `tick % CYCLE`

    def run(self, world: MatchWorld, on_failure: Callable[[BaseException], None]) -> None:
        """Run one tick's systems. One that fails does not stop the rest."""
        tick = world.tick
        units = world.units
        for entry in self._due[tick % CYCLE]:
            if entry.dormant_at == units.edits or (tick < entry.wakes_at and entry.slept_at == units.version):
                continue
            run = entry.run  # Python is slow to call an attribute that is not a method
            try:
                answer = run(world)
            except BaseException as error:
                on_failure(error)
                continue
            if answer is None:
                continue
            if answer is DORMANT:
                entry.dormant_at = units.edits
            elif type(answer) is int:
                entry.slept_at = units.version
                entry.wakes_at = answer
