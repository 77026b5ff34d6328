"""What a click means for the selected units. Each order is accepted, or answered with a reason."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from rts.api.known_structures import KnownStructures
from rts.api.units import Units
from rts.api.view import View
from rts.client.control import cargo
from rts.client.control.powers import title_of
from rts.engine.ecs.table import Array
from rts.sim.core.result import YES, CommandResult
from rts.sim.movement.formations import Formation

Group = TypeVar("Group", Units, KnownStructures)
Verb = Literal["move", "attack", "patrol", "gather", "repair", "rally", "board", "load", "unload"]


class Target(NamedTuple):
    """A point, and whatever the player knows to be there."""

    point: Array
    enemy: Units | KnownStructures | None = None
    friend: Units | None = None
    field: KnownStructures | None = None
    item: Units | None = None

    @classmethod
    def at(cls, view: View, point: Array, handle: int | None) -> "Target":
        def among(*groups: Group) -> Group | None:
            return next((found for group in groups if (found := group[group.handle == handle])), None)

        if handle is None:
            return cls(point)
        enemy = among(view.enemies) or among(view.enemy_buildings)
        if not enemy and (landmark := among(view.landmarks)) and landmark.health[0] > 0:
            enemy = landmark
        return cls(point, enemy, among(view.units, view.allies), among(view.fields), among(view.dropped_items))


@dataclass
class Marching:
    """How groups are sent, until the player changes it."""

    formation: Formation | None = None
    together: bool = False


class Orders:
    """One click's worth of orders. With `queue`, they go behind those that the units have."""

    def __init__(self, view: View, units: Units, marching: Marching, *, queue: bool) -> None:
        self._view = view
        self._units = units
        self._marching = marching
        self._queue = queue
        self._movers = units[units.can_move]
        self._workers = units.having("worker")
        self._gatherers = self._workers[self._workers.get("worker", "capacity") > 0]

    def natural(self, target: Target) -> CommandResult:
        """Give the order that a right click on the target means."""
        units = self._units
        friend = target.friend
        if not self._movers and units.having("production") and not (target.enemy and units.armed.any()):
            return self.rally(target)
        if target.item and units.item_slots.any():
            return units.pick_up(target.item, queue=self._queue)
        if target.field and self._gatherers:
            self._walk(units - self._gatherers, target)
            return self.gather(target)
        if target.enemy and units.armed.any():
            return self.attack(target)
        if friend and self._workers and _needs_work(friend):
            self._walk(units - self._workers, target)
            return self.repair(target)
        if friend and friend.is_in(self._view.units)[0]:
            if cargo.carriers_among(friend) and cargo.walkers_among(units):
                return self.board(target)
            if len(cargo.carriers_among(units)) == len(units) and cargo.walkers_among(friend):
                return self.load(target)
        return self.move(target)

    def move(self, target: Target) -> CommandResult:
        if not self._movers:
            return CommandResult("That cannot move")
        leader = target.friend
        if leader and leader.speed[0] and not leader.is_in(self._units)[0] and self._movers.speed.all():
            self._movers.follow(leader, queue=self._queue)
        else:
            self._walk(self._movers, target)
        return YES

    def attack(self, target: Target) -> CommandResult:
        if not target.enemy:
            if not self._movers:
                return CommandResult("That cannot move: choose an enemy")
            self._movers.attack_move(target.point, queue=self._queue, **vars(self._marching))
            return YES
        victim = self._view.prefabs[target.enemy.prefab[0]]
        weapons = [self._view.prefabs[name].attack for name in np.unique(self._units.prefab)]
        if not any(weapon and weapon.factor_against(victim, {victim.name, *victim.body.classes}) for weapon in weapons):
            return CommandResult(f"Nothing selected can hit {'aircraft' if victim.body.flying else 'that'}")
        self._units.attack(target.enemy, queue=self._queue)
        return YES

    def patrol(self, target: Target) -> CommandResult:
        if not self._movers:
            return CommandResult("That cannot move")
        self._movers.patrol(target.point, queue=self._queue, together=self._marching.together)
        return YES

    def gather(self, target: Target) -> CommandResult:
        return self._units.gather(target.field or target.point, queue=self._queue)

    def repair(self, target: Target) -> CommandResult:
        if not target.friend or not target.friend.having("building"):
            return CommandResult("Choose a building of your side")
        if not _needs_work(target.friend):
            return CommandResult("That needs no repair")
        return self._units.repair(target.friend, queue=self._queue)

    def rally(self, target: Target) -> CommandResult:
        self._units.rally(target.field or target.point)
        return YES

    def board(self, target: Target) -> CommandResult:
        return cargo.board(self._units, target.friend, queue=self._queue)

    def load(self, target: Target) -> CommandResult:
        return cargo.pick_up(self._units, target.friend)

    def unload(self, target: Target) -> CommandResult:
        """A click on one of the carriers unloads them where they are."""
        is_on_itself = target.friend and target.friend.is_in(cargo.carriers_among(self._units))[0]
        return self._units.unload(None if is_on_itself else target.point, queue=self._queue)

    def cast(self, name: str, target: Target) -> CommandResult:
        """The nearest selected unit that can cast the ability casts it."""
        ability = self._units.abilities[name]
        body = None if ability.target == "point" else target.enemy or target.friend
        if ability.target == "unit" and not body:
            whom = {"enemies": "an enemy", "allies": "a friend", "all": "a unit"}[ability.affects]
            return CommandResult(f"{title_of(name, ability)} was not cast: click on {whom}")
        if ability.target == "unit_or_point" and body and not self._units.check_cast(name, body):
            body = None
        aim = body or target.point
        able = self._units[self._units.can_cast(name, aim)].closest_to(target.point)
        return (able or self._units).cast(name, aim, queue=self._queue)

    def _walk(self, units: Units, target: Target) -> None:
        units.move(target.point, queue=self._queue, **vars(self._marching))


def _needs_work(friend: Units) -> bool:
    return bool(friend.having("building") and (friend.unfinished or friend.health_fraction[0] < 1))
