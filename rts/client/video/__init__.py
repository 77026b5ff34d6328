"""A replay as a film. `encoding` needs no display; `filming` needs an OpenGL context."""
