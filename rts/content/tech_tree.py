"""All that a player can come to have, worked out from the prefabs that it starts with."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rts.content.prefabs import Prefab
    from rts.sim.core.stats import Research
    from rts.sim.economy.accounts import Cost


class TechTree:
    """What some starting prefabs can train, build and research, directly or through what they make."""

    def __init__(
        self,
        prefabs: Mapping[str, "Prefab"],
        research: Mapping[str, "Research"],
        start: Iterable[str],
        of_factions: Collection[str] = (),
    ) -> None:
        """`of_factions` has the names of all that any of the scene's factions can have."""
        self.all_prefabs = prefabs
        """Every prefab of the scene, whether or not the player can have it."""
        self._research = research
        self._of_factions = of_factions
        self.start = [name for name in dict.fromkeys(start) if name in prefabs]
        self._needs: dict[str, list[str]] = {}  # by item, earliest first: its first maker, and its prerequisites
        self._explore()
        self.prefabs = [prefabs[name] for name in self._needs if name in prefabs]
        """Those that it can train or build, the earliest and then the cheapest first."""
        self.research = [name for name in self._needs if name not in prefabs]
        """That which it can buy, in the same order."""
        self.morphs = self._reachable_morphs()
        """The units that it can get only by paying for a morph, each with the unit that becomes it."""

    def __contains__(self, name: object) -> bool:
        """Whether it can ever train, build or research this."""
        return name in self._needs

    @property
    def names(self) -> set[str]:
        """All that it starts with or can get."""
        return {*self.start, *self._needs}

    def is_foreign(self, name: str) -> bool:
        """Whether this belongs to another faction, and not to this one."""
        return name in self._of_factions and name not in self._needs and name not in self.start

    def cost(self, name: str) -> "Cost | None":
        return self.all_prefabs[name].cost if name in self.all_prefabs else self._research[name].full_cost

    def price(self, name: str) -> float:
        """What something costs, with all its resources added up."""
        cost = self.cost(name)
        return cost.credits + sum(cost.resources.values()) if cost else 0.0

    def steps_to(self, name: str) -> list[str]:
        """All that it has to get before something, in an order that works, and then that thing itself."""
        needed = {name}
        for item in reversed(self._needs):
            if item in needed:
                needed.update(other for other in self._needs[item] if other not in self.start)
        return [item for item in self._needs if item in needed]

    def _explore(self) -> None:
        had = set(self.start)
        newest = self.start
        offered: dict[str, str] = {}  # what is on offer and not yet unlocked, with its first maker
        while newest:
            for maker in newest:
                for name in self._offers(maker):
                    if name not in self._needs:
                        offered.setdefault(name, maker)
            newest = sorted((name for name in offered if had.issuperset(self._requires(name))), key=self.price)
            for name in newest:
                self._needs[name] = [offered.pop(name), *self._requires(name)]
            had.update(newest)

    def _reachable_morphs(self) -> dict[str, str]:
        had = self.names
        sources = [name for name in (*self.start, *self._needs) if name in self.all_prefabs]
        found: dict[str, str] = {}
        for source in sources:  # the list grows, since what a unit becomes may morph again
            morph = self.all_prefabs[source].parts.get("morph")
            for name in getattr(morph, "to", ()):
                is_unit = name in self.all_prefabs and not self.all_prefabs[name].building
                if is_unit and name not in had and name not in found and had.issuperset(self._requires(name)):
                    found[name] = source
                    sources.append(name)
        return found

    def _offers(self, maker: str) -> list[str]:
        prefabs = self.all_prefabs
        prefab = prefabs.get(maker)
        offers = []
        if prefab and prefab.production:
            offers += [name for name in prefab.production.trains if name in prefabs and not prefabs[name].building]
            offers += [name for name in prefab.production.researches if name in self._research]
        if prefab and prefab.worker:
            offers += [name for name in prefab.worker.builds if name in prefabs and prefabs[name].building]
        return offers

    def _requires(self, name: str) -> list[str]:
        cost = self.cost(name)
        return cost.requires if cost else []
