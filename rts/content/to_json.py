"""Formatting values for JSON and for people."""


def plain(value: object) -> object:
    """The `default` for `json.dumps`: arrays become lists, and anything else becomes text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def clock(seconds: float) -> str:
    """Minutes and seconds, as in 2:05."""
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
