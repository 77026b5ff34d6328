"""Scenes: a map, players, and the units that they start with."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rts.content.ai_config import DEFAULT_COMMANDER, HUMAN, MAZE_COMMANDER, AgentConfig, CommanderReader
from rts.content.diagnostics import (
    CREDITS,
    Diagnostics,
    SourceLocation,
    nearest,
    origin_of,
)
from rts.content.extending import ExtendsConfig, inherit
from rts.content.factions import Faction, Opening, SceneOpening
from rts.content.files import SCENES, read_toml, shipped_maps
from rts.content.finding import MAIN_SCENE
from rts.content.importing import ScriptFile
from rts.content.library import SCENE_TABLES, Library, LibraryConfig, misspellings, section_of
from rts.content.map_units import starts_by_player, with_known_units
from rts.content.maps import TILED_SUFFIXES, read_map
from rts.content.objects import Code, Objects
from rts.content.overrides import apply_library_overrides, apply_overrides, note_origins, plain_overrides
from rts.content.packs import unpacked_folder
from rts.content.placements import (
    MOST_UNITS,
    Placement,
    default_start,
    map_objects,
    opening_placements,
    read_placements,
    without_redefined_objects,
)
from rts.content.prefabs import Definitions, Prefab
from rts.content.registry import Registry
from rts.content.scene_keys import PlayerConfig, SceneConfig
from rts.content.seat_brains import BrainReader
from rts.content.tech_tree import TechTree
from rts.content.tile_map import TileMap
from rts.content.toml_types import ReadOnlyTable, TomlTable
from rts.content.validation import (
    Point,
    Spot,
    read,
    read_value,
    read_values,
)
from rts.engine.ecs import rng
from rts.engine.ecs.frozen import fix_attributes
from rts.engine.ecs.schema import Field

if TYPE_CHECKING:
    from rts.modes.mission import MissionDef
    from rts.sim.abilities.definitions import Ability, Buff
    from rts.sim.core.stats import Research
    from rts.sim.items.definitions import Item

MOST_PLAYERS = 16
_DICT = Path("scene")  # the name of a scene that is a dict; the files that it names are in the working folder


@dataclass(frozen=True)
class Player:
    name: str
    team: str
    start: Point
    credits: float
    colour: str | None
    is_human: bool
    commander: AgentConfig | None
    """For a human's seat, its stand-in."""
    resources: Mapping[str, float] = field(default_factory=dict)
    """What it starts with besides credits."""
    faction: str | None = None
    """None where neither the seat nor the scene's opening names one."""
    brain: AgentConfig | None = None
    brain_for: tuple[str, ...] = ()
    commander_as_written: object = field(default=None, compare=False)
    """The name, file or table that `commander` was read from. A scene that came from a save has none."""

    @property
    def scripts(self) -> list[ScriptFile]:
        """Those that its commander and its brain bring."""
        return [script for mind in (self.commander, self.brain) if mind for script in mind.scripts]


@dataclass(frozen=True)
class Scene:
    path: Path
    title: str
    keys: SceneConfig
    layout: TileMap
    places: Mapping[str, Point]
    players: tuple[Player, ...]
    placements: tuple[Placement, ...]
    prefabs: Mapping[str, Prefab]
    research: Mapping[str, "Research"]
    abilities: Mapping[str, "Ability"]
    buffs: Mapping[str, "Buff"]
    factions: Mapping[str, Faction]
    items: Mapping[str, "Item"]
    mission: "MissionDef"
    """Its waves, director and scripts."""
    registry: Registry
    files: tuple[Path, ...]
    """The included files."""
    is_seeded: bool = False
    """Whether another seed may give another map, or other starts."""
    sources: tuple[Path, ...] = ()
    """Every file that it was read from. One that came from a save or a dict has none."""
    overrides: Mapping[str, object] = field(default_factory=dict)
    whole_path: Path | None = None
    resources: tuple[str, ...] = (CREDITS,)
    """All that players gather and spend, credits first."""
    origins: Mapping[SourceLocation, SourceLocation] = field(default_factory=dict)
    """Where the values that it inherits were written."""
    table: ReadOnlyTable | None = None
    """The dict that it was given as, with names in place of objects."""
    unlisted: tuple[str, ...] = ()
    """The names of the objects that it has as scripts without listing them."""

    def __post_init__(self) -> None:
        fix_attributes(self)

    @property
    def file(self) -> Path:
        """Where to read it again: its path as it was given, unless the working folder has changed since."""
        return self.whole_path if self.whole_path and self.whole_path != self.path.absolute() else self.path

    @property
    def is_users_file(self) -> bool:
        """Whether it was read from a file that the user edits, and not from a shipped one, a packed mod or a save."""
        folder = self.file.resolve().parent
        is_packed = folder.is_relative_to(unpacked_folder().resolve())
        return bool(self.sources) and not folder.is_relative_to(SCENES.resolve()) and not is_packed

    def location_of(self, *keys: str | int) -> SourceLocation:
        """Where a key was written: in the scene's own file, or in one that it extends."""
        location = SourceLocation(str(self.path))
        for key in keys:
            location /= key
        return origin_of(location, self.origins)

    @property
    def brains(self) -> list[AgentConfig]:
        return [prefab.brain for prefab in self.prefabs.values() if prefab.brain] + self.other_brains

    @property
    def other_brains(self) -> list[AgentConfig]:
        """Those that are no prefab's: waves' and seats'."""
        return [*self.mission.brains, *(seat.brain for seat in self.players if seat.brain)]


def load_scene(
    source: Path | ReadOnlyTable,
    registry: Registry,
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
    scripts: Iterable[Code] = (),
) -> Scene:
    """Read and check a scene's file or dict. A `ContentError` lists everything that is wrong with it.

    It gets `scripts` besides those that it lists.
    """
    diagnostics = Diagnostics()
    objects = Objects(registry.effects.base, diagnostics, registry.objects)
    if isinstance(source, Path):
        path = source
        raw = _read_file(source, diagnostics)
    else:
        path = _DICT
        raw = objects.plain(source, (), SourceLocation(str(_DICT)))
    changes = plain_overrides(overrides or {}, objects)
    names = [*objects.implied, *map(objects.add, scripts)]
    diagnostics.raise_if_any()
    registry = replace(registry, objects={**registry.objects, **objects.scripts})
    registry = registry.with_scripts(names, path.parent, SourceLocation(str(path)), diagnostics)
    table = None if isinstance(source, Path) else copy.deepcopy(raw)
    scene = read_scene(raw, path, Library(registry, diagnostics), diagnostics, seed, changes)
    return replace(scene, table=table, sources=scene.sources if table is None else (), unlisted=tuple(names))


def read_again(scene: Scene, registry: Registry, seed: int, overrides: Mapping[str, object] | None = None) -> Scene:
    """A scene from its files as they are now, or from its dict, with the objects that it was given."""
    objects = scene.registry.objects
    return load_scene(
        scene.file if scene.table is None else scene.table,
        replace(registry, objects=objects),
        seed,
        scene.overrides if overrides is None else overrides,
        [objects[name].definition for name in scene.unlisted],
    )


def _read_file(path: Path, diagnostics: Diagnostics) -> TomlTable:
    if path.suffix.lower() in TILED_SUFFIXES:
        advice = f'name it in one, with `file = "{path.name}"` under [map]'
        diagnostics.add(SourceLocation(str(path)), f"this is a map and not a scene; {advice}")
        diagnostics.raise_if_any()
    raw = read_toml(path, SourceLocation(""), diagnostics)
    diagnostics.raise_if_any()
    assert raw is not None
    return raw


def read_scene(
    raw: dict[str, Any],
    path: Path,
    library: Library,
    diagnostics: Diagnostics,
    seed: int,
    overrides: Mapping[str, object],
) -> Scene:
    location = SourceLocation(str(path))
    folder = path.parent
    raw = inherit(raw, path, overrides, library, diagnostics)
    apply_overrides(raw, overrides, diagnostics)
    note_origins(overrides, location, diagnostics)
    diagnostics.top_keys = [*SceneConfig.declared, *ExtendsConfig.declared]
    seats = section_of(raw, "players", location, diagnostics)
    diagnostics.names["player"] = seats
    if len(seats) > MOST_PLAYERS:
        diagnostics.add(location / "players", f"there are {len(seats)} players, and the limit is {MOST_PLAYERS}")
        diagnostics.raise_if_any()

    layout = None
    if "map" in raw or not misspellings(raw, "map"):
        layout = read_map(raw.get("map", {}), folder, location / "map", diagnostics, len(seats), seed)
    diagnostics.map_size = (layout.width, layout.height) if layout else None
    diagnostics.places.update(layout.places if layout else {})
    for name, value in section_of(raw, "places", location, diagnostics).items():
        diagnostics.places[name] = read_value(Field(None, hint=Spot), value, location / "places" / name, diagnostics)

    files = {
        key: raw[key] for key in raw if nearest(key, [*SceneConfig.declared, *SCENE_TABLES]) in LibraryConfig.declared
    }
    library.add(raw, read_values(LibraryConfig, files, location, diagnostics), folder, location)
    apply_library_overrides(library, overrides, diagnostics)
    definitions = library.definitions()
    layout = layout and with_known_units(layout, definitions.prefabs)
    own_starts = starts_by_player(layout, seats, diagnostics)
    keys = read(SceneConfig, raw, location, diagnostics, [*SCENE_TABLES, *ExtendsConfig.declared]) or SceneConfig()
    common = read(SceneOpening, raw.get("opening", {}), location / "opening", diagnostics) or SceneOpening()
    placements = read_placements(raw.get("units", []), definitions.prefabs, layout, location / "units", diagnostics)

    mission = library.registry.read_mission(raw, library.registry, location, diagnostics)

    players = []
    given = [Placement(prefab=keys.field, at=point) for point in (layout.fields if layout else ())]
    if layout:
        if "objects" not in raw["map"] and layout.name in (*shipped_maps(), "generated"):
            layout = without_redefined_objects(layout, definitions.prefabs)
        given += map_objects(layout, definitions.prefabs, location / "map" / "objects", diagnostics)
    turn = int(rng.uniform(seed, "starts")[0] * len(seats)) if common.shuffle else 0
    for seat, (name, table) in enumerate(seats.items(), turn):
        where = location / "players" / name
        if isinstance(table, dict):
            table = {"stand_in": default_stand_in(keys, mission), **table}
        player = read(PlayerConfig, table, where, diagnostics) or PlayerConfig()
        is_human = player.commander == HUMAN
        key, spec = ("stand_in", player.stand_in) if is_human else ("commander", player.commander)
        commander = (
            None if spec is None else CommanderReader(library.registry, diagnostics).read(spec, folder, where / key)
        )
        if layout is None:
            continue
        faction = player.faction or common.faction
        opening = common.for_seat(faction, definitions.factions, has_all_units="opening.units" in overrides)
        if not player.opening:
            opening = Opening()
        start = player.start or own_starts.get(name)
        start = start or default_start(name, seat, list(seats), own_starts, layout, placements, bool(opening.units))
        if start is None and opening.units and isinstance(table, dict) and not nearest("start", table):
            seats_there = f"the map has {len(layout.starts)} starts for {len(seats)} players"
            diagnostics.add(
                where, f"{seats_there}; give it a `start`, choose a larger map or set `map.generate = {{}}`"
            )
        start = start or (layout.width / 2, layout.height / 2)
        credits = opening.credits if player.credits is None else player.credits
        resources = {**opening.resources, **player.resources}
        brain = BrainReader(library.registry, diagnostics, definitions.prefabs).read(
            player.brain, folder, where / "brain"
        )
        seated = Player(
            name, player.team or name, start, credits, player.colour, is_human, commander, resources, faction
        )
        players.append(replace(seated, brain=brain, brain_for=tuple(player.brain_for), commander_as_written=spec))
        given += opening_placements(opening, name, start, definitions.prefabs)

    placements = given + placements
    if sum(placement.count for placement in placements) > MOST_UNITS:
        diagnostics.add(location / "units", f"the limit is {MOST_UNITS:,} units in all; place fewer")
    diagnostics.raise_if_any()
    assert layout is not None
    scene = Scene(
        path,
        keys.title or (path.absolute().parent.name if path.name == MAIN_SCENE else path.stem),
        keys,
        layout,
        diagnostics.places,
        tuple(with_fitted_commanders(players, placements, definitions)),
        tuple(placements),
        *definitions,
        mission,
        library.registry,
        tuple(library.files),
        common.shuffle or "generate" in raw["map"],
        tuple(sorted(diagnostics.files)),
        dict(overrides),
        path.absolute(),
        tuple(library.resources),
        diagnostics.origins,
    )
    library.registry.check_scene(scene, library, diagnostics)
    diagnostics.raise_if_any()
    return scene


def default_stand_in(keys: SceneConfig, mission: "MissionDef") -> str:
    return MAZE_COMMANDER if keys.mazing and mission.waves else DEFAULT_COMMANDER


def with_fitted_commanders(
    players: list[Player], placements: list[Placement], defined: Definitions | Scene
) -> Iterator[Player]:
    """Each player, with its commander's settings changed to suit what its starting units can make.

    One with no faction and no worker is left alone, since a script may yet give it the units that it is to play.
    """
    of_factions: set[str] = set()
    for faction in defined.factions.values():
        of_factions |= TechTree(defined.prefabs, defined.research, faction.opening.units).names
    for player in players:
        start = [placement.prefab for placement in placements if placement.player == player.name and placement.count]
        if player.faction:
            start += defined.factions[player.faction].opening.units
        tree = TechTree(defined.prefabs, defined.research, start, of_factions)
        has_worker = any(defined.prefabs[name].worker for name in tree.names & defined.prefabs.keys())
        if player.commander and (player.faction or has_worker):
            yield replace(player, commander=player.commander.fitted_to(tree))
        else:
            yield player
