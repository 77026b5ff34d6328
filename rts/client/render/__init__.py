"""Draws the world with OpenGL 3.3, from plain arrays. Importing this package needs a display."""

from rts.client.render.bodies import Bodies, Selected
from rts.client.render.effects import Effects
from rts.client.render.minimap import Minimap
from rts.client.render.overlay import Overlay, Projectile
from rts.client.render.renderer import Renderer

__all__ = ["Bodies", "Effects", "Minimap", "Overlay", "Projectile", "Renderer", "Selected"]
