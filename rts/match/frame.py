"""What can be seen of a match, as plain arrays. The window draws these, whether they are live or from a replay."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntFlag
from typing import Literal, NamedTuple

import numpy as np

from rts.content.diagnostics import CREDITS
from rts.content.map_art import MapArt
from rts.content.prefabs import Prefab
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array, Table
from rts.sim.abilities import ability_summary, effect, states, tables
from rts.sim.cloaking import cloaks
from rts.sim.combat.attack import Attack
from rts.sim.core import public_handles
from rts.sim.core.world import World
from rts.sim.economy import accounts, production
from rts.sim.morphing import under_way
from rts.sim.shields import shields
from rts.sim.vision import fog

Shot = Literal["none", "slash", "tracer", "missile", "shell"]
TOTALS = ("credits", "earned", "supply_used", "supply_cap", "kills", "losses")
_ARMS_LENGTH = 1.0
_RECALLED = ("team", "unit", "kind", "owner", "position", "building_progress", "resource_left")


class StatusFlag(IntFlag):
    """What anyone who sees a unit can tell of it."""

    STUNNED = 1
    SILENCED = 2
    ROOTED = 4
    SHIELDED = 8
    IMMUNE = 16
    CASTING = 32
    HAS_MANA = 64
    HIDDEN = 128


_SIGNS = {
    StatusFlag.STUNNED: states.STUNNED,
    StatusFlag.SILENCED: states.SILENCED,
    StatusFlag.ROOTED: states.ROOTED,
    StatusFlag.IMMUNE: states.MAGIC_IMMUNE | states.INVULNERABLE,
    StatusFlag.CASTING: states.CASTING,
    StatusFlag.HIDDEN: states.HIDDEN,
}
_ALL_STATES = np.arange(2 * max(_SIGNS.values()))  # as far as their bits have signs
_SIGNS_BY_STATES = np.sum([sign.value * (_ALL_STATES & bits != 0) for sign, bits in _SIGNS.items()], axis=0)


class PlayerInfo(NamedTuple):
    name: str
    team: int
    colour: str | None
    start: tuple[float, float]


class PrefabLook(NamedTuple):
    """How one prefab looks."""

    name: str
    title: str
    shape: str
    radius: float
    flying: bool
    is_building: bool
    shot: Shot
    amount: float
    """What a full field holds."""
    resource: str = CREDITS
    """What that is an amount of."""


@dataclass(frozen=True)
class MatchInfo:
    """What stays the same for a whole match. An `owner` one past the last seat is nobody."""

    title: str
    tiles: Array
    fog: bool
    teams: list[str]
    seats: list[PlayerInfo]
    kinds: list[PrefabLook]
    is_harmful: dict[str, bool]
    """By name, for the buffs that run out. Auras and passives come unmarked."""
    heights: Array
    resources: tuple[str, ...] = (CREDITS,)
    art: MapArt | None = None
    """The map's own picture, if it is from Tiled."""

    @property
    def total_names(self) -> tuple[str, ...]:
        """The columns of a frame's totals: `TOTALS`, and then two for each resource besides credits."""
        return (*TOTALS, *(f"{total}.{name}" for name in self.resources[1:] for total in ("resources", "earned")))

    def stock(self, totals: Array) -> dict[str, float]:
        """What a player has of each resource, given its row of a frame's totals."""
        return dict(zip(self.resources, [totals.item(0), *totals[len(TOTALS) :: 2].tolist()], strict=True))

    def report(self, totals: Array) -> dict[str, object]:
        """A player's row of a frame's totals, as the commands' JSON has it."""
        earned = [totals.item(1), *totals[len(TOTALS) + 1 :: 2].tolist()]
        return {
            **dict(zip(TOTALS, totals.tolist(), strict=False)),
            "resources": self.stock(totals),
            "resources_earned": dict(zip(self.resources, earned, strict=True)),
        }


class UnitRows(NamedTuple):
    """Every unit, in no particular order."""

    handle: Array
    kind: Array
    owner: Array
    position: Array
    facing: Array
    health: Array
    max_health: Array
    built: Array
    """1 unless it is under construction."""
    progress: Array
    """Of what it is training, casting or upgrading to, which only its own team should be shown."""
    amount: Array
    """What is in a field, or what a worker carries."""
    sight: Array
    seen_by: Array
    """A bit for each team."""
    mana: Array
    """A fraction."""
    level: Array
    """0 unless it is a hero."""
    signs: Array
    """The bits of `StatusFlag`."""
    shield: Array
    """What is left of its own shield."""
    max_shield: Array
    cloaked: Array


class LastSeenRows(NamedTuple):
    """What teams remember of buildings and fields that they do not see now."""

    team: Array
    handle: Array
    kind: Array
    owner: Array
    position: Array
    built: Array
    amount: Array


class StumpRows(NamedTuple):
    """The trees that have been felled."""

    position: Array
    seen_by: Array
    """A bit for each team that knows of it."""


NO_STUMPS = StumpRows(np.zeros((0, 2)), np.zeros(0, np.int64))


class Missiles(NamedTuple):
    handle: Array
    kind: Array
    position: Array
    aim: Array


NO_MISSILES = Missiles(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, 2)), np.zeros((0, 2)))


class Frame(NamedTuple):
    """One moment, with no fog: whoever shows it to a player filters it by `seen_by`, `team` and the fog."""

    tick: int
    units: UnitRows
    memories: LastSeenRows
    missiles: Missiles
    totals: Array
    """(seats, `MatchInfo.total_names`)"""
    tracked: Mapping[str, Array]
    """The fields that are declared with `tracked=True`, by names such as `barrier.left`. Each has a row a unit."""
    stumps: StumpRows = NO_STUMPS


def match_info_of(world: World) -> MatchInfo:
    scene = world.scene
    seats = [PlayerInfo(p.name, world.teams.index(p.team), p.colour, p.start) for p in scene.players]
    kinds = [_kind(prefab, world.catalog.title(kind)) for kind, prefab in enumerate(world.catalog.prefabs)]
    harmful = {name: buff.harmful for name, buff in scene.buffs.items() if buff.seconds}
    return MatchInfo(
        scene.title,
        scene.layout.tiles,
        scene.keys.fog,
        world.teams,
        seats,
        kinds,
        harmful,
        scene.layout.heights,
        scene.resources,
        art=scene.layout.art,
    )


def frame_of(world: World, *, with_missiles: bool = True) -> Frame:
    """The present moment. Taking one changes nothing, and later ticks do not change it.

    Frames share the arrays that have stayed the same, so none may be written to.
    """
    units = world.units
    shots = world.projectiles
    handle, kind, owner, max_health = _steady_columns(world)
    progress = _progress(world)
    amount = units.resource_left + units.worker_load
    sight = fog.sight(world)
    figures = UnitRows(
        handle,
        kind,
        owner,
        units.position.copy(),
        units.facing.copy(),
        units.health_current.copy(),
        max_health,
        _built(world),
        progress,
        amount,
        sight,
        units.seen_by.copy(),
        *_powers(world),
        *_defences(world),
    )
    recalled = _last_seen(world)
    missiles = Missiles(*_copies(shots, *Missiles._fields)) if with_missiles and len(shots) else NO_MISSILES
    tracked = {name: np.array(units[column]) for name, column in world.scene.registry.tracked.items()}
    return Frame(world.tick, figures, recalled, missiles, _totals(world), tracked, _stumps(world))


@cached("units.version")
def _steady_columns(world: World) -> list[Array]:
    return _with_handles(world, world.units, "handle", "kind", "owner", "health_max")


@cached("memories.version")
def _last_seen(world: World) -> LastSeenRows:
    return LastSeenRows(*_with_handles(world, world.memories, *_RECALLED))


@cached("stumps.version")
def _stumps(world: World) -> StumpRows:
    return StumpRows(*_copies(world.stumps, *StumpRows._fields))


@cached("units.size")
def _no_powers(world: World) -> tuple[Array, ...]:
    count = len(world.units)
    return np.zeros(count), np.zeros(count, np.uint8), np.zeros(count, np.uint8)


def _copies(table: object, *names: str) -> list[Array]:
    return [np.array(getattr(table, name)) for name in names]


def _with_handles(world: World, table: Table, *names: str) -> list[Array]:
    """Copies of some columns, with public handles in the one that holds units' handles."""
    copies = zip(names, _copies(table, *names), strict=True)
    return [public_handles.of(world, column) if name in ("handle", "unit") else column for name, column in copies]


def _built(world: World) -> Array:
    built = _all_built(world)
    if len(rows := world.units.having("unfinished")):
        built = built.copy()
        built[rows] = world.units.building_progress[rows]
    return built


@cached("units.size")
def _all_built(world: World) -> Array:
    return np.ones(world.units.size)


def _progress(world: World) -> Array:
    progress = np.zeros(len(world.units))
    rows, started, ticks = production.active_items(world)
    if len(rows):
        progress[rows] = np.minimum((world.tick - started) / ticks, 1.0)
    if world.uses_abilities and len(casters := (world.units.states & states.CASTING).nonzero()[0]):
        progress[casters] = _casting(world, casters)
    if under_way.table_of(world).size:
        rows, shares = under_way.progress(world)
        progress[rows] = np.maximum(shares, 0.01)
    return progress


def _casting(world: World, rows: Array) -> Array:
    """A cast fills its bar, and a channel empties it."""
    units = world.units
    shares = np.zeros(len(rows))
    for ability, places in effect.groups(units.caster_ability[rows]):
        alike = rows[places]
        known = ability_summary.at(world, ability, units.caster_rank[alike])
        is_channel = units.states[alike] & states.CHANNELLING
        ticks = np.maximum(np.where(is_channel, known.channel, known.cast_time) * TICK_RATE, 1)
        left = (units.caster_until[alike] - world.tick) / ticks
        shares[places] = np.where(is_channel, left, 1 - left)
    return shares.clip(0.01, 1)


def _powers(world: World) -> tuple[Array, ...]:
    """Mana, levels and signs. Most frames of a skirmish have none of them."""
    units = world.units
    mana, level, signs = _no_powers(world)
    if not world.uses_abilities:
        return mana, level, signs
    if world.buffs.size or np.count_nonzero(units.states):
        signs = _SIGNS_BY_STATES.take(units.states % len(_ALL_STATES))
        signs[tables.holders(world, world.buffs.shield.nonzero()[0])] |= StatusFlag.SHIELDED.value
    if np.count_nonzero(units.side_tables["caster"].buffers["caster_mana"]):
        most_mana = np.asarray(units.caster_mana)
        mana = np.asarray(units.caster_current) / np.maximum(most_mana, EPSILON)
        signs = signs | (most_mana > 0) * StatusFlag.HAS_MANA.value
    if np.count_nonzero(units.side_tables["hero"].buffers["hero_level"]):
        level = np.asarray(units.hero_level)
    return mana, level, signs


def _defences(world: World) -> tuple[Array, ...]:
    """Shields, what they hold when they are full, and cloaks."""
    units = world.units
    shield, max_shield, cloaked = _no_defences(world)
    if len(shields.bearers(world)):
        shield, max_shield = np.asarray(units.shield_current), np.asarray(units.shield_max)
    if len(rows := cloaks.cloaked_rows(world)):
        cloaked = cloaked.copy()
        cloaked[rows] = True
    return shield, max_shield, cloaked


@cached("units.size")
def _no_defences(world: World) -> tuple[Array, ...]:
    count = len(world.units)
    return np.zeros(count), np.zeros(count), np.zeros(count, bool)


def _totals(world: World) -> Array:
    players = world.players
    others = players.resources.shape[1]
    totals = np.empty((world.neutral, len(TOTALS) + 2 * others))
    for seat in range(world.neutral):
        money = players.credits.item(seat), players.earned.item(seat)
        score = players.kills.item(seat), players.losses.item(seat)
        totals[seat, : len(TOTALS)] = money + accounts.supply(world, seat) + score
    if others:
        totals[:, len(TOTALS) :: 2] = players.resources[: world.neutral]
        totals[:, len(TOTALS) + 1 :: 2] = players.resources_earned[: world.neutral]
    return totals


def _kind(prefab: Prefab, title: str) -> PrefabLook:
    resource = prefab.resource.kind if prefab.resource else CREDITS
    plain = "building" if prefab.building else "unit"
    if prefab.resource:
        plain = "field" if resource == CREDITS else "vent"
    shape = (prefab.look and prefab.look.shape) or plain
    body = prefab.body
    amount = prefab.resource.amount if prefab.resource else 0.0
    return PrefabLook(
        prefab.name,
        title,
        shape,
        body.radius,
        body.flying,
        bool(prefab.building),
        _shot(prefab.attack),
        amount,
        resource,
    )


def _shot(attack: Attack | None) -> Shot:
    if attack is None:
        return "none"
    if attack.projectile_speed:
        return "shell" if attack.splash else "missile"
    return "slash" if attack.range <= _ARMS_LENGTH else "tracer"
