"""Draws rows as instanced quads. All shaders give premultiplied alpha, so one blend mode both covers and glows."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.resources import files

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.graphics.vertexarray import VertexArray
from pyglet.graphics.vertexbuffer import BufferObject

from rts.client.render.rows import WIDTH, Rows, View


class Quads:
    """One shader program, and the buffer that feeds it rows. Both shaders can use the constants."""

    def __init__(self, vertex: str, fragment: str, **constants: int) -> None:
        names = "".join(f"#define {name} {value:d}\n" for name, value in constants.items())
        self.program = ShaderProgram(
            Shader(_source(names, "row.glsl", f"{vertex}.vert.glsl"), "vertex"),
            Shader(_source(names, f"{fragment}.frag.glsl"), "fragment"),
        )
        self._values: dict[str, object] = {}  # of the uniforms, which are slow to set
        self._buffer = BufferObject(4 * WIDTH)
        self._layout = VertexArray()
        with self._layout:
            self._buffer.bind()
            for slot in range(WIDTH // 4):
                gl.glEnableVertexAttribArray(slot)
                gl.glVertexAttribPointer(slot, 4, gl.GL_FLOAT, False, 4 * WIDTH, 16 * slot)
                gl.glVertexAttribDivisor(slot, 1)

    def draw(self, batch: Rows, view: View, **uniforms: object) -> None:
        """Draw rows in order, in one call."""
        if not len(batch):
            return
        batch = np.ascontiguousarray(batch, np.float32)
        self.program.use()
        with self._layout:
            for name, value in {"view": view[:4], "pixel": view.pixel, **uniforms}.items():
                if name in self._uniforms and self._values.get(name) != value:
                    self.program[name] = self._values[name] = value
            self._buffer.bind()
            gl.glBufferData(gl.GL_ARRAY_BUFFER, batch.nbytes, batch.ctypes.data, gl.GL_STREAM_DRAW)
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(batch))

    @cached_property
    def _uniforms(self) -> frozenset[str]:
        """A driver drops the uniforms that a program does not use."""
        return frozenset(self.program.uniforms)


@contextmanager
def blending() -> Iterator[None]:
    """Blend premultiplied colours, and leave blending off, as pyglet's own drawing expects."""
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
    try:
        yield
    finally:
        gl.glDisable(gl.GL_BLEND)


def current_viewport() -> tuple[int, ...]:
    """Left, bottom, width and height in the framebuffer's pixels, which a HiDPI screen has more of."""
    box = (gl.GLint * 4)()
    gl.glGetIntegerv(gl.GL_VIEWPORT, box)
    return tuple(box)


@contextmanager
def viewport(left: int, bottom: int, width: int, height: int) -> Iterator[None]:
    """Draw into a part of the framebuffer for a while."""
    before = current_viewport()
    gl.glViewport(left, bottom, width, height)
    try:
        yield
    finally:
        gl.glViewport(*before)


def _source(prelude: str, *names: str) -> str:
    texts = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names)
    return "\n".join(("#version 330 core", prelude, *texts))
