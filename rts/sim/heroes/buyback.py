"""Paying to bring a fallen hero back at once."""

import math

import numpy as np

from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.core import events, off_map
from rts.sim.core.authority import Authority
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import NO_ROWS, World
from rts.sim.economy import accounts
from rts.sim.heroes import heroes


def places_of(world: World, issuer: Authority, handles: Array) -> Array:
    """The places in `world.off_map` of those of these heroes that have fallen, and that the issuer may command."""
    if not len(handles) or not world.off_map.size:
        return NO_ROWS
    places = off_map.fallen(world)
    places = places[(world.off_map.unit[places, None] == handles).any(axis=1)]
    return places if issuer.player is None else places[world.off_map.owner[places] == issuer.player]


def price(world: World, place: int) -> float:
    """In credits. It is infinite for a hero that cannot be bought back."""
    hero = world.catalog.prefabs[world.off_map.kind[place]].hero
    if hero is None or not hero.buyback:
        return math.inf
    return hero.buyback + hero.buyback_growth * (world.off_map.hero_level.item(place) - 1)


def check(world: World, place: int) -> CommandResult:
    fallen = world.off_map
    if math.isinf(credits := price(world, place)):
        return CommandResult(f"{world.catalog.title(fallen.kind[place])} cannot be bought back")
    if fallen.returns[place] <= world.tick + 1 + EPSILON:
        return CommandResult("It is coming back already")
    if (wait := fallen.hero_buyback_at[place] - world.tick) > EPSILON:
        return CommandResult(f"Buyback is ready in {math.ceil(wait / TICK_RATE)} s")
    return accounts.can_pay(world, fallen.owner.item(place), _as_price(world, credits), "Buyback")


def buy_back(world: World, handle: int) -> CommandResult:
    """Inside a tick the hero comes back later in that tick, so that every commander sees the same state."""
    fallen = world.off_map
    places = (fallen.unit == handle).nonzero()[0]
    place = places.item()
    if not (answer := check(world, place)):
        return answer
    hero = world.catalog.prefabs[fallen.kind[place]].hero
    assert hero is not None
    accounts.charge(world, fallen.owner.item(place), _as_price(world, price(world, place)))
    fallen.hero_buyback_at[place] = world.tick + hero.buyback_cooldown * TICK_RATE
    fallen.returns[place] = world.tick
    fallen.invalidate()
    who = fallen.unit[places], fallen.kind[places], fallen.owner[places], fallen.hero_home[places]
    events.record(world, "bought_back", *who, 1 << world.team_of[fallen.owner[places]])
    if not world.in_tick:
        heroes.respawn(world, places)
    return YES


def _as_price(world: World, credits: float) -> Array:
    return np.pad([credits], (0, len(world.catalog.resources) - 1))
