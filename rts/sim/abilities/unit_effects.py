"""Effects that change a unit, or make one."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from rts.content.effects import ByLevel, Change, Effects, Lifetime, Numbers, by_level
from rts.content.placements import MOST_UNITS
from rts.content.validation import BuffName, PrefabName
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.abilities import buffs, effect, mitigation, tables
from rts.sim.abilities.effect import Effect, Impacts
from rts.sim.combat import health
from rts.sim.core import nearby, removal, spawn_placement, spawning
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.movement import navigation
from rts.sim.orders import orders
from rts.sim.waves import wave_members


def hurt(world: World, impacts: Impacts, amounts: Array, code: int) -> None:
    """Damage the targets. Kills are credited to the impacts' sources."""
    units = world.units
    rows = units.rows_of(impacts.target)
    amounts = amounts * impacts.power
    codes = mitigation.codes_of(len(rows), code, impacts.pierces)
    hits = rows, amounts, codes, impacts.source, np.where(impacts.source == NOBODY, world.neutral, impacts.owner)
    if np.count_nonzero(mortal := units.has_health.take(rows)) < len(rows):
        health.hit(world, *(column[mortal] for column in hits))
    else:
        health.hit(world, *hits)


class Damage(Effect):
    """Takes hit points, with the rest of the tick's hits."""

    damage: ByLevel = setting(doc="hit points")
    kind: Literal["physical", "magical", "pure"] = setting("magical", "armour, magic resistance or nothing reduces it")
    share: Annotated[Numbers, by_level(0, 1)] = setting(0.0, "and this share of the health that the target has left")

    def land(self, world: World, impacts: Impacts) -> None:
        amounts = impacts.value(self.damage)
        if self.share:
            amounts += impacts.value(self.share) * world.units.health_current[world.units.rows_of(impacts.target)]
        hurt(world, impacts, amounts, health.DAMAGE_KINDS[self.kind])


class Heal(Effect):
    """Gives hit points back."""

    heal: ByLevel = setting(doc="hit points")

    def land(self, world: World, impacts: Impacts) -> None:
        health.heal(world, world.units.rows_of(impacts.target), impacts.value(self.heal) * impacts.power)


class Mana(Effect):
    """Gives mana, or burns it."""

    mana: Change = setting(doc="how much; less than 0 takes it away")

    def land(self, world: World, impacts: Impacts) -> None:
        units = world.units
        rows = units.rows_of(impacts.target)
        mana = np.array(units.caster_current)
        np.add.at(mana, rows, impacts.value(self.mana))
        units.caster_current[rows] = mana[rows].clip(0, units.caster_mana[rows])


class Buff(Effect):
    """Gives a stack of a buff, at the level of whatever gives it."""

    buff: BuffName = setting(doc="its name")
    seconds: Lifetime = setting(None, "default: the buff's own")

    def land(self, world: World, impacts: Impacts) -> None:
        seconds = None if self.seconds is None else impacts.value(self.seconds)
        buffs.give(world, world.ability_catalog.buff(self.buff), impacts, seconds)


class Dispel(Effect):
    """Removes buffs, but for those that last for ever or are not `dispellable`."""

    dispel: Literal["harmful", "helpful", "all"] = setting(doc="which")

    def land(self, world: World, impacts: Impacts) -> None:
        catalog = world.ability_catalog
        stacks = tables.stacks_on(world, world.units.rows_of(impacts.target))
        is_meant = (catalog.buffs_with("harmful") == (self.dispel == "harmful")) | (self.dispel == "all")
        goes = (is_meant & catalog.buffs_with("dispellable"))[world.buffs.buff[stacks]]
        buffs.lapse(world, stacks[goes & (world.buffs.ends[stacks] < np.inf)])


class Interrupt(Effect):
    """Breaks a cast or a channel, as a stun does."""

    interrupt: Literal[True] = setting(doc="always true")

    def land(self, world: World, impacts: Impacts) -> None:
        orders.break_casts(world, world.units.rows_of(np.unique(impacts.target)))


class Remove(Effect):
    """Takes a unit out of the match. It does not die, so there is no loss, no bounty and no `on_death` effect."""

    remove: Literal[True] = setting(doc="always true")

    def land(self, world: World, impacts: Impacts) -> None:
        removal.mark_for_removal(world, world.units.rows_of(impacts.target))


class Summon(Effect):
    """Makes units for the caster's owner, on open ground round the point."""

    needs_unit: ClassVar[bool] = False

    summon: PrefabName = setting(doc="what they are")
    count: Annotated[Numbers, by_level(0, 100)] = setting(1.0, "how many")
    seconds: Lifetime = setting(None, "until they die; default: never")
    then: Effects = setting([], "what each goes on to do, as the caster, and as its own target")
    send: bool = setting(False, "they appear by the caster instead, and their `then` is aimed as the cast was")

    def land(self, world: World, impacts: Impacts) -> None:
        kind = world.catalog.kind(self.summon)
        which = np.arange(impacts.size).repeat(impacts.value(self.count).astype(np.int64))
        which = which[: MOST_UNITS - len(world.units)]
        centres = impacts.origin if self.send else impacts.point
        try:
            points = _places(world, kind, centres[which], nearby.rank_in_group(which))
        except spawn_placement.NoRoomError:
            return
        for owner, places in effect.groups(impacts.owner[which]):
            causes = impacts.only(which[places])
            rows = spawning.create(world, kind, owner, points[places])
            wave_members.enlist_summoned(world, rows, causes.source, causes.target)
            made = causes.onto(world, rows)
            if self.seconds is not None:
                effect.schedule(world, self, made, seconds=made.value(self.seconds))
            if self.then:
                aimed = causes if self.send else made
                theirs = aimed._replace(source=made.target, kind=np.full(made.size, kind), origin=made.point)
                effect.run(world, self.then, theirs)

    def resume(self, world: World, impacts: Impacts) -> None:
        health.mark_for_death(world, world.units.live_rows(impacts.target))


def _places(world: World, kind: int, points: Array, turns: Array) -> Array:
    """Where each summoned unit stands. Those of one summons take turns at the places round its point."""
    prefab = world.catalog.prefabs[kind]
    points = spawn_placement.on_map(world, points)
    radius = prefab.body.radius
    if prefab.building:
        return spawning.aligned(world, points, radius)
    offsets = spawn_placement.honeycomb(12 * radius, 2 * radius)
    offsets = offsets[lengths(offsets).argsort(kind="stable")][turns]
    if prefab.body.flying:
        return spawn_placement.on_map(world, points + offsets)
    radii = np.full(len(points), radius)
    for blocked in (~navigation.clear_ways(world, radii, points, points)).nonzero()[0]:
        points[blocked] = spawn_placement.nearest_open(world, points[blocked], radius)
    beside = spawn_placement.on_map(world, points + offsets)
    return np.where(navigation.clear_ways(world, radii, points, beside)[:, None], beside, points)
