"""Resources as files name them. Every scene has credits, and `resources = ["gas"]` adds more."""

import re
from collections.abc import Iterator
from typing import Annotated

from rts.content.diagnostics import CREDITS
from rts.content.validation import BY_NAME, Amount, ResourceName, takes_amounts
from rts.engine.ecs.schema import Definition, Schema, is_built_in, setting

MOST_RESOURCES = 64

OtherResources = Annotated[dict[ResourceName, Amount], BY_NAME]
"""The type of a `resources` setting that stands beside a `credits`. An entry can stand there too: `gas = 10`."""


class Amounts(Definition):
    """Some of each resource, such as `{ credits = 50, gas = 10 }`."""

    credits: float = setting(0.0, "credits")
    resources: OtherResources = setting({}, "other resources, which can also be written beside it, as `gas = 10`")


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
