"""Abilities that research grants. Until then a unit has no skill for one, and costs the rules nothing."""

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import skills, tables
from rts.sim.abilities.effect import groups
from rts.sim.core.world import World


@cached()
def _grants(world: World) -> dict[int, Array]:
    """For each ability that any research grants, whether each research grants it to each kind."""
    catalog = world.catalog
    found: dict[int, Array] = {}
    for number, study in enumerate(catalog.research):
        for name in study.grants:
            blank = np.zeros((len(catalog.research), len(catalog.prefabs)), bool)
            table = found.setdefault(world.ability_catalog.ability(name), blank)
            table[number] = [not study.applies_to or bool(own & {*study.applies_to}) for own in catalog.classes]
    return found


@cached()
def _unlocked(world: World, researched: bytes) -> dict[int, Array]:
    """For each ability that this research grants, whether each kind has it."""
    is_done = np.frombuffer(researched, bool)
    return {ability: kinds for ability, table in _grants(world).items() if (kinds := table[is_done].any(axis=0)).any()}


def grant(world: World, rows: Array) -> None:
    """Give units of one owner the abilities that its research has unlocked for them."""
    if not len(rows):
        return
    researched = world.players.researched[world.units.owner[rows[0]]].tobytes()
    for ability, kinds in _unlocked(world, researched).items():
        due = rows[kinds[world.units.kind[rows]]]
        if len(due := due[tables.skill_column(world, tables.skills_of(world, due, ability), "learnt") == 0]):
            skills.set_level(world, due, ability, 1)


def review(world: World, rows: Array, old_owners: Array, old_kinds: Array) -> None:
    """These units have changed hands or morphed. They lose what research no longer grants them, and gain the rest."""
    units = world.units
    researched = world.players.researched
    for ability, table in _grants(world).items():
        had = (researched[old_owners] & table[:, old_kinds].T).any(axis=1)
        has = (researched[units.owner[rows]] & table[:, units.kind[rows]].T).any(axis=1)
        name = world.ability_catalog.ability_names[ability]
        lost = [row for row in rows[had & ~has].tolist() if name not in _inborn(world, units.kind[row])]
        if lost:
            skills.set_level(world, np.array(lost), ability, 0, owned=False)
    for _, places in groups(units.owner[rows]):
        grant(world, rows[places])


def _inborn(world: World, kind: int) -> list[str]:
    caster = world.catalog.prefabs[kind].caster
    return caster.abilities if caster else []
