"""Defending the bases, with soldiers and at need with workers."""

from rts import Behaviour, BuildingToBuild, TechTree, Units, View, consider, ramp, saved, setting
from rts.ai.commanders.army_queries import (
    BASE,
    BODY,
    around,
    distance,
    fighters,
    heart,
    inland,
    intruders,
    near,
    on_beat,
    refuge,
    troops,
)
from rts.ai.commanders.combat_estimate import census, joined, odds
from rts.ai.commanders.economy import home_fields
from rts.ai.commanders.enemy_model import LOOKING, Watcher
from rts.ai.commanders.roles import own_defence
from rts.ai.commanders.tech import Saver, can_put_up


class Guard(Behaviour):
    """Meet intruders with the nearest troops that are enough to crush them.

    If all of them would lose, they wait by the barracks, where time is on their side, and those far away come home.
    """

    enough: float = setting(0.9, "the odds at which it sends no more", most=1)
    dares: float = setting(0.45, "the odds below which it waits", most=1)
    every: float = setting(1.5, "seconds between orders")

    orders_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        if not (me.time >= self.orders_at and on_beat(me) and me.army and (foes := intruders(me))):
            return 0.0
        depth = ramp(distance(heart(foes), me.start), sum(me.map_size), 0)
        return float(consider(numbers=ramp(len(foes), 0, 4), depth=depth))

    def execute(self, me: View) -> None:
        self.orders_at, army, there = me.time + self.every, troops(me), heart(intruders(me))
        theirs = census(around(me.enemies, there, 14).finished)
        towers = census(fighters(around(me.buildings, there, 8)))
        army = army.closest_to(there, len(army))
        for share in (8, 4, 2, 1):
            guards = army[: len(army) // share + 2]
            if (chances := odds(me, joined(census(guards), towers), theirs)) >= self.enough:
                break
        stand = refuge(me)
        if chances >= self.dares or distance(there, stand) < BODY:
            (guards | around(army, there, 2 * BODY)).attack_move(there)
        else:
            away = army.distance_to(stand)
            army[(away > 8) & (away < distance(there, stand) + 3)].move(stand)  # those that need not pass the enemy
            army[army.distance_to(there) > 4 * BODY].attack_move(there)


class Fortify(Saver, Watcher):
    """Put up a tower while the army that it has seen would beat its own."""

    building: BuildingToBuild = setting("turret", "what to build")
    below: float = setting(0.5, "the odds below which it wants one", most=1)
    most: int = setting(3, "never more than this many")
    weight = 0.82
    memory = 60.0

    is_behind: bool = saved(False)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"building": own_defence(tree, self.building)}

    def get_weight(self, me: View) -> float:
        return LOOKING if self._is_due(me) else super().get_weight(me)

    def execute(self, me: View) -> None:
        if self._is_due(me):
            self.look(me)
            ours = joined(census(me.army), {self.building: me.count(self.building)})
            self.is_behind = odds(me, ours, self.known(me)) < self.below
        super().execute(me)

    def wish(self, me: View) -> str | None:
        is_wanted = self.is_behind and me.count(self.building) < self.most and can_put_up(me, self.building)
        return self.building if is_wanted else None

    def buy(self, me: View, name: str) -> object:
        self.is_behind = False
        return me.build(name, near=inland(me, refuge(me), 0 if intruders(me) else 5))

    def _is_due(self, me: View) -> bool:
        return me.time >= self.looked_at + (2 if me.enemies else 10)


class Militia(Behaviour):
    """When enemies are among the workers, have them fight if that turns the fight, and otherwise take them away."""

    radius: float = setting(11.0, "how near a base an enemy has to be")
    needed: float = setting(0.6, "the odds, without the workers, below which it acts", most=1)
    dares: float = setting(0.4, "the odds, with the workers, at which they fight", most=1)
    every: float = setting(1.5, "seconds between orders")

    called: Units | None = saved(None, "the workers who are fighting")
    orders_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        if me.time < self.orders_at:
            return 0.0
        return 0.85 * bool(self.called or (on_beat(me) and me.enemies and self._foes(me)))

    def execute(self, me: View) -> None:
        self.orders_at, foes = me.time + self.every, self._foes(me)
        called = self._answer(me, foes) if foes else me.workers[:0]
        if self.called:
            (self.called - called).doing("attack_move").stop()
        self.called = called

    def _foes(self, me: View) -> Units:
        enemies = me.enemies
        return enemies[enemies.armed & near(enemies.position, me.buildings.having("dropoff").position, self.radius)]

    def _answer(self, me: View, foes: Units) -> Units:
        """Give the workers their orders, and return those who are to fight."""
        there = heart(foes)
        workers = around(me.workers - me.army, there, 2 * BODY)
        ours = census(fighters(around(me.units, there, BASE)))
        theirs = census(around(me.enemies, there, BODY))
        if not workers or odds(me, ours, theirs) >= self.needed:
            return workers[:0]
        hands = workers.closest_to(there, 3 * len(foes) + 1)
        can_catch = not foes.flying.all() and foes.speed.min() < 1.2 * hands.speed.max()
        if not can_catch or odds(me, joined(ours, census(hands)), theirs) < self.dares:
            fields = home_fields(me)
            safe = fields[fields.distance_to(there) > 2 * BODY]
            around(workers, there, BODY).gather(safe)
            hands = around(workers, there, BASE) if can_catch and not safe else workers[:0]  # cornered, they fight
        hands.attack_move(there)
        return hands
