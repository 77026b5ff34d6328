"""Stock inputs and actions for commanders."""

from typing import ClassVar

from rts.ai.nodes import Action, Input
from rts.ai.world import ai_world
from rts.api.influence import Kind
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


class Train(Action):
    """Train a unit or start research, at a building that is free."""

    item: Prerequisite = setting(doc="a prefab or research")

    def is_possible(self, me: View) -> bool:
        return bool(me.producers(self.item, free=True) and me.can_train(self.item))

    def perform(self, me: View) -> None:
        me.train(self.item)


class Build(Action):
    """Have a worker put up a building."""

    item: PrefabName = setting(doc="a prefab")
    near: Spot | None = setting(None, "default: its start")

    def is_possible(self, me: View) -> bool:
        return bool(me.can_build(self.item))

    def perform(self, me: View) -> None:
        me.build(self.item, near=self.near)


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


INPUTS = (Time, Credits, FreeSupply, Count, Army, Enemies, Threat, Strength, Value)
ACTIONS = (Train, Build, Attack, Recall)
