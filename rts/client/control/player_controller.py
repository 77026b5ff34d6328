"""One player's controls: the mode that the next click is in, and the orders that clicks and buttons give."""

from typing import NamedTuple, get_args

import numpy as np

from rts.api.units import Units
from rts.api.view import View
from rts.client.battlefield.visible_units import match
from rts.client.control.building_row import BuildingRow
from rts.client.control.lone_hero import has_lone_hero
from rts.client.control.notices import Notices
from rts.client.control.orders import Marching, Orders, Target, Verb
from rts.client.control.selection import Selection
from rts.client.control.workers import only_builds
from rts.engine.ecs.table import Array
from rts.sim.core.mission_state import Purpose
from rts.sim.core.result import CommandResult
from rts.sim.movement.formations import Formation

MARKER_SECONDS = 0.55
BATCH = 5  # how many shift trains at once
_PING_REACH = 9.0  # tiles; what is this near a ping gives it its purpose


class Marker(NamedTuple):
    """Where an order pointed."""

    point: Array
    is_attack: bool
    age: float = 0.0


class PlayerController:
    """At most one of `aiming`, `casting`, `placing` and `browsing` is set. They lapse when the selection changes."""

    def __init__(self, view: View, selection: Selection, notices: Notices) -> None:
        self.view = view
        self._selection = selection
        self._notices = notices
        self.marching = Marching()
        self.markers: list[Marker] = []
        self.aiming: Verb | None = None
        self.casting: str | None = None
        self.placing: str | None = None
        self.row: BuildingRow | None = None  # while the button that placed a building is still down
        self.browsing = False  # the build menu is open
        self.is_pinging = False  # it needs no selection, so it lapses only when another mode begins
        self.page = 0
        self.has_selected = self.has_attacked = False  # ever, for the hints
        self._is_repeating = False
        self._idle_worker = 0  # the handle that was last gone to

    @property
    def units(self) -> Units:
        """The selected units that take this player's orders. With none, a lone hero takes them."""
        own = self.view.units
        handles = self._selection.handles
        selected = own[match(np.sort(handles), own.handle)[1]] if len(handles) else own[:0]
        return own[own.is_hero] if not selected and self.has_lone_hero else selected

    @property
    def has_lone_hero(self) -> bool:
        return has_lone_hero(self.view)

    @property
    def wants_point(self) -> bool:
        return bool(self.aiming or self.casting or self.placing)

    def set_mode(
        self,
        *,
        aiming: Verb | None = None,
        casting: str | None = None,
        placing: str | None = None,
        browsing: bool = False,
    ) -> None:
        self.aiming = aiming
        self.casting = casting
        self.placing = placing
        self.browsing = browsing
        if self.wants_point or browsing:
            self.is_pinging = False
        self.page = 0
        self._is_repeating = False

    def stop_queueing(self) -> None:
        """When shift is released, end the mode that it kept on, or the next click would replace the queue."""
        if self._is_repeating:
            self.set_mode()

    def cancel_mode(self) -> bool:
        """Leave the current mode, and return whether there was one."""
        had_one = self.wants_point or self.browsing or self.row is not None or self.is_pinging
        self.row = None
        self.is_pinging = False
        self.set_mode()
        return had_one

    def update(self, seconds: float) -> None:
        self.markers = [old._replace(age=old.age + seconds) for old in self.markers if old.age < MARKER_SECONDS]
        if not len(self._selection.handles):
            self._select_lone_builder()
        self.has_selected |= bool(len(self._selection.handles))
        has_units = len(self._selection.handles) or self.has_lone_hero
        if not has_units or (self.casting and self.casting not in self.units.abilities):
            self.set_mode()

    def point_at(self, point: Array, handle: int | None, *, queue: bool) -> None:
        """Give the order that is waiting for a point, or else the natural one. Shift keeps the mode for another."""
        if not (units := self.units):
            if len(self._selection.handles):
                self._notices.report_result(CommandResult("That is not yours to command"))
            self.set_mode()
            return
        target = Target.at(self.view, point, handle)
        orders = Orders(self.view, units, self.marching, queue=queue)
        if self.placing:
            # A tower defence's builder is always in hand, so a new building must not drop the row that it is on.
            is_queued = queue or all(only_builds(self.view.prefabs[name]) for name in set(units.prefab))
            answer: CommandResult = self.view.build(self.placing, at=point, by=units, queue=is_queued)
        elif self.casting in units.abilities:
            answer = orders.cast(self.casting, target)
        else:
            answer = getattr(orders, self.aiming or "natural")(target)
        if self._notices.report_result(answer):
            thing = None if self.placing or self.casting else target.enemy or target.field
            is_attack = self.aiming == "attack" or bool(target.enemy and not self.wants_point)
            self.markers.append(Marker(thing.center if thing else point, is_attack))
            self._notices.sounds.append("order")
            self.has_attacked |= is_attack
            self._is_repeating = self.wants_point
            if not queue:
                self.set_mode()

    def finish_row(self, pointer: Array) -> None:
        """Order the rest of the row that is being dragged. The first refusal is told."""
        row = self.row
        self.row = None
        if row is None or not (units := self.units):
            return
        answers = [self.view.build(row.name, at=centre, by=units, queue=True) for centre in row.centres(pointer)]
        if refusals := [answer for answer in answers if not answer]:
            self._notices.report_result(refusals[0])

    def choose_ability(self, name: str) -> None:
        """One that needs no target is cast at once. Choosing one for friends twice casts it on its caster."""
        units = self.units
        ability = units.abilities[name]
        able = units[units.can_cast(name)]
        if ability.target == "none":
            self._notices.report_result(units.cast(name))
            self.set_mode()
        elif self.casting == name and ability.affects == "allies" and able:
            self.point_at(able.position[0], int(able.handle[0]), queue=False)
        else:
            self.set_mode(casting=name)

    def learn(self, name: str) -> None:
        if self._notices.report_result(self.units.learn(name)):
            self._notices.sounds.append("order")

    def select_hero(self, handle: int | None = None) -> bool:
        """Select one, by default the next in turn, and return whether it was the selection already."""
        heroes = self.view.units.having("hero")
        before = self._selection.handles.tolist()
        later = _after(heroes, before[0]) if len(before) == 1 else heroes
        hero = (later or heroes)[:1] if handle is None else heroes[heroes.handle == handle]
        return self._select(hero, "No hero of yours is on the field") and before == hero.handle.tolist()

    def train(self, name: str, *, many: bool) -> None:
        if self._notices.report_result(self.view.train(name, at=self.units)):
            for _ in range(BATCH - 1 if many else 0):
                self.view.train(name, at=self.units)

    def upgrade(self, name: str, queue: bool = False) -> None:
        if self._notices.report_result(self.units.upgrade(name, queue=queue)):
            self._notices.sounds.append("order")

    def unload(self, passenger: int) -> None:
        """Let one out. A carrier that is already letting another out does that first."""
        units = self.units
        self._notices.report_result(units.unload(only=passenger, queue=bool(units.doing("unload"))))

    def switch_autocast(self, name: str) -> None:
        units = self.units
        if self._notices.report_result(units.set_autocast(name, not units.autocasts(name).any())):
            self._notices.sounds.append("order")

    def sell(self) -> None:
        if self._notices.report_result(self.units.sell()):
            self._notices.sounds.append("order")

    def cancel_work(self, place: int = -1) -> None:
        self._notices.report_result(self.units.cancel(place))

    def cancel_at(self, handle: int, place: int) -> None:
        """Cancel an item in the queue of one of several selected buildings."""
        units = self.units
        self._notices.report_result(units[units.handle == handle].cancel(place))

    def press(self, name: str) -> None:
        """One of a script's buttons."""
        self._notices.report_result(self.view.press(name))

    def answer(self, question: str, option: str) -> None:
        self._notices.report_result(self.view.answer(option, question=question))

    def ping(self, point: Array) -> None:
        """Near the team's buildings it asks for defence, and near enemies for an attack."""
        me = self.view
        hostile = np.vstack((me.enemies.position, me.enemy_buildings.position, *me.enemy_starts))
        purpose: Purpose = "look"
        if (me.buildings | me.allies.having("building")).within(point, _PING_REACH):
            purpose = "defend"
        elif (np.hypot(*(hostile - point).T) <= _PING_REACH).any():
            purpose = "attack"
        self._notices.report_result(me.ping(point, purpose))
        self.is_pinging = False

    def give(self, ally: str, amount: float, resource: str) -> None:
        if self._notices.report_result(self.view.give(ally, amount, resource)):
            self._notices.post(f"You gave {ally} {amount:,.0f} {resource.replace('_', ' ')}", "gift")

    def turn_page(self) -> None:
        self.page += 1

    def next_formation(self) -> None:
        cycle = (None, *(name for name in get_args(Formation) if name != "loose"))
        self.marching.formation = cycle[(cycle.index(self.marching.formation) + 1) % len(cycle)]

    def toggle_together(self) -> None:
        self.marching.together = not self.marching.together

    def next_idle_worker(self, *, every: bool) -> Units:
        """Select the next idle worker in turn, or all of them, and return what was selected."""
        idle = self.view.workers.idle
        if not every:
            idle = (_after(self.view.workers, self._idle_worker).idle or idle)[:1]
        if self._select(idle, "No worker is idle"):
            self._idle_worker = int(idle.handle[-1])
        return idle

    def select_army(self) -> bool:
        """In a game whose only fighters are its workers, those are the army."""
        workers = self.view.workers
        fighters = workers[workers.armed & (workers.get("worker", "capacity") == 0)]
        return self._select(self.view.army | fighters, "You have no army")

    def _select_lone_builder(self) -> None:
        """With nothing else selected, a tower defence's card offers what can be built."""
        workers = self.view.workers
        if len(workers) == 1 and only_builds(self.view.prefabs[workers.prefab[0]]):
            self._selection.select(workers.handle)

    def _select(self, units: Units, otherwise: str) -> bool:
        if units:
            self._selection.select(units.handle)
            self.set_mode()
        return self._notices.report_result(CommandResult("" if units else otherwise))


def _after(units: Units, handle: int) -> Units:
    """Those that follow the one with this handle, or all of them if it is not among them."""
    places = np.flatnonzero(units.handle == handle)
    return units[int(places[0]) + 1 :] if len(places) else units
