"""Spending that pays later. Each of these saves up: it goes on winning, so that what weighs less cannot spend."""

from abc import abstractmethod

from rts import Behaviour, BuildingToBuild, ResearchToBuy, SupplyToAdd, TechTree, View, saved, setting
from rts.ai.commanders.army_queries import army_supply, inland, on_beat
from rts.ai.commanders.economy import Expand, are_busy, home_fields
from rts.ai.commanders.enemy_model import LOOKING, Watcher
from rts.ai.commanders.purchases import lacks_other_resource, order
from rts.ai.commanders.roles import has_gatherers, own_build_order, own_extra_buildings, own_research, own_supply


def can_put_up(me: View, name: str) -> bool:
    """Whether it lacks nothing for a prefab but the credits."""
    if not me.is_unlocked(name) or lacks_other_resource(me, name):
        return False
    if not me.prefabs[name].building:
        return bool(me.producers(name))
    return any(p.worker and name in p.worker.builds and me.count(p.name) for p in me.prefabs.values())


class Saver(Behaviour):
    """A behaviour that wants one thing at a time, and buys it as soon as it has the credits."""

    weight: float = setting(0.6, "while it saves up")

    rests_until: float = saved(0.0)

    @abstractmethod
    def wish(self, me: View) -> str | None:
        """What it wants now."""

    def buy(self, me: View, name: str) -> object:
        """Order it, and return the answer."""
        return order(me, name, inland(me, me.start, 2))

    def get_weight(self, me: View) -> float:
        return self.weight * (me.time >= self.rests_until and self.wish(me) is not None)

    def execute(self, me: View) -> None:
        if not (name := self.wish(me)):
            return
        if not (self.buy(me, name) if me.can_afford(name) else me.workers.doing("gather")):
            self.rests_until = me.time + 15  # there is no room for it, or no income to save


class KeepSupply(Saver):
    """Keep enough supply free for all that its buildings could train while the next depot goes up."""

    building: SupplyToAdd = setting("depot", "what to build, or to train if it is a unit")
    spare: float = setting(0.17, "the share of the cap to keep free")
    most: float = setting(18.0, "and the most supply that this comes to")
    weight = 0.8

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"building": own_supply(tree, self.building)}

    def wish(self, me: View) -> str | None:
        gives = me.prefabs[self.building].supply
        cap = me.supply_cap + me.pending(self.building) * (gives.provides if gives else 0)
        is_short = gives and cap < me.supply_limit and cap - me.supply_used <= min(self.spare * cap + 1, self.most)
        return self.building if is_short and can_put_up(me, self.building) else None


class Develop(Saver):
    """Put up each building of a plan as the workers reach its number, and more of whatever cannot keep up."""

    order: list[BuildingToBuild] = setting(["barracks", "factory", "lab", "factory", "barracks"], "first to last")
    workers: list[int] = setting([7, 11, 13, 18, 21], "how many workers it wants before each of them")
    extra: list[BuildingToBuild] = setting(
        ["factory", "barracks", "refinery"], "what to add when all are busy and credits pile up"
    )
    rich: float = setting(450.0, "the credits at which they have")
    most_extra: int = setting(7, "never more than this many of each")
    weight = 0.66

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        changes: dict[str, object] = {"extra": own_extra_buildings(tree, self.extra)}
        named = self.order[: len(self.workers)]
        plan = own_build_order(tree, named)
        if plan != list(enumerate(named)):
            changes["order"] = [name for _, name in plan]
            changes["workers"] = [self.workers[place] if has_gatherers(tree) else 0 for place, _ in plan]
        return changes

    def wish(self, me: View) -> str | None:
        workers = len(me.workers)
        credits = me.credits
        for place, (name, needed) in enumerate(zip(self.order, self.workers, strict=False)):
            is_due = workers >= needed or credits >= 2 * self.rich
            if is_due and me.count(name) <= self.order[:place].count(name) and can_put_up(me, name):
                return name
        for name in self.extra if credits >= self.rich else ():
            has_room = me.count(name) < self.most_extra and me.pending(name) < credits // self.rich
            if has_room and can_put_up(me, name) and are_busy(me.buildings.finished.of_type(name)):
                return name
        return None


class Research(Saver):
    """Buy each upgrade once the army is so large that improving it does more than adding to it."""

    order: list[ResearchToBuy] = setting(["weapons_1", "armour_1", "weapons_2", "armour_2"], "what to research")
    army: float = setting(21.0, "the army supply that it wants for the first")
    growth: float = setting(11.0, "and how much more for each later one")

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"order": own_research(tree, self.order)}

    def wish(self, me: View) -> str | None:
        for place, name in enumerate(self.order):
            if not me.count(name):
                is_worth_it = army_supply(me) >= self.army + place * self.growth and me.producers(name, free=True)
                return name if is_worth_it and me.is_unlocked(name) and not lacks_other_resource(me, name) else None
        return None

    def buy(self, me: View, name: str) -> object:
        return me.research(name)


class Settle(Expand, Watcher):
    """`Expand`, but only while its army should hold off the enemy's, or its fields are running out."""

    dares: float = setting(0.8, "the odds that it wants first; less, if the enemy has more bases", most=1)
    reserve: float = setting(3000.0, "with fewer credits than this left in its fields, it expands whatever the odds")
    army = 0.0
    every = 4.0
    weight = 0.72

    def get_weight(self, me: View) -> float:
        return LOOKING if me.time >= self.plans_at and me.workers else super().get_weight(me)

    def plan(self, me: View) -> tuple[float, ...]:
        self.look(me)
        is_behind = len(me.enemy_buildings.of_type(self.building)) > me.count(self.building) * len(me.enemy_starts)
        is_safe = self.safety(me) >= self.dares - 0.3 * is_behind - 0.1 * bool(self.site)
        return super().plan(me) if is_safe or home_fields(me, finished=False).amount.sum() < self.reserve else ()


class Hasten(Behaviour):
    """Send more hands to a foundation that is far from done. It takes no more work in all, and pays off sooner."""

    seconds: float = setting(14.0, "the work that it gives each worker", above=0)
    every: float = setting(3.0, "seconds between rounds of the foundations")

    looks_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.5 * (me.time >= self.looks_at and on_beat(me, 1) and bool(me.buildings.unfinished))

    def execute(self, me: View) -> None:
        self.looks_at, busy = me.time + self.every, me.workers.doing("repair").destination
        for site in me.buildings.unfinished:
            left = site.get("cost", "time")[0] * (1 - site.get("building", "progress")[0])
            lacking = max(round(left / self.seconds), 1) - (busy == site.position).all(axis=1).sum()
            if lacking > 0 and site.since_hit[0] > self.every:
                me.workers.doing("gather").repair(site, count=min(int(lacking), len(me.workers) // 4 + 1))
