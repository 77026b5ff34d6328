"""The keys of `[[waves]]`."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from rts.content.placements import MOST_UNITS
from rts.content.resources import Reward
from rts.content.validation import BuffName, PlayerName, PrefabName, Spot, tables_of
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.schema import Definition, setting
from rts.sim.core.stats import Amounts, wrong_factors
from rts.sim.movement.formations import Formation

CLEARED = "cleared"
FOREVER = "forever"
NEAREST = "nearest"
Origin = tuple[float, float] | dict[str, str]
"""A point, or `{"tag": name}`."""
Destination = Origin | Literal["nearest"]
MOST_ENTRIES = 10_000
"""Of waves in a scene, of groups in a wave, and of prefabs in a pool."""


class Trigger(Definition):
    """`start = { ... }`: give one of `enter`, `dead` and `hurt`."""

    enter: Spot | None = setting(None, "a unit comes within `radius` of this place")
    radius: float = setting(4.0, "in tiles")
    by: str | None = setting(None, "whose unit: a player or a tag; default: the defender's team")
    dead: str | None = setting(None, "every unit with this tag has died")
    hurt: str | None = setting(None, "a unit with this tag has less than `below` of its health")
    below: float = setting(0.5, "a share, from 0 to 1", most=1)

    def validate(self) -> Iterator[tuple[str, str]]:
        given = [key for key in ("enter", "dead", "hurt") if getattr(self, key) is not None]
        if len(given) > 1:
            yield given[1], f"a wave has one trigger, and this also has `{given[0]}`"


class Pick(Definition):
    """One prefab in a `pool`."""

    prefab: PrefabName = setting(doc="what it is")
    weight: float = setting(1.0, "how often it is drawn, beside the others")
    points: float | None = setting(None, "what one takes from the budget; default: its price, or 1", above=0)
    first: int = setting(1, "the first repeat that can have it", least=1)


class Group(Definition):
    """Some of a wave's units: a `count` of one `prefab`, or as many from a `pool` as its `budget` pays for."""

    prefab: PrefabName | None = setting(None, "what they are")
    count: int = setting(1, "how many, the first time", most=MOST_UNITS)
    pool: Annotated[list[Pick], tables_of(Pick, MOST_ENTRIES)] = setting(
        [], "what may be drawn: tables with the keys below"
    )
    budget: float = setting(0.0, "points to spend on the pool, the first time")
    grow: float = setting(0.0, "added to the count or the budget with each repeat", least=None)
    compound: float = setting(1.0, "and then multiplied by this for each repeat", above=0, most=100)
    most: float | None = setting(None, "the cap on the count or the budget")
    first: int = setting(1, "the first repeat that has this group", least=1)
    last: int | None = setting(None, "and the last", least=1)
    every: int = setting(1, "from `first` on, it comes with every so many repeats", least=1)
    delay: float = setting(0.0, "seconds after the wave's start")
    boss: bool = setting(False, "the HUD shows its health, and difficulty scales that and not its count")
    escort: bool = setting(False, "it comes out with the wave's boss, and marches at its pace")
    tag: str | None = setting(None, 'a name to select them by; default: "boss" for a boss, and else the wave\'s')
    stats: Amounts = setting({}, "factors, such as `{ health.max = 3 }`")
    lives: int | None = setting(None, "what each costs if it leaks; default: its prefab's `leak`, or 1", most=10**9)
    buffs: list[BuffName] = setting([], "buffs that they come with")
    brain: Any = setting(None, "a brain in place of the prefab's own")

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from wrong_factors("stats", self.stats)
        if self.prefab and self.pool:
            yield "pool", "a group has a `prefab` or a `pool`, not both; make two groups"
        if self.budget and not self.pool:
            yield "budget", "a budget is spent on a `pool`; add one, or give a `count`"
        if self.pool and self.count != 1:
            yield "count", "the `budget` decides how many come from a pool; remove this"
        if self.last is not None and self.last < self.first:
            yield "last", f"this is before `first`, which is {self.first}, so the group would never come"


class Wave(Definition):
    """`[[waves]]`: one wave, or a series of them."""

    player: PlayerName = setting(doc="whose they are")
    from_: object = setting(doc="where they come out: a place, `[x, y]`, the tag of some buildings, or a list")
    groups: list[Any] = setting(doc="who comes: tables with the keys below")
    to: Any = setting(NEAREST, 'their goal: a place, `[x, y]`, a tag, or "nearest" for the nearest enemy')
    via: list[Spot] = setting([], "waypoints")
    start: Any = setting(CLEARED, 'a time in seconds, "cleared" for when the table above is, or a trigger')
    delay: float = setting(0.0, "seconds to wait after that; with no `every`, also before each repeat")
    repeat: Any = setting(1, 'how many waves in all, or "forever"')
    every: float | None = setting(
        None, "seconds from one repeat to the next; default: when the last is cleared", least=1 / TICK_RATE
    )
    growth: Amounts = setting({}, "the share that each repeat adds to a stat, such as `{ health.max = 0.1 }`")
    most_growth: float = setting(1000.0, "the cap on the factor that this comes to", least=1)
    most_alive: int | None = setting(None, "units are held back while this many from any waves are alive", least=1)
    pick: Literal["all", "turn", "random"] = setting("all", "of several spawn points, which a wave uses")
    stagger: float = setting(0.0, "seconds between units of a group; 0 lets them out together")
    formation: Formation = setting("loose", "how they march")
    together: bool = setting(False, "they keep to the slowest one's pace")
    name: str = setting("", "for the HUD and for errors")
    tag: str | None = setting(None, "a name to select them by")
    warning: float = setting(0.0, "it is announced this many seconds before it comes")
    message: str | None = setting(None, "shown as it starts; default: its number and name")
    reward: Reward = setting(
        0.0, "for each of its enemies when it is cleared: credits, or a table such as `{ credits = 50, gas = 5 }`"
    )
    directed: bool = setting(True, "the scene's director, if it has one, may change it")

    @property
    def origins(self) -> list[Origin]:
        """Points, and `{"tag": name}` tables."""
        return getattr(self, "from")

    @property
    def total(self) -> float:
        return float("inf") if self.repeat == FOREVER else self.repeat


# `from` is a keyword, so the class has to spell it otherwise.
Wave._declare_fields({name.removesuffix("_"): field for name, field in Wave.declared.items()})
