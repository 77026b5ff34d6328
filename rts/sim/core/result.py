"""Yes, or no with a reason. The HUD, the AI and the commands all get theirs from the same functions."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CommandResult:
    """True if the thing was done or can be. Otherwise false, and `reason` says why not."""

    reason: str = ""

    def __bool__(self) -> bool:
        return not self.reason


YES = CommandResult()
