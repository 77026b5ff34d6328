"""Factions, and the openings that players start with."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated

from rts.content.resources import Amounts, OtherResources
from rts.content.tech_tree import TechTree
from rts.content.validation import Count, PrefabName, name_of, table_of
from rts.engine.ecs.schema import Definition, setting

if TYPE_CHECKING:
    from rts.content.prefabs import Prefab
    from rts.sim.core.stats import Research

DEFAULT_FACTION = "union"

FactionName = Annotated[str, name_of("faction")]


class Opening(Amounts):
    """What a player gets at its start."""

    units: dict[PrefabName, Count] = setting({}, "how many of each prefab")


class Faction(Definition):
    """`[factions.NAME]`: a side that a seat can play. It has whatever its opening can build and train."""

    opening: Annotated[Opening, table_of(Opening)] = setting(doc="such as `{ credits = 200, units = { camp = 1 } }`")
    title: str = setting("", "default: its name")

    def conflicts(self, prefabs: Mapping[str, "Prefab"], research: Mapping[str, "Research"]) -> Iterator[str]:
        """Yield each reason why its opening can never work."""
        start = [name for name, count in self.opening.units.items() if count]
        can_morph = any("morph" in prefabs[name].parts for name in start)
        if not can_morph and not TechTree(prefabs, research, start).prefabs:
            yield (
                "nothing here can train or build anything that is unlocked; add a prefab with "
                "`production = { trains = [...] }` or `worker = { builds = [...] }`"
            )


class SceneOpening(Definition):
    """What the players get at their start. A seat that names a faction gets that faction's opening."""

    faction: FactionName | None = setting(
        None, "the faction of the seats that name none; with it, the keys below change the factions' openings"
    )
    credits: float | None = setting(None, "default: the faction's, or 0")
    resources: OtherResources = setting({}, "other resources, which can also be written as `gas = 10`")
    units: dict[PrefabName, Count] = setting({}, "how many of each prefab; another faction's seats do not get them")
    shuffle: bool = setting(False, "the seed turns the players round the map's starts, so that none has the better one")

    def for_seat(self, faction: str | None, factions: Mapping[str, Faction], *, has_all_units: bool) -> Opening:
        """The opening of a seat that plays a faction, or none. With `has_all_units`, `units` replaces the faction's."""
        if faction is None or faction not in factions:
            return Opening(credits=self.credits or 0.0, resources=self.resources, units=self.units)
        own = factions[faction].opening
        if self.faction is None:
            return own
        units = own.units
        if faction == self.faction:
            units = self.units if has_all_units else {**own.units, **self.units}
        credits = own.credits if self.credits is None else self.credits
        return Opening(credits=credits, resources={**own.resources, **self.resources}, units=units)
