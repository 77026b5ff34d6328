"""Selections: choosing units, and reading them as arrays."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.api.conditions import Conditions, recent_wounds
from rts.content.report import unknown
from rts.ecs.table import Array
from rts.kernels.codes import BRAIN, GIVEN, HOLD, NO_ORDER, TICK_RATE
from rts.sim import nearby, orders, production, vision
from rts.sim.nearby import Nearby
from rts.sim.vectors import lengths
from rts.sim.world import World
from rts.spatial.arrays import as_radii

T = TypeVar("T")


class Voice(NamedTuple):
    """Whose selection it is, which decides what it shows and what it may do."""

    player: int | None  # a player sees through the fog of war, and orders only its own
    layer: int


SCENARIO, OWN_BRAIN = Voice(None, GIVEN), Voice(None, BRAIN)


def reading(read: Callable[[Any], T]) -> T:
    """A property that is read only once while a mind weighs its behaviours, however many of them ask."""

    def once(self: Any) -> T:
        world = self._world
        if not world.scoring:
            return read(self)
        found = world.readings.get((self, read))
        if found is None:
            found = world.readings[self, read] = read(self)
        return found

    return cast(T, property(once, doc=read.__doc__))


def _column(name: str, doc: str) -> Any:
    def read(self: "Selection") -> Array:
        column = self._world.units.whole[name]
        return read_only(column[self._rows] if column.ndim == 1 else column.take(self._rows, 0))

    read.__doc__ = doc
    return reading(read)


class Selection(Conditions):
    """Some units, oldest first unless it was sorted.

    It may be kept: it always shows those of its members that are alive and, for a player, in sight. An empty one is
    false. Each array that it gives has one value a unit, and is read-only.
    """

    def __init__(self, world: World, handles: Array, voice: Voice) -> None:
        self._world, self._handles, self._voice = world, handles, voice
        self._found, self._version, self._looks = handles, -1, -1  # its rows, and when they were found
        self._is_friendly = voice.player is None  # it is known that its owner may read all of them

    @classmethod
    def of_rows(cls, world: World, rows: Array, voice: Voice, *, own: bool = False) -> Self:
        """`own` says that they are all of the player's team."""
        made = cls(world, world.columns.handle[rows], voice)
        if voice.player is None or not world.buffs.size:  # or else some may be hidden
            made._found, made._version, made._looks = rows, world.units.version, world.looks
            made._is_friendly |= own
        return made

    @property
    def _rows(self) -> Array:
        world = self._world
        if self._version != world.units.version or not (self._is_friendly or self._looks == world.looks):
            rows, player = world.units.living(self._handles), self._voice.player
            self._found = rows if player is None else nearby.seen(world, world.team_of.item(player), rows)
            self._version, self._looks, self._is_friendly = world.units.version, world.looks, player is None
        return self._found

    @property
    def _private_rows(self) -> Array:
        """The rows, for reading what only their own team can know."""
        rows, world = self._rows, self._world
        if not self._is_friendly:
            if np.count_nonzero(world.columns.team[rows] != world.team_of[self._voice.player]):
                raise PermissionError("a player cannot know another team's orders, targets or queues")
            self._is_friendly = len(rows) == len(self._handles)  # or else an enemy may yet come into sight
        return rows

    def _read(self, values: Callable[[Array], Array]) -> Array:
        return read_only(values(self._rows))

    def _where(self, picked: Any) -> Self:
        return self.of_rows(self._world, self._rows[picked], self._voice, own=self._is_friendly)

    def as_data(self) -> Any:
        return self._handles, *self._voice

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Self]:
        return iter([self[index] for index in range(len(self))])

    def __getitem__(self, index: Any) -> Self:
        """By a mask, a slice, a position, or several positions."""
        if isinstance(index, slice):  # as positions, because kernels need rows that lie side by side
            return self._where(np.arange(*index.indices(len(self))))
        if type(index) is int:
            return self._where([index])
        index = index if type(index) is np.ndarray and index.ndim else np.atleast_1d(index)
        if index.dtype == bool and index.shape == self._rows.shape:
            return self._where(index.nonzero()[0])
        if index.dtype != bool:  # a unit is in a selection once
            index = np.arange(len(self))[index if len(index) else []]
            index = index[np.sort(np.unique(index, return_index=True)[1])]
        return self._where(index)

    def __or__(self, other: "Selection") -> Self:
        return type(self)(self._world, np.union1d(self._handles, other._handles), self._voice)

    def __and__(self, other: "Selection") -> Self:
        return self._where(self.is_in(other))

    def __sub__(self, other: "Selection") -> Self:
        return self._where(~self.is_in(other))

    def __repr__(self) -> str:
        names, counts = np.unique(self.prefab, return_counts=True)
        return f"<Units: {', '.join(f'{count} {name}' for name, count in zip(names, counts, strict=True)) or 'none'}>"

    # Choosing

    def owned_by(self, player: str) -> Self:
        return self._where(self._world.units.owner[self._rows] == arguments.player(self._world, player))

    def of_type(self, *prefabs: str) -> Self:
        return self._where(self._world.catalog.among(prefabs)[self._world.columns.kind[self._rows]])

    def of_class(self, name: str) -> Self:
        return self._where(self.is_of(name))

    def tagged(self, tag: str) -> Self:
        tags = self._world.tags
        return self._where(self._world.units.tag[self._rows] == (tags.index(tag) if tag in tags else -1))

    def having(self, component: Any) -> Self:
        """Those with a component, given by its class or its key in TOML."""
        return self._where(self.has(component))

    def within(self, point: Where, radius: float) -> Self:
        """Those whose centres are at most this far from a point."""
        centre = arguments.points(self._world, point)[None]
        found = Nearby(self._world, self._rows).pairs(centre, as_radii(radius, 1, "radius"))[1]
        return self.of_rows(self._world, found, self._voice)

    def closest_to(self, point: Where, count: int = 1) -> Self:
        """The nearest few, nearest first."""
        return self._where(
            self.distance_to(point).argsort(kind="stable")[: arguments.whole(count, "the count")] if self else slice(0)
        )

    @property
    def idle(self) -> Self:
        """Those with no order from a player or a script. Their brains may still be busy."""
        return self._where(self._given_orders() == NO_ORDER)

    def doing(self, order: str) -> Self:
        """Those whose present order is this one: a name that `order` gives."""
        code = _ORDER_CODES[arguments.one_of(order, _ORDER_CODES, "order")]
        return self._where(self._given_orders() == code)

    @property
    def finished(self) -> Self:
        """Those that are not under construction."""
        return self._where(~self._world.units.unfinished[self._rows])

    @property
    def unfinished(self) -> Self:
        return self._where(self._world.units.unfinished[self._rows])

    # Reading

    handle = _column("handle", "Numbers that stand for these units, and never for any other.")
    position = _column("position", "Centres, as (n, 2).")
    radius = _column("radius", "")
    flying = _column("flying", "")
    health = _column("health_current", "")
    max_health = _column("health_max", "")
    armour = _column("health_armour", "")
    speed = _column("navigation_speed", "0 for those that cannot move.")
    armed = _column("has_attack", "")
    attack_range = _column("attack_range", "")
    attack_damage = _column("attack_damage", "")
    attack_cooldown = _column("attack_cooldown", "")
    cost = _column("cost_credits", "")
    supply = _column("cost_supply", "")
    kills = _column("kills", "")

    @property
    def time(self) -> float:
        """The match's clock, in seconds."""
        return self._world.tick / TICK_RATE

    @property
    def prefab(self) -> Array:
        return read_only(self._world.catalog.name_of[self._world.columns.kind[self._rows]])

    @property
    def owner(self) -> Array:
        """Players' names, and "" for what nobody owns."""
        names = np.array([*(player.name for player in self._world.scene.players), ""])
        return read_only(names[self._world.units.owner[self._rows]])

    @property
    def center(self) -> Array:
        """Their mean position."""
        if not self:
            raise ValueError("an empty selection has no centre; test it with `if` first")
        return read_only(self.position.sum(axis=0) / len(self))

    @reading
    def health_fraction(self) -> Array:
        """From 0 to 1, and 1 for those that cannot be hurt."""
        return read_only(fraction(self.health, self.max_health))

    @property
    def sight(self) -> Array:
        return read_only(vision.sight(self._world)[self._rows])

    @reading
    def since_hit(self) -> Array:
        """Seconds since each was last damaged; infinite if it never was."""
        return read_only((self._world.tick - self._world.columns.hit_at[self._rows]) / TICK_RATE)

    @reading
    def ready_in(self) -> Array:
        """Seconds until each weapon is ready to aim and fire."""
        units, rows = self._world.columns, self._rows
        return read_only(np.maximum(units.attack_reload[rows] / TICK_RATE - units.attack_windup[rows], 0.0))

    @property
    def order(self) -> Array:
        """The name of each one's order from a player or a script, such as "idle", "move" or "gather"."""
        names = np.array([orders.NAMES[code] for code in range(len(orders.NAMES))])
        return read_only(names[self._given_orders()])

    @property
    def is_busy(self) -> Array:
        """Whether an order from each one's own brain is still in force."""
        return read_only(self._world.columns.order_kind[:, BRAIN][self._private_rows] != NO_ORDER)

    @property
    def destination(self) -> Array:
        """Where each one's order sends it, or else its own position."""
        units, rows = self._world.units, self._private_rows
        kinds = units.order_kind[rows, GIVEN]
        going = (kinds != NO_ORDER) & (kinds != HOLD)
        return read_only(np.where(going[:, None], units.order_point[rows, GIVEN], self.position))

    @property
    def queue_length(self) -> Array:
        """How many items each is training or researching."""
        return read_only(production.queue_lengths(self._world, self._private_rows))

    def distance_to(self, where: Where) -> Array:
        return read_only(lengths(self.position - arguments.points(self._world, where, len(self))))

    def damaged_by(self, others: "Selection", seconds: float) -> Array:
        """Whether any of the others has damaged each one in the last seconds, of which five are remembered."""
        victims, sources = recent_wounds(self._world, seconds)
        return read_only(np.isin(self.handle, victims[np.isin(sources, others.handle)]))

    def is_in(self, other: "Selection") -> Array:
        members = np.zeros(len(self._world.units), bool)
        members[other._rows] = True
        return members[self._rows]

    def has(self, component: Any) -> Array:
        return read_only(self._world.units.whole[f"has_{self._component(component).key}"][self._rows])

    def get(self, component: Any, field: str) -> Array:
        """A component's numeric setting or saved field: `units.get(Shield, "charge")`."""
        column = self._column_name(component, field)
        if column in _UNDER_FOG and self._voice != SCENARIO:
            raise PermissionError(f"{column} would tell of enemies under the fog, so only a scenario can read it")
        is_private = self._component(component).declared[field].is_saved and column not in _IN_PLAIN_SIGHT
        return read_only(self._world.units[column].take(self._private_rows if is_private else self._rows, axis=0))

    def _given_orders(self) -> Array:
        return self._world.columns.order_kind[:, GIVEN][self._private_rows]

    def _component(self, component: Any) -> Any:
        components = self._world.scene.registry.components
        return components[arguments.one_of(getattr(component, "key", component), components, "component")]

    def _column_name(self, component: Any, field: str) -> str:
        cls = self._component(component)
        columns = self._world.units.blanks
        if field not in cls.declared or cls.prefix + field not in columns:
            raise ValueError(
                unknown(f"field of {cls.key}", field, [f for f in cls.declared if cls.prefix + f in columns])
            )
        return cls.prefix + field


_IN_PLAIN_SIGHT = ("position", "facing", "health_current", "building_progress", "resource_left", "worker_load")
_UNDER_FOG = ("seen_by", "hit_by", "attack_prey", "attack_target", "vision_enemy", "caster_target")
_ORDER_CODES = {name: code for code, name in orders.NAMES.items()}


def fraction(health: Array, most: Array) -> Array:
    is_unhurt = most == 0
    return (health + is_unhurt) / (most + is_unhurt) if np.count_nonzero(is_unhurt) else health / most
