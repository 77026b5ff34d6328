"""A tower's rule for choosing among the enemies in its range."""

from collections.abc import Iterator, Mapping
from typing import Literal, get_args

from numpy.typing import ArrayLike

from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import saved, setting

Preference = Literal["first", "last", "strongest", "nearest"]
PREFERENCES: tuple[Preference, ...] = get_args(Preference)
FIRST, LAST, STRONGEST, NEAREST = range(len(PREFERENCES))


class Targeting(Component, sparse=True):
    """Lets a weapon choose among the enemies in range by a rule, which its player can change."""

    prefer: Preference = setting(
        "first", "`first` has the least way left to go, `last` the most, and `strongest` the most health"
    )

    rule: int = saved(FIRST, "its preference now", least=FIRST, most=NEAREST, survives_death=True, visible="team")

    def starting_values(self) -> dict[str, ArrayLike]:
        return {**super().starting_values(), "targeting_rule": PREFERENCES.index(self.prefer)}

    def conflicts(self, parts: Mapping[str, Component]) -> Iterator[str]:
        if "attack" not in parts:
            yield "`targeting` chooses a weapon's targets; add an `attack`, or remove it"
