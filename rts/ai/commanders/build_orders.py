"""Build orders: which buildings come first. With several openings, the seed picks one for each match."""

from rts import BuildingToBuild, TechTree, View, saved, setting
from rts.ai.commanders.army_queries import enemy_bases, inland
from rts.ai.commanders.economy import are_busy
from rts.ai.commanders.forces import census
from rts.ai.commanders.purchases import order
from rts.ai.commanders.roles import has_gatherers, own_build_order, own_extra_buildings
from rts.ai.commanders.tech import Saver, can_put_up

Step = tuple[int, BuildingToBuild]
_USUAL = ["barracks", "factory", "lab", "factory", "barracks"]
_WORKERS_FIRST = 13  # it hurries nothing until it has this many


class Develop(Saver):
    """Put up each building of a plan as the workers reach its number, and more of whatever cannot keep up.

    The plan is `order`, or one of the `openings` that its faction can build. It replaces what falls.
    """

    order: list[BuildingToBuild] = setting(_USUAL, "first to last; if you change it, `openings` are not used")
    workers: list[int] = setting([7, 11, 13, 18, 21], "how many workers it wants before each of them")
    openings: dict[str, list[Step]] = setting({}, "plans for the seed to pick from, by name: `[workers, building]`")
    hurries: list[BuildingToBuild] = setting([], "what to put up out of turn, if the enemy buys technology on one base")
    forward: int = setting(0, "how many of the first buildings it puts up on the way to the enemy")
    forward_share: float = setting(0.62, "and how far along that way", most=1)
    extra: list[BuildingToBuild] = setting(
        ["factory", "barracks", "refinery"], "what to add when all are busy and credits pile up"
    )
    rich: float = setting(450.0, "the credits at which they have")
    most_extra: int = setting(7, "never more than this many of each")
    weight = 0.66

    opening: str = saved("", "the one that the seed picked")

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        own = {
            title: steps
            for title, steps in self.openings.items()
            if self.order == _USUAL and not any(tree.is_foreign(name) for _, name in steps)
        }
        changes: dict[str, object] = {"openings": own, "extra": own_extra_buildings(tree, self.extra)}
        changes["hurries"] = [name for name in self.hurries if not tree.is_foreign(name)]
        named = self.order[: len(self.workers)]
        plan = own_build_order(tree, named)
        if not own and plan != list(enumerate(named)):
            changes["order"] = [name for _, name in plan]
            changes["workers"] = [self.workers[place] if has_gatherers(tree) else 0 for place, _ in plan]
        return changes

    def on_start(self, me: View) -> None:
        if titles := list(self.openings):
            self.opening = titles[int(me.roll("opening") * len(titles))]

    def wish(self, me: View) -> str | None:
        workers = len(me.workers)
        credits = me.credits
        wanted: dict[str, int] = {}
        for needed, name in self._plan():
            wanted[name] = wanted.get(name, 0) + 1
            is_due = workers >= needed or credits >= 2 * self.rich
            if is_due and me.count(name) < wanted[name] and can_put_up(me, name):
                return name
        for name in self.hurries if workers >= _WORKERS_FIRST else ():
            if not me.count(name) and _has_technology_first(me) and can_put_up(me, name):
                return name
        for name in self.extra if credits >= self.rich else ():
            has_room = me.count(name) < self.most_extra and me.pending(name) < credits // self.rich
            if has_room and can_put_up(me, name) and are_busy(me.buildings.finished.of_type(name)):
                return name
        return None

    def buy(self, me: View, name: str) -> object:
        begun = sum(map(me.count, {name for _, name in self._plan()}))
        way = me.path(me.start, me.enemy_start) if begun < self.forward else ()
        if len(way) and me.build(name, near=way[int(self.forward_share * (len(way) - 1))]):
            return True
        return order(me, name, inland(me, me.start, 6 if me.prefabs[name].attack else 2))

    def _plan(self) -> list[Step]:
        return self.openings.get(self.opening) or list(zip(self.workers, self.order, strict=False))


def _has_technology_first(me: View) -> bool:
    """Whether the enemy has shown one base, and a second kind of building that trains or unlocks soldiers."""
    known = me.enemy_buildings
    prefabs = (me.prefabs[name] for name in census(known[known.owner != ""]))
    works = [prefab for prefab in prefabs if not (prefab.dropoff or prefab.supply or prefab.attack)]
    return len(works) > 1 and enemy_bases(me) <= 1
