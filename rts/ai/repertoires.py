"""What brains and commanders can name before any script adds to it."""

from collections.abc import Iterable

from rts.ai import desires, words
from rts.ai.behaviour import Behaviour, UnitBehaviour
from rts.ai.composed import ComposedBehaviour, ComposedUnitBehaviour
from rts.ai.monsters.footwork import Hunt
from rts.ai.monsters.plan import MonsterPlanner
from rts.ai.stock import COMMANDER_BEHAVIOURS
from rts.ai.stock.fighting import Engage, FocusFire, Mend, Retreat
from rts.ai.stock.styles import Flee, Kite, Surround
from rts.ai.words import changes, commanders, monsters, units
from rts.content.minds import Planned
from rts.content.registry import Repertoire
from rts.ecs.schema import Declared, snake_case


def named(classes: Iterable[type[Declared]]) -> dict[str, type[Declared]]:
    return {snake_case(cls.__name__): cls for cls in classes}


BRAINS = Planned(
    UnitBehaviour,
    named((Engage, FocusFire, Kite, Retreat, Mend, Surround, Flee, Hunt, *desires.BEHAVIOURS)),
    ComposedUnitBehaviour,
    {
        "input": Repertoire(words.UnitInput, named((*units.INPUTS, *monsters.INPUTS))),
        "action": Repertoire(words.UnitAction, named((*units.ACTIONS, *monsters.ACTIONS, *changes.ACTIONS))),
    },
    MonsterPlanner,
)
COMMANDERS = Repertoire(
    Behaviour,
    named(COMMANDER_BEHAVIOURS),
    ComposedBehaviour,
    {
        "input": Repertoire(words.Input, named(commanders.INPUTS)),
        "action": Repertoire(words.Action, named(commanders.ACTIONS)),
    },
)
