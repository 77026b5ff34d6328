"""What brains and commanders can name before any script adds to it."""

from collections.abc import Iterable

from rts.ai import desires, nodes
from rts.ai.behaviour import Behaviour, SquadBehaviour, UnitBehaviour
from rts.ai.brains.fighting import Engage, FocusFire, Mend, Retreat
from rts.ai.brains.micro import Flee, Kite, Surround
from rts.ai.commanders import COMMANDER_BEHAVIOURS
from rts.ai.desires import shopping
from rts.ai.monsters.compiler import MonsterPlanner
from rts.ai.monsters.movement import Hunt
from rts.ai.nodes import commanders, instant_actions, monsters, squads, units
from rts.ai.policies.commanders import CommanderPolicy
from rts.ai.policies.units import UnitPolicy
from rts.ai.toml_behaviour import ComposedBehaviour, ComposedSquadBehaviour, ComposedUnitBehaviour
from rts.content.ai_config import Planned
from rts.content.registry import ClassRegistry
from rts.engine.ecs.schema import Schema, snake_case


def named(classes: Iterable[type[Schema]]) -> dict[str, type[Schema]]:
    return {snake_case(cls.__name__): cls for cls in classes}


BRAINS = Planned(
    UnitBehaviour,
    named((Engage, FocusFire, Kite, Retreat, Mend, Surround, Flee, Hunt, *desires.BEHAVIOURS)) | {"policy": UnitPolicy},
    ComposedUnitBehaviour,
    {
        "input": ClassRegistry(nodes.UnitInput, named((*units.INPUTS, *monsters.INPUTS))),
        "action": ClassRegistry(nodes.UnitAction, named((*units.ACTIONS, *monsters.ACTIONS, *instant_actions.ACTIONS))),
    },
    planner=MonsterPlanner,
)
COMMANDERS = ClassRegistry(
    Behaviour,
    named((*COMMANDER_BEHAVIOURS, *shopping.COMMANDER_BEHAVIOURS)) | {"policy": CommanderPolicy},
    ComposedBehaviour,
    {
        "input": ClassRegistry(nodes.Input, named((*commanders.INPUTS, *squads.INPUTS)), squad_base=squads.SquadInput),
        "action": ClassRegistry(
            nodes.Action, named((*commanders.ACTIONS, *squads.ACTIONS)), squad_base=squads.SquadAction
        ),
    },
    SquadBehaviour,
    ComposedSquadBehaviour,
)
