"""What stands on the map when a match starts: `[[units]]`, a map's objects, and each seat's opening."""

from collections.abc import Mapping
from dataclasses import replace

from rts.content.diagnostics import (
    Diagnostics,
    SourceLocation,
    nearest,
)
from rts.content.factions import Opening
from rts.content.map_units import unit_tables
from rts.content.prefabs import Prefab
from rts.content.tile_map import TileMap
from rts.content.validation import (
    INVALID,
    PlayerName,
    Point,
    PrefabName,
    Spot,
    read,
)
from rts.engine.ecs.schema import Definition, setting

MOST_UNITS = 1_000_000


class Placement(Definition):
    """Units that are there from the beginning."""

    prefab: PrefabName = setting(doc="what they are")
    at: Spot = setting(doc="a place or [x, y]; a single unit stands exactly there, and a building on the nearest tiles")
    player: PlayerName | None = setting(None, "their owner; a resource or a prefab of the class `neutral` needs none")
    count: int = setting(1, "more than one are packed on open ground round `at`", most=MOST_UNITS)
    tag: str | None = setting(None, "a name to select them by")
    attack_move: Spot | None = setting(None, "where they attack-move to, from the first tick")


class Outbuilding(Placement):
    """An opening's buildings after its first. Each is given a free site near `at`, where the first one stands."""


def read_placements(
    raw: object,
    prefabs: Mapping[str, Prefab],
    layout: TileMap | None,
    location: SourceLocation,
    diagnostics: Diagnostics,
) -> list[Placement]:
    if not isinstance(raw, list):
        diagnostics.add(location, "should be a list of tables; write [[units]] above each")
        return []
    placements = []
    for table, where in [*unit_tables(layout), *((table, location / index) for index, table in enumerate(raw))]:
        placement = read(Placement, table, where, diagnostics)
        if placement is None or layout is None or placement.prefab not in prefabs or placement.at is INVALID:
            continue
        placements.append(placement)
        prefab = prefabs[placement.prefab]
        (x, y) = placement.at
        if not nearest("player", table) and not prefab.may_be_neutral:
            diagnostics.add(where / "player", "this key is required; say whose they are")
        stands_there = placement.count == table.get("count", 1) == 1 and not prefab.body.flying
        if stands_there and not layout.open[min(int(y), layout.height - 1), min(int(x), layout.width - 1)]:
            diagnostics.add(where / "at", f"[{x:g}, {y:g}] is on a blocked tile; move it to open ground")
    return placements


def map_objects(
    layout: TileMap, prefabs: Mapping[str, Prefab], location: SourceLocation, diagnostics: Diagnostics
) -> list[Placement]:
    for index, (name, (x, y)) in enumerate(layout.objects):
        if name not in prefabs:
            diagnostics.add_unknown(location / index / "prefab", "prefab", name, prefabs)
        elif not prefabs[name].may_be_neutral:
            cause = f'a {name} needs an owner; add "neutral" to its `body.classes`, or place it among the [[units]]'
            diagnostics.add(location / index / "prefab", cause)
        if not layout.is_open_at((x, y)):
            diagnostics.add(location / index / "at", f"[{x:g}, {y:g}] is not on open ground; move it")
    return [Placement(prefab=name, at=at) for name, at in layout.objects]


def without_redefined_objects(layout: TileMap, prefabs: Mapping[str, Prefab]) -> TileMap:
    """A scene may have a `camp` of its own, for a player to build. Our maps then go without theirs."""
    redefined = {name for name, prefab in prefabs.items() if not prefab.may_be_neutral}
    return replace(layout, objects=tuple((name, at) for name, at in layout.objects if name not in redefined))


def opening_placements(opening: Opening, player: str, start: Point, prefabs: Mapping[str, Prefab]) -> list[Placement]:
    """Its fields come last, and belong to nobody."""
    names = [name for name, count in opening.units.items() if count and name in prefabs]
    placements = []
    has_building = False
    for name in sorted(names, key=lambda name: bool(prefabs[name].resource)):
        cls = Outbuilding if has_building and prefabs[name].building else Placement
        owner = None if prefabs[name].resource else player
        placements.append(cls(prefab=name, at=start, player=owner, count=opening.units[name]))
        has_building |= bool(prefabs[name].building)
    return placements


def default_start(
    name: str,
    seat: int,
    players: list[str],
    taken: Mapping[str, Point],
    layout: TileMap,
    placed: list[Placement],
    opens: bool,
) -> Point | None:
    """The players for whom the map has no start of their own share its other starts."""
    starts = [start for start in layout.starts if start not in taken.values()]
    seats = len(players) - len(taken)
    seat = (seat - sum(other in taken for other in players[: players.index(name)])) % seats
    on_map = starts[seat * len(starts) // seats] if len(starts) >= seats else None
    first = next((placement.at for placement in placed if placement.player == name), None)
    return (on_map or first) if opens else (first or on_map)
