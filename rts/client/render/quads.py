"""Instanced quads: everything on the screen is a row of twelve floats, drawn by one of a few shaders.

A row is two points `a` and `b`, a `size`, a `kind`, a `phase`, an `extra` and an RGBA `tint`. Each shader
says what they mean to it. All shaders give premultiplied alpha, so one blend mode both covers and glows.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import cached_property
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.graphics.vertexarray import VertexArray
from pyglet.graphics.vertexbuffer import BufferObject

Rows = NDArray[np.float32]

A = slice(0, 2)
B = slice(2, 4)
SIZE = 4
KIND = 5
PHASE = 6
EXTRA = 7
TINT = slice(8, 12)
ALPHA = 11
WIDTH = 12
NO_ROWS: Rows = np.empty((0, WIDTH), np.float32)


class Mark(IntEnum):
    """The kinds in `mark.frag.glsl`."""

    LINE = 0
    RING = 1
    BRACKETS = 2
    BAR = 3
    DOT = 4
    SQUARE = 5
    TILE = 6
    HOOP = 7
    WING = 8


class Effect(IntEnum):
    """The kinds in `effect.frag.glsl`."""

    TRACER = 0
    FLASH = 1
    SLASH = 2
    BEAM = 3
    BLAST = 4
    ORDER = 5
    SHELL = 6
    MISSILE = 7
    SPLASH = 8


class Spell(IntEnum):
    """The kinds in `spell.frag.glsl`."""

    NOVA = 0
    WARNING = 1
    BOLT = 2
    WAVE = 3
    ORB = 4
    HALO = 5
    GATHER = 6
    BUBBLE = 7
    STARS = 8
    THORNS = 9
    HUSH = 10


class View(NamedTuple):
    """The rectangle of the world that fills GL's viewport, and how many tiles a pixel spans."""

    left: float
    top: float
    right: float
    bottom: float
    pixel: float

    def shows(self, points: NDArray[np.floating], margin: ArrayLike) -> NDArray[np.bool_]:
        """Which of (n, 2) points are within `margin` of the rectangle."""
        across = np.abs(points[:, 0] - (self.left + self.right) / 2) - (self.right - self.left) / 2
        down = np.abs(points[:, 1] - (self.top + self.bottom) / 2) - (self.bottom - self.top) / 2
        return np.less_equal(np.maximum(across, down), margin)


def rows(
    a: ArrayLike,
    b: ArrayLike | None = None,
    *,
    size: ArrayLike = 0,
    kind: ArrayLike = 0,
    phase: ArrayLike = 0,
    extra: ArrayLike = 0,
    tint: ArrayLike = 1,
) -> Rows:
    """A row for each point in `a`. The other arguments give one value for all rows, or one for each."""
    a = np.asarray(a).reshape(-1, 2)
    # Filled column by column, so stored that way.
    out = np.empty((len(a), WIDTH), np.float32, order="F")
    out[:, A] = a
    out[:, B] = out[:, A] if b is None else np.asarray(b).reshape(-1, 2)
    out[:, SIZE] = size
    out[:, KIND] = kind
    out[:, PHASE] = phase
    out[:, EXTRA] = extra
    out[:, TINT] = tint
    return out


def tint_of(colour: ArrayLike, alpha: float) -> Rows:
    """From one RGB colour, or from one for each row, with parts from 0 to 255."""
    rgb = np.reshape(colour, (-1, 3))
    return np.column_stack((rgb / 255, np.full(len(rgb), alpha))).astype(np.float32)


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
