"""Finds the casts that a monster's brain asks for, and that its body could never make."""

from collections.abc import Iterator

import numpy as np

from rts.ai.monsters.compiler import CompiledMonster
from rts.content.ai_config import AgentConfig
from rts.content.prefabs import Definitions, Prefab
from rts.content.scene import Scene
from rts.content.toml_types import ReadOnlyTable
from rts.sim.abilities.definitions import Buff
from rts.sim.core.stats import Research


def hopeless_casts(brain: AgentConfig | None, prefab: Prefab, defined: Definitions | Scene) -> Iterator[str]:
    """A message for each cast that could never be made."""
    if not (brain and brain.plan):
        return
    plan = brain.plan
    caster = prefab.caster
    most = np.inf if caster and _may_gain_mana(prefab, plan, defined) else getattr(caster, "mana", 0.0)
    for name in filter(defined.abilities.__contains__, plan.casts):
        ability = defined.abilities[name]
        if ability.is_passive:
            yield f"{name!r} is passive, so it cannot be cast; list it in `caster.abilities` instead"
        elif (cost := np.min(ability.mana)) > most:
            yield f"{name!r} costs {cost:g} mana, and {prefab.name!r} holds {most:g}; raise its `caster.mana`"
        elif prefab.hero and name in plan.abilities and name not in getattr(caster, "abilities", ()):
            yield f"a hero has to learn {name!r}; add it to the `caster.abilities` and `hero.build` of {prefab.name!r}"


def _may_gain_mana(prefab: Prefab, plan: CompiledMonster, defined: Definitions | Scene) -> bool:
    """By levels, by research, or by a buff that it gives itself."""
    hero = prefab.hero
    listed = prefab.caster.abilities if prefab.caster else []
    own = map(defined.abilities.get, (*listed, *plan.casts))
    names = [getattr(action, "buff", None) for action in plan.actions]
    names += [getattr(ability, "passive", None) for ability in own]
    names += [name for tier in (hero.talents if hero else ()) for name in tier]
    changers: list[Research | Buff] = [
        *defined.research.values(),
        *(defined.buffs[name] for name in names if name and name in defined.buffs),
    ]
    tables: list[ReadOnlyTable] = [
        hero.growth if hero else {},
        *(table for one in changers for table in (one.add, one.multiply)),
    ]
    return any("mana" in table.get("caster", ()) for table in tables)
