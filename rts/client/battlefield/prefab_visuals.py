"""How each prefab and player is drawn, as columns, so that a whole army is looked up at once."""

from contextlib import suppress

import numpy as np

from rts.client.art import NEUTRAL, SHAPES, assign_colours
from rts.client.art.atlas import IS_ORGANIC, MOST_OWN, Own, sprite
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
        self.shape = np.array(
            [art.number(self.own.index(art)) if isinstance(art, Own) else SHAPES.index(art) for art in self.art]
        )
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
        if look not in self.own and len(self.own) == MOST_OWN:
            self.unshown.append(kind.title)
        elif look not in self.own:
            with suppress(ValueError):
                sprite(look)
                self.own.append(look)
        return look if look in self.own else "field" if kind.amount else "building" if kind.is_building else "unit"
