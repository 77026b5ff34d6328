"""Writes reference.md from the declarations. Run `python docs/make_reference.py`."""

import inspect
import json
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from rts.ai.behaviour import Weighed
from rts.content.maps import GenerateKeys, MapKeys
from rts.content.minds import MindKeys
from rts.content.scene import Opening, Placement, PlayerKeys, SceneKeys
from rts.ecs.schema import REQUIRED, Declared, Field
from rts.match.registry import BUILT_IN
from rts.sim.powers.definitions import Trigger
from rts.sim.powers.effect import Effect
from rts.sim.stats import STATS

SCENE = {
    "The top level": SceneKeys,
    "`[map]`": MapKeys,
    "`map.generate`": GenerateKeys,
    "`[players.NAME]`": PlayerKeys,
    "`[opening]`": Opening,
    "`[[units]]`": Placement,
    "`[research.NAME]`": BUILT_IN.research,
    "`[abilities.NAME]`": BUILT_IN.ability,
    "`[buffs.NAME]`": BUILT_IN.buff,
    "A buff's `triggers`": Trigger,
}


def reference() -> str:
    parts = ["# Reference", "Generated from the declarations by `python docs/make_reference.py`.", "## Scenes"]
    parts += [section(title, cls) for title, cls in SCENE.items()]
    parts += [
        f"Research, buffs and a hero's growth can change {', '.join(f'`{stat}`' for stat in STATS)}.",
        "## Components",
    ]
    parts += [section(f"`{key}`", cls) for key, cls in BUILT_IN.components.items()]
    parts += ["## Effects", section("Every effect", Effect)]
    parts += [section(f"`{{ {key} = ... }}`", cls, Effect.declared) for key, cls in BUILT_IN.effects.named.items()]
    parts += ["## Behaviours", section("`brain`, and a commander", MindKeys), section("Every behaviour", Weighed)]
    for repertoire, agent in ((BUILT_IN.commanders, "commanders"), (BUILT_IN.brains, "brains")):
        parts += [section(f"`{name}`, for {agent}", cls, Weighed.declared) for name, cls in repertoire.named.items()]
    return "\n\n".join(parts) + "\n"


def section(title: str, cls: type[Declared], common: dict[str, Field] | None = None) -> str:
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
    return "; ".join(filter(None, (field.doc, options and f"one of {options}")))


def choices(hint: Any) -> list[str]:
    if get_origin(hint) is Literal:
        return [option for option in get_args(hint) if isinstance(option, str)]
    return [choice for part in get_args(hint) for choice in choices(part)]


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
