"""The dungeon's story: doors, checkpoints and chests. The monsters need no code."""

from typing import Any, Literal, NamedTuple

from rts import Scenario, Script, after, on, saved, when_cleared, when_entered, when_hurt


class Room(NamedTuple):
    name: str
    """Its place, its monsters' tag, and the start of the names of its door and its waystone."""
    objective: str
    greeting: str
    treasure: tuple[str, ...] = ()
    """The items in its chest, of which the hero takes one."""


ROOMS = (
    Room("hall", "Defeat the watchmen", "Each door opens when the room before it is clear."),
    Room(
        "kennels",
        "Clear the kennels",
        "Hounds. They bite from both flanks, and then from the front.",
        ("short_sword", "spell_tome", "boots"),
    ),
    Room("crypt", "Clear the crypt", "It is very quiet in here.", ("heartstone", "chain_mail", "focus_crystal")),
    Room(
        "gallery",
        "Clear the gallery",
        "Kill the mender first, and step out of the hexer's rings.",
        ("leech_fang", "ember_wand", "blink_stone"),
    ),
    Room("barracks", "Clear the barracks", "When the captain roars, they all charge. Stun them as they gather."),
    Room(
        "spring",
        "Defeat the rearguard",
        "The tyrant's last guard. Its hexers keep to the rear.",
        ("titan_heart", "storm_hammer", "spellbreaker"),
    ),
    Room("throne", "Slay the Ash Tyrant", "The Ash Tyrant wakes. Never stand on red ground."),
)
TREASURES = {
    "short_sword": "Your weapon hits harder.",
    "spell_tome": "Your spells hit harder.",
    "boots": "You walk faster.",
    "heartstone": "You have more health.",
    "chain_mail": "You have more armour.",
    "focus_crystal": "You have more mana, and regain it sooner.",
    "leech_fang": "You attack faster, and each attack heals you.",
    "ember_wand": "Your spells hit harder, and it can burn one enemy.",
    "blink_stone": "It takes you out of harm's way at once.",
    "titan_heart": "You have far more health, and mend quickly.",
    "storm_hammer": "Your attacks send lightning through a crowd.",
    "spellbreaker": "It can make you immune to magic for a while.",
}
PHASES = {
    0.65: "The tyrant calls its cinders, and takes to the air!",
    0.3: "The tyrant catches fire, and burns the ground that it runs on!",
}
"""What is said as the boss falls below each share of its health."""
FIRST_EXPERIENCE = 230


def title_of(item: str) -> str:
    return item.replace("_", " ").capitalize()


class Dungeon(Script):
    hero: Literal["pyromancer", "bulwark", "thornbow", "outrider", "stormcaller", "oathkeeper"] = "pyromancer"
    lives: int = 3
    deaths: int = saved(0)
    adventurer: Any = saved(None)
    """The hero. A kept selection also answers for it while it is dead."""

    def start(self, game: Scenario) -> Any:
        hero = self.adventurer = game.units.tagged("hero")
        hero.morph(self.hero)
        hero.add_experience(FIRST_EXPERIENCE)
        hero.add_item("salve")
        for room in ROOMS[1:]:  # monsters sleep until their door opens, which also spares the match their thinking
            pack = game.units.tagged(room.name)
            pack.set_brain(None)
            pack.add_buff("hidden")
        game.say("Learn your spells, and go east. Each room that you clear heals you.")
        game.counter("Lives", self.lives, icon="heart")
        game.counter("Rooms cleared", 0, icon="tick")
        return [*self.open(game, 0), when_cleared("crypt", then=self.tempt)]

    def open(self, game: Scenario, number: int) -> list[Any]:
        room = ROOMS[number]
        game.units.tagged(f"{room.name}_door").remove()
        pack = game.units.tagged(room.name)
        pack.remove_buff("hidden")
        for prefab in sorted(set(pack.prefab)):
            pack.of_type(prefab).set_brain(prefab)
        game.objective("room", room.objective)
        game.ping(room.name)
        waits = [
            when_entered(room.name, 12, self.say, room.greeting, by="hero"),
            when_cleared(room.name, self.clear, number),
        ]
        if room is ROOMS[-1]:
            waits += [when_hurt(room.name, share, self.say, words) for share, words in PHASES.items()]
        return waits

    def say(self, game: Scenario, words: str) -> None:
        game.say(words)

    def clear(self, game: Scenario, number: int) -> Any:
        room = ROOMS[number]
        game.counter("Rooms cleared", number + 1, icon="tick")
        if room is ROOMS[-1]:
            game.objective("room", state="done")
            game.win("blue")
            return None
        hero = self.adventurer
        hero.heal(hero.max_health)
        hero.add_mana(hero.max_mana)
        waystone = game.units.tagged(f"{room.name}_waystone")
        waystone.morph("lit_waystone")
        hero.set_respawn(waystone.center)
        waits = self.open(game, number + 1)
        game.say("A door opens. If you fall, you will wake by this room's waystone.", at=waystone.center)
        if room.treasure:
            game.spawn("chest", at=f"{room.name}_chest", tag=f"{room.name}_chest")
            waits.append(self.wait_at_chest(game, number))
        return waits

    def wait_at_chest(self, game: Scenario, number: int) -> Any:
        return when_entered(f"{ROOMS[number].name}_chest", 2.5, self.offer, number, by="hero")

    def offer(self, game: Scenario, number: int) -> None:
        room = ROOMS[number]
        options = {title_of(item): TREASURES[item] for item in room.treasure}
        game.choose(f"Take one thing from the chest of the {room.name}", options, self.take, number, to="blue")

    def take(self, game: Scenario, title: str, number: int) -> Any:
        room = ROOMS[number]
        answer = self.adventurer.add_item(next(item for item in room.treasure if title_of(item) == title))
        if not answer:
            game.say(f"{answer.reason}. Drop something, and the chest will open again.")
            return after(5, self.wait_at_chest, number)
        game.units.tagged(f"{room.name}_chest").remove()
        return None

    def tempt(self, game: Scenario) -> Any:
        if not game.units.tagged("hoarder"):
            return None
        game.objective("charm", "If you like, rob the hoarder, east of the crypt")
        return when_cleared("hoarder", then=self.rob)

    def rob(self, game: Scenario) -> None:
        game.objective("charm", state="done")
        game.say("The hoarder drops its ember charm.")

    @on("died")
    def mourn(self, game: Scenario, event: Any) -> None:
        if self.hero in event.prefab:
            self.deaths += 1
            game.counter("Lives", self.lives - self.deaths, icon="heart")
            if self.deaths >= self.lives:
                game.objective("room", state="failed")
                game.lose("blue")
