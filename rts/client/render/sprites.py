"""The atlas on the graphics card."""

from collections.abc import Sequence

import numpy as np

from rts.client.art import atlas
from rts.client.render.quads import Quads, current_viewport
from rts.client.render.rows import ALPHA, KIND, TINT, Rows, View
from rts.client.render.textures import bind, texture

_MARGIN = (-3, -3, 3, 3)  # texels round a sprite, for its filtered edge
_UNTINTED = (1, 0, 1)  # magenta in place of magenta


class Sprites:
    """Draws rows from `sprite_rows`."""

    def __init__(self, own: Sequence[atlas.Own]) -> None:
        names: list[str | atlas.Own] = [*atlas.SPRITES, *own]
        layout = {"CELL": atlas.CELL, "COLUMNS": atlas.COLUMNS, "MIPMAPS": atlas.MIPMAPS}
        self._quads = Quads("sprite", "sprite", SPRITES=len(names), ROWS=-(-len(names) // atlas.COLUMNS), **layout)
        self._atlas = texture(np.asarray(atlas.atlas(names)))
        self._has_own = bool(own)
        # Empty corners cost a software renderer as much as the sprite, so each quad is cut to fit.
        bounds = np.array([atlas.sprite(name).getbbox() or (atlas.CELL // 2,) * 4 for name in names])
        self._quads.program["bounds"] = [tuple(box) for box in (bounds + _MARGIN) / atlas.CELL]

    def draw(self, batch: Rows, view: View) -> None:
        if not len(batch):
            return
        if self._has_own:
            batch = batch.copy()
            shapes = batch[:, KIND].astype(np.intp)
            batch[:, KIND] = atlas.CELLS[shapes]
            batch[atlas.IS_PICTURE[shapes], TINT.start : ALPHA] = _UNTINTED
        bind(self._atlas)
        self._quads.draw(batch, view, sharpest=(view.right - view.left) / max(current_viewport()[2], 1))
