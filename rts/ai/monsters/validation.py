"""Finds the casts that a monster's brain asks for, and that its body could never make."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rts.content.ai_config import AgentConfig
from rts.content.prefabs import Prefab


def hopeless_casts(brain: AgentConfig | None, prefab: Prefab, defined: Any) -> Iterator[str]:
    """`defined` has the `abilities`, `buffs` and `research` in play."""
    if not (brain and brain.plan):
        return
    plan, caster = brain.plan, prefab.caster
    most = np.inf if caster and _may_gain_mana(prefab, plan, defined) else getattr(caster, "mana", 0.0)
    for name in filter(defined.abilities.__contains__, plan.casts):
        ability = defined.abilities[name]
        if ability.is_passive:
            yield f"{name!r} is passive, so it cannot be cast; list it in `caster.abilities` instead"
        elif (cost := np.min(ability.mana)) > most:
            yield f"{name!r} costs {cost:g} mana, and {prefab.name!r} holds {most:g}; raise its `caster.mana`"
        elif prefab.hero and name in plan.abilities and name not in getattr(caster, "abilities", ()):
            yield f"a hero has to learn {name!r}; add it to the `caster.abilities` and `hero.build` of {prefab.name!r}"


def _may_gain_mana(prefab: Prefab, plan: Any, defined: Any) -> bool:
    """By levels, by research, or by a buff that it gives itself."""
    hero = prefab.hero
    listed = prefab.caster.abilities if prefab.caster else []
    own = map(defined.abilities.get, (*listed, *plan.casts))
    names = [getattr(action, "buff", None) for action in plan.actions]
    names += [getattr(ability, "passive", None) for ability in own]
    names += [name for tier in (hero.talents if hero else ()) for name in tier]
    changers = [*defined.research.values(), *filter(None, map(defined.buffs.get, names))]
    tables: list[Any] = [hero.growth if hero else {}, *(table for one in changers for table in (one.add, one.multiply))]
    return any("mana" in table.get("caster", ()) for table in tables)
