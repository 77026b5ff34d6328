"""The state of the mouse and the keys, in terms that need no display."""

from dataclasses import dataclass, field
from typing import Literal

from rts.client.settings import Settings

Button = Literal["left", "middle", "right"]
Pixel = tuple[float, float]


@dataclass
class InputState:
    """The window keeps it up to date. Keys have pyglet's names, such as "A", "1", "F1" and "ESCAPE"."""

    settings: Settings
    """How the person wants them to work."""
    pointer: Pixel | None = None
    """From the bottom left, and None outside the window."""
    held: set[str] = field(default_factory=set)
    shift: bool = False
    ctrl: bool = False

    @property
    def labels(self) -> dict[str, str]:
        """Each action's key, as the screen names it."""
        return self.settings.keymap.labels

    def holds(self, action: str) -> bool:
        return self.settings.keymap.keys[action] in self.held
