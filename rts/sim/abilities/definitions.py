"""What a designer writes: abilities, buffs, and the components that give them to a prefab."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from numpy.typing import ArrayLike

from rts.content.effects import (
    MOST_LEVELS,
    ByLevel,
    Change,
    Effects,
    Lifetime,
    Tiles,
    on_nobody,
    parts_of,
    wrong_length,
    wrong_levels,
)
from rts.content.resources import Amounts, OtherResources
from rts.content.symbols import Icon
from rts.content.validation import AbilityName, BuffName, BuildStep, Count, ItemName, table_of, tables_of
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Definition, Stat, saved, saved_handle, setting
from rts.sim.abilities import effect
from rts.sim.abilities.effect import Impacts
from rts.sim.abilities.states import Side, State
from rts.sim.abilities.tables import MOST_TRIGGERS
from rts.sim.core import stats
from rts.sim.core.world import World

MOST_TALENTS = 8
MOST_STACKS = 1000


class Power(Definition):
    """What abilities and buffs have in common."""

    title: str = setting("", "default: its name")
    description: str = setting("", "for its tooltip")
    icon: Icon | None = setting(None, "a symbol's name, a PNG file or a drawing; default: a symbol for what it does")
    levels: int = setting(1, "most numbers here may be a list, with one for each level", least=1, most=MOST_LEVELS)

    def validate(self) -> Iterator[tuple[str, str]]:
        return wrong_levels(self, self.levels)

    def conflicts(self, abilities: Mapping[str, "Ability"], buffs: Mapping[str, "Buff"]) -> Iterator[tuple[str, str]]:
        """Yield (key, message) for whatever does not fit the other abilities and buffs."""
        for key, part in parts_of(self):
            for name in ("buff", "passive", "aura", "toggle"):
                buff = buffs.get(getattr(part, name, ""))
                if buff and 1 < buff.levels < self.levels:
                    yield key + name, f"that buff has {buff.levels} levels, and this has {self.levels}; make them equal"


class Ability(Power):
    """Something that a unit casts, or that works by itself for as long as the unit has it."""

    hotkey: str = setting("", "the letter that casts it")
    target: Literal["none", "unit", "point", "unit_or_point"] = setting("none", "with none, it lands on its caster")
    affects: Side = setting("enemies", "the units that it can target")
    buildings: bool = setting(False, "it can target buildings")
    needs_sight: bool = setting(True, "a unit has to be seen to be its target")
    pierces_immunity: bool = setting(False, "magic immunity does not stop it")
    range: Tiles = setting(0.0, "the gap between the caster's body and its target")
    mana: ByLevel = setting(0.0, "paid when it takes effect")
    cost: Annotated[Amounts | None, table_of(Amounts)] = setting(
        None, "what its player pays when it takes effect, such as `{ credits = 25, gas = 10 }`"
    )
    cooldown: ByLevel = setting(0.0, "seconds from when it takes effect")
    starting_cooldown: float = setting(0.0, "seconds from when a unit gets it")
    cast_time: ByLevel = setting(0.0, "seconds of standing still before it takes effect")
    effects: Effects = setting([], "what it does")
    channel: ByLevel = setting(0.0, "seconds for which the caster then stands and channels")
    every: float = setting(0.5, "seconds between the channel's pulses", least=1 / TICK_RATE)
    each_pulse: Effects = setting([], "what each pulse of the channel does")
    on_finish: Effects = setting([], "what a channel does if nothing has broken it")
    passive: BuffName | None = setting(None, "a buff that its owner always has, at the ability's level")
    instant: bool = setting(False, "it has no target, and takes effect without disturbing its caster's orders")
    toggle: BuffName | None = setting(None, "a buff that its caster switches on and off. It is instant.")
    drain: ByLevel = setting(0.0, "mana a second while its toggle is on; it goes off when that runs out")
    autocast: bool | None = setting(None, "units can be left to use it by themselves; true has them do so at first")
    unlocks: list[Count] = setting([], "the level at which a hero can learn each of its levels; default: 1, 3, 5, ...")

    @property
    def is_passive(self) -> bool:
        return not (self.effects or self.each_pulse or self.on_finish or self.toggle)

    @property
    def is_instant(self) -> bool:
        return self.instant or self.toggle is not None

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from super().validate()
        yield from wrong_length("unlocks", self.unlocks or None, self.levels)
        for key in ("each_pulse", "on_finish"):
            if getattr(self, key) and not self.channel:
                yield key, "only a channelled ability has this; set `channel`, or use `effects`"
        for key in ("target", "cast_time", "channel"):
            if self.is_instant and getattr(self, key) != self.declared[key].default:
                yield key, "an instant ability or a toggle cannot have this; remove one of the two"
        if self.drain and not self.toggle:
            yield "drain", "only a toggle drains mana; set `toggle`, or use `mana`"
        if self.toggle and self.toggle == self.passive:
            yield "toggle", "this is its `passive` buff too, and so could never be off; remove one of the two"
        if self.autocast is not None and self.is_passive:
            yield "autocast", "this ability has nothing to cast; give it `effects`, or remove `autocast`"
        for key in ("effects", "each_pulse", "on_finish"):
            yield from on_nobody(key, getattr(self, key), "this ability is cast at a point" * (self.target == "point"))


class Trigger(Definition):
    """Effects that a buff's holder sets off, on the tick after something happens, once for each other party.

    One that has `every`, or an area, a line or a chain, fires at most once a tick.
    """

    when: Literal["damaged", "attacked", "attacks", "casts", "kills"] = setting(
        doc="what happens to it, or what it does"
    )
    effects: Effects = setting(doc="their target is the other party, and their point is the holder's place")
    chance: ByLevel = setting(1.0, "from 0 to 1")
    every: ByLevel = setting(0.0, "the fewest seconds between two firings")

    @property
    def spreads_effects(self) -> bool:
        return any(getattr(part, "spreads", False) for _, part in parts_of(self))

    def validate(self) -> Iterator[tuple[str, str]]:
        if max(self.chance if isinstance(self.chance, list) else [self.chance]) > 1:
            yield "chance", "a chance runs from 0 to 1; write 25% as 0.25"
        yield from on_nobody("effects", self.effects, "the one that it killed is gone" * (self.when == "kills"))


class Buff(Power):
    """Something that stays on a unit for a while. Each stack has its own source, level, timer and shield."""

    seconds: Lifetime = setting(None, "default: for ever")
    harmful: bool = setting(False, "for dispels, and for the colour of its icon")
    dispellable: bool = setting(True, "one that lasts for ever never is")
    stacks: int = setting(
        1,
        "how many can be in force on a unit: the strongest; among equals, one more takes over the first to end",
        least=1,
        most=MOST_STACKS,
    )
    stacking: Literal["refresh", "separate", "extend", "ignore"] = setting(
        "refresh",
        "a new one renews all as strong; or has its own timer; or, at the limit, adds its time or does nothing",
    )
    add: Annotated[dict[str, dict[str, Change]], stats.DOTTED] = setting({}, "such as `{ health.armour = -3 }`")
    multiply: Annotated[dict[str, dict[str, ByLevel]], stats.DOTTED] = setting(
        {}, "such as `{ navigation.speed = 0.6 }`, which is a slow"
    )
    states: list[State] = setting([], "what the holder is")
    shield: ByLevel = setting(0.0, "damage that it absorbs; it ends when that is used up")
    grants: list[AbilityName] = setting([], "abilities that the holder has while it lasts")
    every: float = setting(0.5, "seconds between pulses", least=1 / TICK_RATE)
    each_pulse: Effects = setting([], "what lands on the holder at each pulse, such as damage over time")
    aura: BuffName | None = setting(None, "a buff that each pulse gives to those near, until the next")
    aura_radius: Tiles = setting(6.0, "in tiles")
    aura_affects: Side = setting("allies", "who gets the aura's buff")
    on_end: Effects = setting([], "what lands on the holder when it runs out, but not when it is removed")
    on_death: Effects = setting([], "what lands where the holder dies")
    on_remove: Effects = setting([], "what lands on the holder, or where it was, however a stack in force ends")
    triggers: Annotated[list[Trigger], tables_of(Trigger, MOST_TRIGGERS)] = setting([], "see `triggers`")

    @property
    def goes_by_power(self) -> bool:
        """Whether its giver's `caster.power` can make a difference to it."""
        return bool(self.shield or self.each_pulse or self.aura or self.on_end or self.on_death or self.on_remove)

    @property
    def goes_by_level(self) -> bool:
        """Whether its level can make a difference to it, or to something that it hands its level on to."""
        return bool(self.levels > 1 or self.goes_by_power or self.grants or self.triggers)

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from super().validate()
        yield from stats.wrong_factors("multiply", self.multiply)
        for key in ("add", "multiply"):
            for stat, amount in stats.changes(getattr(self, key)):
                yield from wrong_length(f"{key}.{stat}", amount, self.levels)
        for key in ("each_pulse", "on_end", "on_death", "on_remove"):
            yield from on_nobody(key, getattr(self, key), "its holder is gone" * (key == "on_death"))

    def conflicts(self, abilities: Mapping[str, "Ability"], buffs: Mapping[str, "Buff"]) -> Iterator[tuple[str, str]]:
        yield from super().conflicts(abilities, buffs)
        for index, name in enumerate(self.grants):
            if name in abilities and abilities[name].passive:
                yield f"grants[{index}]", f"{name!r} is itself a buff, and the two could grant each other for ever"
        if self.aura and self.aura in buffs and buffs[self.aura].aura:
            yield "aura", f"{self.aura!r} has an aura too, so it would spread for ever; give a buff that has none"

    def removal(self) -> effect.Afterwards:
        return effect.Afterwards(self.on_remove)

    def resume(self, world: World, impacts: Impacts) -> None:
        """Its holders have died."""
        effect.run(world, self.on_death, impacts)


class Caster(Component, sparse=True):
    """Gives a unit abilities and mana. Any unit can be given abilities that cost no mana."""

    abilities: list[AbilityName] = setting([], "a hero has to learn them, and any other unit has them at `level`")
    level: int = setting(1, "of its abilities, as far as they go", least=1)
    mana: float = setting(0.0, "the most that it holds, and what it starts with", stat=Stat(pool="caster_current"))
    regen: float = setting(0.0, "mana a second", stat=True)
    power: float = setting(0.0, "its effects' damage and healing are multiplied by 1 + this", stat=True)
    haste: float = setting(0.0, "its cooldowns are divided by 1 + this", stat=True)
    reach: float = setting(0.0, "tiles added to its abilities' range", most=4096, stat=True)

    current: float = saved(0.0, "its mana")
    ability: int = saved(0, "what it is casting, while its states say that it is")
    told: bool = saved(False, "on an order from a player or a script")
    rank: int = saved(1, "at what level")
    target: int = saved_handle(visible="scenario")
    point: tuple[float, float] = saved((0.0, 0.0))
    began: float = saved(float("-inf"), "the tick at which its latest cast began")
    due: float = saved(0.0, "the tick at which it takes effect, or next pulses")
    until: float = saved(0.0, "the tick at which its channel ends")

    def validate(self) -> Iterator[tuple[str, str]]:
        if len(set(self.abilities)) < len(self.abilities):
            yield "abilities", "an ability is listed twice; remove one"


class Hero(Component, sparse=True):
    """Lets a unit gain levels, learn its abilities, choose talents, and come back from death."""

    levels: int = setting(16, "the highest; each gives a skill point", least=1, most=MOST_LEVELS)
    first_level_up: float = setting(100.0, "the experience from level 1 to 2", above=0)
    level_up_growth: float = setting(30.0, "how much more each later level takes")
    growth: stats.Amounts = setting({}, "added at each level, such as `{ health.max = 40 }`")
    reach: float = setting(12.0, "it shares in the experience of enemies that die this near", most=4096)
    respawn: float = setting(10.0, "seconds until it is back where it first stood; 0 is never")
    respawn_growth: float = setting(2.0, "seconds more for each level after the first")
    roles: list[str] = setting([], "such as `carry` or `support`, for drafts and bots to read")
    buyback: float = setting(150.0, "the credits for which it is back at once; 0 is never")
    buyback_growth: float = setting(40.0, "credits more for each level after the first")
    buyback_cooldown: float = setting(180.0, "seconds from one buyback to the next")
    shopping: list[ItemName] = setting([], "the order in which a bot buys its items; default: a list for its role")
    build: list[BuildStep] = setting([], "the order in which a bot spends its skill points, and the talents it takes")
    talents: list[list[BuffName]] = setting([], "tiers of buffs; it keeps one of each; a bot's default is the first")
    talent_every: int = setting(5, "a tier opens at each multiple of this level", least=1)

    level: int = saved(0, least=0, most=MOST_LEVELS, survives_death=True)
    experience: float = saved(0.0, survives_death=True)
    points: int = saved(0, "skill points to spend", survives_death=True)
    chosen: tuple[int, ...] = saved(
        (-1,) * MOST_TALENTS, "its talent of each tier, or -1", least=-1, indexes="buffs", survives_death=True
    )
    home: tuple[float, float] = saved((0.0, 0.0), "where it comes back", survives_death=True)
    follows: int = saved(
        -1, "whether it follows its build; -1 leaves that to whether a person plays it", survives_death=True
    )
    buyback_at: float = saved(0.0, "the tick from which it can be bought back", survives_death=True)
    planned: int = saved(0, "the level up to which its build has been followed", survives_death=True)

    def starting_values(self) -> dict[str, ArrayLike]:
        return super().starting_values() | {"hero_level": 1, "hero_points": 1}

    def validate(self) -> Iterator[tuple[str, str]]:
        if len(self.talents) > MOST_TALENTS or not all(self.talents):
            yield "talents", f"there can be {MOST_TALENTS} tiers at most, and each needs a buff"

    def conflicts(self, parts: Mapping[str, Component]) -> Iterator[str]:
        if "building" in parts:
            yield "a building cannot be a hero; remove `hero` or `building`"
        for name in dict.fromkeys(self.build):
            is_talent = any(name in tier for tier in self.talents)
            if not is_talent and name not in getattr(parts.get("caster"), "abilities", ()):
                yield f"its build has {name!r}, which it lacks; add that to `caster.abilities`, or to its `talents`"


class Bounty(Component, sparse=True):
    """What its death is worth to its enemies. Without this, that is experience of a quarter of its health."""

    credits: float = setting(0.0, "for the player who lands the last hit")
    resources: OtherResources = setting({}, "the same in other resources, which can also be written as `gas = 10`")
    experience: float = setting(0.0, "shared by the heroes near")
    growth: float = setting(0.0, "for a hero: the share by which each level after the first raises both")
