"""The script of a match of lanes: the draft, the creeps, the heroes' upkeep, and the end.

It reads the scene by convention. Two players own a building tagged "core", and the creeps; every other player is a seat
with one hero. A lane's towers, creeps and heroes are tagged with its name, which is how bots find their way.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from rts.api.errors import ScriptError, error_at
from rts.api.events import Event
from rts.api.scenario import Scenario
from rts.api.units import Units
from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation, unknown
from rts.content.validation import Count, PlayerName, PrefabName
from rts.engine.ecs.schema import saved, setting
from rts.modes.lanes.draft import assign, draft
from rts.modes.scripts.script import Script, Wait, after, on, when
from rts.modes.victory import MUTUAL_DESTRUCTION
from rts.sim.core import scenario_powers
from rts.sim.core.authority import SCENARIO
from rts.sim.core.vectors import directions

_RETHINK = 1.0  # seconds
_FROM_HOME = 12.0  # a person who sends a hero further than this has chosen a lane


class Lanes(Script):
    """Extend it in a scene's script. `pick`, `lane`, `name`, `learn` and `brain` are there to be overridden."""

    pool: list[PrefabName] = setting([], "the heroes that bots draft from; default: every prefab that has `hero`")
    picks: dict[PlayerName, PrefabName] = setting({}, "the hero of any seat that is not to be drafted for")
    roles: dict[str, list[str]] = setting(
        {"mid": ["mid"], "bottom": ["carry", "support"], "top": ["tank", "carry"]}, "the lanes, and whom each wants"
    )
    bots: dict[PlayerName, PrefabName] = setting({}, "by seat or team, the prefab whose brain a bot has; default: bot")
    names: list[str] = setting([], "what bots are called, in the order of the seats")
    creeps: dict[PrefabName, Count] = setting({"footman": 3, "ram": 1}, "one wave of one lane")
    first_wave: float = setting(5.0, "seconds")
    wave_every: float = setting(30.0, "seconds", least=1)
    creep_growth: float = setting(0.02, "the share by which each wave adds to creeps' health and damage")
    breach: float = setting(1.4, "a factor on both, in a lane where the enemy has no tower left", above=0)
    camps: dict[str, dict[PrefabName, Count]] = setting({}, "by place, the creatures that live there")
    camp_every: float = setting(60.0, "seconds between the times at which empty camps are filled", least=1)
    wages: float = setting(0.0, "credits for every seat, as each wave sets out")
    training_price: float = setting(250.0, "the credits for which a hero then trains; 0 leaves them for items")
    training: float = setting(1.06, "a factor on its health and damage each time", above=0)

    heroes: dict[str, Units] = saved({}, "each seat's hero, as a selection")
    cores: dict[str, Units] = saved({}, "by owner")
    people: list[str] = saved([], "the seats that people play")
    wave: int = saved(0)
    creatures: dict[str, Units] = saved({}, "by camp")
    assigned: dict[str, str] = saved({}, "each seat's lane")

    def pick(self, game: Scenario, seat: str) -> str | None:
        """The hero that a seat is to have, or None to leave that to the draft, which will not take it again."""
        return self.picks.get(seat)

    def lane(self, game: Scenario, seat: str, hero: str) -> str | None:
        """The lane that a seat's hero is to take, or None to go by its roles. Asked until creeps set out."""
        return None

    def name(self, game: Scenario, seat: str) -> str:
        """What a seat is called, while no person plays it."""
        return dict(zip(self.heroes, self.names, strict=False)).get(seat, seat)

    def learn(self, game: Scenario, hero: Units) -> None:
        """Called when a bot's hero appears or gains a level. Points and talents that it leaves go by its build."""

    def brain(self, game: Scenario, seat: str) -> str:
        """The prefab whose brain a seat's hero has, while no person plays it."""
        return self.bots.get(seat) or self.bots.get(game.view(seat).team, "bot")

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from super().validate()
        if not any(self.roles.values()):
            yield "roles", 'some lane has to want a hero, as in `{ mid = ["mid"] }`'

    def start(self, game: Scenario) -> list[Wait] | None:
        self.cores = _cores(game)
        try:
            self._check(game)
            for core in self.cores.values():
                core.add_buff("invulnerable", seconds=float("inf"))
            self._muster(game)
        except ContentError as error:  # it has its place already, which is no line of Python
            game._world.errors.append(ScriptError(str(error)))
            return None
        game.objective("core", "Break through a lane, and destroy the enemy's core")
        return [
            self.take_seats(game),
            after(_RETHINK, then=self.review_lanes),
            after(self.first_wave, then=self.send_wave),
            *([after(self.camp_every, then=self.fill_camps)] if self.camps else []),
        ]

    def take_seats(self, game: Scenario) -> Wait:
        """People's heroes get their own brains, and the rest a bot's. A save may be opened with others in the seats."""
        self.people = game.humans
        for seat in self.heroes:
            game.set_title(seat, seat if seat in self.people else str(self.name(game, seat)))
        self._tend(game, [hero for hero in self.heroes.values() if hero])
        return when(self.seats_changed, then=self.take_seats)

    def seats_changed(self, game: Scenario) -> bool:
        return self.people != game.humans

    def review_lanes(self, game: Scenario) -> Wait | None:
        """Until the creeps set out, a person takes a lane by heading for it, and the bots fit round that."""
        if self.wave:
            return None
        for side in self.cores:
            seats = [seat for seat in self.assigned if game.view(seat).team == game.view(side).team]
            if not all(self.heroes[seat] for seat in seats):
                continue
            for seat, lane in self._assign(game, {seat: str(self.heroes[seat].prefab[0]) for seat in seats}).items():
                if lane != self.assigned[seat]:
                    self.assigned[seat] = lane
                    self.heroes[seat].set_tag(lane)
                    game.say(f"{_subject(game, seat, 'take')} the {lane} lane.", to=seat)
        return after(_RETHINK, then=self.review_lanes)

    def send_wave(self, game: Scenario) -> Wait | None:
        if not all(self.cores.values()):
            return None
        for side, enemy in self._sides():
            creeps = {lane: self._send(game, side, enemy, lane) for lane in self.roles}
            _strengthen(reduce(or_, creeps.values()), 1 + self.creep_growth * self.wave)
            for lane in (lane for lane in creeps if not _towers(game, enemy, lane)):
                _strengthen(creeps[lane], self.breach)
        self.wave += 1
        self._train(game)
        return after(self.wave_every, then=self.send_wave)

    def fill_camps(self, game: Scenario) -> Wait:
        for place, creatures in self.camps.items():
            if not self.creatures.get(place):
                spawned = (game.spawn(prefab, count, at=place) for prefab, count in creatures.items())
                self.creatures[place] = reduce(or_, spawned, game.units[:0])
                _strengthen(self.creatures[place], 1 + self.creep_growth * self.wave)
        return after(self.camp_every, then=self.fill_camps)

    @on("levelled", "respawned")
    def tend(self, game: Scenario, event: Event) -> None:
        self._tend(game, [hero for hero in event.units if hero.owner[0] in self.heroes])

    @on("died")
    def judge(self, game: Scenario, event: Event) -> None:
        if not any(game.prefabs[prefab].building for prefab in event.prefab.tolist()):
            return
        if not any(self.cores.values()):
            scenario_powers.end(game._world, SCENARIO, MUTUAL_DESTRUCTION, None)
        for side, enemy in self._sides():
            core = self.cores[side]
            if not core:
                game.win(enemy)
            elif core.invulnerable[0] and not all(_towers(game, side, lane) for lane in self.roles):
                core.remove_buff("invulnerable")
                game.say(f"{side.capitalize()}'s core lies open.", at=core)

    def _options(self, game: Scenario) -> SourceLocation:
        return SourceLocation(str(game._world.scene.path), "options") / type(self).__name__

    def _check(self, game: Scenario) -> None:
        """Refuse what in the scene's file does not fit these rules."""
        options = self._options(game)
        heroes = _roles_of_heroes(game)
        cores = _cores(game)
        seats = [player for player in game.players if player not in cores]
        report = Diagnostics()
        if len(cores) != 2:
            cause = f'two players should each own a building tagged "core", and {len(cores)} do'
            report.add(SourceLocation(options.file, "units"), cause)
        names: list[tuple[SourceLocation, str, str, Collection[str]]] = [
            *((options / "pool" / index, "hero", hero, heroes) for index, hero in enumerate(self.pool)),
            *((options / "picks" / seat, "seat", seat, seats) for seat in self.picks),
            *((options / "picks" / seat, "hero", hero, heroes) for seat, hero in self.picks.items()),
            *((options / "camps" / place, "place", place, game.places) for place in self.camps),
            *((options / "bots" / seat, "brain", name, _brains(game)) for seat, name in self.bots.items()),
            *(
                (options / "roles" / lane, "place", place, game.places)
                for lane in self.roles
                for place in (lane, *(f"{game.view(side).team}_{lane}" for side in cores))
            ),
        ]
        for place, kind, name, known in names:
            if name not in known:
                report.add_unknown(place, kind, name, known)
        report.raise_if_any()
        if type(self).pick is Lanes.pick:
            self._draft(game, min)

    def _draft(self, game: Scenario, draw: Callable[[list[str]], str]) -> dict[str, str]:
        roles = _roles_of_heroes(game)
        picks = [
            {seat: _answer(self.pick, (game, seat), "hero", [*roles, None]) for seat in seats} for seats in _teams(game)
        ]
        try:
            return draft(picks, {name: roles[name] for name in self.pool or roles}, self.roles, draw)
        except ValueError as error:
            raise ContentError([Diagnostic(*self._options(game) / "pool", str(error))]) from None

    def _sides(self) -> list[tuple[str, str]]:
        first, second = self.cores
        return [(first, second), (second, first)]

    def _muster(self, game: Scenario) -> None:
        """Draft the heroes, and put them on the field."""
        picked = self._draft(game, game.random.choice)
        for seats in _teams(game):
            for seat, lane in self._assign(game, {seat: picked[seat] for seat in seats}).items():
                self.assigned[seat] = lane
                self.heroes[seat] = game.spawn(picked[seat], at=game.view(seat).start, player=seat, tag=lane)
                self.heroes[seat].follow_build(False)
                if seat in game.humans:
                    hero = picked[seat].replace("_", " ")
                    game.say(f"{_subject(game, seat, 'play')} the {hero}, in the {lane} lane.", to=seat)

    def _assign(self, game: Scenario, picked: dict[str, str]) -> dict[str, str]:
        """A lane for each of one team's seats, given their heroes."""
        roles = _roles_of_heroes(game)
        wishes = {
            seat: self._heading_for(game, seat) or _answer(self.lane, (game, seat, hero), "lane", [*self.roles, None])
            for seat, hero in picked.items()
        }
        return assign(wishes, {seat: roles.get(hero, []) for seat, hero in picked.items()}, self.roles)

    def _heading_for(self, game: Scenario, seat: str) -> str | None:
        """The lane whose middle lies most nearly in the direction in which a person has sent a hero."""
        if seat not in self.people:
            return None
        home = np.array(game.view(seat).start)
        way = self.heroes[seat].destination[0] - home
        if math.hypot(*way) < _FROM_HOME:
            return None
        return max(self.roles, key=lambda lane: way @ directions((game.places[lane] - home)[None], way[None])[0])

    def _tend(self, game: Scenario, heroes: list[Units]) -> None:
        for hero in heroes:
            seat = str(hero.owner[0])
            if seat in self.people:
                hero.set_brain(str(hero.prefab[0]))
            else:
                hero.set_brain(_answer(self.brain, (game, seat), "brain", _brains(game)))
                self.learn(game, hero)
                hero.spend_points()

    def _send(self, game: Scenario, side: str, enemy: str, lane: str) -> Units:
        gate = f"{game.view(side).team}_{lane}"
        creeps = game.units[:0]
        for prefab, count in self.creeps.items():
            creeps |= game.spawn(prefab, count, at=gate, player=side, tag=lane)
        creeps.attack_move(lane)
        creeps.attack_move(self.cores[enemy], queue=True)
        return creeps

    def _train(self, game: Scenario) -> None:
        for seat, hero in self.heroes.items():
            if self.wages:
                game.add_credits(seat, self.wages)
            if hero and 0 < self.training_price <= game.view(seat).credits:
                game.add_credits(seat, -self.training_price)
                _strengthen(hero, self.training)


def check_at_load(script: Script, game: Scenario) -> None:
    """A subclass with a `start` of its own may yet place what the rules need, so it is checked only then."""
    if isinstance(script, Lanes) and type(script).start is Lanes.start:
        script._check(game)


def _subject(game: Scenario, seat: str, verb: str) -> str:
    """A message goes to the whole team, so it says "you" only where one person plays."""
    return f"You {verb}" if game.humans == [seat] else f"{game.view(seat).title} {verb}s"


def _cores(game: Scenario) -> dict[str, Units]:
    return {str(core.owner[0]): core for core in game.units.tagged("core")}


def _teams(game: Scenario) -> list[list[str]]:
    """The heroes' seats on each core's side."""
    cores = _cores(game)
    seats = [player for player in game.players if player not in cores]
    return [[seat for seat in seats if game.view(seat).team == game.view(side).team] for side in cores]


def _towers(game: Scenario, side: str, lane: str) -> Units:
    return game.units.tagged(lane).having("building").owned_by(side)


def _strengthen(units: Units, factor: float) -> None:
    units.strengthen({"health.max": factor, "attack.damage": factor})


def _roles_of_heroes(game: Scenario) -> dict[str, list[str]]:
    return {name: prefab.hero.roles for name, prefab in game.prefabs.items() if prefab.hero}


def _brains(game: Scenario) -> list[str]:
    return [name for name, prefab in game.prefabs.items() if prefab.brain]


def _answer(method: Callable[..., object], given: tuple[object, ...], kind: str, options: Sequence[str | None]) -> Any:
    """What a method that may be the user's returns, which has to be one of the options."""
    name = method(*given)
    if not isinstance(name, str | None) or name not in options:
        raise error_at(method, f"{method.__name__} gave {given[1]} an {unknown(kind, name, filter(None, options))}")
    return name and str(name)
