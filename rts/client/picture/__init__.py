"""A match as a picture, with no display and no OpenGL.

`render` says what to draw, as rows, just as it does for the window. This package paints those with numpy and pillow.
"""
