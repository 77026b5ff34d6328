"""A match's waves, as scripts and the window see them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rts.api import arguments
from rts.api.arguments import Where
from rts.api.selection import selection_of
from rts.api.units import Units
from rts.content.diagnostics import quote
from rts.content.validation import Point
from rts.sim.core.authority import SCENARIO
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.waves import early_call, wave_members, waves
from rts.sim.waves.state import NextWave


class Upcoming(NamedTuple):
    number: int
    name: str
    seconds: float | None
    """Until it comes; None while it waits for something else."""
    groups: dict[str, int]
    """How many of each prefab."""
    places: list[Point]
    has_boss: bool


class Waves:
    """`game.waves`. A script's spawns for a side with no commander count as waves by themselves.

    To name one, or to let it out over a long time, call `begin`, `enlist` each batch, and then `close`.
    """

    def __init__(self, world: World) -> None:
        self._world = world

    @property
    def number(self) -> int:
        """How many have begun."""
        return self._world.waves.wave

    @property
    def survived(self) -> int:
        """How many, from the first on, have ended with the defender still standing."""
        return self._world.waves.survived

    @property
    def open(self) -> list[int]:
        """The numbers of those that are not cleared yet."""
        return list(self._world.waves.open_waves)

    @property
    def left(self) -> int:
        """How many units the open waves have alive, or still to let out."""
        return wave_members.left(self._world)

    @property
    def upcoming(self) -> Upcoming | None:
        if (shown := self._world.waves.upcoming) is None:
            return None
        seconds = None if shown["time"] is None else max(shown["time"] - self._world.time, 0.0)
        return Upcoming(
            self.number + 1, shown["name"], seconds, dict(shown["groups"]), [*shown["places"]], shown["boss"]
        )

    @property
    def lives_lost(self) -> list[int]:
        """How many lives each wave that has begun has taken, from the first on. Empty in a scene with no `lives`."""
        if self._world.scene.keys.lives is None:
            return []
        return [self._world.waves.lives_lost.get(number, 0) for number in range(1, self.number + 1)]

    def send_next(self) -> CommandResult:
        """Have the next of `[[waves]]` begin in the next tick, and pay the defenders the scene's `early_bonus` then."""
        return early_call.send_next_wave(self._world, SCENARIO, self._world.waves.defender)

    def units(self, number: int | None = None) -> Units:
        """The living units of one wave, or of them all. Those that have changed owner are not among them."""
        number = None if number is None else arguments.whole(number, "a wave's number")
        return Units.of_rows(self._world, wave_members.members(self._world, number), SCENARIO)

    def begin(self, player: str, name: str = "", *, message: str | None = None, at: Where | None = None) -> int:
        """Announce a wave, and return its number. With an empty `message`, it comes and goes unannounced."""
        world = self._world
        text = None if message is None else arguments.text(message)
        place = None if at is None else arguments.destination(world, at)
        return waves.begin_wave(world, SCENARIO, arguments.player(world, player), arguments.text(name), text, place)

    def enlist(self, number: int, units: Units) -> None:
        waves.enlist(
            self._world, SCENARIO, selection_of(self._world, units).distinct._table_handles, self._checked(number)
        )

    def close(self, number: int) -> None:
        """Say that all of a wave's units are out, so that it can be cleared."""
        waves.close_wave(self._world, SCENARIO, self._checked(number))

    def expect(
        self,
        seconds: float | None,
        groups: Mapping[str, int] | None = None,
        *,
        name: str = "",
        places: Iterable[Where] = (),
        has_boss: bool = False,
    ) -> None:
        """Show the next wave in the HUD, with a countdown unless `seconds` is None. It goes when a wave begins."""
        world = self._world
        if not isinstance(groups, Mapping | None):
            raise TypeError(f'the groups should be a dict such as {{"ranger": 6}}, not {quote(groups)}')
        counts = {
            world.catalog.names[world.catalog.kind(p)]: arguments.whole(n, "a count") for p, n in (groups or {}).items()
        }
        time = None if seconds is None else world.time + arguments.amount(seconds, "seconds")
        points = [tuple(arguments.destination(world, place).tolist()) for place in places]
        shown = NextWave(time=time, groups=counts, name=arguments.text(name), places=points, boss=bool(has_boss))
        waves.expect_wave(world, SCENARIO, shown)

    def _checked(self, number: int) -> int:
        if number not in self._world.waves.open_waves:
            raise ValueError(f"wave {number!r} is not open; `begin` gives a new one's number")
        return int(number)
