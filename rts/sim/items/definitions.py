"""What a designer writes: items, and the components that carry, sell, deliver and drop them."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

import pydantic

from rts.content.effects import Effects, on_nobody, wrong_levels
from rts.content.resources import Amounts
from rts.content.validation import AbilityName, ItemName, table_of, tables_of
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Definition, saved, setting
from rts.sim.abilities.definitions import Ability, Buff

MOST_SLOTS = 9
HERO_SLOTS = 6
MOST_CHARGES = 1_000_000
_MOST_PARTS = 100  # of one recipe, counting the parts' own parts
_MOST_UPGRADES = 200


class ItemCost(Amounts):
    """What an item costs, such as `{ credits = 300 }`. For one with a recipe, this is on top of its parts."""

    sell: float = setting(0.5, "the share of its whole price that selling it returns", most=1)


class Upgrade(Definition):
    """What an item adds to one ability, for a unit that has both."""

    ability: AbilityName = setting(doc="the one that it improves")
    description: str = setting("", "for the tooltips")
    effects: Effects = setting([], "they land on the cast's target or point, at the ability's level")
    cooldown: float = setting(1.0, "a factor on the ability's cooldown")


class Item(Buff):
    """A buff that lasts while it is carried. An ability that it `grants` is its active."""

    stacks: int = setting(MOST_SLOTS, "how many of them count on one unit", least=1, most=MOST_SLOTS)
    stacking: Literal["separate"] = setting("separate", "each one that is carried is a stack of its own")
    cost: Annotated[ItemCost | None, table_of(ItemCost)] = setting(None, "with no cost and no recipe, it is not sold")
    recipe: list[ItemName] = setting([], "the items that it is made of; buying it pays for those that are missing")
    charges: int = setting(0, "how many casts of its active use it up; 0 is never", most=MOST_CHARGES)
    upgrades: Annotated[list[Upgrade], tables_of(Upgrade, _MOST_UPGRADES)] = setting([], "see `upgrades`")
    drops_on_death: bool = setting(False, "even a hero that will come back leaves it where it falls")
    category: str = setting("", "the shop's heading that it is listed under")

    @property
    def active(self) -> str | None:
        """The ability that using it casts."""
        return self.grants[0] if self.grants else None

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from ((key, message) for key, message in super().validate() if not key.startswith("upgrades"))
        if self.seconds is not None:
            yield "seconds", "an item lasts for as long as it is carried; remove this, or have its active give a buff"
        if self.charges and not self.grants:
            yield "charges", "nothing would use them up; give the item an ability with `grants`"

    def conflicts(self, abilities: Mapping[str, Ability], buffs: Mapping[str, Buff]) -> Iterator[tuple[str, str]]:
        yield from super().conflicts(abilities, buffs)
        for index, upgrade in enumerate(self.upgrades):
            if not (ability := abilities.get(upgrade.ability)):
                continue
            key = f"upgrades[{index}]."
            if ability.is_passive:
                yield key + "ability", f"{upgrade.ability!r} is never cast; use the item's own `triggers` or stats"
            yield from ((key + inner, message) for inner, message in wrong_levels(upgrade, ability.levels))
            cause = "that ability is cast at a point" if ability.target == "point" else ""
            yield from on_nobody(key + "effects", upgrade.effects, cause)

    def recipe_fault(self, name: str, items: Mapping[str, "Item"]) -> str | None:
        """What is wrong with the recipe of this item, which has that name among the scene's items."""
        for part in self.recipe:
            if part != name and part in items and items[part].charges:
                return f"{part!r} has charges, and so cannot be a part; remove it from the recipe"
        chains = [[name, part] for part in self.recipe]
        for _ in range(_MOST_PARTS):
            if not chains:
                break
            *wholes, part = chain = chains.pop(0)
            if part == name:
                return f"this recipe needs itself: {' -> '.join(chain)}; remove one of those parts"
            if part in items and part not in wholes:  # a cycle further down is reported there
                chains += [[*chain, inner] for inner in items[part].recipe]
        return f"with its parts' parts, a recipe can have {_MOST_PARTS} at most" if chains else None


class Inventory(Component, sparse=True):
    """Lets a unit carry items. A hero that lacks this has six slots."""

    slots: int = setting(HERO_SLOTS, "how many items it can carry", most=MOST_SLOTS)
    items: list[ItemName] = setting([], "those that it starts with")

    def validate(self) -> Iterator[tuple[str, str]]:
        if len(self.items) > self.slots:
            yield "items", f"these are {len(self.items)} items, and `slots` is {self.slots}; list fewer, or raise it"


class Shop(Component, sparse=True):
    """Sells items to its own team, or to everyone if nobody owns it. A scene with none sells them anywhere."""

    range: float = setting(6.0, "how near a customer has to be, in tiles from its centre", most=4096)
    sells: list[ItemName] = setting([], "default: every item that has a price")


class Courier(Component, sparse=True):
    """Brings its team's heroes what they have bought from afar. If it dies, its load is back at the shop."""

    respawn: float = setting(30.0, "seconds until it is back where it first stood; 0 is never")

    home: tuple[float, float] = saved((0.0, 0.0), "where it waits")

    def conflicts(self, parts: Mapping[str, Component]) -> Iterator[str]:
        if "navigation" not in parts:
            yield "a courier has to move; add `navigation`"
        if "hero" in parts:
            yield "a hero cannot be a courier; remove `hero` or `courier`"


class Loot(Component, sparse=True):
    """What a unit leaves on the ground when it dies."""

    items: dict[ItemName, Annotated[float, pydantic.Field(ge=0, le=1)]] = setting(
        {}, "the chance of each, from 0 to 1, as in `{ salve = 0.5 }`"
    )
    one_of: list[ItemName] = setting([], "it also leaves one of these, drawn at random")
