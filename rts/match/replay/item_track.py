"""A replay's record of what units carry, so that showing it leans on no rule.

A chunk has `changes`, a list of `[tick, [[handle, [name, ...]], ...]]`, and `looks`, with each name's title and icon.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rts.content.artwork import checked_shape
from rts.content.diagnostics import Diagnostics
from rts.content.symbols import SYMBOLS
from rts.sim.core import public_handles
from rts.sim.core.world import World
from rts.sim.items import tables

_PLAIN_ICON = "rise"


class ItemLook(NamedTuple):
    name: str
    title: str
    icon: str


class ItemWriter:
    def __init__(self, world: World) -> None:
        self._noted: object = None
        self._changes: list[tuple[int, list[tuple[int, list[str]]]]] = []
        self._looks: dict[str, tuple[str, str]] = {}
        self.note(world)

    def note(self, world: World) -> None:
        table = tables.table_of(world)
        if self._noted == (table, table.version):
            return
        self._noted = table, table.version
        entries = tables.entries_in(world, tables.CARRIED, tables.ON_GROUND, tables.PUT_DOWN)
        entries = entries[np.lexsort((table.slot[entries], table.unit[entries]))]
        held: dict[int, list[str]] = {}
        handles = public_handles.of(world, table.unit[entries]).tolist()
        for handle, item in zip(handles, table.item[entries].tolist(), strict=True):
            name = tables.names(world)[item]
            held.setdefault(handle, []).append(name)
            self._looks[name] = tables.title(world, item), tables.definition(world, item).icon or _PLAIN_ICON
        if list(held.items()) != (self._changes[-1][1] if self._changes else []):
            self._changes.append((world.tick, list(held.items())))

    def finish_chunk(self) -> dict[str, object]:
        """The last change also opens the next chunk."""
        changes = [[tick, [list(pair) for pair in held]] for tick, held in self._changes]
        self._changes = self._changes[-1:]
        return {"changes": changes, "looks": {name: list(look) for name, look in self._looks.items()}}


class ItemChunk:
    def __init__(self, data: Mapping[str, Any]) -> None:
        looks = {
            name: ItemLook(str(name), str(title), checked_shape(icon, SYMBOLS, Diagnostics()))
            for name, (title, icon) in dict(data.get("looks", {})).items()
        }
        self._changes = [
            (int(tick), {int(handle): [looks[name] for name in names] for handle, names in held})
            for tick, held in data.get("changes", ())
        ]

    def at(self, tick: int) -> Mapping[int, list[ItemLook]]:
        return next((held for since, held in reversed(self._changes) if since <= tick), {})
