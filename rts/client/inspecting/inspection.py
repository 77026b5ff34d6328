"""Which agent the inspector shows, and which it is allowed to show.

A seated player may inspect their own team's agents, and the others' only after choosing to reveal them.
In a sandbox they start revealed.
"""

from typing import Literal

import numpy as np

from rts.ai.inspector import Inspector
from rts.api.influence import Kind
from rts.client.session import Session
from rts.engine.ecs.table import Array
from rts.modes.waves.director import NAME as DIRECTOR

Layer = Literal["targets", "ranges", "flow"]


class Inspection:
    """While it is closed, nothing listens to the match. While it is open, it follows the selection."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.is_open = False
        self.is_revealed = session.game.world.scene.keys.sandbox
        self.layers: set[Layer] = set()
        self.influence: Kind | None = None
        self.player = 0
        """The seat whose commander is shown, or who owns the unit that is. One past the last is the director."""
        self.unit: int | None = None
        self.focus: str | None = None
        """The behaviour that is unfolded when there is no room for all; by default, the winner."""
        self.scrolled = 0.0  # in lines; a trackpad scrolls by fractions of one
        self.longest = 0
        """In the panel's lines. It only grows while it shows one agent, or its buttons would jump about."""
        self._seat = session.seat
        self._selected = b""
        self._unit_title = ""
        self._game = session.game
        self._inspectors: dict[str | int, Inspector] = {}  # by a player's name or a unit's handle

    @property
    def names(self) -> list[str]:
        """The names of the agents that are not units: the players' commanders and the director."""
        game = self.session.game
        return [*game.players, *([DIRECTOR] if game.world.director and DIRECTOR not in game.players else [])]

    @property
    def is_on_director(self) -> bool:
        return self.player == len(self.session.game.players)

    @property
    def inspector(self) -> Inspector | None:
        """The chosen agent's inspector, or None if that agent is hidden."""
        return self._inspectors.get(self.names[self.player] if self.unit is None else self.unit)

    @property
    def title(self) -> str:
        """The inspector's own name for a unit has its place among all births, which would count the enemy's."""
        if self.is_on_director:
            return "The director"
        return f"{self.session.game.players[self.player]}'s {'commander' if self.unit is None else self._unit_title}"

    @property
    def eyes(self) -> int:
        """The seat whose influence maps are shown."""
        return self.player if self.may_see(self.player) and not self.is_on_director else self.session.seat or 0

    def may_see(self, owners: Array | int) -> Array:
        field = self.session.field
        return (field.visuals.team[owners] == field.team) | (field.team is None or self.is_revealed)

    def toggle(self) -> None:
        self.is_open = not self.is_open
        self._selected = b""
        self.show_player(self._first_commander())

    def toggle_reveal(self) -> None:
        self.is_revealed = not self.is_revealed
        self.update()

    def show_player(self, seat: int) -> None:
        """Show a player's commander. If that has no behaviours, or only a hero to play, the hero comes first."""
        shown = self.unit
        self._show(seat, None)
        self.update()
        visible_units = self.session.field.visible_units
        heroes = np.flatnonzero((visible_units.owner == seat) & (visible_units.level > 0))
        if not len(heroes) or not self.inspector:
            return
        is_alone = np.count_nonzero(visible_units.owner == seat) == 1
        if not self.inspector.decision.options or (is_alone and shown != visible_units.handle[heroes[0]]):
            self._show_unit(heroes[0])
            self.update()

    def update(self) -> None:
        """Call it before any tick is played, and before drawing."""
        session = self.session
        if session.seat != self._seat:  # what one person revealed, the next did not
            self._seat = session.seat
            self.is_revealed = session.game.world.scene.keys.sandbox
            self._show(self._first_commander(), None)
        is_stale = session.game is not self._game
        self._game = session.game
        if self.player >= len(self.names):  # an edit has removed the director
            self._show(self._first_commander(), None)
        if self.is_open and (selected := session.selection.handles.tobytes()) != self._selected:
            self._selected = selected
            self._follow_the_selection()
        wanted = self._agents() if self.is_open else []
        for agent in self._inspectors.keys() - (() if is_stale else wanted):
            self._inspectors.pop(agent).close()
        for agent in wanted:
            if agent not in self._inspectors:
                units = session.game.units
                if subject := agent if isinstance(agent, str) else units[units.handle == agent]:
                    self._inspectors[agent] = session.game.inspect(subject)

    def _agents(self) -> list[str | int]:
        """Every commander that may be seen, so that each timeline is there when its turn comes."""
        names = [name for seat, name in enumerate(self.names) if self.may_see(seat)]
        return [*names, self.unit] if self.unit is not None and self.may_see(self.player) else [*names]

    def _follow_the_selection(self) -> None:
        """Keep inspecting a unit while it is selected, and after it dies, so that its death can be explained."""
        visible_units = self.session.field.visible_units
        selection = self.session.selection
        rows = selection.rows[visible_units.owner[selection.rows] != self.session.field.visuals.nobody]
        if len(rows) and self.unit not in visible_units.handle[rows].tolist():
            self._show_unit(rows[0])
        elif not len(rows) and self.unit is not None and len(visible_units.rows_of(np.array([self.unit]))):
            self._show(self.player if self.may_see(self.player) else self._first_commander(), None)

    def _show_unit(self, row: int) -> None:
        visible_units = self.session.field.visible_units
        self._show(int(visible_units.owner[row]), int(visible_units.handle[row]))
        self._unit_title = self.session.field.match_info.kinds[visible_units.kind[row]].title

    def _show(self, player: int, unit: int | None) -> None:
        self.player = player
        self.unit = unit
        self.focus = None
        self.scrolled = 0
        self.longest = 0

    def _first_commander(self) -> int:
        game = self.session.game
        led = (seat for seat, name in enumerate(game.players) if name in game.world.commanders and self.may_see(seat))
        return next(led, self.session.seat or 0)
