"""The main army: when it sets out, where it goes, and when it gives up."""

import numpy as np

from rts import Array, Behaviour, Squad, Units, View, consider, ramp, saved, setting
from rts.ai.commanders.army import Hunter
from rts.ai.commanders.army_queries import (
    BASE,
    BATTLEFIELD,
    BODY,
    around,
    distance,
    free_troops,
    heart,
    hostile,
    intruders,
    known_towers,
    near,
    opposition,
    pinged_within,
    rear,
)
from rts.ai.commanders.economy import toward
from rts.ai.commanders.enemy_model import Watcher
from rts.ai.commanders.forces import Force, census, joined, odds, pace, worth
from rts.ai.commanders.marching import march

_STRONGHOLD = 35.0  # the further that it would walk to a target that is not by the enemy's start
_SHUNNED = 150.0  # seconds for which it prefers other targets to one where it failed
_RECOVERY = 20.0  # seconds for which it stays at home after a failure
_ON_CALL = 45.0  # seconds for which it follows an ally's ping
_CALLS = 10.0  # seconds between its pings to bots
_RISKY_LEAD = 4.0  # how many times its `lead` it allows for in a gamble that it could not walk away from
_JOINT = 0.06  # the worse odds that it accepts to join a bot's attack
_MILITIA = 3.0  # workers
_ALLIES_SHARE = 0.6  # of another player's army, what it expects to turn up


class Assault(Hunter, Watcher):
    """Lead the army out as one body when it should beat all that the enemy is thought to have, and reinforce it.

    After a failure it wants better odds, and prefers another target. It pings its allies as it sets out, and goes where
    they ping. The army is a squad named "army". While that has no behaviour running, it marches as with `advance`.
    """

    sets_out: float = setting(0.74, "the odds at which it sets out", most=1)
    turns_back: float = setting(0.5, "and those below which it turns back", most=1)
    least: float = setting(1200.0, "what a growing army has to be worth first")
    patience: float = setting(45.0, "seconds without growth after which it begins to settle for worse odds")
    caution: float = setting(0.0, "the better odds that it wants if it could not get away, or has no detector", most=1)
    shuns_main: bool = setting(False, "it takes the enemy's other bases before the one at its start")
    lead: float = setting(0.0, "seconds of the enemy's training that it allows for as it sets out")
    allies: bool = setting(True, "it attacks with its allies, and answers their pings")
    every: float = setting(2.0, "seconds between orders; it looks at the odds half as often")
    may_wait = True
    may_rest = True

    chances: float = saved(0.0, "the odds at the last look")
    army: float = saved(0.0, "what the army was worth then")
    is_risky: bool = saved(False, "its `caution` was called for")
    grew_at: float = saved(0.0)
    target: tuple[float, ...] = saved((), "where the squad that is out was last sent")
    failures: list[tuple[float, float, float]] = saved([], "where an attack was given up, and when")
    call: tuple[float, ...] = saved((), "the place that an ally has pinged")
    called_at: float = saved(-_ON_CALL)
    has_news: bool = saved(False, "it has looked, or heard a ping, since it last gave orders")
    orders_at: float = saved(0.0)

    def on_think(self, me: View) -> None:
        if self.allies and me.team_mates:
            self._listen(me)
        if me.time < self.looked_at + 2 * self.every:
            return
        self.look(me)
        if self.target and not me.squads_named("army"):
            self.failures = [*self.failures[-3:], (self.target[0], self.target[1], me.time)]
            self.target = ()
            if self.allies and me.team_mates and not me.human_mates and me.buildings:
                me.ping(rear(me), "defend")  # so that no bot goes on alone
            self.grew_at = me.time
        ours = census(me.army)
        army = worth(me, ours)
        if army > self.army and me.supply_used < 0.95 * me.supply_limit:
            self.grew_at = me.time
        self.army = army
        self.is_risky = bool(self.caution) and self._is_risky(me, ours)
        self.chances = self._odds(me, ours) if ours else 0.0
        self.has_news = bool(self.target or self._resolve(me))

    def get_weight(self, me: View) -> float:
        if self.target:
            return 0.8 * consider(orders_due=me.time >= self.orders_at)
        return 0.4 + 0.4 * self._resolve(me) if self.has_news else 0.0

    def execute(self, me: View) -> None:
        self.orders_at = me.time + self.every
        squad = next(iter(me.squads_named("army")), None)
        if self.has_news:
            self.has_news = False
            squad = self._review(me, squad)
        if squad and not squad.running:
            march(squad)

    def _review(self, me: View, squad: Squad | None) -> Squad | None:
        """Form the squad, add to it and aim it, or else bring it home."""
        if squad and not self._resolve(me):
            if not (squad.units.since_hit < 3).any():  # to leave a fight is for `withdraw` to decide
                squad.units.move(rear(me))
                squad.disband()
            return squad
        recruits = free_troops(me)
        foes = intruders(me)
        if foes and not foes.flying.all():  # those who have been sent to meet them are left to it
            recruits = recruits[~near(recruits.destination, foes.position, BASE)]
        if squad:
            if len(recruits) > 1 + len(squad.units) / 5:
                squad.add(recruits)
        elif len(recruits) > len(me.army) / 2:
            squad = me.form_squad("army", recruits)
        if squad:
            self._aim(me, squad)
        return squad

    def _listen(self, me: View) -> None:
        """A person's ping is an order. A bot's is an offer, which it takes only if it is not leading an attack."""
        for ping in me.pings:
            if ping.player == me.name or ping.purpose == "look" or me.time - ping.age <= self.called_at:
                continue
            is_offer = ping.player not in me.human_mates
            is_leading = self.target and not self._is_called(me)
            if not is_offer or (ping.purpose == "attack" and not is_leading and self.chances > self.sets_out - _JOINT):
                self.call = ping.at
                self.called_at = me.time
                self.has_news = True

    def _is_called(self, me: View) -> bool:
        return me.time < self.called_at + _ON_CALL

    def _odds(self, me: View, ours: Force) -> float:
        """Against the expected army, under the towers round the nearest enemy building."""
        lead = (self.lead / 3 if self.target else self.lead) * (_RISKY_LEAD if self.is_risky else 1)
        theirs = self.with_detector(me, self.expected(me, lead))
        if me.workers:  # the enemy's workers fight too, and are likely to be much like its own
            theirs = joined(theirs, census(me.workers[:1]), _MILITIA)
        if me.team_mates:
            theirs = joined({}, theirs, 1 + _ALLIES_SHARE * (len(me.enemy_starts) - 1))
        if self.allies and (allies := me.allies):
            ours = joined(ours, census(allies[(allies.speed > 0) & ~allies.has("worker")]), _ALLIES_SHARE)
        if towers := known_towers(me):
            theirs = joined(theirs, census(towers.within(me.enemy_buildings.closest_to(me.army), BASE)))
        return odds(me, ours, theirs)

    def _is_risky(self, me: View, ours: Force) -> bool:
        """A gamble is cheap if the army can walk away from it. An enemy with one base may have bought cloaks."""
        is_blind = self.bases_seen < 2 and not me.army.having("detector")
        return not self.is_airborne(me) and (is_blind or self.is_swift(me, ours))

    def _resolve(self, me: View) -> float:
        """How much it wants to be out. Once waiting gains nothing, it asks for less and less."""
        if not self.army:
            return 0.0
        if self._is_called(me):
            return 1.0
        stale = float(ramp(me.time - self.grew_at, self.patience, 4 * self.patience)) if me.buildings else 1.0
        recent = [when for _, _, when in self.failures if me.time < when + _SHUNNED]
        needed = self.turns_back if self.target else self.sets_out + 0.03 * len(recent)
        needed += self.caution * self.is_risky
        if me.supply_used >= 0.95 * me.supply_limit:
            needed = min(needed, 0.5)
        needed = needed * (1 - stale) - 0.01
        is_large = bool(self.target) or stale > 0 or self.army >= self.least
        is_rested = bool(self.target) or not recent or me.time > recent[-1] + _RECOVERY
        return float(consider(odds=ramp(self.chances, needed, needed + 0.1), large_enough=is_large, rested=is_rested))

    def _aim(self, me: View, squad: Squad) -> None:
        units = squad.units
        body = around(units, heart(units), BODY)
        goal = np.array(self.call) if self._is_called(me) else self._weak_spot(me, body)
        if goal is None:
            squad.goal = None
            self.target = self.target or me.enemy_start
            if units.idle:
                self.search(me, units.idle)
            return
        if self.allies and me.team_mates and not self._is_called(me):
            self._call_allies(me, body, goal)
        squad.goal = goal
        self.target = tuple(goal.tolist())

    def _call_allies(self, me: View, body: Units, goal: Array) -> None:
        """People are told the goal, once. Bots are called to the head of the army, so that all arrive together."""
        if me.human_mates:
            if not self.target:
                me.ping(goal, "attack")
        elif not pinged_within(me, _CALLS):
            me.ping(toward(body.center, goal, min(BODY, distance(body.center, goal))), "attack")

    def _weak_spot(self, me: View, body: Units) -> Array | None:
        """The enemy building that is nearest, allowing for its towers and for past failures there."""
        known = me.enemy_buildings
        places = known.position[(known.health > 0) & (known.owner != "")]
        places = places[me.can_reach(body.position[0], places)]
        if not len(places):
            return self.next_goal(me, body)
        failed = np.reshape([(x, y) for x, y, when in self.failures if me.time < when + _SHUNNED], (-1, 2))
        costs = np.sqrt(np.square(places - body.center).sum(axis=1))
        costs += 8 * near(places, known_towers(me).position, 8) + 30 * near(places, failed, BASE) * (costs > BASE)
        costs += _STRONGHOLD * self.shuns_main * near(places, np.reshape(me.enemy_starts, (-1, 2)), 1.3 * BASE)
        return np.asarray(places[costs.argmin()])


class Withdraw(Behaviour):
    """Keep out of a fight that would be lost, or break it off, unless there is nowhere better to fight it."""

    below: float = setting(0.38, "the odds below which it leaves a fight", most=1)
    avoids: float = setting(0.38, "and those below which it keeps out of one", most=1)
    caught: float = setting(0.0, "if above 0, it leaves only at half those odds from an enemy this many times as fast")
    cooldown = 2.0
    may_rest = True

    def get_weight(self, me: View) -> float:
        if me.time % 1 or not me.enemies or not me.buildings:
            return 0.0
        units = _main_army(me)
        is_hit = units.since_hit < 2
        engaged = units[is_hit | units.nearest_enemy.armed]
        if not engaged or near((there := heart(engaged))[None], me.buildings.position, BODY)[0]:
            return 0.0
        ours = around(me.units | me.allies if me.team_mates else me.units, there, BATTLEFIELD + 4)
        ours = ours[~ours.has("building") | ours.armed]
        if len(ours) < len(units) / 2:
            return 0.0  # only the vanguard has met the enemy
        is_full = me.supply_used >= 0.9 * me.supply_limit  # it can replace what it loses, and cannot grow
        needed = self.below if is_full or is_hit.sum() > 0.15 * len(units) else max(self.avoids, self.below)
        theirs = opposition(me, there, BATTLEFIELD + 2)
        foes = around(hostile(me), there, BODY)
        if self.caught and foes and pace(me, census(foes)) > self.caught * pace(me, census(ours)):
            needed /= 2
        return float(consider(losing=odds(me, ours, theirs) < needed))

    def execute(self, me: View) -> None:
        _main_army(me).move(rear(me))
        for squad in me.squads_named("army"):
            squad.disband()


def _main_army(me: View) -> Units:
    return next((squad.units for squad in me.squads_named("army")), None) or free_troops(me)
