"""A scene as data that needs no other file, and back again.

Every setting is written out, so the match does not change with a later release's prefabs or defaults. On the way
back it passes the same checks as a scene's file does. A definition that is stored just as it is shipped is not read
again.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from rts.content.ai_config import AgentConfig, build_agent, planner_keys, read_agent_values
from rts.content.diagnostics import CREDITS, Diagnostics, SourceLocation, unknown
from rts.content.factions import Faction
from rts.content.importing import ScriptFile
from rts.content.library import MOST_PREFABS, SECTIONS, Library
from rts.content.map_art import MapArt
from rts.content.prefabs import Definitions, Prefab
from rts.content.registry import ClassRegistry, Registry
from rts.content.resources import MOST_RESOURCES
from rts.content.scene import MOST_PLAYERS, Player, Scene
from rts.content.scene_keys import PlayerConfig, SceneConfig
from rts.content.tile_map import TileMap, parse_heights, parse_rows
from rts.content.to_json import plain
from rts.content.toml_types import ReadOnlyTable, TomlTable
from rts.content.validation import INVALID, D, Spot, read, read_value
from rts.engine.ecs.schema import Field, Schema
from rts.match.registry import BUILT_IN
from rts.match.storage import scripts
from rts.sim.abilities.definitions import Ability, Buff
from rts.sim.core.stats import Research
from rts.sim.items.definitions import Item


class _AnyName(Collection[str]):
    """A bonus may name a class that only a prefab which the scene replaced had."""

    def __contains__(self, name: object) -> bool:
        return True

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def _seat_brain(player: Player, used: list[ScriptFile]) -> TomlTable:
    if not player.brain:
        return {}
    places = [used.index(script) for script in player.brain.scripts]
    return {"brain": player.brain.as_data(), "brain_scripts": places, "brain_for": list(player.brain_for)}


def scene_as_data(scene: Scene) -> TomlTable:
    used = scripts.scripts_of(scene)
    players = {
        player.name: {
            "keys": {
                key: getattr(player, key) for key in ("team", "start", "credits", "resources", "colour", "faction")
            },
            "is_human": player.is_human,
            "commander": player.commander and player.commander.as_data(),
            "scripts": [used.index(script) for script in player.commander.scripts] if player.commander else [],
            **_seat_brain(player, used),
        }
        for player in scene.players
    }
    art = {"art": scene.layout.art.data} if scene.layout.art else {}
    return art | _plain(
        {
            "keys": _settings(scene.keys)
            | {"title": scene.title, "scripts": [], "include": [], "resources": scene.resources[1:]},
            "scripts": scripts.describe(used),
            "scene_scripts": len(scene.registry.scripts),
            **scene.layout.as_text(),
            "places": dict(scene.places),
            "players": players,
            **_sections(scene),
            "plot": scene.mission.as_data(),
        }
    )


def _sections(definitions: Scene | Definitions) -> dict[str, object]:
    return {
        "prefabs": {name: prefab.as_data() for name, prefab in definitions.prefabs.items()},
        "research": {name: _settings(study) for name, study in definitions.research.items()},
        "abilities": dict(definitions.abilities),
        "buffs": dict(definitions.buffs),
        "factions": dict(definitions.factions),
        "items": dict(definitions.items),
    }


def scene_from_data(data: ReadOnlyTable, source: Path, named: list[ScriptFile]) -> Scene:
    """It has no placements: the units are in the snapshot that is stored with it."""
    found = scripts.locate(data["scripts"], named, source)
    abilities = data.get("abilities", {})
    buffs = data.get("buffs", {})
    factions = data.get("factions", {})
    items = data.get("items", {})
    largest = max(len(data["prefabs"]) + len(data["research"]), *map(len, (abilities, buffs, factions, items)))
    if len(data["players"]) > MOST_PLAYERS or largest > MOST_PREFABS:
        raise ValueError("it has too many players or prefabs")
    resources = tuple(dict.fromkeys((CREDITS, *data["keys"].get("resources", ()))))
    if len(resources) > MOST_RESOURCES:
        raise ValueError("it has too many resources")
    layout = TileMap(parse_rows(data["rows"]), name=str(data.get("map_name", "")))
    if "heights" in data:
        layout = replace(layout, heights=parse_heights(data["heights"], layout.width, layout.height))
    if "art" in data:
        layout = replace(layout, art=MapArt.from_data(data["art"], layout.tiles.shape))
    location = SourceLocation(str(source))
    diagnostics = Diagnostics(map_size=(layout.width, layout.height))
    diagnostics.names = {
        "prefab": data["prefabs"],
        "research": data["research"],
        "prefab or research": data["prefabs"] | data["research"],
        "class": _AnyName(),
        "player": data["players"],
        "ability": abilities,
        "buff": buffs,
        "ability or talent": abilities | buffs,
        "faction": factions,
        "item": items,
        "resource": resources,
    }
    objects = {script.path.name: script for script in named if script.definition}
    registry = with_scripts(replace(BUILT_IN, objects=objects), found[: data["scene_scripts"]], diagnostics)
    diagnostics.effects = registry.effects.named
    diagnostics.replaced_effects = registry.replaced_effects
    diagnostics.components = registry.components
    for name, point in data["places"].items():
        diagnostics.places[name] = read_value(Field(None, hint=Spot), point, location / "places" / name, diagnostics)
    keys = read(SceneConfig, data["keys"], location, diagnostics)
    shipped = _stored_as_shipped(data, registry)
    prefabs = {}
    for name, raw in data["prefabs"].items():
        prefab = shipped.prefabs.get(name) or _prefab(name, raw, registry, location / "prefabs" / name, diagnostics)
        prefabs[name] = prefab.among(registry.components)
    research = _definitions(Research, data["research"], shipped.research, location / "research", diagnostics)
    abilities = _definitions(Ability, abilities, shipped.abilities, location / "abilities", diagnostics)
    buffs = _definitions(Buff, buffs, shipped.buffs, location / "buffs", diagnostics)
    factions = _definitions(Faction, factions, shipped.factions, location / "factions", diagnostics)
    items = _definitions(Item, items, shipped.items, location / "items", diagnostics)
    for name, item in items.items():
        if fault := item.recipe_fault(name, items):
            diagnostics.add(location / "items" / name / "recipe", fault)
    players = [
        _player(name, raw, registry, found, location / "players" / name, diagnostics)
        for name, raw in data["players"].items()
    ]
    mission = registry.read_mission(data.get("plot", {}), registry, location, diagnostics, _agent)
    diagnostics.raise_if_any()
    assert keys is not None
    return Scene(
        source,
        keys.title,
        keys,
        layout,
        diagnostics.places,
        tuple(players),
        (),
        prefabs,
        research,
        abilities,
        buffs,
        factions,
        items,
        mission,
        registry,
        (),
        resources=resources,
    )


@cache
def _shipped() -> tuple[Definitions, TomlTable]:
    """The shipped definitions, and the data that they are stored as."""
    definitions = Library(BUILT_IN, Diagnostics()).definitions()
    return definitions, _plain(_sections(definitions))


def _stored_as_shipped(data: ReadOnlyTable, registry: Registry) -> Definitions:
    """The shipped definitions that the data holds unchanged, which need not be read again."""
    definitions, shipped_data = _shipped()
    # They name one another, so they are known to be sound only where every name is there.
    lacks_names = any(name not in data.get(section, {}) for section in SECTIONS for name in shipped_data[section])
    unchanged = Definitions({}, {}, {}, {}, {}, {})
    if lacks_names or registry.replaces_behaviours:
        return unchanged
    for section in SECTIONS:
        for name, table in shipped_data[section].items():
            if data[section][name] == table:
                getattr(unchanged, section)[name] = getattr(definitions, section)[name]
    return unchanged


def _definitions(
    cls: type[D],
    tables: ReadOnlyTable,
    shipped: Mapping[str, D],
    location: SourceLocation,
    diagnostics: Diagnostics,
) -> dict[str, D]:
    """The valid definitions of a section, by name."""
    definitions = {}
    for name, raw in tables.items():
        definition = shipped.get(name) or read(cls, _changed(cls, raw), location / name, diagnostics)
        if definition is not None:
            definitions[name] = definition
    return definitions


def _plain(value: object) -> Any:
    """pydantic would swallow a Ctrl-C that comes while it works out a value's type, so it gets only the rare values."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, Schema):
        return _plain(_settings(value))
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict) and all(type(key) is str for key in value):
        return {key: _plain(item) for key, item in value.items()}
    return to_jsonable_python(value, fallback=_plainer)


def _plainer(odd: object) -> Any:
    return _settings(odd) if isinstance(odd, Schema) else plain(odd)


def _settings(definition: Schema) -> TomlTable:
    return {name: getattr(definition, name) for name in definition.settings()}


def _changed(cls: type[Schema], stored: Mapping[str, object]) -> TomlTable:
    """The stored settings that a class still has, and that differ from its defaults. A script may have been edited
    since, and a default need not be a value that a file could give."""
    settings = cls.settings()
    return {key: value for key, value in stored.items() if key in settings and value != _plain(settings[key].default)}


def with_scripts(registry: Registry, found: list[ScriptFile], diagnostics: Diagnostics) -> Registry:
    for script in found:
        if script.definition:
            registry = registry.with_object(script, diagnostics)
        else:
            registry = registry.with_script(script.path, SourceLocation(""), diagnostics, script.folders)
    return registry


def _agent(
    raw: ReadOnlyTable, classes: ClassRegistry, location: SourceLocation, diagnostics: Diagnostics
) -> AgentConfig | None:
    classes = classes.composing(raw)
    table = {"behaviours": raw["behaviours"], "think_every": raw["think_every"]}
    table |= {key: raw[key] for key in planner_keys(classes) if key in raw}
    table |= {name: _changed(classes.named[name], raw[name]) for name in raw["behaviours"] if name in classes.named}
    return build_agent(read_agent_values(table, {}, classes, location, diagnostics), classes, location, diagnostics)


def _prefab(
    name: str, raw: ReadOnlyTable, registry: Registry, location: SourceLocation, diagnostics: Diagnostics
) -> Prefab:
    parts = {}
    for key, table in {"body": raw["body"], **raw}.items():
        if key in registry.components:
            cls = registry.components[key]
            parts[key] = read(cls, _changed(cls, table), location / key, diagnostics)
        elif key != "brain":
            diagnostics.add(location / key, unknown("component", key, registry.components))
    sound = {key: part for key, part in parts.items() if part}
    for key, part in sound.items():
        for conflict in part.conflicts(sound):
            diagnostics.add(location / key, conflict)
    brain = _agent(raw["brain"], registry.brains, location / "brain", diagnostics) if "brain" in raw else None
    return Prefab(name, sound, brain, tuple(registry.components))


def _player(
    name: str,
    raw: ReadOnlyTable,
    registry: Registry,
    found: list[ScriptFile],
    location: SourceLocation,
    diagnostics: Diagnostics,
) -> Player:
    keys = read(PlayerConfig, raw["keys"], location, diagnostics) or PlayerConfig()
    own = with_scripts(registry, [found[index] for index in raw["scripts"]], diagnostics)
    config = raw["commander"] and _agent(raw["commander"], own.commanders, location / "commander", diagnostics)
    commander = replace(config, scripts=own.scripts[len(registry.scripts) :]) if config else None
    brain = None
    if "brain" in raw:
        own = with_scripts(registry, [found[index] for index in raw["brain_scripts"]], diagnostics)
        config = _agent(raw["brain"], own.brains, location / "brain", diagnostics)
        brain = replace(config, scripts=own.scripts[len(registry.scripts) :]) if config else None
    start = (0.0, 0.0) if keys.start in (None, INVALID) else keys.start
    return Player(
        name,
        keys.team or name,
        start or (0.0, 0.0),
        keys.credits or 0.0,
        keys.colour,
        bool(raw["is_human"]),
        commander,
        keys.resources,
        keys.faction,
        brain,
        tuple(map(str, raw.get("brain_for", ()))),
    )
