"""Sharing the workers out among several resources, by what there is to buy and what has piled up."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from rts import KnownStructures, Units, View

_UNITS_BOUGHT = 3.0  # it expects to buy each unit on offer this many times, and each building or research once
_PLENTY = 500.0  # a resource is plentiful at its share of this much, or at its highest price if that is more
_LEAST_NEED = 0.15  # of a resource that it has too little of to buy something, so that somebody gathers it


def needs(me: View) -> dict[str, float]:
    """For each resource, how much it is wanted. Credits always are."""
    offered: dict[str, float] = {}
    for name in dict.fromkeys(me.units.prefab.tolist()):
        prefab = me.prefabs[name]
        if prefab.production:
            offered |= dict.fromkeys(prefab.production.trains, _UNITS_BOUGHT)
            offered |= {study: 1.0 for study in prefab.production.researches if not me.count(study)}
        if prefab.worker:
            offered |= dict.fromkeys(prefab.worker.builds, 1.0)
    totals = dict.fromkeys(me.resource_names, 0.0) | {"credits": 1.0}
    dearest = dict.fromkeys(me.resource_names, 0.0)
    for name in filter(me.is_unlocked, offered):
        for resource, amount in me.price(name).items():
            totals[resource] += offered[name] * amount
            dearest[resource] = max(dearest[resource], amount)
    need = {}
    for resource, stock in me.resources.items():
        if share := totals[resource] / sum(totals.values()):
            plenty = stock / max(_PLENTY * share, dearest[resource])
            need[resource] = max(share / (1 + plenty * plenty), _LEAST_NEED if stock < dearest[resource] else 0.0)
    return need


def crews(me: View, home: KnownStructures, per_field: float) -> Iterator[tuple[KnownStructures, Units]]:
    """For each resource that it needs and can bring home, the fields to work and the workers who should work them.

    Workers stay with their resource where they can, so only the surplus of one moves to another.
    """
    need = needs(me)
    fields = {resource: found for resource in need if (found := _fields_of(me, home, resource))}
    if not fields:
        return
    busy = me.workers.doing("gather")
    spare = me.workers.idle
    spare = spare[spare.get("worker", "capacity") > 0]
    room = {resource: per_field * _seats(me, fields[resource]) for resource in fields}
    wanted = _apportion(len(busy) + len(spare), {resource: need[resource] for resource in fields}, room)
    known = me.fields
    is_at = (busy.destination[:, None] == known.position).all(axis=2)
    staying = {}
    for resource in fields:
        staying[resource] = busy[is_at[:, known.resource == resource].any(axis=1)][: wanted[resource]]
    spare |= busy
    for crew in staying.values():
        spare -= crew
    for resource, crew in staying.items():
        joining = spare.closest_to(fields[resource].center, wanted[resource] - len(crew))
        spare -= joining
        yield fields[resource], crew | joining


def _fields_of(me: View, home: KnownStructures, resource: str) -> KnownStructures | None:
    """A resource's fields at home, or else the nearest one. None if no finished drop-off takes it."""
    depots = (me.prefabs[name].dropoff for name in set(me.buildings.finished.prefab.tolist()))
    if not any(depot and depot.accepts(resource) for depot in depots):
        return None
    known = me.fields
    return home[home.resource == resource] or known[known.resource == resource].closest_to(me.start)


def _seats(me: View, fields: KnownStructures) -> int:
    holdings = (me.prefabs[name].resource for name in fields.prefab.tolist())
    return sum(holding.seats for holding in holdings if holding)


def _apportion(workers: int, need: dict[str, float], room: dict[str, float]) -> Counter[str]:
    """Give each worker in turn to the resource with the most need for each hand. Full fields come last."""
    counts: Counter[str] = Counter()
    for _ in range(workers):
        open_ones = [resource for resource in need if counts[resource] < np.ceil(room[resource])]
        weights = need if open_ones else room
        counts[max(open_ones or need, key=lambda resource: weights[resource] / (counts[resource] + 0.5))] += 1
    return counts
