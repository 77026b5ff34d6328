"""The free space over the battlefield. Whatever floats there takes its place from this, so that nothing overlaps."""

from collections.abc import Iterable

from rts.client.hud.theme import GAP, Rect


def overlap(one: Rect, other: Rect) -> bool:
    return one.left < other.right and other.left < one.right and one.bottom < other.top and other.bottom < one.top


class Space:
    """It lasts for one frame. What is placed first has the first choice."""

    def __init__(self, battlefield: Rect) -> None:
        self.area = battlefield.inset(6)
        self._taken: list[Rect] = []

    def take(self, *rects: Rect) -> None:
        self._taken += rects

    def is_free(self, rect: Rect) -> bool:
        is_inside = self.area.bottom <= rect.bottom and rect.top <= self.area.top
        return is_inside and not any(overlap(rect, taken) for taken in self._taken)

    def highest(self, left: float, width: float, height: float) -> Rect | None:
        """Take the highest free place in a column, if there is one."""
        tops = sorted({self.area.top, *(taken.bottom - GAP for taken in self._taken)}, reverse=True)
        return self._take_first(Rect(left, top - height, width, height) for top in tops)

    def lowest(self, left: float, width: float, height: float) -> Rect | None:
        """Take the lowest free place in a column, if there is one."""
        bottoms = sorted({self.area.bottom, *(taken.top + GAP for taken in self._taken)})
        return self._take_first(Rect(left, bottom, width, height) for bottom in bottoms)

    def along_top(self, width: float, height: float) -> Rect | None:
        """Take the free place that is nearest to the middle of the top edge."""
        tops = sorted({self.area.top, *(taken.bottom - GAP for taken in self._taken)}, reverse=True)
        return self._take_first(Rect(x, top - height, width, height) for top in tops for x in self._lefts(width))

    def along_bottom(self, width: float, height: float) -> Rect | None:
        """Take the free place that is nearest to the middle of the bottom edge."""
        bottoms = sorted({self.area.bottom, *(taken.top + GAP for taken in self._taken)})
        return self._take_first(Rect(x, bottom, width, height) for bottom in bottoms for x in self._lefts(width))

    def _lefts(self, width: float) -> list[float]:
        """Where something could start: centred, or else beside what is there. The most central come first."""
        centred = self.area.middle[0] - width / 2
        lefts = {centred}
        for taken in self._taken:
            lefts |= {taken.right + GAP, taken.left - GAP - width}
        inside = [left for left in lefts if self.area.left <= left <= self.area.right - width]
        return sorted(inside, key=lambda left: (abs(left - centred), left))

    def _take_first(self, places: Iterable[Rect]) -> Rect | None:
        for place in places:
            if self.is_free(place):
                self.take(place)
                return place
        return None
