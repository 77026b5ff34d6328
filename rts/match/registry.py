"""Everything built in that content can name. Scripts add to a copy of this."""

from rts.ai.registries import BRAINS, COMMANDERS
from rts.content.registry import ClassRegistry, Registry
from rts.engine.ecs.schema import snake_case
from rts.match.features import FEATURES
from rts.match.scene_checks import check_scene
from rts.match.tick import TICK
from rts.modes.mission import read_mission
from rts.modes.scripts.script import Script
from rts.modes.waves.director import BEHAVIOURS, DirectorBehaviour
from rts.sim.abilities.definitions import Ability, Buff
from rts.sim.abilities.effect import Effect
from rts.sim.core.ranges import LIST_LENGTHS
from rts.sim.core.stats import Research
from rts.sim.items.definitions import Item

BUILT_IN = Registry(
    components={component.key: component for feature in FEATURES for component in feature.components},
    unit_state={group: prefix for feature in FEATURES for group, prefix in feature.unit_state.items()},
    indexable=LIST_LENGTHS,
    brains=BRAINS,
    commanders=COMMANDERS,
    research=Research,
    ability=Ability,
    buff=Buff,
    item=Item,
    effects=ClassRegistry(
        Effect, {snake_case(effect.__name__): effect for feature in FEATURES for effect in feature.effects}
    ),
    directors=ClassRegistry(DirectorBehaviour, BEHAVIOURS),
    plots=ClassRegistry(Script, {}),
    read_mission=read_mission,
    check_scene=check_scene,
    optional=frozenset(component for feature in FEATURES if feature.is_optional for component in feature.components),
    system_names=tuple(system.name for system in TICK),
)
