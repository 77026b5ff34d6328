"""The dungeon's story, and a commander that plays it when there is no window. The monsters need no code."""

from typing import Any

import numpy as np

from rts import Behaviour, Scenario, Script, UnitInput, Units, View, on, saved, when_cleared, when_entered, when_hurt

AGGRESSIVE = 1  # the second of the stances
ROOMS = {
    "kennels": ("Clear the kennels", "Hounds. They circle, and only two bite at a time."),
    "crypt": ("Clear the crypt", "It is very quiet in here."),
    "gallery": ("Clear the gallery", "Kill the mender first, and step out of the hexer's rings."),
    "barracks": ("Clear the barracks", "When the captain roars, they all charge. Stun them as they gather."),
    "throne": ("Slay the Ash Tyrant", "The Ash Tyrant wakes. Never stand in a ring."),
}
"""Each is a place and a pack's tag, with its objective and what is said at its door."""


class Dungeon(Script):
    lives: int = 3
    deaths: int = saved(0)

    def start(self, game: Scenario) -> Any:
        game.units.tagged("hero").add_experience(230)
        game.say("Learn your spells, and go east. Each room that you clear heals you.")
        game.objective("lives", f"Stay alive. Lives: {self.lives}")
        return [
            *self.open(game, "kennels"),
            when_cleared("crypt", then=self.tempt),
            when_hurt("throne", 0.3, then=self.warn),
            when_cleared("throne", then=self.succeed),
        ]

    def open(self, game: Scenario, room: str) -> list[Any]:
        game.objective(room, ROOMS[room][0])
        game.ping(room)
        return [when_entered(room, 10, self.greet, room, by="hero"), when_cleared(room, self.rest, room)]

    def greet(self, game: Scenario, room: str) -> None:
        game.say(ROOMS[room][1])

    def rest(self, game: Scenario, room: str) -> Any:
        hero, later = game.units.tagged("hero"), list(ROOMS)[list(ROOMS).index(room) + 1 :]
        hero.heal(hero.max_health)
        hero.add_mana(hero.max_mana)
        game.objective(room, state="done")
        if later == ["throne"]:
            return [*self.open(game, "throne"), when_entered("spring", 4, self.drink, by="hero")]
        return self.open(game, later[0]) if later else None

    def drink(self, game: Scenario) -> None:
        game.say("The spring restores you.")
        hero = game.units.tagged("hero")
        hero.heal(hero.max_health)

    def tempt(self, game: Scenario) -> Any:
        game.objective("charm", "If you like, rob the hoarder, east of the crypt")
        return when_cleared("hoarder", then=self.loot)

    def loot(self, game: Scenario) -> None:
        game.objective("charm", state="done")
        game.say("You take the ember charm. Your spells burn hotter for as long as you live.")
        game.units.tagged("hero").add_buff("ember_charm")

    def warn(self, game: Scenario) -> None:
        game.say("The tyrant catches fire, and forgets its old tricks!")

    def succeed(self, game: Scenario) -> None:
        game.objective("throne", ROOMS["throne"][0], state="done")
        game.win("blue")

    @on("died")
    def mourn(self, game: Scenario, event: Any) -> None:
        if "blue" in event.owner:
            self.deaths += 1
            is_over = self.deaths == self.lives
            game.objective(
                "lives", f"Stay alive. Lives: {self.lives - self.deaths}", state="failed" if is_over else "open"
            )
            if is_over:
                game.lose("blue")


class Unleashed(UnitInput):
    """A condition for the hero's brain: whether it is in the aggressive stance."""

    def read(self, units: Units) -> Any:
        return units.get("navigation", "posture") == AGGRESSIVE


class Delve(Behaviour):
    """Attack-move to each room in turn, once the last is quiet. The hero's own brain does the fighting."""

    room: int = saved(0)

    def get_weight(self, me: View) -> float:
        return 0.5 * bool(me.units.idle)

    def execute(self, me: View) -> None:
        hero, room = me.units, list(ROOMS)[self.room]
        foes = me.enemies.within(room, 12)
        if hero.distance_to(room)[0] < 2 and not foes:
            self.room = (self.room + 1) % len(ROOMS)
        hero.set_stance("aggressive")
        hero.attack_move(foes.closest_to(hero) if foes else room)


class Dodge(Behaviour):
    """Step out of the ring of an enemy's spell."""

    def get_weight(self, me: View) -> float:
        return float(self._way_out(me) is not None)

    def execute(self, me: View) -> None:
        me.units.move(self._way_out(me))

    def _way_out(self, me: View) -> Any:
        for cast in me.events.of_kind("cast") if me.units else ():
            is_over_it = (cast.owner != me.name) & (cast.delay > 0)
            for aim, radius in zip(cast.aim[is_over_it], cast.radius[is_over_it], strict=True):
                away = me.units.center - aim
                if np.hypot(*away) < radius + 0.5:
                    away = away if np.hypot(*away) > 0.5 else (me.units.center - cast.position[0])[::-1] * (1, -1)
                    return aim + away / max(np.hypot(*away), 0.01) * (radius + 1)
        return None
