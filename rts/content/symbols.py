"""The names of the stock symbols, which can be the icon of an ability, a counter or a button."""

from typing import Annotated

from pydantic import PlainValidator

from rts.content.artwork import checked_shape

SYMBOLS = (
    "attack", "aura", "barred", "bolt", "build", "burst", "cancel", "credits", "cross", "danger", "dash", "eruption",
    "fall", "gather", "globe", "heart", "hold", "missile", "move", "patrol", "rain", "rally", "ram", "repair",
    "research", "resource", "rise", "skull", "star", "stop", "summon", "supply", "target", "tick", "ward", "wave",
    "arrow", "bomb", "cog", "dagger", "drop", "eye", "fang", "flame", "fountain", "hammer", "hook", "horn", "leaf",
    "leap", "paw", "peaks", "ripples", "rocket", "shard", "slashes", "snowflake", "trail", "tree", "whirl",
)  # fmt: skip

Icon = Annotated[str, PlainValidator(lambda value, info: checked_shape(value, SYMBOLS, info.context))]
"""One of the symbols, or a picture or a drawing as text."""
