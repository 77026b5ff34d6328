"""Places of note on the map. Each is a point `(x, y)`, and will do wherever one is wanted."""

from typing import Self

from rts.content.validation import Point


class Place(tuple[float, float]):
    """A point with facts about it. To keep one in a `saved()` field, keep its `position`."""

    def __new__(cls, position: Point, **facts: object) -> Self:
        place = super().__new__(cls, position)
        vars(place).update(facts)
        return place

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a place's {name!r} cannot be changed")

    def __repr__(self) -> str:
        facts = "".join(f", {name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({self.position}{facts})"

    @property
    def position(self) -> Point:
        return self[0], self[1]


class Expansion(Place):
    """The best site for a base beside a group of fields."""

    distance: float
    """The walk from the player's start; infinite if there is no way."""
    owner: str
    """The player who is known to have a drop-off there, or the team mate who has ordered one; "" for nobody."""
    fields: int
    """How many it has."""
    amount: float
    """What they held when the team last saw them."""
    resources: tuple[str, ...]


class Choke(Place):
    """The middle of a narrow place between two wider areas."""

    width: float


class Ramp(Place):
    """The middle of a place where walkers can change height."""

    top: Point
    bottom: Point
