"""Monsters' brains, and what each monster remembers."""

from rts.ai.monsters.blackboard import MonsterBlackboard
from rts.sim.core.features import Feature

MONSTERS = Feature(unit_state={MonsterBlackboard: "mind_"}, left_behind=("mind_*",))
