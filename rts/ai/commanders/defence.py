"""Defending the team's bases against whatever comes: armies, raiders, workers and towers."""

import numpy as np
from numpy.typing import ArrayLike

from rts import Array, Behaviour, BuildingToBuild, Event, TechTree, Units, View, consider, on, saved, setting
from rts.ai.commanders.army_queries import (
    BASE,
    BODY,
    DOORSTEP,
    around,
    at_command,
    distance,
    free_troops,
    heart,
    hostile,
    inland,
    known_towers,
    near,
    opposition,
    pinged_within,
    refuge,
    send,
    team_buildings,
    thickest,
    way_in,
)
from rts.ai.commanders.economy import toward
from rts.ai.commanders.enemy_model import Watcher, may_have_cloaks
from rts.ai.commanders.forces import Fighters, census, hits_flyers, joined, odds, pace, worth
from rts.ai.commanders.roles import own_defence
from rts.ai.commanders.tech import Saver, can_put_up

_AMONG_WORKERS = 10.0  # an enemy this near a base has to be fought
_SORTIE = 0.08  # the better odds that it wants when only outlying buildings are at stake
_CALLS = 20.0  # seconds between calls for help
_FEW = 3
_SHORT_OF = 3.0  # tiles from a building's centre
_CLOSE = 6.0  # an enemy this near its last stand has to be fought
_COMMITTED = 0.1  # the worse odds that it accepts in a fight that has begun, since to leave one costs lives
_FIRST_BLOW = 95.0  # until this time, it guesses only after it has seen signs of a rush
_FIRST_CLOAKS = 70.0  # or until this, if the enemy can have cloaks; no detector comes sooner than a tower
_SWIFT = 3.5  # tiles a second: soldiers this fast are such a sign
_WARNING = 20.0  # seconds that it takes to pay for a tower and build it
_IN_REACH = 0.7  # the share of its towers that count, once they are spread over several bases
_SURE_TO_FIGHT = 0.2  # the better odds that it wants against a swift army, which neither workers nor soldiers escape
_NO_DOUBT = 0.7  # the odds at which it does without a first tower, which is also its first detector
_REAL_THREAT = 1.4  # the towers that an army has to be worth before it builds one
_SHUNNED = 60.0  # seconds for which it builds no tower where one has fallen
_SAME_PLACE = 11.0  # a tower may stand this far from the site that was asked for
_IN_TIME = 18.0  # soldiers this near a fight will be in it before it is over


class Guard(Behaviour):
    """Meet each group of intruders, and any building by a base, with the nearest soldiers that are enough to crush it.

    If all of them would lose, they wait by the barracks, where time is on their side, and an army that is out comes
    home.
    """

    enough: float = setting(0.85, "the odds at which it sends no more", most=1)
    dares: float = setting(0.45, "the odds below which it waits", most=1)
    stands: float = setting(0.0, "if above 0, an army that is worth more never waits, since it would be penned in")
    allies: bool = setting(True, "it defends its allies' buildings too")
    recalls: float = setting(0.25, "it calls an army home for intruders that are worth this share of it")
    ignores_raids: bool = setting(False, "it calls no army home for flyers, which would be gone before that came")
    every: float = setting(1.5, "seconds between looks; in an alarm, 1 at most")
    may_wait = True
    may_rest = True

    alarms: list[tuple[float, float]] = saved([], "where the intruders are, the largest group first")
    looks_at: float = saved(0.0)

    def on_think(self, me: View) -> None:
        if me.time >= self.looks_at and me.army:
            self.alarms = self._find_alarms(me)
            self.looks_at = me.time + (min(self.every, 1.0) if self.alarms else self.every)

    def get_weight(self, me: View) -> float:
        return 0.85 * consider(intruders=bool(self.alarms))

    def execute(self, me: View) -> None:
        troops = free_troops(me)
        for alarm in self.alarms:
            troops -= self._meet(me, np.array(alarm), troops)
        self.alarms = []

    def _find_alarms(self, me: View) -> list[tuple[float, float]]:
        enemies = hostile(me)
        known = me.enemy_buildings
        if not (enemies or known):
            return []
        buildings = team_buildings(me) if self.allies else me.buildings
        bases = buildings.having("dropoff").position
        places = known.position[near(known.position, bases, DOORSTEP) & (known.owner != "")]
        if enemies:
            is_close = near(enemies.position, buildings.position, BASE)
            is_close |= enemies.has("worker") & near(enemies.position, bases, DOORSTEP)
            is_close |= near(enemies.position, _at_home(me, buildings).position, BODY)
            places = np.concatenate((enemies.position[is_close & (enemies.armed | enemies.has("cargo"))], places))
        if len(places):  # those at home in their own bases are no intruders
            places = places[~near(places, np.reshape(me.enemy_starts, (-1, 2)), BASE)]
        alarms: list[tuple[float, float]] = []
        while len(places) and len(alarms) < 2:
            x, y = thickest(places).tolist()
            alarms.append((x, y))
            places = places[~near(places, np.array([(x, y)]), 1.6 * BODY)]
        return alarms

    def _meet(self, me: View, there: Array, troops: Units) -> Units:
        """Give the orders for one group of intruders, and return the soldiers that it has used."""
        foes = around(me.enemies, there, BASE)
        if foes and foes.flying.all():
            troops = troops[hits_flyers(me, troops)]
            there = self._short_of(me, there)
        theirs = [*opposition(me, there, 1.3 * BASE), foes.having("worker")]
        cover = self._cover(me, there)
        troops = troops.closest_to(there, len(troops))
        is_minor = len(foes) <= _FEW or len(self.alarms) > 1  # more than a few may be the head of an army
        for count in (len(troops) // 6 + 2, len(troops) // 2 + 1) if is_minor else ():
            if count < len(troops) and odds(me, [troops[:count], cover], theirs) >= self.enough:
                send(troops[:count], there, 4)
                return troops[:count]
        self._meet_with_all(me, there, troops, cover, theirs)
        chances = odds(me, [troops, cover], theirs)
        is_raid = self.ignores_raids and foes.flying.all()
        if chances < self.dares + _SORTIE and not is_raid:
            self._recall(me, there, foes)
        if self.allies and me.team_mates and chances < self.enough and not is_minor and not pinged_within(me, _CALLS):
            me.ping(heart(troops) if troops else there, "defend")
        return troops

    def _meet_with_all(self, me: View, there: Array, troops: Units, cover: Units, theirs: list[Fighters]) -> None:
        if not troops:
            return
        stand = refuge(me)
        is_among_workers = near(there[None], me.buildings.having("dropoff").position, _AMONG_WORKERS)[0]
        is_engaged = (troops.target.exists | (troops.since_hit < 2)).sum() > len(troops) / 4
        needed = (self.dares if is_among_workers else self.dares + _SORTIE) - _COMMITTED * is_engaged
        is_cornered = distance(there, stand) < _CLOSE * (1.6 if is_engaged and len(troops) > _FEW else 1.0)
        is_last_stand = is_cornered and not known_towers(me).within(there, BODY)
        is_here = len(around(troops, there, _IN_TIME)) > len(troops) / 2
        is_last_stand |= is_here and 0 < self.stands < worth(me, census(troops))
        if is_last_stand or odds(me, [around(troops, there, _IN_TIME), cover], theirs) >= needed:
            send(troops, there, 4)
        elif odds(me, [troops, cover], theirs) >= self.dares + _SORTIE:
            middle = heart(troops)  # together they are enough, so they go together
            body = around(troops, middle, 1.5 * BODY)
            send(body, there, 4)
            send(troops - body, middle)
        else:
            away = troops.distance_to(stand)
            is_clear = away < distance(there, stand) - 3  # they would get there before the enemy
            if self.stands:  # nobody stands idle under fire
                is_clear |= troops.speed > around(me.enemies, there, BASE).speed.max(initial=0.0)
                send(troops[~is_clear & (troops.since_hit < 2)], there, 4)
            troops[is_clear & (away > 3 + np.sqrt(len(troops)) / 2)].move(stand)

    def _short_of(self, me: View, flyers: Array) -> Array:
        """Walkers cannot catch flyers, so they go no further than to the building that those are nearest to."""
        building = (team_buildings(me) if self.allies else me.buildings).closest_to(flyers)
        if not building:
            return flyers
        return toward(building.center, flyers, min(distance(building.center, flyers), _SHORT_OF))

    def _cover(self, me: View, there: Array) -> Units:
        """The team's towers, its fighting workers and the allies' soldiers that are already there."""
        units = me.buildings | me.workers.doing("attack_move")
        if me.team_mates:
            units |= me.allies - me.allies.having("worker")
        reach = np.where(units.speed > 0, BASE, units.attack_range + 1)
        return units[units.armed & (units.distance_to(there) < reach)].finished

    def _recall(self, me: View, there: Array, foes: Units) -> None:
        """Turn an army that is out toward the intruders, unless they are too few to be worth its while."""
        for squad in me.squads_named("army"):
            units = squad.units
            is_serious = worth(me, census(foes[foes.speed > 0])) > self.recalls * worth(me, census(units))
            if is_serious and not (units.since_hit < 2).any():
                units[at_command(units)].attack_move(there)
                squad.disband()


def _at_home(me: View, buildings: Units) -> Units:
    """The soldiers that are near the buildings. If some are attacked, all have to fight or all fall back."""
    troops = free_troops(me)
    return troops[near(troops.position, buildings.position, DOORSTEP)]


class Fortify(Saver, Watcher):
    """Put up a tower in front of its least covered base, while the enemy's army would beat its own."""

    building: BuildingToBuild = setting("turret", "what to build")
    below: float = setting(0.5, "the odds below which it wants one", most=1)
    most: int = setting(3, "never more than this many")
    guesses: bool = setting(False, "it counts the soldiers that it has not seen, too, for the first")
    every: float = setting(4.0, "seconds between looks at the enemy; twice that once it has a tower")
    weight = 0.82
    memory = 60.0
    may_rest = True

    is_behind: bool = saved(False)
    losses: list[tuple[float, float, float]] = saved([], "where its last few towers fell, and when")

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"building": own_defence(tree, self.building)}

    @on("died")
    def note_losses(self, me: View, event: Event) -> None:
        is_tower = (event.prefab == self.building) & (event.owner == me.name)
        if is_tower.any():
            self.losses = [*self.losses[-3:], *((x, y, me.time) for x, y in event.position[is_tower].tolist())]

    def on_think(self, me: View) -> None:
        every = self.every * (2 if me.count(self.building) else 1)
        if me.time < self.looked_at + every or me.count(self.building) >= self.most:
            return
        self.look(me)
        towers = me.count(self.building)
        if len(me.buildings.having("dropoff").finished) > 1:
            towers = round(towers * _IN_REACH)
        ours = joined(census(me.army), {self.building: towers})
        is_guessing = self.guesses and not me.count(self.building) and self.bases_seen < 2
        is_due = me.time >= (_FIRST_CLOAKS if is_guessing and may_have_cloaks(me) else _FIRST_BLOW)
        is_swift = pace(me, self.known(me)) > _SWIFT
        is_guessing &= is_due or self.is_rushed or is_swift
        theirs = self.expected(me, _WARNING) if is_guessing else self.known(me)
        below = self.below + _SURE_TO_FIGHT * (is_swift or self.is_swift(me, census(me.army)))
        if is_guessing and is_due:
            below = _NO_DOUBT
        is_real = worth(me, theirs) > _REAL_THREAT * worth(me, {self.building: 1})
        self.is_behind = is_real and odds(me, ours, self.with_detector(me, theirs)) < below

    def wish(self, me: View) -> str | None:
        return self.building if self.is_behind and can_put_up(me, self.building) else None

    def buy(self, me: View, name: str) -> object:
        self.is_behind = False
        bases = me.buildings.having("dropoff").finished
        towers = me.buildings.of_type(name)
        foes = hostile(me)

        def cover(base: Units) -> float:
            return len(around(towers, base, BODY)) + distance(base.center, me.enemy_start) / 100

        for base in sorted(bases, key=cover):
            site = way_in(me, base.center, 4)
            if self._has_failed(me, site):
                site = inland(me, base.center, -2)
            is_calm = len(around(foes, site, 0.8 * BODY)) < 2  # a foundation would not last under fire
            if is_calm and not self._has_failed(me, site) and me.build(name, near=site):
                return True
        return bool(foes or self._has_failed(me, me.start)) or me.build(name, near=me.start)

    def _has_failed(self, me: View, site: ArrayLike) -> bool:
        return any(distance(site, (x, y)) < _SAME_PLACE and me.time < when + _SHUNNED for x, y, when in self.losses)
