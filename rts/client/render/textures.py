"""Textures made from arrays, and drawing into them."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.image import Texture
from pyglet.image.buffer import Framebuffer

from rts.client.render.quads import viewport


def texture(pixels: NDArray[np.uint8], *, repeat: bool = False) -> Texture:
    """A smoothly filtered texture from a (height, width, 4) array."""
    made = Texture.create(
        pixels.shape[1],
        pixels.shape[0],
        internalformat=None,
        min_filter=gl.GL_LINEAR,
        mag_filter=gl.GL_LINEAR,
    )
    upload(made, pixels)
    for axis in gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T:
        gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_REPEAT if repeat else gl.GL_CLAMP_TO_EDGE)
    return made


def upload(target: Texture, pixels: NDArray[np.uint8]) -> None:
    """Replace a texture's picture. Row 0 is at v = 0."""
    pixels = np.ascontiguousarray(pixels)
    height, width, _ = pixels.shape
    bind(target)
    layout = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0, *layout, pixels.ctypes.data)


def bind(*textures: Texture) -> None:
    """Bind to units 0, 1 and so on, leaving unit 0 active."""
    for unit, each in reversed(list(enumerate(textures))):
        each.bind(unit)


class Surface:
    """A texture to draw into."""

    def __init__(self, width: int, height: int, *, repeat: bool = False) -> None:
        self.size = width, height
        self.texture = texture(np.zeros((1, 1, 4), np.uint8), repeat=repeat)
        # Asked for like this, the texels get a window's byte order, so that copying converts nothing.
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, width, height, 0, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, None)
        self._framebuffer = Framebuffer()
        with self.drawing():
            gl.glFramebufferTexture2D(
                gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture.id, 0
            )

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Send drawing here for a while, then back to wherever it went before."""
        with self._bound(gl.GL_DRAW_FRAMEBUFFER, gl.GL_DRAW_FRAMEBUFFER_BINDING), viewport(0, 0, *self.size):
            yield

    def copy_to(self, x0: int, y0: int, x1: int, y1: int) -> None:
        """Copy the whole picture to wherever drawing goes, with its first row at `y0`."""
        with self._bound(gl.GL_READ_FRAMEBUFFER, gl.GL_READ_FRAMEBUFFER_BINDING):
            gl.glBlitFramebuffer(0, 0, *self.size, x0, y0, x1, y1, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def pixels(self) -> NDArray[np.uint8]:
        """(height, width, 4) as blue, green, red and alpha, with the lowest row first."""
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        with self._bound(gl.GL_READ_FRAMEBUFFER, gl.GL_READ_FRAMEBUFFER_BINDING):
            gl.glReadPixels(0, 0, *self.size, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels

    @contextmanager
    def _bound(self, target: int, query: int) -> Iterator[None]:
        before = gl.GLint()
        gl.glGetIntegerv(query, before)
        gl.glBindFramebuffer(target, self._framebuffer.id)
        try:
            yield
        finally:
            gl.glBindFramebuffer(target, before.value)
