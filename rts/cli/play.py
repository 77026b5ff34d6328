"""`rts play`: open the game."""


def play() -> None:
    """Open the game."""
