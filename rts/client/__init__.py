"""The window: camera, renderer, controls and HUD. Only this package imports pyglet."""
