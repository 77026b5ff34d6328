"""Trees of plain data. Their shapes follow from a match's declarations, so no type can spell them out."""

from collections.abc import Mapping
from typing import Any

Snapshot = dict[str, Any]
"""Saved state, or a section of it, by the names of its fields. See `rts.engine.ecs.snapshot`."""

Stored = Mapping[str, Any]
"""A snapshot or a part of a file that is only being read."""
