"""Values as JSON and people take them."""

from typing import Any


def plain(value: Any) -> Any:
    """What stands in JSON for a value that it has no type for."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def clock(seconds: float) -> str:
    """Minutes and seconds, as in 2:05."""
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
