"""The match that a host is about to start: a scene and the lobby's choices for it, or a save.

A choice is an override, and is kept only if the scene still loads. Values come only from the options that are offered,
so nothing that a guest sends can name a file.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import get_args

from rts.content.ai_config import HUMAN
from rts.content.diagnostics import ContentError, Diagnostics, SourceLocation
from rts.content.files import PREFABS, shipped_commanders, shipped_maps
from rts.content.finding import find_scene
from rts.content.maps import read_map_file
from rts.content.overrides import key_part
from rts.content.scene import Player, Scene, load_scene
from rts.content.scene_keys import Colour
from rts.match.game import Game
from rts.match.loading import begin, is_stored, load
from rts.match.registry import BUILT_IN
from rts.modes.lanes import Lanes
from rts.modes.mission import DIFFICULTIES
from rts.net.limits import MAX_PLAYERS
from rts.net.link import NetworkError
from rts.net.messages import Choice, Seat

SCENES = ("skirmish", "lanes", "survival", "maze")
"""The shipped scenes that a lobby offers."""
OPEN = "open"
OWN_CHOICES = ("faction", "team", "hero")
"""Those that a guest may make for its own seat."""

_AS_WRITTEN = "computer"
_GENERATED = "generated"
_DRAFTED = "any"


class MatchSettings:
    """`scene` and `scripts` name a save's scripts, as for `rts.load`."""

    def __init__(
        self,
        source: str,
        seed: int,
        overrides: Mapping[str, object],
        *,
        scene: str | None = None,
        scripts: Sequence[str] = (),
    ) -> None:
        self._seed = seed
        self._saved: Game | None = None
        if is_stored(source) or scene or scripts:
            self._saved = load(source, None, overrides, autoplay=False, scene=scene, scripts=scripts)
            self.scene = self._saved.world.scene
        else:
            self._open(source, overrides)
        if self.scene.keys.sandbox:
            raise NetworkError("The sandbox's tools do not work over a network. Add --set sandbox=false.")

    @property
    def open_seats(self) -> list[str]:
        return [seat.name for seat in self.scene.players if seat.is_human][:MAX_PLAYERS]

    @property
    def has_no_opponents(self) -> bool:
        """Whether a match that has to be won has several seats, all on one team."""
        teams = {seat.team for seat in self.scene.players}
        return len(teams) == 1 and len(self.scene.players) > 1 and self.scene.keys.victory != "none"

    @property
    def choices(self) -> dict[str, Choice]:
        if self._saved:
            return {}
        scene = self.scene
        count = len(self._commanded(scene))
        found = {"scene": _choice(self._source, SCENES if self._source in SCENES else ())}
        if self._may_change_map:
            maps = [name for name in shipped_maps() if _starts_on(name) >= len(scene.players)]
            found["map"] = _choice(scene.layout.name, [*maps, _GENERATED])
        counts = range(len(self._commanded(self._written)), self._most_seats() + 1)
        found["players"] = _choice(str(count), [str(number) for number in counts])
        if scene.mission.waves:
            names = {factor: name for name, factor in DIFFICULTIES.items()}
            found["difficulty"] = _choice(names.get(scene.mission.difficulty, "custom"), list(DIFFICULTIES))
        return {key: choice for key, choice in found.items() if len(choice.options) > 1}

    @property
    def seats(self) -> list[Seat]:
        """Those that a person could play. Sides that only scripts drive are left out."""
        return [
            Seat(
                name=seat.name,
                colour=seat.colour or seat.name,
                team=seat.team,
                is_open=seat.name in self.open_seats,
                choices={} if self._saved else self._choices_of(seat),
            )
            for seat in self._commanded(self.scene)
        ]

    def choose(self, seat: str | None, key: str, value: str) -> None:
        """It raises a NetworkError, and changes nothing, if that is not on offer or the scene would not load."""
        offered = self.choices if seat is None else next((one.choices for one in self.seats if one.name == seat), {})
        if key not in offered or value not in offered[key].options:
            raise NetworkError("That is not one of the choices.")
        try:
            if key == "scene":
                self._open(value, {})
                self.make_room_for_two()
            else:
                self._apply(self._with(seat, key, value) if seat else self._with_setting(key, value))
        except ContentError as error:
            raise NetworkError(error.problems[0].message) from None
        if len([one for one in self.scene.players if one.is_human]) > MAX_PLAYERS and seat and value == OPEN:
            self._apply(self._with(seat, key, offered[key].value))
            raise NetworkError(f"At most {MAX_PLAYERS} seats can be open.")

    def make_room_for_two(self) -> None:
        """Open or add a second seat, where the scene has one for a lone player and allows another."""
        if len(self.open_seats) != 1:
            return
        own_team = next(seat.team for seat in self.seats if seat.is_open)
        others = sorted((seat for seat in self.seats if not seat.is_open), key=lambda seat: seat.team == own_team)
        if others and "player" in others[0].choices:
            self.choose(others[0].name, "player", OPEN)
        elif "players" in self.choices:
            self.choose(None, "players", "2")

    def begin(self, humans: Collection[str]) -> Game:
        """The match, with stand-ins in the open seats that are not among `humans`."""
        game = self._saved or begin(self.scene, self._seed, False)
        return game if set(game.world.humans) == set(humans) else game.fork(humans=humans)

    def _open(self, source: str, overrides: Mapping[str, object]) -> None:
        self.scene = self._written = load_scene(find_scene(source), BUILT_IN, self._seed, overrides)
        self._source = source
        self._path: Path = find_scene(source)
        self._given = dict(overrides)
        self._chosen: dict[str, object] = {}

    def _apply(self, chosen: dict[str, object]) -> None:
        kept = {key: value for key, value in self._given.items() if key not in chosen}
        self.scene = load_scene(self._path, BUILT_IN, self._seed, kept | chosen)
        self._chosen = chosen

    @property
    def _is_skirmish(self) -> bool:
        return not self._written.mission.waves and all(seat.faction for seat in self._written.players)

    @property
    def _may_change_map(self) -> bool:
        return self._is_skirmish and self._written.layout.name in (*shipped_maps(), _GENERATED)

    def _most_seats(self) -> int:
        scene = self.scene
        if self._may_change_map:
            return MAX_PLAYERS
        if not (self._is_skirmish or scene.mission.waves):
            return 0
        return min(len(scene.layout.starts) - len(scene.players) + len(self._commanded(scene)), MAX_PLAYERS)

    def _choices_of(self, seat: Player) -> dict[str, Choice]:
        was_ai = any(one.name == seat.name and not one.is_human for one in self._written.players)
        ai = str(self._chosen.get(_key(seat.name, "commander"), _AS_WRITTEN))
        players = [OPEN, *([_AS_WRITTEN] if was_ai else []), *(_general_commanders() if self._is_skirmish else ())]
        found = {"player": _choice(OPEN if seat.is_human else ai, players)}
        if self._is_skirmish:
            found["faction"] = _choice(seat.faction or "", list(self.scene.factions))
            found["team"] = _choice(seat.team, [seat.name, *(f"team {number}" for number in range(1, 5))])
        if lanes := self._lanes_script():
            heroes = [name for name, prefab in self.scene.prefabs.items() if prefab.hero and prefab.hero.roles]
            pick = self._chosen.get(f"options.{lanes}.picks.{key_part(seat.name)}", _DRAFTED)
            found["hero"] = _choice(str(pick), [_DRAFTED, *heroes])
        return {key: choice for key, choice in found.items() if len(choice.options) > 1}

    def _lanes_script(self) -> str | None:
        return next((part.name for part in self.scene.mission.scripts if issubclass(part.cls, Lanes)), None)

    def _with(self, seat: str, key: str, value: str) -> dict[str, object]:
        if key == "hero":
            path = f"options.{self._lanes_script()}.picks.{key_part(seat)}"
        else:
            path = _key(seat, "commander" if key == "player" else key)
        chosen = {other: kept for other, kept in self._chosen.items() if other != path}
        if (key, value) not in (("hero", _DRAFTED), ("player", _AS_WRITTEN)):
            chosen[path] = HUMAN if (key, value) == ("player", OPEN) else value
        return chosen

    def _with_setting(self, key: str, value: str) -> dict[str, object]:
        if key == "players":
            return self._with_seats(int(value))
        return self._chosen | {key: _map_table(value) if key == "map" else value}

    def _with_seats(self, count: int) -> dict[str, object]:
        """Seats are added and taken away at the end. Against waves, a new one is the first one's ally."""
        chosen = dict(self._chosen)
        seats = self._commanded(self.scene)
        for seat in seats[count:]:
            chosen = {key: value for key, value in chosen.items() if not f"{key}.".startswith(_key(seat.name, ""))}
        taken = {word for seat in self.scene.players for word in (seat.name, seat.colour)}
        added = [colour for colour in get_args(Colour) if colour not in taken][: max(count - len(seats), 0)]
        for name in added:
            ally = {"team": seats[0].team} if self.scene.mission.waves else {}
            chosen[f"players.{name}"] = {"commander": HUMAN, **ally}
        if self._may_change_map and _starts_on(self.scene.layout.name) < count:
            chosen["map"] = _map_table(next((name for name in shipped_maps() if _starts_on(name) >= count), _GENERATED))
        return chosen

    @staticmethod
    def _commanded(scene: Scene) -> list[Player]:
        return [seat for seat in scene.players if seat.commander]


def _key(seat: str, key: str) -> str:
    return f"players.{key_part(seat)}.{key}"


def _choice(value: str, options: Sequence[str]) -> Choice:
    return Choice(value=value, options=[*options] if value in options else [value, *options])


def _map_table(name: str) -> dict[str, object]:
    return {"generate": {}} if name == _GENERATED else {"file": name}


@cache
def _starts_on(name: str) -> int:
    if name == _GENERATED:
        return MAX_PLAYERS
    layout = read_map_file(shipped_maps()[name], SourceLocation(""), Diagnostics())
    return len(layout.starts) if layout else 0


@cache
def _general_commanders() -> list[str]:
    general = [name for name, path in shipped_commanders().items() if path.is_relative_to(PREFABS)]
    return list(dict.fromkeys(["easy", "normal", "hard", *general]))
