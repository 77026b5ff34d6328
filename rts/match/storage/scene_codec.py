"""A scene as data that needs no other file, and back again.

Every setting is written out, so the match does not change with a later release's prefabs or defaults. On the way
back it passes the same checks as a scene's file does.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from rts.content.ai_config import AgentConfig, build_mind, planner_keys, read_mind_values
from rts.content.diagnostics import Diagnostics, SourceLocation, unknown
from rts.content.prefabs import MOST_PREFABS, Prefab
from rts.content.registry import ClassRegistry, Registry, ScriptFile
from rts.content.scene import MOST_PLAYERS, Player, PlayerConfig, Scene, SceneConfig
from rts.content.tile_map import TileMap, parse_rows
from rts.content.to_json import plain
from rts.content.validation import INVALID, Spot, read, read_value
from rts.engine.ecs.schema import Field, Schema
from rts.match.registry import BUILT_IN
from rts.match.storage import scripts


class _AnyName(Collection[str]):
    """A bonus may name a class that only a prefab which the scene replaced had."""

    def __contains__(self, name: object) -> bool:
        return True

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def scene_as_data(scene: Scene) -> dict[str, Any]:
    used = scripts.scripts_of(scene)
    players = {
        player.name: {
            "keys": {key: getattr(player, key) for key in ("team", "start", "credits", "colour")},
            "is_human": player.is_human,
            "commander": player.commander and player.commander.as_data(),
            "scripts": [used.index(script) for script in player.commander.scripts] if player.commander else [],
        }
        for player in scene.players
    }
    return _plain(
        {
            "keys": _settings(scene.keys) | {"title": scene.title, "scripts": [], "include": []},
            "scripts": scripts.describe(used),
            "scene_scripts": len(scene.registry.scripts),
            "rows": "\n".join(row.tobytes().decode() for row in scene.layout.tiles),
            "places": dict(scene.places),
            "players": players,
            "prefabs": {name: prefab.as_data() for name, prefab in scene.prefabs.items()},
            "research": {name: _settings(study) for name, study in scene.research.items()},
            "abilities": dict(scene.abilities),
            "buffs": dict(scene.buffs),
            "plot": scene.plot.as_data(),
        }
    )


def scene_from_data(data: Mapping[str, Any], source: Path, named: list[ScriptFile]) -> Scene:
    """It has no placements: the units are in the snapshot that is stored with it."""
    paths = scripts.locate(data["scripts"], named, source)
    abilities, buffs = data.get("abilities", {}), data.get("buffs", {})
    largest = max(len(data["prefabs"]) + len(data["research"]), len(abilities), len(buffs))
    if len(data["players"]) > MOST_PLAYERS or largest > MOST_PREFABS:
        raise ValueError("it has too many players or prefabs")
    layout, place = TileMap(parse_rows(data["rows"]), name=str(data.get("map_name", ""))), SourceLocation(str(source))
    report = Diagnostics(map_size=(layout.width, layout.height))
    report.names = {
        "prefab": data["prefabs"],
        "research": data["research"],
        "prefab or research": data["prefabs"] | data["research"],
        "class": _AnyName(),
        "player": data["players"],
        "ability": abilities,
        "buff": buffs,
    }
    registry = _with_scripts(BUILT_IN, paths[: data["scene_scripts"]], report)
    report.effects = registry.effects.named
    report.components = registry.components
    for name, point in data["places"].items():
        report.places[name] = read_value(Field(None, hint=Spot), point, place / "places" / name, report)
    keys = read(SceneConfig, data["keys"], place, report)
    prefabs = {
        name: _prefab(name, raw, registry, place / "prefabs" / name, report) for name, raw in data["prefabs"].items()
    }
    research = {
        name: read(registry.research, raw, place / "research" / name, report) for name, raw in data["research"].items()
    }
    abilities, buffs = (
        {name: read(cls, _changed(cls, raw), place / section / name, report) for name, raw in tables.items()}
        for section, cls, tables in (("abilities", registry.ability, abilities), ("buffs", registry.buff, buffs))
    )
    players = [
        _player(name, raw, registry, paths, place / "players" / name, report) for name, raw in data["players"].items()
    ]
    plot = registry.read_plot(data.get("plot", {}), registry, place, report, _mind)
    report.raise_if_any()
    assert keys is not None
    return Scene(
        source,
        keys.title,
        keys,
        layout,
        report.places,
        tuple(players),
        (),
        prefabs,
        research,
        abilities,
        buffs,
        plot,
        registry,
        (),
    )


def _plain(value: Any) -> Any:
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


def _plainer(odd: Any) -> Any:
    return _settings(odd) if isinstance(odd, Schema) else plain(odd)


def _settings(definition: Schema) -> dict[str, Any]:
    return {name: getattr(definition, name) for name in definition.settings()}


def _changed(cls: type[Schema], stored: Mapping[str, Any]) -> dict[str, Any]:
    """The stored settings that a class still has, and that differ from its defaults. A script may have been edited
    since, and a default need not be a value that a file could give."""
    settings = cls.settings()
    return {key: value for key, value in stored.items() if key in settings and value != _plain(settings[key].default)}


def _with_scripts(registry: Registry, paths: list[Path], report: Diagnostics) -> Registry:
    for path in paths:
        registry = registry.with_script(path, SourceLocation(""), report)
    return registry


def _mind(
    raw: Mapping[str, Any], repertoire: ClassRegistry, place: SourceLocation, report: Diagnostics
) -> AgentConfig | None:
    repertoire = repertoire.composing(raw)
    table = {"behaviours": raw["behaviours"], "think_every": raw["think_every"]}
    table |= {key: raw[key] for key in planner_keys(repertoire) if key in raw}
    table |= {
        name: _changed(repertoire.named[name], raw[name]) for name in raw["behaviours"] if name in repertoire.named
    }
    return build_mind(read_mind_values(table, {}, repertoire, place, report), repertoire, place, report)


def _prefab(
    name: str, raw: Mapping[str, Any], registry: Registry, place: SourceLocation, report: Diagnostics
) -> Prefab:
    parts = {}
    for key, table in {"body": raw["body"], **raw}.items():
        if key in registry.components:
            cls = registry.components[key]
            parts[key] = read(cls, _changed(cls, table), place / key, report)
        elif key != "brain":
            report.add(place / key, unknown("component", key, registry.components))
    sound = {key: part for key, part in parts.items() if part}
    for key, part in sound.items():
        for conflict in part.conflicts(sound):
            report.add(place / key, conflict)
    brain = _mind(raw["brain"], registry.brains, place / "brain", report) if "brain" in raw else None
    return Prefab(name, sound, brain, tuple(registry.components))


def _player(
    name: str, raw: Mapping[str, Any], registry: Registry, paths: list[Path], place: SourceLocation, report: Diagnostics
) -> Player:
    keys = read(PlayerConfig, raw["keys"], place, report) or PlayerConfig()
    own = _with_scripts(registry, [paths[index] for index in raw["scripts"]], report)
    mind = raw["commander"] and _mind(raw["commander"], own.commanders, place / "commander", report)
    commander = replace(mind, scripts=own.scripts[len(registry.scripts) :]) if mind else None
    start = (0.0, 0.0) if keys.start in (None, INVALID) else keys.start
    return Player(
        name, keys.team or name, start or (0.0, 0.0), keys.credits or 0.0, keys.colour, bool(raw["is_human"]), commander
    )
