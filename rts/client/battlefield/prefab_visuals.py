"""How each prefab and player is drawn, as columns, so that a whole army is looked up at once."""

from contextlib import suppress

import numpy as np

from rts.client.art import NEUTRAL, SHAPES, assign_colours
from rts.client.art.atlas import IS_ORGANIC, MOST_OWN, NO_GUN, Own, sprite
from rts.client.art.palette import ARCANE, INDEXED_COLOURS, MAGIC, Colour
from rts.match.frame import MatchInfo, PrefabLook


class PrefabVisuals:
    """`colour` and `team` are by owner, with a last entry for nobody. The rest are by kind."""

    def __init__(self, match_info: MatchInfo) -> None:
        kinds = match_info.kinds
        seats = match_info.seats
        self.radius = np.array([kind.radius for kind in kinds])
        self.own: list[Own] = []
        self.unshown: list[str] = []
        """The titles of those whose own look there is no room for."""
        self.art = [self._art_of(kind) for kind in kinds]
        """What to make each one's icon of."""
        numbers = [self._sprite_numbers(art) for art in self.art]
        self.shape = np.array([pieces[0] for pieces in numbers])
        self.gun = np.array([pieces[1] if len(pieces) > 1 else NO_GUN for pieces in numbers])
        """The sprite that turns on top of a building that a designer has drawn."""
        self.flying = np.array([kind.flying for kind in kinds])
        self.is_building = np.array([kind.is_building for kind in kinds])
        self.is_organic = IS_ORGANIC[self.shape]
        self.amount = np.array([kind.amount for kind in kinds])
        self.shot = np.array([kind.shot for kind in kinds])
        self.magic = np.array([MAGIC.get(kind.shape, ARCANE) for kind in kinds])
        """The colour of each one's abilities."""
        self.is_harmful = match_info.is_harmful
        self.nobody = len(seats)
        self.colour = np.array([*assign_colours([s.name for s in seats], [s.colour for s in seats]), NEUTRAL])
        self.team = np.array([*(seat.team for seat in seats), len(match_info.teams)])

    def rgb(self, owner: int) -> Colour:
        return INDEXED_COLOURS[self.colour[owner]]

    def _art_of(self, kind: PrefabLook) -> str | Own:
        """A replay from another release may have a shape that this one cannot show."""
        look = Own(kind.shape, kind.is_building)
        if kind.shape in SHAPES:
            return kind.shape
        with suppress(ValueError):
            new = [piece for piece in look.pieces() if piece not in self.own]
            if len(self.own) + len(new) <= MOST_OWN:
                for piece in new:
                    sprite(piece)
                self.own += new
                return look
            self.unshown.append(kind.title)
        return "field" if kind.amount else "building" if kind.is_building else "unit"

    def _sprite_numbers(self, art: str | Own) -> list[int]:
        if isinstance(art, Own):
            return [piece.number(self.own.index(piece)) for piece in art.pieces()]
        return [SHAPES.index(art)]
