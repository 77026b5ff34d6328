"""Draws the world with OpenGL 3.3, from plain arrays.

What to draw is worked out with no OpenGL, by `rows`, `sprite_rows`, `bodies`, `effects`, `overlay` and `ground`.
Importing any other module here needs a display.
"""

from rts.client.render.bodies import Bodies, Selected
from rts.client.render.effects import Effects
from rts.client.render.overlay import Overlay, Projectile

__all__ = ["Bodies", "Effects", "Overlay", "Projectile", "Selected"]
