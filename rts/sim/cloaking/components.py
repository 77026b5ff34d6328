"""What hides a unit from its enemies, and what finds it."""

from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import setting


class Cloak(Component, sparse=True):
    """Enemies see it only near a detector of theirs. A buff does the same with `states = ["cloaked"]`."""

    while_firing: bool = setting(True, "if false, it can be seen from each shot until its weapon is ready again")


class Detector(Component, sparse=True):
    """Shows its team the cloaked units near it, where the team has sight."""

    range: float = setting(9.0, "from its centre to the cloaked unit's body, in tiles", most=4096, stat=True)
