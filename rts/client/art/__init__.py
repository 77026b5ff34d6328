"""Every picture in the game, drawn by code with pillow. Nothing here needs a display."""

from rts.client.art.atlas import SHAPES
from rts.client.art.icons import GLYPHS, glyph, icon
from rts.client.art.palette import NEUTRAL, PLAYER_COLOURS, assign_colours

__all__ = ["GLYPHS", "NEUTRAL", "PLAYER_COLOURS", "SHAPES", "assign_colours", "glyph", "icon"]
