"""How things show themselves in Jupyter. They call this package only when a notebook asks them to."""
