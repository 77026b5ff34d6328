"""What lets a unit or a building hold others."""

from rts.content.validation import ClassName
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import setting


class Cargo(Component, sparse=True):
    """Holds its owner's walkers, as a transport or a garrison does. Nothing can see or hurt them while they are in."""

    room: int = setting(doc="a passenger takes up as much as its supply, and at least 1", least=1, most=4096, stat=True)
    takes: list[ClassName] = setting([], "the classes or prefabs that can board; default: all that walk")
    fires: bool = setting(False, "passengers shoot from inside")
    extra_range: float = setting(0.0, "how much further they then shoot, in tiles", most=4096, stat=True)
    spills: bool | None = setting(None, "passengers get out when it dies; default: they do unless it flies")
