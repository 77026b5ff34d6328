"""Raids on the enemy's workers: on foot with whatever is fast or cloaked, or by air in a transport."""

import numpy as np

from rts import Array, Behaviour, PrefabName, Squad, SquadBehaviour, TechTree, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import (
    BASE,
    are_bases,
    army_supply,
    around,
    free_troops,
    front,
    heart,
    intruders,
    known_towers,
    near,
    opposition,
    travel,
)
from rts.ai.commanders.economy import toward
from rts.ai.commanders.forces import odds
from rts.ai.commanders.roles import own_scout, own_unit_with
from rts.ai.commanders.tech import can_put_up

_FAST = 3.9  # tiles a second
_BOARDING = 20.0  # the most seconds that a transport waits
_LONGEST = 100.0  # seconds after which raiders come home in any case
_DARES = 0.6  # the odds below which they leave


class Harass(Behaviour):
    """Send a few fast or cloaked units, or a loaded transport, at the workers of the enemy's least guarded base.

    They come home when soldiers come that they could not beat. After a raid that fails it waits longer, and tries
    another base. The raiders are a squad named "raid". A loaded transport is one named "drop", which needs `ferry`.
    """

    unit: PrefabName = setting("scout", "what to train for it, if the army has too few that are fit")
    size: int = setting(3, "how many go on foot", least=1)
    army: float = setting(32.0, "the army supply that it wants first")
    wary: float = setting(10.0, "how near it lets a stronger enemy come")
    transport: PrefabName = setting("airlifter", "what to drop soldiers from")
    drops: float = setting(0.0, "the share of matches in which it drops; above 0, it always does on an island", most=1)
    every: float = setting(30.0, "seconds from the end of one raid to the next")
    weight: float = setting(0.58, "to train or send a party; to call one home, it is 0.95")
    may_wait = True
    may_rest = True

    party: Units | None = saved(None)
    kills: int = saved(0, "the most that the party has had, beyond those that it set out with")
    kills_before: int = saved(0)
    is_out: bool = saved(False)
    must_leave: bool = saved(False)
    failures: int = saved(0, "how many raids in a row have come to nothing")
    leaves_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"unit": own_scout(tree, self.unit), "transport": own_unit_with(tree, self.transport, "cargo")}

    def on_think(self, me: View) -> None:
        if not self.is_out or me.time % 1:
            return
        if self.party:
            self.kills = max(self.kills, int(self.party.kills.sum()) - self.kills_before)
        raids = me.squads_named("raid")
        self.must_leave = any(self._is_over(me, squad) for squad in raids)
        if not raids and not me.squads_named("drop"):
            self.failures = 0 if self.kills > 2 else self.failures + 1
            self.leaves_at = me.time + self.every * (1 + 2 * self.failures)
            self.is_out = False

    def get_weight(self, me: View) -> float:
        if self.is_out:
            return 0.95 * consider(beaten_or_done=self.must_leave)
        return self.weight * consider(raid_due=me.time >= self.leaves_at and army_supply(me) >= self.army)

    def execute(self, me: View) -> None:
        if self.is_out:
            self.must_leave = False
            for squad in me.squads_named("raid"):
                squad.units.move(front(me))
                squad.disband()
            return
        self.leaves_at = me.time + 6
        if intruders(me) or (goal := self._goal(me)) is None:
            return
        troops = free_troops(me)
        troops = troops[troops.armed & (troops.health_fraction > 0.7) & ~troops.morphing]
        is_island = not me.can_reach(me.start, goal)[0]
        if self.drops and (is_island or me.roll("drops") < self.drops) and can_put_up(me, self.transport):
            self._load(me, troops[~troops.flying], goal)
            return
        is_fit = (troops.speed >= _FAST) | troops.has("cloak") | (troops.prefab == self.unit)
        party = troops[troops.flying if is_island else is_fit][: self.size]
        if len(party) == self.size:
            travel(me, party, goal)
            party.patrol(toward(goal, me.start, 3), queue=True)
            self._set_out(me.form_squad("raid", party, goal))
        elif me.count(self.unit) < self.size and me.can_train(self.unit):
            me.train(self.unit)

    def _is_over(self, me: View, squad: Squad) -> bool:
        units = squad.units
        middle = heart(units)
        if around(me.enemies, middle, self.wary):
            return squad.age > _LONGEST or odds(me, units, opposition(me, middle, self.wary + 3)) < _DARES
        return squad.age > _LONGEST or not units.doing("move")

    def _load(self, me: View, troops: Units, goal: Array) -> None:
        if not me.count(self.transport):
            me.train(self.transport)
        elif (transport := me.free_army.of_type(self.transport).idle[:1]) and troops:
            troops = troops.closest_to(transport, len(troops))
            party = troops[troops.cargo_size.cumsum() <= transport.cargo_room[0]]
            if party.board(transport):
                self._set_out(me.form_squad("drop", party | transport, goal))

    def _set_out(self, squad: Squad) -> None:
        self.party = squad.units
        self.kills = 0
        self.kills_before = int(squad.units.kills.sum())
        self.is_out = True

    def _goal(self, me: View) -> Array | None:
        """Among the workers of a base, away from towers and from where the enemy's army was last seen."""
        known = me.enemy_buildings
        bases = known[are_bases(me, known)] or known
        places = bases.position if bases else np.reshape(me.enemy_starts, (-1, 2))
        if not len(places):
            return None
        guards = np.array([len(opposition(me, place, 2 * BASE)[0]) for place in places])
        costs = guards + 8 * near(places, known_towers(me).position, 9)
        base = places[costs.argsort(kind="stable")[self.failures % len(places)]]
        fields = me.fields.within(base, BASE)
        if not bases and not fields and me.fields:
            return me.fields.closest_to(base).center
        return toward(base, fields.center if fields else me.start, 4)


class Ferry(SquadBehaviour):
    """Wait for the passengers, fly them to the goal, and leave them there as a raid."""

    squad = "drop"
    may_wait = True
    may_rest = True

    has_left: bool = saved(False)

    def get_weight(self, squad: Squad) -> float:
        return 0.5 * consider(loaded=squad.age > _BOARDING or not squad.units.doing("board"))

    def execute(self, squad: Squad) -> None:
        me = squad.me
        transport = squad.units.having("cargo")
        others = squad.units - transport
        if not transport.cargo_used.any():
            goal = squad.goal
            transport.move(front(me))
            squad.disband()
            if self.has_left:
                me.form_squad("raid", others, goal)
        elif not self.has_left:
            self.has_left = True
            others.stop()
            squad.remove(others)
            travel(me, transport, np.array(squad.goal))
            transport.unload(queue=True)
        elif transport.idle or (transport.health_fraction[0] < 0.4 and transport.doing("move")):
            transport.unload(toward(transport.center, me.start, 2))


class HuntWorkers(SquadBehaviour):
    """Attack the nearest of the enemy's workers, and leave its buildings alone while there are any."""

    squad = "raid"
    may_wait = True
    may_rest = True

    def get_weight(self, squad: Squad) -> float:
        return 0.7 * consider(workers=bool(squad.me.enemies and self._prey(squad)))

    def execute(self, squad: Squad) -> None:
        units = squad.units
        (units - units.doing("attack")).attack(self._prey(squad).closest_to(units, 3))

    def _prey(self, squad: Squad) -> Units:
        return around(squad.me.enemies.having("worker"), squad.units, BASE)
