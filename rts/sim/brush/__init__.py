"""Brush: tiles that hide the units in them."""
