"""The table of a scene that came from a save, and so has no file to read again.

It holds what differs from the defaults and from the shipped content, as a scene's file would. It has no `units`.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rts.content.ai_config import HUMAN, AgentConfig, CommanderReader
from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.files import PREFABS, shipped_commanders
from rts.content.library import SECTIONS, Library
from rts.content.prefabs import Prefab
from rts.content.scene import Player, Scene, default_stand_in, read_scene
from rts.content.toml_types import TomlTable
from rts.engine.ecs.schema import Schema
from rts.match.registry import BUILT_IN
from rts.match.storage.scripts import scripts_of
from rts.sim.abilities.effect import Effect


def overridden(scene: Scene, seed: int, overrides: Mapping[str, object]) -> Scene:
    """The scene with these changes made part of it. It has no files either."""
    diagnostics = Diagnostics(checks_jobs=False)
    registry = replace(BUILT_IN, trusted=frozenset(script.path for script in scripts_of(scene)))
    edited = read_scene(table_of(scene), scene.path, Library(registry, diagnostics), diagnostics, seed, overrides)
    art = scene.layout.art if edited.layout.tiles.shape == scene.layout.tiles.shape else None
    return replace(edited, layout=replace(edited.layout, art=art), sources=(), overrides={})


def table_of(scene: Scene, script_names: Mapping[Path, str] | None = None) -> TomlTable:
    """Scripts are listed by their whole paths, unless they are given other names."""
    names = script_names or {script.path: str(script.path) for script in scripts_of(scene)}
    mission = scene.mission
    table = _written(scene.keys)
    table["scripts"] = [names[script.path] for script in scene.registry.scripts]
    table["resources"] = list(scene.resources[1:])
    table["map"] = scene.layout.as_text()
    table["places"] = _written(scene.places)
    stand_in = default_stand_in(scene.keys, mission)
    table["players"] = {player.name: _seat(player, stand_in, names) for player in scene.players}
    shipped = Library(BUILT_IN, Diagnostics()).definitions()
    for section in SECTIONS:
        usual = _written(getattr(shipped, section))
        own = _written(getattr(scene, section))
        table[section] = {name: one for name, one in own.items() if one != usual.get(name)}
    table["waves"] = _written(mission.waves)
    table["options"] = {part.name: _written(part.settings) for part in mission.scripts if part.settings}
    if mission.difficulty != 1:
        table["difficulty"] = mission.difficulty
    if mission.director:
        table["director"] = _written(mission.director)
    return table


def _seat(player: Player, usual_stand_in: str, script_names: Mapping[Path, str]) -> dict[str, object]:
    commander = _commander(player.commander, script_names) if player.commander else None
    seat = {
        "commander": HUMAN if player.is_human else commander,
        "stand_in": commander if player.is_human and commander != usual_stand_in else None,
        "brain": _commander(player.brain, script_names) if player.brain else None,
        "brain_for": list(player.brain_for) or None,
        "team": player.team if player.team != player.name else None,
        "start": list(player.start),
        "faction": player.faction,
        "opening": False if player.faction else None,
        "credits": player.credits,
        "resources": dict(player.resources) or None,
        "colour": player.colour,
    }
    return {key: value for key, value in seat.items() if value is not None}


def _commander(config: AgentConfig, script_names: Mapping[Path, str]) -> str | dict[str, object]:
    """A shipped commander's name, if it is just that one, or else its table."""
    table = _written(config)
    if config.scripts:
        return {"scripts": [script_names[script.path] for script in config.scripts], **table}
    return next((name for name, shipped in _stock_commanders().items() if shipped == table), table)


@cache
def _stock_commanders() -> dict[str, dict[str, object]]:
    """The tables of the shipped commanders that belong to no one scene."""
    diagnostics = Diagnostics()
    Library(BUILT_IN, diagnostics).definitions()  # which gives the diagnostics the prefabs' names
    names = [name for name, path in shipped_commanders().items() if path.is_relative_to(PREFABS)]
    return {
        name: _written(CommanderReader(BUILT_IN, diagnostics).read(name, PREFABS, SourceLocation(""))) for name in names
    }


def _written(value: object) -> Any:
    """A checked value as a file would have it. Settings that are at their defaults are left out."""
    match value:
        case Prefab():
            return _written({**value.parts, "brain": value.brain})
        case AgentConfig():
            listed = [part for part in value.parts if part.is_listed]
            settings = {part.name: _changed(part.cls, part.settings) for part in listed}
            own = {name: table for name, table in settings.items() if table}
            return {"behaviours": list(settings), "think_every": value.think_every, **own, **_written(value.tables)}
        case Effect():  # it is known by its key, so that is written even at its default
            return {value.key: _written(getattr(value, value.key))} | _changed(type(value), vars(value))
        case Schema():
            return _changed(type(value), vars(value))
        case Mapping():
            return {key: _written(item) for key, item in value.items() if item is not None}
        case list() | tuple() | set() | frozenset():
            return [_written(item) for item in value]
        case np.ndarray() | np.generic():
            return value.tolist()
    return value


def _changed(cls: type[Schema], values: Mapping[str, object]) -> dict[str, object]:
    settings = cls.settings()
    written = _written({name: value for name, value in values.items() if name in settings})
    return {name: value for name, value in written.items() if value != _written(settings[name].default)}
