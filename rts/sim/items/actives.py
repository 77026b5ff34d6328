"""What items do when their holder casts: they use up a charge, or add to the ability that they upgrade."""

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import effect, states
from rts.sim.abilities import tables as ability_tables
from rts.sim.abilities.effect import Impacts
from rts.sim.core.event_buffer import Record
from rts.sim.core.world import World
from rts.sim.items import inventory, tables
from rts.sim.items.tables import Holder


@cached()
def _abilities_of_note(world: World) -> frozenset[str]:
    items = world.scene.items.values()
    upgraded = (upgrade.ability for item in items for upgrade in item.upgrades)
    return frozenset((*upgraded, *(name for item in items if item.charges for name in item.grants)))


def update(world: World) -> None:
    """It runs in the tick of the casts, so the last charge cannot be cast twice."""
    for record in world.events.of_kind("cast"):
        if record["name"] in _abilities_of_note(world):
            for place, row in enumerate(world.units.rows_of(record["handle"]).tolist()):
                if row >= 0:
                    _answer_cast(world, Holder.at_row(world, row), record, place)
    for handle in _with_spent_items(world):
        _discard_spent(world, handle)


def _answer_cast(world: World, holder: Holder, record: Record, place: int) -> None:
    table = tables.table_of(world)
    name = record["name"]
    rows = np.array([holder.row])
    ability = world.ability_catalog.ability(name)
    skills = ability_tables.skills_of(world, rows, ability)
    entries = tables.carried_by(world, holder.handle)
    items = {item: tables.definition(world, item) for item in table.item[entries].tolist()}
    granting = [entry for entry in entries if name in items[table.item[entry]].grants]
    is_free = ability_tables.skill_column(world, skills, "learnt")[0] > 0
    if granting and not is_free and table.charges[granting].all():
        entry = granting[0]
        table.worth[entry] *= 1 - 1 / table.charges[entry]
        table.charges[entry] -= 1
        table.invalidate()
    for upgrade in (upgrade for item in items.values() for upgrade in item.upgrades if upgrade.ability == name):
        world.skills.ready[skills] = world.tick + (world.skills.ready[skills] - world.tick) * upgrade.cooldown
        pierces = world.ability_catalog.abilities[ability].pierces_immunity
        impacts = Impacts.by(world, rows, np.maximum(ability_tables.levels_of(world, skills), 1), pierces)
        effect.run(
            world, upgrade.effects, impacts._replace(target=record["target"][[place]], point=record["aim"][[place]])
        )


@cached(f"{tables.TABLE}.version")
def _with_spent_items(world: World) -> list[int]:
    table = tables.table_of(world)
    return sorted(set(table.unit[(table.charges == 0) & _has_charges(world)[table.item]].tolist()))


@cached()
def _has_charges(world: World) -> Array:
    return np.array([item.charges > 0 for item in world.scene.items.values()])


def is_spent(world: World, entry: int) -> bool:
    table = tables.table_of(world)
    return not table.charges[entry] and _has_charges(world).item(table.item[entry])


def _discard_spent(world: World, handle: int) -> None:
    """An item lasts until the channel of its last charge is over, since its ability would go with it."""
    row = world.units.rows_of(np.array([handle])).item()
    if row >= 0 and not world.units.states[row] & states.CHANNELLING:
        spent = [entry for entry in tables.carried_by(world, handle) if is_spent(world, entry)]
        inventory.take(world, Holder.at_row(world, row), spent)
