"""What a prefab can be told to become, and the table of the morphs that are under way."""

from collections.abc import Iterator

from rts.content.validation import PrefabName
from rts.engine.ecs.component import Component
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved, setting


class Morph(Component, sparse=True):
    """Lets a unit be ordered to `upgrade` into other prefabs. It does nothing else meanwhile."""

    to: list[PrefabName] = setting([], "what it can become, each for that prefab's cost and time")
    free: list[PrefabName] = setting([], "what it can become for nothing, as a gun that deploys or packs up does")
    time: float | None = setting(None, "seconds that a free morph takes; default: none")
    packs_to_move: bool = setting(True, "if it cannot move, an order to starts a free morph into something that can")

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys([*self.to, *self.free]))

    def validate(self) -> Iterator[tuple[str, str]]:
        for name in self.free:
            if name in self.to:
                yield "free", f"{name!r} is in `to` as well; remove it from one of them"


class MorphUnderWay(Schema):
    """An upgrade that has been ordered and paid for. Its unit is on the map, and has the state `MORPHING`."""

    unit: int = saved(NOBODY)
    into: int = saved(0, indexes="prefabs")
    began: int = saved(0, "the tick at which it was ordered", least=0)
    due: float = saved(0.0, "the tick count at which it is over")
    paid: float = saved(0.0, per_resource=True)
