"""Moves the camera by arrow keys, the screen's edge, a middle drag, the wheel and the minimap."""

from rts.client.camera import Camera
from rts.client.input_state import Button, InputState, Pixel
from rts.client.render.minimap import Minimap

_PIXELS_A_SECOND = 1100.0
_EDGE = 5  # pixels
_ZOOM_STEP = 1.15


class CameraInput:
    def __init__(self, camera: Camera, minimap: Minimap) -> None:
        self._camera = camera
        self._minimap = minimap
        self._dragging: Button | None = None

    def update(self, seconds: float, input_state: InputState, size: tuple[int, int]) -> None:
        right = input_state.holds("scroll_right") - input_state.holds("scroll_left")
        up = input_state.holds("scroll_up") - input_state.holds("scroll_down")
        if input_state.pointer and input_state.settings.edge_scroll and not self._dragging:
            x, y = input_state.pointer
            right = right or (x >= size[0] - _EDGE) - (x < _EDGE)
            up = up or (y >= size[1] - _EDGE) - (y < _EDGE)
        if right or up:
            stride = _PIXELS_A_SECOND * min(seconds, 0.1)
            self._camera.pan(right * stride, up * stride)

    def press(self, at: Pixel, button: Button) -> bool:
        """Whether the press was the camera's."""
        if button == "middle" or (button == "left" and self._minimap.contains(at)):
            self._dragging = button
            self.drag(at, (0, 0))
            return True
        return False

    def drag(self, at: Pixel, by: Pixel) -> None:
        if self._dragging == "middle":
            self._camera.pan(-by[0], -by[1])
        elif self._dragging == "left":
            self._camera.look_at(self._minimap.to_world(at))

    def release(self, button: Button) -> None:
        if button == self._dragging:
            self._dragging = None

    def scroll(self, at: Pixel, notches: float) -> None:
        over_the_map = at[1] >= self._camera.inset
        self._camera.zoom_by(_ZOOM_STEP ** min(max(notches, -10), 10), at if over_the_map else None)
