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
        (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR if len(levels) > 1 else gl.GL_LINEAR),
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
        self.texture = texture(np.zeros((height, width, 4), np.uint8), repeat=repeat)
        self._framebuffer = Framebuffer()
        with self.drawing():
            gl.glFramebufferTexture2D(
                gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture.id, 0
            )

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Send drawing here for a while, then back to wherever it went before."""
        before = gl.GLint()
        gl.glGetIntegerv(gl.GL_DRAW_FRAMEBUFFER_BINDING, before)
        self._framebuffer.bind()
        try:
            with viewport(0, 0, self.texture.width, self.texture.height):
                yield
        finally:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, before.value)
