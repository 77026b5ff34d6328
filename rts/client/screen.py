"""Whatever fills the window: the main menu, a match or a replay. Its pixels are the HUD's, whatever the scale."""

from abc import ABC, abstractmethod

from rts.client.control.notices import Notices
from rts.client.hud.painter import Painter
from rts.client.input_state import Button, InputState, Pixel
from rts.client.sound.cues import Sound


class Screen(ABC):
    def __init__(self, input_state: InputState, paint: Painter, notices: Notices) -> None:
        self.input_state = input_state
        self.paint = paint
        self.notices = notices
        paint.spots.clear()  # they are the last screen's

    @abstractmethod
    def resize(self, size: tuple[int, int]) -> None: ...

    @abstractmethod
    def update(self, seconds: float) -> None: ...

    @abstractmethod
    def draw(self) -> None: ...

    @abstractmethod
    def key(self, name: str) -> None: ...

    @abstractmethod
    def show_error(self, message: str) -> None: ...

    @property
    def is_aiming(self) -> bool:
        return False

    def press(self, at: Pixel, button: Button) -> None:
        spot = self.paint.spot_at(at)
        if spot and (click := {"left": spot.click, "right": spot.right_click}.get(button)):
            self.notices.sounds.append("click")
            click()

    def sounds(self) -> list[Sound]:
        """The sounds to play that have come up since the last call."""
        due = [Sound(name) for name in self.notices.sounds]
        self.notices.sounds.clear()
        return due

    def type(self, letters: str) -> None:  # noqa: B027
        """Text, as the keyboard's layout gives it. Backspace is "\\b"."""

    def key_up(self, name: str) -> None: ...  # noqa: B027

    def drag(self, at: Pixel, by: Pixel) -> None: ...  # noqa: B027

    def release(self, at: Pixel, button: Button) -> None: ...  # noqa: B027

    def scroll(self, at: Pixel, notches: float) -> None: ...  # noqa: B027
