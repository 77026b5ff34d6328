"""The tables of the shipped prefabs, research, abilities, buffs and factions, as a scene's library starts with them."""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.files import PREFABS, read_toml

_STAT_TABLES = ("add", "multiply")


class Entry(NamedTuple):
    """A definition's table, and where it is written."""

    raw: dict[str, Any]
    location: SourceLocation


Entries = dict[str, dict[str, Entry]]
"""By section, and then by name."""


@cache
def shipped_entries(sections: tuple[str, ...]) -> Entries:
    diagnostics = Diagnostics()
    files = {
        path: read_toml(path, SourceLocation(str(path)), diagnostics) or {} for path in sorted(PREFABS.glob("*.toml"))
    }
    diagnostics.raise_if_any()
    return {
        section: {
            name: Entry(table, SourceLocation(str(path)) / section / name)
            for path, raw in files.items()
            for name, table in raw.get(section, {}).items()
        }
        for section in sections
    }


def is_shipped(location: SourceLocation) -> bool:
    return location.file.startswith(str(PREFABS))


def without_components(entries: Entries, components: Collection[str]) -> Entries:
    """The same definitions, less these components and any change to their stats."""

    def stripped(section: str, table: dict[str, Any]) -> dict[str, Any]:
        if section == "prefabs":
            return without_keys(table)
        return {key: without_keys(value) if key in _STAT_TABLES else value for key, value in table.items()}

    def without_keys(table: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in table.items() if key.partition(".")[0] not in components}

    return {
        section: {name: Entry(stripped(section, entry.raw), entry.location) for name, entry in named.items()}
        for section, named in entries.items()
    }
