"""Formatting values for JSON and for people."""


def plain(value: object) -> object:
    """The `default` for `json.dumps`: arrays become lists, and anything else becomes text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def clock(seconds: float) -> str:
    """Minutes and seconds, as in 2:05."""
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def figure(value: float | str) -> str:
    """A counter's value, for people to read."""
    if isinstance(value, str):
        return value
    if value == int(value) or abs(value) >= 1000:
        return f"{value:,.0f}" if abs(value) < 1e15 else f"{value:.3g}"
    return f"{value:.3g}" if abs(value) < 10 else f"{value:.1f}"
