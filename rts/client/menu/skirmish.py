"""A skirmish as the person sets it up, and the overrides that make it. Importing this needs no display."""

from dataclasses import dataclass

from rts.client.art.palette import PLAYER_COLOURS
from rts.content.ai_config import DEFAULT_COMMANDER, HUMAN
from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.factions import DEFAULT_FACTION
from rts.content.files import PREFABS, shipped_commanders, shipped_maps
from rts.content.library import Library
from rts.content.maps import read_map_file
from rts.match.registry import BUILT_IN

GENERATED = "generated"
LONGEST_SEED = 9  # digits

_LEVELS = ("easy", "normal", "hard")


@dataclass
class Seat:
    name: str
    commander: str
    team: int
    faction: str = DEFAULT_FACTION


class Skirmish:
    """A skirmish's set-up. `seed` holds the typed digits. If it is empty, each match gets a random seed."""

    def __init__(self, *, is_watched: bool) -> None:
        self.maps = [*shipped_maps(), GENERATED]
        general = [name for name, path in shipped_commanders().items() if path.is_relative_to(PREFABS)]
        levels = [level for level in _LEVELS if level in general]
        self.commanders = list(dict.fromkeys([*([] if is_watched else [HUMAN]), *levels, *general]))
        factions = Library(BUILT_IN, Diagnostics()).definitions().factions
        self.factions = {name: factions[name] for name in (DEFAULT_FACTION, *factions)}
        self.map = self.maps[0]
        self.seed = ""
        self.count = 2
        self._seats = [Seat(name, DEFAULT_COMMANDER, team) for team, name in enumerate(PLAYER_COLOURS, 1)]
        self._seats[0].commander = DEFAULT_COMMANDER if is_watched else HUMAN
        self.choose_map(self.map)

    @property
    def seats(self) -> list[Seat]:
        return self._seats[: self.count]

    @property
    def objection(self) -> str:
        return "" if len({seat.team for seat in self.seats}) > 1 else "Everyone is on one team, so nobody can fight."

    def choose_map(self, name: str) -> None:
        layout = None if name == GENERATED else read_map_file(shipped_maps()[name], SourceLocation(""), Diagnostics())
        self.map = name
        self.most = min(len(layout.starts) if layout else len(self._seats), len(self._seats))
        self.count = max(min(self.count, self.most), 2)

    def faction_title(self, name: str) -> str:
        return self.factions[name].title or name.replace("_", " ").capitalize()

    def type(self, key: str) -> None:
        """Digits and Backspace edit the seed."""
        if key == "BACKSPACE":
            self.seed = self.seed[:-1]
        elif key.isdecimal() and len(key) == 1:  # pyglet names a key that it does not know by its number
            self.seed = (self.seed + key)[:LONGEST_SEED]

    def overrides(self) -> dict[str, object]:
        """Allies sit next to each other, and a team of one goes by its player's name."""
        teams = [seat.team for seat in self.seats]
        players = {}
        for seat in sorted(self.seats, key=lambda seat: seat.team):
            players[seat.name] = {"commander": seat.commander}
            if teams.count(seat.team) > 1:
                players[seat.name]["team"] = f"team {seat.team}"
            if seat.faction != DEFAULT_FACTION:
                players[seat.name]["faction"] = seat.faction
        return {"map": {"generate": {}} if self.map == GENERATED else {"file": self.map}, "players": players}
