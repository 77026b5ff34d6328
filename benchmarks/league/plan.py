"""A shopping list, as a whole economy."""

from rts import Behaviour, View, setting


class Plan(Behaviour):
    """Go down a list of wants, such as "worker 12", and buy what is missing. It saves up for one that is too dear."""

    channel = "plan"
    may_wait = True
    wants: tuple[str, ...] = setting((), "each a name, and how many to have")
    spare: float = setting(3.0, "the supply to keep free for each base")

    def get_weight(self, me: View) -> float:
        return 0.8

    def execute(self, me: View) -> None:
        depot, base = ("pod", "hive") if me.faction == "swarm" else ("depot", "base")
        bases = len(me.buildings.finished.of_type(base))
        coming = me.supply_cap + 10 * me.pending(depot)
        is_short = coming - me.supply_used < self.spare * bases * min(me.supply_used / 14, 1.7)
        if is_short and coming < me.supply_limit and not self.buy(me, depot):
            return
        for want in self.wants:
            name, count = want.split()
            have = me.count(name)
            if name == base:
                have = sum(site.left > 1200 for site in me.bases) + me.pending(base)
            if have < int(count) and me.is_unlocked(name) and not self.buy(me, name):
                return

    def buy(self, me: View, name: str) -> bool:
        """Order one if there is a place to. It is false if that has to be saved up for."""
        is_unit = name in me.prefabs
        is_building = is_unit and me.prefabs[name].building is not None
        sources = me.army.of_type({"goliath": "scarab", "trapjaw": "mite", "bloater": "quill"}.get(name, "field"))
        sources = sources[~sources.morphing & ~sources.nearest_enemy.exists]
        if not (is_building or sources or me.producers(name, free=True)):
            return True
        site = next((site for site in me.expansions if not site.owner and site.amount > 2000), None)
        if name in ("base", "hive") and site is None:
            return True
        if me.credits < me.price(name)["credits"]:
            return False
        if name in ("base", "hive"):
            me.build(name, near=site)
        elif name in ("turret", "thorn") and me.bases:
            towers = me.buildings.of_type(name)
            bare = min(reversed(me.bases), key=lambda base: len(towers.within(base.building.center, 9)))
            me.build(name, near=bare.building.center)
        elif is_building:
            me.build(name)
        elif sources:
            sources[:1].upgrade(name)
        elif is_unit:
            me.train(name)
        else:
            me.research(name)
        return True
