"""Stock behaviours for commanders: the economy and the base."""

import numpy as np

from rts import (
    Array,
    Behaviour,
    BuildingToBuild,
    KnownStructures,
    ResearchToBuy,
    SupplyToAdd,
    TechTree,
    Units,
    UnitToTrain,
    View,
    consider,
    ramp,
    saved,
    setting,
)
from rts.ai.commanders.purchases import can_order, lacks_other_resource, order
from rts.ai.commanders.roles import (
    has_gatherers,
    own_build_order,
    own_extra_buildings,
    own_research,
    own_supply,
    own_worker,
)
from rts.ai.commanders.work_crews import crews

HOME_RADIUS = 11.0  # the fields this near a drop-off are its own
_UNDER_FIRE = 9.0  # workers keep off a field that an enemy is this near


def home_fields(me: View, *, finished: bool = True) -> KnownStructures:
    """The fields that the player has a drop-off beside."""
    fields = me.fields
    depots = me.buildings.having("dropoff")
    places = (depots.finished if finished else depots).position
    return fields[(np.square(fields.position[:, None] - places).sum(axis=2) <= HOME_RADIUS**2).any(axis=1)]


def are_busy(buildings: Units) -> bool:
    return bool(buildings.having("production").queue_length.all())


def toward(start: Array | tuple[float, ...], goal: Array | tuple[float, ...], distance: float) -> Array:
    """The point that lies a distance along the way from one point to another."""
    way = np.subtract(goal, start)
    return start + way * (distance / max(np.sqrt(np.square(way).sum()), 1.0))


class Gather(Behaviour):
    """Put idle workers on the least busy fields, and now and then move some from crowded fields to free ones.

    With several resources, it shares the workers out by the prices of what is on offer, and by what has piled up.
    """

    per_field: float = setting(2.0, "how many workers keep a field busy", above=0)
    review_every: float = setting(15.0, "seconds between looks at the crowding")

    reviews_at: float = saved(0.0)
    has_fields: bool = saved(True)

    def get_weight(self, me: View) -> float:
        if self.has_fields and me.workers.idle:
            return 0.9 * consider(idle_workers=True)
        return 0.6 * consider(review_due=me.time >= self.reviews_at and bool(me.workers))

    def execute(self, me: View) -> None:
        self.reviews_at = me.time + self.review_every
        fields = home_fields(me) or me.fields.closest_to(me.start)
        if enemies := me.enemies:
            danger = enemies.position[enemies.armed & ~enemies.has("worker")]
            is_safe = (np.square(fields.position[:, None] - danger).sum(axis=2) > _UNDER_FIRE**2).all(axis=1)
            fields = fields[is_safe] or fields
        self.has_fields = bool(fields) and bool(me.workers.get("worker", "capacity").any())
        if not self.has_fields:
            return
        if len(me.resource_names) == 1:
            self._spread(me, fields, me.workers)
            return
        for own_fields, crew in crews(me, fields, self.per_field):
            is_there = (crew.destination[:, None] == own_fields.position).all(axis=2).any(axis=1)
            self._send(me, crew[~is_there] | crew.idle, own_fields)
            self._spread(me, own_fields, crew)

    def _spread(self, me: View, fields: KnownStructures, crew: Units) -> None:
        crowd = me.workers_at(fields)
        spare = crew.idle
        if not spare and crowd.min() < self.per_field:
            busy = crew.doing("gather")
            at_home = (busy.destination[:, None] == fields.position).all(axis=2)
            is_surplus = (at_home & (at_home.cumsum(axis=0) > self.per_field)).any(axis=1)
            room = int(np.maximum(np.ceil(self.per_field) - crowd, 0).sum())
            spare = busy[~at_home.any(axis=1)] | busy[is_surplus][:room]
        self._send(me, spare, fields)

    def _send(self, me: View, workers: Units, fields: KnownStructures) -> None:
        for worker in workers[:6]:
            crowd = me.workers_at(fields)
            worker.gather(fields[(crowd < self.per_field) | (crowd == crowd.min())])


class TrainWorkers(Behaviour):
    """Train workers until the fields are busy."""

    worker: UnitToTrain = setting("worker", "what to train")
    per_field: float = setting(2.2, "how many to have for each field beside a base")
    spare: int = setting(1, "and how many more, for building and for the next base")
    most: int = setting(40, "never more than this")
    saves: bool = setting(False, "it holds a worker's price back from whatever weighs less")
    may_wait = True

    wanted: float = saved(0.0)
    reviews_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"worker": own_worker(tree, self.worker)}

    def get_weight(self, me: View) -> float:
        if not consider(too_few=bool(me.count(self.worker) < self.wanted or me.time >= self.reviews_at)):
            return 0.0
        has_credits = self.saves or me.can_afford(self.worker)
        return 0.75 * consider(credits=has_credits, free_base=me.producers(self.worker, free=True))

    def execute(self, me: View) -> None:
        if me.time >= self.reviews_at:
            self.reviews_at = me.time + 10
            self.wanted = min(self.per_field * len(home_fields(me, finished=False)) + self.spare, self.most)
        while me.count(self.worker) < self.wanted and me.producers(self.worker, free=True):
            if (self.saves and not me.save_for(self.worker)) or not me.train(self.worker):
                break


class AddSupply(Behaviour):
    """Raise the supply cap before it is reached."""

    building: SupplyToAdd = setting("depot", "what to build, or to train if it is a unit")
    spare: float = setting(2.0, "the free supply to keep")
    spare_share: float = setting(0.2, "and this share of the cap besides")
    cooldown = 1.0

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"building": own_supply(tree, self.building)}

    def get_weight(self, me: View) -> float:
        gives = me.prefabs[self.building].supply
        cap = me.supply_cap + me.pending(self.building) * (gives.provides if gives else 0)
        wanted = self.spare + self.spare_share * cap
        is_short = bool(gives) and cap < me.supply_limit and cap - me.supply_used <= wanted
        if not consider(short=is_short) or not consider(can_build=can_order(me, self.building)):
            return 0.0
        return 0.75 + 0.15 * consider(urgency=ramp(cap - me.supply_used, wanted, 0))

    def execute(self, me: View) -> None:
        order(me, self.building, me.start)


class Build(Behaviour):
    """Put up buildings in a set order, and replace those that fall. With credits to spare, add more."""

    order: list[BuildingToBuild] = setting(["barracks", "barracks", "factory", "lab"], "what to build, first to last")
    workers_each: float = setting(5.0, "how many workers it wants for each building in the order")
    extra: list[BuildingToBuild] = setting(["barracks", "factory"], "what to add when all are busy and credits pile up")
    rich: float = setting(450.0, "the credits at which they have")
    most_extra: int = setting(5, "never more than this many of each")
    cooldown = 2.0

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        plan = [name for _, name in own_build_order(tree, self.order)]
        workers_each = self.workers_each
        if len(plan) > len(self.order):  # so that it ends with as many workers as the order would have
            workers_each *= len(self.order) / len(plan)
        if plan != self.order and not has_gatherers(tree):
            workers_each = 0.0
        return {"order": plan, "workers_each": workers_each, "extra": own_extra_buildings(tree, self.extra)}

    def get_weight(self, me: View) -> float:
        choice = self._next(me)
        return 0.7 * consider(wanted=bool(choice), can_build=bool(choice and me.can_build(choice)))

    def execute(self, me: View) -> None:
        if choice := self._next(me):
            bases = me.buildings.having("dropoff")
            guards = me.prefabs[choice].attack and bases
            anchor = bases.closest_to(me.enemy_start).center if guards else me.start
            order(me, choice, toward(anchor, np.divide(me.map_size, 2), 6 if guards else 5))

    def _next(self, me: View) -> str | None:
        wanted: dict[str, int] = {}
        for name in self.order[: int(len(me.workers) / max(self.workers_each, 0.01))]:
            wanted[name] = wanted.get(name, 0) + 1
            if me.count(name) < wanted[name] and me.is_unlocked(name) and not lacks_other_resource(me, name):
                return name
        if me.credits < self.rich:
            return None
        for name in sorted(self.extra, key=me.count):
            has_room = me.count(name) < self.most_extra and not me.pending(name) and me.is_unlocked(name)
            if has_room and are_busy(me.buildings.of_type(name)) and not lacks_other_resource(me, name):
                return name
        return None


class Repair(Behaviour):
    """Send a worker to a foundation that has lost its builder, or to a damaged building that is not under fire."""

    below: float = setting(0.7, "the share of its health at which a building is mended", most=1)
    every: float = setting(8.0, "seconds between rounds of the base")
    may_rest = True

    job: Units | None = saved(None, "the building that it has found")
    looks_at: float = saved(0.0)

    def on_think(self, me: View) -> None:
        if me.time < self.looks_at:
            return
        self.looks_at = me.time + self.every
        buildings = me.buildings
        is_begun = buildings.get("building", "progress") < 1
        needs_builder = ~buildings.get("building", "grows").astype(bool)
        needy = buildings[np.where(is_begun, needs_builder, buildings.health_fraction < self.below)]
        if needy:
            tended = (needy.position[:, None] == me.workers.doing("repair").destination).all(axis=2).any(axis=1)
            self.job = needy[~tended & (needy.since_hit > self.every)][:1]

    def get_weight(self, me: View) -> float:
        return 0.5 * consider(job=bool(self.job and me.workers))

    def execute(self, me: View) -> None:
        if self.job:
            (me.workers.idle | me.workers.doing("gather")).repair(self.job, count=1)
        self.job = None


class Upgrade(Behaviour):
    """Research, in a set order, once there is an army to gain by it."""

    order: list[ResearchToBuy] = setting(["weapons_1", "armour_1", "weapons_2", "armour_2"], "what to research")
    army: int = setting(12, "how many units it wants first")
    may_rest = True

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"order": own_research(tree, self.order)}

    def get_weight(self, me: View) -> float:
        return 0.58 * (consider(army=len(me.army) >= self.army) and consider(can_research=self._next(me) is not None))

    def execute(self, me: View) -> None:
        if choice := self._next(me):
            me.research(choice)

    def _next(self, me: View) -> str | None:
        choice = next((name for name in self.order if not me.count(name)), None)
        return choice if choice and me.producers(choice, free=True) and me.can_train(choice) else None
