"""Stock inputs and actions for commanders."""

from typing import ClassVar

from rts.ai.nodes import Action, Input
from rts.ai.world import ai_world
from rts.api.influence import Kind
from rts.api.units import Units
from rts.api.view import View
from rts.content.validation import PrefabName, Prerequisite, Spot
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.schema import setting
from rts.sim.core.clock import last_due


class Time(Input):
    """The match's clock, in seconds."""

    def read(self, me: View) -> float:
        return me.time

    def at_last_think(self, me: View) -> float:
        world = ai_world(me._world)
        return last_due(world.tick, world.commanders[world.scene.players[me._player].name].think_every) / TICK_RATE


class Credits(Input):
    """What it has to spend."""

    def read(self, me: View) -> float:
        return me.credits


class FreeSupply(Input):
    """The supply that is not yet taken."""

    def read(self, me: View) -> float:
        return me.supply_cap - me.supply_used


class Count(Input):
    """How many of something it has, or has paid for."""

    of: Prerequisite = setting(doc="a prefab or research")

    def read(self, me: View) -> float:
        return me.count(self.of)


class Army(Input):
    """How many units its army has."""

    idle: bool = setting(False, "count only those with no order")

    def read(self, me: View) -> float:
        return len(me.army.idle if self.idle else me.army)


class Enemies(Input):
    """How many enemies it sees now."""

    of: PrefabName | None = setting(None, "a prefab; default: all")

    def read(self, me: View) -> float:
        return len(me.enemies.of_type(self.of) if self.of else me.enemies)


class Threat(Input):
    """The enemy's damage a second at a point, from the influence map."""

    kind: ClassVar[Kind] = "threat"
    at: Spot | None = setting(None, "default: the most at any of its buildings, or else at its start")

    def read(self, me: View) -> float:
        places = self.at or (me.buildings.position if me.buildings else me.start)
        found = me.influence(self.kind).at(places)
        return found if isinstance(found, float) else found.max()


class Strength(Threat):
    """Its own team's damage a second at a point, from the influence map."""

    kind: ClassVar[Kind] = "strength"


class Value(Input):
    """The price of what the enemy is known to have round a point, from the influence map."""

    at: Spot | None = setting(None, "default: wherever that is highest")

    def read(self, me: View) -> float:
        return me.influence("value").at(self.at) if self.at else me.influence("value").grid.max()


class Squads(Input):
    """How many squads it has."""

    of: str | None = setting(None, "a squad's name; default: all")

    def read(self, me: View) -> float:
        return len(me.squads_named(self.of) if self.of else me.squads)


class WinChance(Input):
    """The chance that its army beats all the enemy units that its team sees or remembers."""

    def read(self, me: View) -> float:
        return me.predict(me.army, me.last_seen).win


def _is_worth_saving_for(me: View, item: str) -> bool:
    """Whether resources are all that it lacks."""
    prefab = me.prefabs.get(item)
    supply = prefab.cost.supply if prefab and prefab.cost else 0
    has_room = not supply or me.supply_used + supply <= me.supply_cap
    return bool(has_room and (prefab or not me.count(item)) and me.is_unlocked(item))


_SAVE_UP = "while it cannot pay, hold the price back from weaker behaviours, instead of weighing 0"


class Train(Action):
    """Train a unit or start research, at a building that is free."""

    item: Prerequisite = setting(doc="a prefab or research")
    save_up: bool = setting(False, _SAVE_UP)

    def is_possible(self, me: View) -> bool:
        if not me.producers(self.item, free=True):
            return False
        return bool(me.can_train(self.item)) or (self.save_up and _is_worth_saving_for(me, self.item))

    def perform(self, me: View) -> None:
        if not self.save_up or me.save_for(self.item):
            me.train(self.item)


class Build(Action):
    """Have a worker put up a building."""

    item: PrefabName = setting(doc="a prefab")
    near: Spot | None = setting(None, "default: its start")
    save_up: bool = setting(False, _SAVE_UP)

    def is_possible(self, me: View) -> bool:
        if me.can_build(self.item):
            return True
        return self.save_up and bool(me.builders(self.item)) and _is_worth_saving_for(me, self.item)

    def perform(self, me: View) -> None:
        if not self.save_up or me.save_for(self.item):
            me.build(self.item, near=self.near)


class FormSquad(Action):
    """Make a squad of the army's units that are in none."""

    name: str = setting(doc="it has the behaviours whose `squad` is this")
    size: int = setting(1, "it waits until there are this many", least=1)
    of: PrefabName | None = setting(None, "a prefab; default: all")
    goal: Spot | None = setting(None, "default: the enemy's start")

    def _recruits(self, me: View) -> Units:
        return me.free_army.of_type(self.of) if self.of else me.free_army

    def is_possible(self, me: View) -> bool:
        return len(self._recruits(me)) >= self.size

    def perform(self, me: View) -> None:
        me.form_squad(self.name, self._recruits(me), self.goal or me.enemy_start)


class Attack(Action):
    """Send the idle part of the army to attack."""

    to: Spot | None = setting(None, "default: where the enemy's value is highest, or else the enemy's start")

    def is_possible(self, me: View) -> bool:
        return bool(me.army.idle)

    def perform(self, me: View) -> None:
        me.army.idle.attack_move(self.to or me.influence("value").peak or me.enemy_start)


class Recall(Action):
    """Call the whole army back, fighting on the way."""

    to: Spot | None = setting(None, "default: its start")

    def is_possible(self, me: View) -> bool:
        return bool(me.army)

    def perform(self, me: View) -> None:
        me.army.attack_move(self.to or me.start)


INPUTS = (Time, Credits, FreeSupply, Count, Army, Enemies, Threat, Strength, Value, Squads, WinChance)
ACTIONS = (Train, Build, FormSquad, Attack, Recall)
