"""What a Tiled map's objects mean once the scene's prefabs and players are known."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from rts.content.diagnostics import Diagnostics, SourceLocation, nearest
from rts.content.tile_map import MapUnit, TileMap
from rts.content.toml_types import TomlTable
from rts.content.validation import Point

_PLAINLY_MISSPELT = 0.75


def with_known_units(layout: TileMap, prefabs: Collection[str]) -> TileMap:
    """Keep the objects that are units, and take their pictures off the ground. Other classes mean nothing here."""
    if not layout.units:
        return layout
    units = tuple(unit._replace(keys={"prefab": name, **unit.keys}) for unit, name in _named(layout.units, prefabs))
    art = layout.art and layout.art.without([unit.stamp for unit in units if unit.stamp])
    return replace(layout, units=units, art=art)


def _named(units: tuple[MapUnit, ...], prefabs: Collection[str]) -> Iterator[tuple[MapUnit, str]]:
    by_lower = {name.lower(): name for name in prefabs}
    for unit in units:
        if "prefab" in unit.keys or unit.kind.lower() in by_lower:
            yield unit, by_lower.get(unit.kind.lower(), unit.kind)
        elif "player" in unit.keys and nearest(unit.kind, prefabs, _PLAINLY_MISSPELT):
            yield unit, unit.kind  # to be refused, with the name that was meant


def unit_tables(layout: TileMap | None) -> list[tuple[TomlTable, SourceLocation]]:
    """The map's units, each as a table of `[[units]]` and where it was given."""
    return [(unit.keys, unit.location) for unit in layout.units] if layout and layout.places_units else []


def starts_by_player(layout: TileMap | None, players: Collection[str], diagnostics: Diagnostics) -> dict[str, Point]:
    """The starts that name a player. One for a player who is not in this scene is for anyone, unless it is misspelt."""
    starts = {}
    named = {player for player, _, _ in layout.seats} if layout else set()
    for player, point, location in layout.seats if layout else ():
        if player in starts:
            diagnostics.add(location, f"{player} has another start already; remove one")
        elif player in players:
            starts[player] = point
        elif nearest(player, set(players) - named, _PLAINLY_MISSPELT):
            diagnostics.add_unknown(location / "player", "player", player, players)
    return starts
