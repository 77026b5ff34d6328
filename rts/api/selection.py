"""Selections: choosing units, and reading them as arrays."""

from collections.abc import Callable, Iterator
from typing import Self, cast

import numpy as np

from rts.api import arguments
from rts.api.arguments import Index, Where, read_only
from rts.api.components import setting_by_kind
from rts.api.status import Status, recent_wounds
from rts.api.think_cache import cached_per_think
from rts.content.diagnostics import quote, unknown
from rts.engine import sets
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import Component
from rts.engine.ecs.table import Array
from rts.sim.core import nearby, public_handles
from rts.sim.core.authority import SCENARIO, Authority
from rts.sim.core.vectors import distances, dots, middle
from rts.sim.core.world import World
from rts.sim.economy import production
from rts.sim.movement.velocities import velocities
from rts.sim.orders import orders
from rts.sim.orders.kinds import AI_LAYER, HOLD, NO_ORDER, PLAYER_LAYER
from rts.sim.vision import fog, fog_filter
from rts.spatial.arrays import as_radii


def _column(name: str, doc: str) -> Array:
    def read(self: "Selection") -> Array:
        column = self._world.units.buffers[name]
        return read_only(column[self._rows] if column.ndim == 1 else column.take(self._rows, 0))

    read.__doc__ = doc
    return cached_per_think(read)


class Selection(Status):
    """Some units, oldest first unless it was sorted.

    It may be kept: it always shows those of its members that are alive and, for a player, in sight. An empty one is
    false. Each array that it gives has one value a unit, and is read-only.

    A unit is in it once, unless positions that repeat picked it, or it is an effect's `hits.targets` or `hits.casters`.
    """

    _is_picked = False  # by a list of positions, so its order and its repeats are the caller's choice

    def __init__(self, world: World, handles: Array, authority: Authority, may_repeat: bool = True) -> None:
        self._world = world
        self._handles = handles
        self._authority = authority
        self._may_repeat = may_repeat
        self._made_at = world.units.version
        self._found, self._version, self._fog_version = handles, -1, -1  # its rows, and when they were found
        self._is_friendly = authority.player is None  # it is known that its owner may read all of them

    @classmethod
    def of_rows(
        cls, world: World, rows: Array, authority: Authority, *, own: bool = False, may_repeat: bool = False
    ) -> Self:
        """`own` says that they are all of the player's team."""
        made = cls(world, world.columns.handle[rows], authority, may_repeat)
        if authority.player is None or not world.buffs.size:  # or else some may be hidden
            made._found = rows
            made._version = world.units.version
            made._fog_version = world.fog_version
            made._is_friendly |= own
        return made

    @property
    def _rows(self) -> Array:
        world = self._world
        if self._version != world.units.version or not (self._is_friendly or self._fog_version == world.fog_version):
            if world.is_replaced and self._made_at < world.units.version:
                raise ValueError("this selection is from before a reload; select its units again from the new game")
            rows = world.units.live_rows(self._handles)
            player = self._authority.player
            self._found = rows if player is None else nearby.seen(world, world.team_of.item(player), rows)
            self._version = world.units.version
            self._fog_version = world.fog_version
            self._is_friendly = player is None
        return self._found

    @property
    def _private_rows(self) -> Array:
        """The rows, for reading what only their own team can know."""
        rows = self._rows
        world = self._world
        if not self._is_friendly:
            if np.count_nonzero(world.columns.team[rows] != world.team_of[self._authority.player]):
                raise PermissionError("a player cannot know another team's orders, targets, queues or kills")
            self._is_friendly = len(rows) == len(self._handles)  # or else an enemy may yet come into sight
        return rows

    def _read(self, values: Callable[[Array], Array]) -> Array:
        return read_only(values(self._rows))

    def _where(self, picked: Array | list[int]) -> Self:
        rows = self._rows[picked]
        return self.of_rows(self._world, rows, self._authority, own=self._is_friendly, may_repeat=self._may_repeat)

    def _is_last_entry(self) -> Array:
        """A mask that keeps each unit once, at the last place that it has."""
        rows = self._rows
        is_last = np.zeros(len(rows), bool)
        is_last[::-1][np.unique(rows[::-1], return_index=True)[1]] = True
        return is_last

    def _as_saved_data(self) -> tuple[object, ...]:
        return self._handles, *self._authority

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._world, self._handles, self._authority, self._may_repeat)

    def __len__(self) -> int:
        is_current = self._is_friendly and self._version == self._world.units.version
        return len(self._found if is_current else self._rows)

    def __iter__(self) -> Iterator[Self]:
        return iter([self[index] for index in range(len(self))])

    def __getitem__(self, index: Index) -> Self:
        """By a mask, a slice, a position, or several positions, whose order and repeats it keeps."""
        if type(index) is int:
            return self._where([index])
        if type(index) is np.ndarray and index.dtype == bool and index.shape == self._rows.shape:
            return self._where(index.nonzero()[0])
        positions = arguments.plain_positions(index, len(self))
        picked = self._where(positions)
        if len(positions) > 1 and not isinstance(index, slice) and np.asarray(index).dtype != bool:
            picked._is_picked = True
            picked._may_repeat |= len(set(positions.tolist())) < len(positions)
        return picked

    def __contains__(self, other: "Selection") -> bool:
        """Whether it has all of the other's units. Like a unit that has died, an empty selection is in none."""
        return bool(selection_of(self._world, other)) and bool(other.is_in(self).all())

    def __eq__(self, other: object) -> bool:
        """Whether the two show the same units of the same game, in any order."""
        if not isinstance(other, Selection):
            return NotImplemented
        return other._world is self._world and bool(self.is_in(other).all() and other.is_in(self).all())

    def __hash__(self) -> int:
        """Of the members that it was made with, so that a dict still finds it after some have died."""
        return hash(frozenset(public_handles.of(self._world, self._handles).tolist()))

    def __or__(self, other: "Selection") -> Self:
        handles = sets.distinct(np.concatenate((self._handles, selection_of(self._world, other)._handles)))
        union = type(self)(self._world, handles, self._authority, may_repeat=False)
        union._made_at = min(self._made_at, other._made_at)
        return union

    def __and__(self, other: "Selection") -> Self:
        return self._where(self.is_in(other))

    def __sub__(self, other: "Selection") -> Self:
        return self._where(~self.is_in(other))

    def __repr__(self) -> str:
        names, counts = np.unique(self.prefab, return_counts=True)
        return f"<Units: {', '.join(f'{count} {name}' for name, count in zip(names, counts, strict=True)) or 'none'}>"

    def _repr_html_(self) -> str:
        from rts.notebook.matches import selection_html

        return selection_html(self)

    # Choosing

    @property
    def distinct(self) -> Self:
        """Each unit once."""
        if not self._may_repeat:
            return self
        return self.of_rows(self._world, self._rows[self._is_last_entry()], self._authority, own=self._is_friendly)

    def owned_by(self, player: str) -> Self:
        return self._where(self._world.units.owner[self._rows] == arguments.player(self._world, player))

    def of_type(self, *prefabs: str) -> Self:
        return self._where(self._world.catalog.among(prefabs)[self._world.columns.kind[self._rows]])

    def of_class(self, name: str) -> Self:
        return self._where(self.is_of(name))

    def tagged(self, tag: str) -> Self:
        tags = self._world.tags
        return self._where(self._world.units.tag[self._rows] == (tags.index(tag) if tag in tags else -1))

    def having(self, component: type[Component] | str) -> Self:
        """Those with a component, given by its class or its key in TOML."""
        return self._where(self.has(component))

    def within(self, point: Where, radius: float) -> Self:
        """Those whose centres are at most this far from a point."""
        offsets = self.position - arguments.points(self._world, point)
        return self._where(dots(offsets, offsets) <= as_radii(radius, 1, "radius")[0] ** 2)

    def closest_to(self, point: Where, count: int = 1) -> Self:
        """The nearest few, nearest first."""
        units = self.distinct
        if not units:
            return units._where([])
        return units._where(units.distance_to(point).argsort(kind="stable")[: arguments.whole(count, "the count")])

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

    @property
    def handle(self) -> Array:
        """Numbers that stand for these units, and never for any other. Their size and order mean nothing."""
        return read_only(public_handles.of(self._world, self._table_handles))

    @property
    def _table_handles(self) -> Array:
        """The handles that commands take. They must not reach a player."""
        return self._world.columns.handle[self._rows]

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
    cost = _column("cost_credits", "In credits. A morph's leaves out the unit that it was made of.")
    supply = _column("cost_supply", "")

    @cached_per_think
    def kills(self) -> Array:
        """How many units each has killed. A player cannot read an enemy's."""
        return read_only(self._world.columns.kills[self._private_rows])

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
        return owner_names(self._world, self._world.units.owner[self._rows])

    @property
    def velocity(self) -> Array:
        """Tiles a second, as (n, 2), for one that is walking."""
        return read_only(velocities(self._world, self._rows))

    @property
    def center(self) -> Array:
        """Their mean position."""
        if not self:
            raise ValueError("an empty selection has no centre; test it with `if` first")
        return read_only(middle(self.position))

    @cached_per_think
    def health_fraction(self) -> Array:
        """From 0 to 1, and 1 for those that cannot be hurt."""
        return read_only(fraction(self.health, self.max_health))

    @property
    def sight(self) -> Array:
        return read_only(fog.sight(self._world)[self._rows])

    @cached_per_think
    def since_hit(self) -> Array:
        """Seconds since each was last damaged; infinite if it never was, or has been out of sight since."""
        world = self._world
        rows = self._rows
        player = self._authority.player
        if player is None or self._is_friendly:
            ticks = world.columns.hit_at[rows]
        else:
            ticks = fog_filter.last_hit_known(world, world.team_of.item(player), rows)
        return read_only((world.tick - ticks) / TICK_RATE)

    @cached_per_think
    def ready_in(self) -> Array:
        """Seconds until each weapon is ready to aim and fire."""
        units = self._world.columns
        rows = self._private_rows
        return read_only(np.maximum(units.attack_cooldown_left[rows] / TICK_RATE - units.attack_windup[rows], 0.0))

    @property
    def order(self) -> Array:
        """The name of each one's order from a player or a script, such as "idle", "move" or "gather"."""
        return read_only(_ORDER_NAMES[self._given_orders()])

    @property
    def is_busy(self) -> Array:
        """Whether an order from each one's own brain is still in force."""
        return read_only(self._world.columns.order_kind[:, AI_LAYER][self._private_rows] != NO_ORDER)

    @property
    def destination(self) -> Array:
        """Where each one's order sends it, or else its own position."""
        units = self._world.units
        rows = self._private_rows
        kinds = units.order_kind[rows, PLAYER_LAYER]
        going = (kinds != NO_ORDER) & (kinds != HOLD)
        return read_only(np.where(going[:, None], units.order_point[rows, PLAYER_LAYER], self.position))

    @property
    def queue_length(self) -> Array:
        """How many items each is training or researching."""
        return read_only(production.queue_lengths(self._world, self._private_rows))

    @property
    def work_saved(self) -> Array:
        """The seconds of work that each has in its `production.reserve` for the next items."""
        return read_only(production.reserves(self._world, self._private_rows))

    def distance_to(self, where: Where) -> Array:
        return read_only(distances(self.position, arguments.points(self._world, where, len(self))))

    def damaged_by(self, others: "Selection", seconds: float) -> Array:
        """Whether any of the others has damaged each one in the last seconds, of which five are remembered."""
        victims, sources = recent_wounds(self._world, seconds)
        is_theirs = sets.is_among(sources, selection_of(self._world, others)._table_handles)
        return read_only(sets.is_among(self._table_handles, victims[is_theirs]))

    def is_in(self, other: "Selection") -> Array:
        members = np.zeros(len(self._world.units), bool)
        members[selection_of(self._world, other)._rows] = True
        return members[self._rows]

    def has(self, component: type[Component] | str) -> Array:
        return read_only(self._world.units[f"has_{self._component(component).key}"][self._rows])

    def get(self, component: type[Component] | str, field: str) -> Array:
        """A component's setting or saved field: `units.get(Shield, "charge")`. Text is "" for those that lack it."""
        cls = self._component(component)
        column = self._column_name(cls, field)
        audience = cls.declared[field].visible
        if audience == "scenario" and self._authority != SCENARIO:
            name = column or f"{cls.key}.{field}"
            raise PermissionError(f"{name} would tell of enemies under the fog, so only a scenario can read it")
        rows = self._rows if audience == "everyone" else self._private_rows
        if column is None:
            return read_only(setting_by_kind(self._world, cls, field)[self._world.columns.kind[rows]])
        units = self._world.units
        values = units[column].take(rows, axis=0)
        values = values.astype(units.defaults[column].dtype, copy=False)  # it may be stored narrow
        return read_only(public_handles.of(self._world, values) if cls.declared[field].is_handle else values)

    def _given_orders(self) -> Array:
        return self._world.columns.order_kind[:, PLAYER_LAYER][self._private_rows]

    def _component(self, component: type[Component] | str) -> type[Component]:
        components = self._world.scene.registry.components
        key = cast(str, getattr(component, "key", component))
        return components[arguments.one_of(key, components, "component")]

    def _column_name(self, cls: type[Component], field: str) -> str | None:
        """None for a setting that is not a plain number, which only the prefabs hold."""
        if field not in cls.declared:
            raise ValueError(unknown(f"field of {cls.key}", field, cls.declared))
        return cls.prefix + field if cls.has_column(field) else None


def owner_names(world: World, players: Array) -> Array:
    """The name for each player's number, and "" for the neutral player's."""
    return read_only(_player_names(world)[players])


@cached()
def _player_names(world: World) -> Array:
    return np.array([*(player.name for player in world.scene.players), ""])


def selection_of(world: World, value: object) -> Selection:
    """Check an argument that should be a selection of this game."""
    if not isinstance(value, Selection):
        raise TypeError(f"this should be a selection of units, not {quote(value)}")
    arguments.require_same_game(world, value)
    return value


_ORDER_NAMES = np.array(list(orders.NAMES.values()))
_ORDER_CODES = {name: code for code, name in orders.NAMES.items()}


def fraction(health: Array, most: Array) -> Array:
    is_unhurt = most == 0
    return (health + is_unhurt) / (most + is_unhurt) if np.count_nonzero(is_unhurt) else health / most
