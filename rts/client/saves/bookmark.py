"""What the window remembers with a save: the seat, the camera, the pause and the control groups.

None of it is part of the match, so it lies in a small file beside the save, which opens without it.
"""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from rts.content import outputs

Handles = list[Annotated[int, Field(ge=0, lt=2**63)]]
Digit = Annotated[str, Field(pattern=r"^[0-9]$")]


class Bookmark(BaseModel):
    seat: int | None
    """None for a spectator."""
    centre: tuple[FiniteFloat, FiniteFloat]
    zoom: FiniteFloat
    paused: bool
    selected: Handles
    groups: dict[int, dict[Digit, Handles]]
    """By seat."""
    out: list[int]
    """The seats that were out of the match."""


def bookmark_path(save: Path) -> Path:
    return save.with_suffix(".bookmark")


def write_bookmark(save: Path, bookmark: Bookmark) -> None:
    outputs.write(bookmark_path(save), outputs.OWN_FILE, bookmark.model_dump_json().encode())


def read_bookmark(save: Path) -> Bookmark | None:
    """None if the save has none, or a damaged one."""
    try:
        return Bookmark.model_validate_json(bookmark_path(save).read_bytes())
    except (OSError, ValidationError):
        return None
