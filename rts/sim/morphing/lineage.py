"""Which prefabs can become which, through any number of upgrades."""

from rts.engine.ecs.cache import cached
from rts.sim.core.world import World
from rts.sim.morphing.components import Morph

_MOST_KEPT = 4096  # an answer for each item


@cached(keep=_MOST_KEPT)
def descendants(world: World, item: int) -> list[int]:
    """The kinds that an item can be told to become, directly or by steps, and so perhaps itself again."""
    catalog = world.catalog
    reached = [] if catalog.is_research(item) else [item]
    for kind in reached:
        if isinstance(morph := catalog.prefabs[kind].get(Morph), Morph):
            reached += [new for new in map(catalog.kind, morph.choices) if new != kind and new not in reached[1:]]
    return reached[1:]


@cached(keep=_MOST_KEPT)
def sources(world: World, item: int) -> list[int]:
    """The kinds that can be told to become an item in one step."""
    catalog = world.catalog
    morphs = enumerate(prefab.get(Morph) for prefab in catalog.prefabs)
    return [kind for kind, morph in morphs if isinstance(morph, Morph) and item in map(catalog.kind, morph.choices)]
