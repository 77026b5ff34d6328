"""Finding what a faction has for each job, by its prefabs' components.

A behaviour's settings name prefabs. Where one belongs to another faction, these give the seat's own for the job.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import sqrt

from rts import Prefab, TechTree
from rts.ai.commanders.forces import is_soldier

_HEALERS_SHARE = 0.3  # beside that of a fighter of the same price


def _gathers(prefab: Prefab) -> bool:
    return bool(prefab.worker and prefab.worker.capacity)


def _defends(prefab: Prefab) -> bool:
    return bool(prefab.building and prefab.attack and not prefab.dropoff and not prefab.production)


def _trains_soldiers(prefab: Prefab, tree: TechTree) -> bool:
    trains = prefab.production.trains if prefab.production else []
    return bool(prefab.building) and any(is_soldier(tree.all_prefabs[name]) for name in trains)


def _best(
    tree: TechTree, named: str, fits: Callable[[Prefab], object], merit: Callable[[Prefab], tuple[float, ...]]
) -> str:
    """The one named, unless it is foreign and the seat has one that fits. Among equals, the earliest is the best."""
    options = [prefab for prefab in tree.prefabs if fits(prefab)]
    if not tree.is_foreign(named) or not options:
        return named
    return max(options, key=merit).name


def has_gatherers(tree: TechTree) -> bool:
    return any(map(_gathers, tree.prefabs))


def own_worker(tree: TechTree, named: str) -> str:
    return _best(tree, named, _gathers, lambda prefab: (prefab.name in tree.start,))


def own_supply(tree: TechTree, named: str) -> str:
    """The building or unit that gives supply most cheaply, of those that need the fewest others first."""

    def gives(prefab: Prefab) -> float:
        return (prefab.supply.provides if prefab.supply else 0.0) - (prefab.cost.supply if prefab.cost else 0.0)

    def merit(prefab: Prefab) -> tuple[int, float]:
        return -len(tree.steps_to(prefab.name)), gives(prefab) / max(tree.price(prefab.name), 1.0)

    return _best(tree, named, lambda prefab: gives(prefab) > 0, merit)


def own_base(tree: TechTree, named: str) -> str:
    """The building to expand with: one that takes credits, and if possible trains workers too."""

    def fits(prefab: Prefab) -> bool:
        return bool(prefab.building and prefab.dropoff and prefab.dropoff.accepts("credits"))

    return _best(tree, named, fits, lambda prefab: (bool(prefab.production),))


def own_defence(tree: TechTree, named: str) -> str:
    return _best(tree, named, _defends, lambda prefab: ())


def own_scout(tree: TechTree, named: str) -> str:
    """The fastest fighter, and of those the cheapest."""

    def merit(prefab: Prefab) -> tuple[float, float]:
        return prefab.navigation.speed if prefab.navigation else 0.0, -tree.price(prefab.name)

    return _best(tree, named, lambda prefab: is_soldier(prefab) and prefab.attack, merit)


def own_spy(tree: TechTree, named: str) -> str:
    """The fighter that is fastest for its price."""

    def merit(prefab: Prefab) -> tuple[float]:
        return ((prefab.navigation.speed if prefab.navigation else 0.0) ** 2 / max(tree.price(prefab.name), 1.0),)

    return _best(tree, named, lambda prefab: is_soldier(prefab) and prefab.attack, merit)


def own_research(tree: TechTree, named: Sequence[str]) -> list[str]:
    """Those named. In place of any that are foreign, all the rest of its own follow."""
    kept = [name for name in named if not tree.is_foreign(name)]
    return list(named) if len(kept) == len(named) else list(dict.fromkeys([*kept, *tree.research]))


def own_mix(tree: TechTree, named: Mapping[str, float]) -> dict[str, float]:
    """The shares of foreign units go to the seat's soldiers that are not named, and more to the cheaper ones."""
    missing = sum(share for name, share in named.items() if tree.is_foreign(name))
    weights = {
        prefab.name: (1.0 if prefab.attack else _HEALERS_SHARE) / sqrt(max(tree.price(prefab.name), 1.0))
        for prefab in tree.prefabs
        if is_soldier(prefab) and prefab.name not in named
    }
    if not missing or not weights:
        return dict(named)
    kept = {name: share for name, share in named.items() if not tree.is_foreign(name)}
    return kept | {name: missing * weight / sum(weights.values()) for name, weight in weights.items()}


def own_extra_buildings(tree: TechTree, named: Sequence[str]) -> list[str]:
    """Those to add more of. In place of any that are foreign, all of its own that train soldiers."""
    kept = [name for name in named if not tree.is_foreign(name)]
    if len(kept) == len(named):
        return kept
    return list(dict.fromkeys([*kept, *_barracks(tree), *([] if has_gatherers(tree) else _earners(tree, "credits"))]))


def own_build_order(tree: TechTree, named: Sequence[str]) -> list[tuple[int, str]]:
    """The seat's version of a build order. Each entry comes with the place in the given order that it stands for."""
    if not any(map(tree.is_foreign, named)):
        return list(enumerate(named))
    plan: list[tuple[int, str]] = []

    def add(place: int, name: str, *, only_once: bool = False) -> None:
        """Plan a building, after any that it needs and that are not planned yet."""
        for step in tree.steps_to(name):
            is_building = step in tree.all_prefabs and tree.all_prefabs[step].building
            is_planned = step in tree.start or any(step == other for _, other in plan)
            if is_building and (not is_planned or (step == name and not only_once)):
                plan.append((place, step))

    barracks = _barracks(tree)
    unlocks = _unlocks(tree) if all(name in tree.start for name in barracks) else []
    foreign = [name for name in dict.fromkeys(named) if tree.is_foreign(name)]
    their_barracks = [name for name in foreign if _trains_soldiers(tree.all_prefabs[name], tree)]
    for place, name in enumerate(named):
        prefab = tree.all_prefabs[name]
        if name not in foreign:
            plan.append((place, name))
        elif name in their_barracks and unlocks:
            add(place, unlocks[their_barracks.index(name) % len(unlocks)], only_once=True)
        elif name in their_barracks and barracks:
            add(place, barracks[their_barracks.index(name) % len(barracks)])
        elif prefab.attack:
            add(place, own_defence(tree, name))
        elif prefab.production and prefab.production.researches:
            for other in _technology(tree):
                add(place, other, only_once=True)
        if place == 0:
            for source in _sources(tree):
                add(place, source, only_once=True)
    return plan


def _barracks(tree: TechTree) -> list[str]:
    """The buildings that train soldiers. A base counts only where there is no other."""
    found = [prefab for prefab in tree.prefabs if _trains_soldiers(prefab, tree)]
    return [prefab.name for prefab in [prefab for prefab in found if not prefab.dropoff] or found]


def _unlocks(tree: TechTree) -> list[str]:
    """What its soldiers require, earliest first. Where the base trains them all, these do for barracks."""
    return buildings_for(tree, (prefab.name for prefab in tree.prefabs if is_soldier(prefab)))


def _technology(tree: TechTree) -> Iterable[str]:
    """All that it takes to have every soldier and all research on offer."""
    goals = [*(prefab.name for prefab in tree.prefabs if is_soldier(prefab)), *tree.research]
    goals += [needed for cost in map(tree.cost, tree.morphs) if cost for needed in cost.requires]
    return dict.fromkeys(step for goal in goals for step in tree.steps_to(goal))


def _earners(tree: TechTree, resource: str) -> list[str]:
    return [p.name for p in tree.prefabs if p.building and p.income and p.income.kind == resource]


def _sources(tree: TechTree) -> list[str]:
    """For each resource besides credits that its prices have, the first building that earns it or takes its loads."""
    costs = [tree.cost(name) for name in (*(prefab.name for prefab in tree.prefabs), *tree.research)]
    owned = [tree.all_prefabs[name] for name in tree.start]
    sources = []
    for resource in dict.fromkeys(name for cost in costs if cost for name in cost.resources):
        sources += _earners(tree, resource)[:1]
        if not any(prefab.dropoff and prefab.dropoff.accepts(resource) for prefab in owned):
            sources += [p.name for p in tree.prefabs if p.building and p.dropoff and p.dropoff.accepts(resource)][:1]
    return sources


def own_soldiers(tree: TechTree) -> dict[str, list[str]]:
    """Each soldier that it can get, with the buildings that it needs, and last the building or unit that makes it."""
    paths = {}
    for prefab in filter(is_soldier, tree.prefabs):
        owned = (
            tree.all_prefabs[name] for name in (*tree.start, *tree.steps_to(prefab.name)) if name in tree.all_prefabs
        )
        if maker := next((p.name for p in owned if p.production and prefab.name in p.production.trains), None):
            paths[prefab.name] = [*buildings_for(tree, [prefab.name]), maker]
    for name, source in tree.morphs.items():
        if source in paths and is_soldier(tree.all_prefabs[name]):
            cost = tree.cost(name)
            paths[name] = [*buildings_for(tree, [source, *(cost.requires if cost else ())]), source]
    return paths


def buildings_for(tree: TechTree, goals: Iterable[str]) -> list[str]:
    steps = dict.fromkeys(step for goal in goals for step in tree.steps_to(goal))
    return [step for step in steps if step in tree.all_prefabs and tree.all_prefabs[step].building]


def own_unit_with(tree: TechTree, named: str, component: str) -> str:
    """The cheapest unit that moves and has a component, such as "detector" or "cargo"."""

    def fits(prefab: Prefab) -> bool:
        return bool(prefab.navigation and component in prefab.parts)

    return _best(tree, named, fits, lambda prefab: (-tree.price(prefab.name),))
