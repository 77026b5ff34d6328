"""A JSON Schema of a scene's file, for editors to complete from. It follows from the declarations.

It leaves room for what scripts add, and `rts check` is stricter.
"""

import inspect
from typing import Annotated, Any, Literal, get_args, get_origin

from rts.ai.monsters import movement
from rts.ai.monsters.fsm import Monster, State
from rts.ai.monsters.rules import Rule
from rts.ai.monsters.skills import Skill, Skills
from rts.ai.toml_behaviour import Curve
from rts.content.ai_config import AgentSettings
from rts.content.extending import ExtendsConfig
from rts.content.factions import Faction, SceneOpening
from rts.content.maps import GenerateConfig, MapConfig
from rts.content.placements import Placement
from rts.content.registry import ClassRegistry
from rts.content.scene_keys import PlayerConfig, SceneConfig
from rts.content.validation import takes_amounts
from rts.engine.ecs.schema import REQUIRED, Schema
from rts.match.registry import BUILT_IN
from rts.modes.mission import MissionConfig
from rts.modes.waves.config import CLEARED, FOREVER, Group, Pick, Trigger, Wave

JsonSchema = dict[str, Any]

_PARTIAL = True
_NOTHING = {"const": False}
_PLAIN = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


def scene_schema() -> JsonSchema:
    brain = {"$ref": "#/definitions/brain"}
    parts = {key: _or(_table(cls, _PARTIAL), _NOTHING) for key, cls in BUILT_IN.components.items()}
    prefab = {"type": "object", "properties": {"extends": {"type": "string"}, "brain": brain, **parts}}
    group = _table(Group, pool=_list(_table(Pick)), brain=brain)
    start = _or({"type": "number"}, {"const": CLEARED}, _table(Trigger))
    wave = _table(Wave, groups=_list(group), start=start, repeat=_or({"type": "integer"}, {"const": FOREVER}))
    commander = _or({"type": "string"}, _agent(BUILT_IN.commanders))
    sections = {
        "research": BUILT_IN.research,
        "abilities": BUILT_IN.ability,
        "buffs": BUILT_IN.buff,
        "factions": Faction,
        "items": BUILT_IN.item,
    }
    scene = _table(
        SceneConfig,
        map=_table(MapConfig, generate=_table(GenerateConfig)),
        places=_named(_or({"type": "array", "items": {"type": "number"}}, _NOTHING)),
        players=_named(_or(_table(PlayerConfig, commander=_or(commander, _NOTHING)), _NOTHING)),
        opening=_or(_table(SceneOpening), _NOTHING),
        units=_list(_table(Placement)),
        waves=_list(wave),
        prefabs=_named(prefab),
        **{key: _named(_table(cls, _PARTIAL)) for key, cls in sections.items()},
        **_table(ExtendsConfig)["properties"],
        **_table(MissionConfig, director=_or({"type": "boolean"}, _agent(BUILT_IN.directors)))["properties"],
    )
    definitions = {"brain": _or(_agent(BUILT_IN.brains, **_monster()), _NOTHING), "when": _when(), "action": _action()}
    return {"$schema": "http://json-schema.org/draft-07/schema#", **scene, "definitions": definitions}


def _table(cls: type[Schema], partial: bool = False, /, **special: JsonSchema) -> JsonSchema:
    """A `partial` table may leave its required keys to a parent."""
    properties = {}
    for name, field in cls.settings().items():
        has_default = field.default is not REQUIRED and field.default is not None
        described = {"description": field.doc} | ({"default": field.default} if has_default else {})
        properties[name] = special.pop(name, _of_hint(field.hint)) | described
    needed = [name for name, field in cls.settings().items() if field.default is REQUIRED and not partial]
    about = {"type": "object", "description": inspect.cleandoc(cls.__doc__ or ""), "required": needed}
    others = {"type": "number"} if takes_amounts(cls) else False
    return about | {"properties": properties | special, "additionalProperties": others}


def _monster() -> dict[str, JsonSchema]:
    when, action = {"$ref": "#/definitions/when"}, {"$ref": "#/definitions/action"}
    state = _table(State, to=_named(_or(when, _NOTHING)), action=action, on_enter=action, on_exit=action)
    tables = {
        "monster": _table(Monster, on_entrance=action),
        "states": _named(_or(state, _NOTHING)),
        "rules": _named(_or(_table(Rule, _PARTIAL, when=when, action=action), _NOTHING)),
        "skills": _table(Skills, _PARTIAL, use=_list(_or({"type": "string"}, _table(Skill, when=when)))),
        "group": _table(movement.Group),
        "roam": _table(movement.Roam),
    }
    return {key: _or(table, _NOTHING) for key, table in tables.items()}


def _when() -> JsonSchema:
    names = _names(BUILT_IN.brains.words["input"])
    return _or(
        names, _table(Curve, input=names) | {"additionalProperties": True}, _list({"$ref": "#/definitions/when"})
    )


def _action() -> JsonSchema:
    names = _names(BUILT_IN.brains.words["action"])
    one = _or(names, {"type": "object", "properties": {"do": names}, "required": ["do"]})
    return _or(one, _list(one))


def _names(classes: ClassRegistry) -> JsonSchema:
    return _or({"enum": list(classes.named)}, {"type": "string"})


def _agent(classes: ClassRegistry, **planned: JsonSchema) -> JsonSchema:
    names = _list(_names(classes))
    settings = {name: _table(cls, _PARTIAL) | {"additionalProperties": True} for name, cls in classes.named.items()}
    return _table(AgentSettings, _PARTIAL, behaviours=names, **settings, **planned) | {"additionalProperties": True}


def _of_hint(hint: object) -> JsonSchema:
    """What a validator reads may be written in several ways, so only its plain text and numbers are pinned down."""
    origin = get_origin(hint)
    parts = [part for part in get_args(hint) if part is not type(None)]
    if origin is Literal:
        return {"enum": parts}
    if origin is Annotated:
        return _of_hint(parts[0]) if parts[0] is str else {}
    if origin is list:
        return _list(_of_hint(parts[0]))
    if origin in (dict, tuple):
        return {"type": "object" if origin is dict else "array"}
    if origin:
        return _of_hint(parts[0]) if len(parts) == 1 else {}
    return {"type": _PLAIN[hint]} if hint in _PLAIN else {}


def _or(*options: JsonSchema) -> JsonSchema:
    return {"anyOf": list(options)}


def _list(item: JsonSchema) -> JsonSchema:
    return {"type": "array", "items": item}


def _named(item: JsonSchema) -> JsonSchema:
    return {"type": "object", "additionalProperties": item}
