"""Spending that pays later. Each of these saves up: it holds the price back from whatever weighs less."""

from abc import abstractmethod

from rts import Behaviour, ResearchToBuy, SupplyToAdd, TechTree, Units, View, saved, setting
from rts.ai.commanders.army_queries import BASE, army_supply, around, fighters, inland, on_beat
from rts.ai.commanders.purchases import lacks_other_resource, order
from rts.ai.commanders.roles import own_research, own_supply

_WHILE_RICH = 0.45  # the share of the usual army that is worth improving, with credits that would lie idle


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
    may_rest = True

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
        has_income = me.can_afford(name) or me.workers.doing("gather")
        if not has_income or (me.save_for(name) and not self.buy(me, name)):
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

    def buy(self, me: View, name: str) -> object:
        return order(me, name, inland(me, me.start, -2))


class Research(Saver):
    """Buy each upgrade once the army is so large that improving it does more than adding to it."""

    order: list[ResearchToBuy] = setting(["weapons_1", "armour_1", "weapons_2", "armour_2"], "what to research")
    army: float = setting(21.0, "the army supply that it wants for the first")
    growth: float = setting(11.0, "and how much more for each later one")
    rich: float = setting(0.0, "if above 0, the unspent credits at which a much smaller army will do")

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"order": own_research(tree, self.order)}

    def wish(self, me: View) -> str | None:
        share = _WHILE_RICH if 0 < self.rich <= me.credits else 1.0
        for place, name in enumerate(self.order):
            if not me.count(name):
                needed = share * (self.army + place * self.growth)
                is_worth_it = army_supply(me) >= needed and me.producers(name, free=True)
                return name if is_worth_it and me.is_unlocked(name) and not lacks_other_resource(me, name) else None
        return None

    def buy(self, me: View, name: str) -> object:
        return me.research(name)


class Hasten(Behaviour):
    """Send more hands to a foundation that is far from done. It takes no more work in all, and pays off sooner."""

    seconds: float = setting(14.0, "the work that it gives each worker", above=0)
    tower_seconds: float = setting(0.0, "if above 0, the work that it gives each on a tower, which cannot wait")
    every: float = setting(3.0, "seconds between rounds of the foundations")
    may_wait = True

    looks_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.5 * (me.time >= self.looks_at and on_beat(me, 1) and bool(me.buildings.unfinished))

    def execute(self, me: View) -> None:
        self.looks_at = me.time + self.every
        sites = me.buildings.unfinished
        is_cancelled = sites.get("building", "progress") < 0  # it is still there until the end of the tick
        sites = sites[~sites.get("building", "grows").astype(bool) & ~is_cancelled]
        busy = me.workers.doing("repair").destination
        for site in sites:
            left = site.get("cost", "time")[0] * (1 - site.get("building", "progress")[0])
            seconds = (site.armed[0] and self.tower_seconds) or self.seconds
            lacking = max(round(left / seconds), 1) - (busy == site.position).all(axis=1).sum()
            if lacking > 0 and site.since_hit[0] > self.every and (site.armed[0] or not _is_watched(me, site)):
                me.workers.doing("gather").repair(site, count=min(int(lacking), len(me.workers) // 4 + 1))


def _is_watched(me: View, site: Units) -> bool:
    """Whether enemy soldiers are near enough to shoot whoever comes to help."""
    return bool(fighters(around(me.enemies, site.center, BASE)).armed.any())
