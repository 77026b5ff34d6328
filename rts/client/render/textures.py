"""Textures made from arrays, and drawing into them."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.image import Texture
from pyglet.image.buffer import Framebuffer

from rts.client.render.quads import viewport


def texture(*levels: NDArray[np.uint8], repeat: bool = False) -> Texture:
    """A smoothly filtered texture from a (height, width, 4) array, and then its mipmaps if it has any."""
    height, width, _ = levels[0].shape
    made = Texture.create(width, height, internalformat=None)
    for level, pixels in enumerate(levels):
        upload(made, pixels, level)
    wrap = gl.GL_REPEAT if repeat else gl.GL_CLAMP_TO_EDGE
    for name, value in (
        (gl.GL_TEXTURE_WRAP_S, wrap),
        (gl.GL_TEXTURE_WRAP_T, wrap),
        (gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR),
        (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST if len(levels) > 1 else gl.GL_LINEAR),
        (gl.GL_TEXTURE_MAX_LEVEL, len(levels) - 1),
    ):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, name, value)
    return made


def upload(target: Texture, pixels: NDArray[np.uint8], level: int = 0) -> None:
    """Replace a texture's picture. Row 0 is at v = 0."""
    pixels = np.ascontiguousarray(pixels)
    height, width, _ = pixels.shape
    bind(target)
    gl.glTexImage2D(
        gl.GL_TEXTURE_2D,
        level,
        gl.GL_RGBA8,
        width,
        height,
        0,
        gl.GL_RGBA,
        gl.GL_UNSIGNED_BYTE,
        pixels.ctypes.data,
    )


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
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, width, height, 0, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, None
        )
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

    @contextmanager
    def _bound(self, target: int, query: int) -> Iterator[None]:
        before = gl.GLint()
        gl.glGetIntegerv(query, before)
        gl.glBindFramebuffer(target, self._framebuffer.id)
        try:
            yield
        finally:
            gl.glBindFramebuffer(target, before.value)
