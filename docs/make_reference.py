"""Writes reference.md from the declarations. Run `python docs/make_reference.py`."""

import inspect
import json
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from rts.ai.behaviour import ScoredBehaviour
from rts.ai.monsters import movement
from rts.ai.monsters.fsm import Monster, State
from rts.ai.monsters.rules import Rule
from rts.ai.monsters.skills import Skill, Skills
from rts.ai.toml_behaviour import Composed, Curve
from rts.content.ai_config import AgentSettings
from rts.content.extending import ExtendsConfig
from rts.content.factions import Faction, Opening, SceneOpening
from rts.content.maps import GenerateConfig, MapConfig, MapObject
from rts.content.placements import Placement
from rts.content.registry import ClassRegistry
from rts.content.resources import Amounts
from rts.content.scene_keys import PlayerConfig, SceneConfig
from rts.engine.ecs.schema import REQUIRED, Field, Schema
from rts.match.registry import BUILT_IN
from rts.modes.mission import MissionConfig
from rts.modes.waves import config
from rts.modes.waves.config import Group, Pick, Wave
from rts.sim.abilities.definitions import Trigger
from rts.sim.abilities.effect import Effect
from rts.sim.items.definitions import ItemCost, Upgrade

SCENE = {
    "The top level": SceneConfig,
    "The top level, to extend a scene": ExtendsConfig,
    "The top level, for waves and scripts": MissionConfig,
    "`[map]`": MapConfig,
    "`map.objects`": MapObject,
    "`map.generate`": GenerateConfig,
    "`[players.NAME]`": PlayerConfig,
    "`[opening]`": SceneOpening,
    "`[factions.NAME]`": Faction,
    "A faction's `opening`": Opening,
    "An ability's `cost`, and a wave's `reward`": Amounts,
    "`[[units]]`": Placement,
    "`[research.NAME]`": BUILT_IN.research,
    "`[abilities.NAME]`": BUILT_IN.ability,
    "`[buffs.NAME]`": BUILT_IN.buff,
    "A buff's `triggers`": Trigger,
    "`[items.NAME]`": BUILT_IN.item,
    "An item's `cost`": ItemCost,
    "An item's `upgrades`": Upgrade,
}
WAVES = {"`[[waves]]`": Wave, "A trigger": config.Trigger, "A group": Group, "A pool's entry": Pick}
MONSTERS = {
    "`brain.monster`": Monster,
    "`brain.states.NAME`": State,
    "`brain.rules.NAME`": Rule,
    "`brain.skills`": Skills,
    "A skill": Skill,
    "`brain.group`": movement.Group,
    "`brain.roam`": movement.Roam,
}
MINDS = {"commanders": BUILT_IN.commanders, "brains": BUILT_IN.brains, "directors": BUILT_IN.directors}


def reference() -> str:
    parts = ["# Reference", "Generated from the declarations by `python docs/make_reference.py`.", "## Scenes"]
    parts += [section(title, cls) for title, cls in SCENE.items()]
    parts += [
        f"Research, buffs and a hero's growth can change these stats, and any that a [script declares]"
        f"(components.md#what-a-field-can-declare): {', '.join(f'`{stat}`' for stat in sorted(BUILT_IN.stats))}.",
        "## Components",
    ]
    parts += [section(f"`{key}`", cls) for key, cls in BUILT_IN.components.items()]
    parts += ["## Waves", *(section(title, cls) for title, cls in WAVES.items())]
    parts += ["## Effects", section("Every effect", Effect)]
    parts += [section(f"`{{ {key} = ... }}`", cls, Effect.declared) for key, cls in BUILT_IN.effects.named.items()]
    parts += [
        "## Behaviours",
        section("`brain`, and a commander", AgentSettings),
        section("Every behaviour", ScoredBehaviour),
    ]
    for agent, repertoire in MINDS.items():
        parts += [
            section(f"`{name}`, for {agent}", cls, ScoredBehaviour.declared) for name, cls in repertoire.named.items()
        ]
    parts += ["## Monsters", *(section(title, cls, ScoredBehaviour.declared) for title, cls in MONSTERS.items())]
    parts += ["## Behaviours in TOML", section("The behaviour", Composed, ScoredBehaviour.declared)]
    parts += [section("A consideration", Curve)]
    for agent, repertoire in MINDS.items():
        parts += [words(f"{kind.capitalize()}s for {agent}", known) for kind, known in repertoire.words.items()]
    return "\n\n".join(parts) + "\n"


def words(title: str, known: ClassRegistry) -> str:
    def keys_of(cls: type[Schema]) -> str:
        fields = cls.settings().items()
        return "<br>".join(f"`{name}`{default(f) and f' ({default(f)})'}: {meaning(f)}" for name, f in fields)

    rows = [
        f"| `{name}` | {' '.join((cls.__doc__ or '').split())} | {keys_of(cls)} |" for name, cls in known.named.items()
    ]
    return "\n".join([f"### {title}\n", "| name | | keys |", "| --- | --- | --- |", *rows])


def section(title: str, cls: type[Schema], common: dict[str, Field] | None = None) -> str:
    fields = {name: field for name, field in cls.settings().items() if field != (common or {}).get(name)}
    rows = [f"| `{name}` | {default(field)} | {meaning(field)} |" for name, field in fields.items()]
    table = "\n".join(["| key | default | |", "| --- | --- | --- |", *rows]) if rows else "It has no keys of its own."
    return f"### {title}\n\n{inspect.cleandoc(cls.__doc__ or '')}\n\n{table}"


def default(field: Field) -> str:
    if field.default is REQUIRED:
        return "required"
    return "" if field.default is None else f"`{json.dumps(field.default).replace(':', ' =')}`"


def meaning(field: Field) -> str:
    options = ", ".join(f"`{option}`" for option in choices(field.hint))
    notes = [field.doc, options and f"one of {options}"]
    if field.stat:
        notes.append("a stat")
    if field.visible == "team":
        notes.append("other teams cannot read it")
    return "; ".join(filter(None, notes))


def choices(hint: Any) -> list[str]:
    if get_origin(hint) is Literal:
        return [option for option in get_args(hint) if isinstance(option, str)]
    return [choice for part in get_args(hint) for choice in choices(part)]


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
