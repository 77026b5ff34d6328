"""Resources as files name them. Every scene has credits, and `resources = ["gas"]` adds more."""

import re
from collections.abc import Iterator
from typing import Annotated

from rts.content.diagnostics import CREDITS, Diagnostics, SourceLocation
from rts.content.validation import BY_NAME, INVALID, Amount, ReadWith, ResourceName, read, read_value, takes_amounts
from rts.engine.ecs.schema import Definition, Schema, is_built_in, setting

MOST_RESOURCES = 64

OtherResources = Annotated[dict[ResourceName, Amount], BY_NAME]
"""The type of a `resources` setting that stands beside a `credits`. An entry can stand there too: `gas = 10`."""


class Amounts(Definition):
    """Some of each resource, such as `{ credits = 50, gas = 10 }`."""

    credits: float = setting(0.0, "credits")
    resources: OtherResources = setting({}, "other resources, which can also be written beside it, as `gas = 10`")

    @property
    def by_name(self) -> dict[str, float]:
        """The amounts that are not 0."""
        return {name: amount for name, amount in {CREDITS: self.credits, **self.resources}.items() if amount}


def _read_reward(raw: object, location: SourceLocation, diagnostics: Diagnostics) -> object:
    if isinstance(raw, dict):
        return read(Amounts, raw, location, diagnostics) or INVALID
    return read_value(Amounts.declared[CREDITS], raw, location, diagnostics)


Reward = Annotated[float | Amounts, ReadWith(_read_reward)]
"""A number of credits, or a table of amounts."""


def resource_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def name_problems(name: str) -> Iterator[str]:
    """Why a resource cannot have this name. It must not be a key already in any table that takes amounts by name."""
    if not re.fullmatch(r"[^\W\d]\w*", name):
        yield f"a resource's name should be one word of letters, digits and underscores, not {name!r}"
    for table in _subclasses(Definition):
        if takes_amounts(table) and name in table.declared and name != CREDITS:
            yield f"{name!r} is already a key beside `credits` in some tables; give the resource another name"
            return


def _subclasses(cls: type[Schema]) -> Iterator[type[Schema]]:
    """The game's own classes that descend from this one."""
    for child in filter(is_built_in, cls.__subclasses__()):
        yield child
        yield from _subclasses(child)
