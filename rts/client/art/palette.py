"""The colours of players and of materials."""

from collections.abc import Sequence
from itertools import cycle

Colour = tuple[int, int, int]

# In index order. They differ in lightness as well as hue, so they stay apart without red or green vision.
PLAYER_COLOURS: dict[str, Colour] = {
    "blue": (48, 132, 255),
    "red": (222, 44, 36),
    "yellow": (255, 236, 64),
    "green": (24, 178, 124),
    "purple": (122, 52, 176),
    "orange": (255, 150, 20),
    "cyan": (96, 216, 255),
    "white": (244, 242, 234),
}
NEUTRAL = -1  # the colour index of what nobody owns
NEUTRAL_COLOUR: Colour = (150, 146, 138)
INDEXED_COLOURS = (*PLAYER_COLOURS.values(), NEUTRAL_COLOUR)

_OTHER_NAMES = {"teal": "cyan", "grey": "white", "gray": "white"}

# Magenta is the mask: wherever a sprite has it, the owner's colour replaces it. No material contains any.
TEAM: Colour = (240, 0, 240)
TEAM_DARK: Colour = (160, 0, 160)
INK: Colour = (14, 17, 22)
RUBBER: Colour = (40, 44, 50)
IRON: Colour = (72, 80, 92)
STEEL: Colour = (132, 143, 156)
PLATE: Colour = (196, 204, 210)
WHITE: Colour = (242, 245, 246)
CONCRETE: Colour = (116, 117, 112)
HAZARD: Colour = (240, 188, 52)
GLASS: Colour = (104, 214, 240)
FIRE: Colour = (255, 140, 48)
CRYSTAL: Colour = (92, 226, 232)
VAPOUR: Colour = (150, 240, 110)
HEALING: Colour = (48, 204, 112)
BONE: Colour = (232, 222, 190)
HIDE: Colour = (138, 98, 62)
CHITIN: Colour = (84, 54, 40)
FLESH: Colour = (190, 112, 92)
MEMBRANE: Colour = (236, 208, 160)
ACID: Colour = (184, 240, 56)
AMBER: Colour = (255, 186, 48)

ARCANE: Colour = (196, 130, 255)
MAGIC: dict[str, Colour] = {
    "stormcaster": (110, 200, 255), "cloud": (110, 200, 255), "firecaster": (255, 128, 36), "guardian": (255, 224, 110),
    "archer": (130, 240, 100), "charger": (255, 120, 130), "spinner": (200, 216, 236), "field": CRYSTAL,
    "treant": (204, 214, 90), "frostcaster": (190, 240, 255), "hunter": (232, 176, 120), "bomber": (255, 186, 48),
    "tidecaster": (60, 226, 196), "whirlpool": (60, 226, 196),
}  # fmt: skip
"""The colour of a caster's abilities, by its shape. Any other's are `ARCANE`."""


_RESOURCE_COLOURS = (VAPOUR, (255, 190, 90), (214, 150, 255), (255, 140, 160), (226, 226, 200))


def resource_colour(resource: int) -> Colour:
    """The colour of a resource's sign and figures, by its number. Credits are 0."""
    return _RESOURCE_COLOURS[(resource - 1) % len(_RESOURCE_COLOURS)] if resource else CRYSTAL


def assign_colours(players: Sequence[str], chosen: Sequence[str | None] = ()) -> list[int]:
    """A colour index for each player: the one chosen for it, or else the one it is named after, or else a spare."""
    names = list(PLAYER_COLOURS)
    claimed = {seat: names.index(name) for seat, name in enumerate(chosen) if name in PLAYER_COLOURS}
    for seat, player in enumerate(players):
        name = _OTHER_NAMES.get(player.lower(), player.lower())
        if seat not in claimed and name in names and names.index(name) not in claimed.values():
            claimed[seat] = names.index(name)
    spare = cycle(sorted(range(len(names)), key=lambda index: index in claimed.values()))
    return [claimed[seat] if seat in claimed else next(spare) for seat in range(len(players))]
