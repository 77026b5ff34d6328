"""The director: an agent that decides once before each wave, on the same scheduler as any other."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypedDict

import numpy as np

from rts.ai.behaviour import ScoredBehaviour
from rts.ai.considerations import consider
from rts.ai.curves import Scores, ramp
from rts.ai.registries import named
from rts.ai.scheduler import Scheduler
from rts.api import arguments
from rts.api.units import Units
from rts.content.ai_config import AgentConfig
from rts.content.prefabs import Prefab
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.core.world import World

NAME = "director"


class WavePlan(TypedDict):
    """What the director decided for one wave. `Situation` describes the fields."""

    size: float
    rest: float
    side: int | None
    favour: dict[str, float]


@dataclass(slots=True)
class Situation:
    """What a director knows before a wave. Its behaviours change the last four fields, and only in `execute`."""

    time: float
    defenders: Units
    losses: float
    """The share of the defenders that have died since the last decision."""
    strength: Array
    """Each defender's worth in a fight."""
    force: float
    """The same for the whole wave, as it is written."""
    sides: Array
    """For each spawn point, the strength of the defenders that are nearer to it than to any other."""
    prefabs: list[Prefab]
    """What the wave can have."""
    advantage: Callable[[str], tuple[Array, Array]]
    """A prefab's damage factor against each defender, and theirs against it."""
    history: list[str]
    """The latest winners, oldest first."""

    size: float = 1.0
    rest: float = 1.0
    """A factor on the pause after this wave."""
    side: int | None = None
    """The one spawn point to use, counted round those that are left."""
    favour: dict[str, float] = field(default_factory=dict)
    """Factors on how common some prefabs are."""

    def since(self, *names: str) -> int:
        """How many decisions there have been since one of these behaviours last won."""
        return next((count for count, name in enumerate(self.history[::-1]) if name in names), len(self.history))

    def plan(self) -> WavePlan:
        side = None if self.side is None else arguments.whole(self.side, "the side")
        names = [p.name for p in self.prefabs]
        favour = {
            str(arguments.one_of(name, names, "prefab of this wave")): arguments.amount(factor, "a favour")
            for name, factor in self.favour.items()
        }
        size = arguments.amount(self.size, "the size")
        rest = arguments.amount(self.rest, "the rest")
        return {"size": size, "rest": rest, "side": side, "favour": favour}


class DirectorBehaviour(ScoredBehaviour):
    """One thing that a director might do to the next wave."""

    commitment = 0.0

    @abstractmethod
    def get_weight(self, now: Situation) -> float: ...

    @abstractmethod
    def execute(self, now: Situation) -> None: ...


class BuildUp(DirectorBehaviour):
    """Send a little more each time."""

    weight: float = setting(0.35, "always")
    step: float = setting(0.1, "added to the size for each wave since the last peak or rest")

    def get_weight(self, now: Situation) -> float:
        return self.weight

    def execute(self, now: Situation) -> None:
        now.size = 1 + self.step * min(now.since("peak", "relax"), 5)


class Peak(DirectorBehaviour):
    """After a quiet stretch, test a strong defence with a far larger wave."""

    size: float = setting(1.6, "the factor on the wave")

    def get_weight(self, now: Situation) -> float:
        return consider(
            unscathed=ramp(now.losses, 0.2, 0.02),
            built_up=ramp(now.since("peak", "relax"), 2, 5),
            strong=ramp(now.strength.sum(), 0.5 * now.force, 1.5 * now.force),
        )

    def execute(self, now: Situation) -> None:
        now.size = self.size


class Relax(DirectorBehaviour):
    """After a peak or heavy losses, send less, and wait longer before the next."""

    size: float = setting(0.6, "the factor on the wave")
    rest: float = setting(1.5, "and on the pause after it")

    def get_weight(self, now: Situation) -> float:
        return consider(needs_a_rest=max(ramp(now.losses, 0.1, 0.3), 0.9 * (now.history[-1:] == ["peak"])))

    def execute(self, now: Situation) -> None:
        now.size = self.size
        now.rest = self.rest


class Probe(DirectorBehaviour):
    """Send the whole wave by the spawn point that is least defended."""

    weight: float = setting(0.7, "when one side has no defence at all")

    def get_weight(self, now: Situation) -> float:
        lopsided = ramp(now.sides.min() / (now.sides.max() or 1), 0.8, 0.1) * bool(now.sides.any())
        return self.weight * consider(lopsided=lopsided, fresh="probe" not in now.history[-2:])

    def execute(self, now: Situation) -> None:
        now.side = int(now.sides.argmin())


class Counter(DirectorBehaviour):
    """Send more of what does well against what the defender has built."""

    weight: float = setting(0.65, "when one prefab does twice as well as another")
    most: float = setting(3.0, "the largest factor on a prefab's share", least=1)

    def get_weight(self, now: Situation) -> float:
        edges = self._edges(now)
        return self.weight * consider(
            has_a_counter=ramp(edges.max() / edges.min(), 1.1, 2), fresh="counter" not in now.history[-2:]
        )

    def execute(self, now: Situation) -> None:
        shares = np.square(self._edges(now))
        factors = np.clip(shares / shares.mean(), 1 / self.most, self.most).tolist()
        now.favour = {prefab.name: factor for prefab, factor in zip(now.prefabs, factors, strict=True)}

    def _edges(self, now: Situation) -> Array:
        """For each prefab, the damage factor that it deals over the one that it takes."""
        shares = now.strength / (now.strength.sum() or 1)
        factors = [now.advantage(prefab.name) for prefab in now.prefabs]
        return np.array([((dealt * shares).sum() + 0.25) / ((taken * shares).sum() + 0.25) for dealt, taken in factors])


BEHAVIOURS = named((BuildUp, Peak, Relax, Probe, Counter))


class Director(Scheduler):
    """Its state is in the players' table, in the row of the neutral player."""

    def __init__(self, world: World, config: AgentConfig) -> None:
        super().__init__(world, config, world.players)
        self._row = np.array([world.neutral])
        self.plan: WavePlan | None = None
        """What the latest decision came to; None if nothing won, or the winner failed."""

    def direct(self, situation: Situation) -> str:
        """Let the strongest behaviour change the situation, and return its name."""
        self._situation = situation
        self.plan = None
        self.decide(self._row)
        return [*self.names, ""][self.table.mind_running[self._row[0]]]

    def rows(self) -> Array:
        return self._row

    def _agents(self, rows: Array) -> Situation:
        return self._situation

    def _call(self, index: int, method: str, rows: Array, agents: object) -> Scores:
        result = super()._call(index, method, rows, agents)
        if method == "execute":
            self.plan = self._situation.plan()
            self._world.command_count += 1
        return result

    def _keys(self, rows: Array) -> tuple[int | Array, ...]:
        return (self._world.neutral,)
