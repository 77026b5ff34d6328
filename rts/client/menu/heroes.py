"""The pages on which a person chooses a hero: for a match of lanes, and for the dungeon."""

from functools import partial
from typing import get_args

from rts.client.control.powers import title_of
from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.menu.pages import Page, Starts, start_line
from rts.content.finding import find_scene
from rts.content.prefabs import Prefab
from rts.content.scene import load_scene
from rts.match.registry import BUILT_IN
from rts.sim.core.body import Look

_TILE = 92


class HeroesPage(Page):
    _SCENE = "lanes"
    _GOAL = "Five heroes against five. Break the enemy's core."

    def __init__(self, starts: Starts) -> None:
        self._starts = starts
        self._scene = load_scene(find_scene(self._SCENE), BUILT_IN)
        self._heroes = self._offered()
        self._chosen = 0

    def key(self, name: str) -> None:
        if name == "ENTER":
            self._start()
        self._chosen = (self._chosen + (name == "RIGHT") - (name == "LEFT")) % len(self._heroes)

    def draw(self, paint: Painter, room: Rect) -> None:
        step = min((room.width + 8) // len(self._heroes), 130)
        for index, hero in enumerate(self._heroes):
            look = hero.look or Look()
            tile = Rect(room.left + index * step, room.top - _TILE - 20, step - 8, _TILE + 20)
            widgets.tile(paint, tile, is_on=index == self._chosen)
            paint.icon(Rect(tile.middle[0] - 38, tile.bottom + 28, 76, 76), look.shape or "unit", 0)
            title = title_of(hero.name, look)
            paint.text(title, tile.middle[0], tile.bottom + 14, size=13, bold=True, align="centre", room=tile.width)
            paint.spot(tile, hero.name, partial(setattr, self, "_chosen", index))
        hero = self._heroes[self._chosen]
        y = room.top - _TILE - 48
        look = hero.look or Look()
        x = paint.text(title_of(hero.name, look), room.left, y, theme.GOLD, 20, bold=True)
        paint.text(", ".join(hero.hero.roles if hero.hero else ()), x + 10, y - 2, theme.FAINT)
        paint.text(look.description, room.left, y - 28, room=room.width)
        y -= 66
        for name in hero.caster.abilities if hero.caster else ():
            ability = self._scene.abilities[name]
            paint.text(ability.hotkey, room.left, y, theme.GOLD, bold=True)
            paint.text(title_of(name, ability), room.left + 24, y, theme.CYAN, bold=True, room=140)
            for line in text_layout.wrapped(ability.description, room.width - 170, 13)[:2]:
                paint.text(line, room.left + 170, y, size=13)
                y -= 18
            y -= 12
        start_line(paint, room, self._GOAL, self._start)

    def _start(self) -> None:
        self._starts.scene(self._SCENE, None, {self._option(): self._heroes[self._chosen].name})

    def _offered(self) -> list[Prefab]:
        return [prefab for prefab in self._scene.prefabs.values() if prefab.hero and prefab.hero.roles]

    def _option(self) -> str:
        """The scene's key that takes the chosen hero's name."""
        seat = next(player.name for player in self._scene.players if player.is_human)
        return f"options.Lanes.picks.{seat}"


class DungeonPage(HeroesPage):
    _SCENE = "dungeon"
    _GOAL = "One hero, three lives and seven rooms. Slay the Ash Tyrant."

    def _offered(self) -> list[Prefab]:
        story = self._scene.registry.plots.named["Dungeon"]
        return [self._scene.prefabs[name] for name in get_args(story.declared["hero"].hint)]

    def _option(self) -> str:
        return "options.Dungeon.hero"
