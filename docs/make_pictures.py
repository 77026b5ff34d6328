"""Takes the manual's pictures from the real game. Run `python docs/make_pictures.py`, with names to take only some.

It opens a window, so with no screen put `xvfb-run -a -s "-screen 0 1280x720x24"` in front. The clicks are made by
the tests' `Player`. Your own saves and settings are left alone.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import rts
from rts.client.gl_context import open_window
from rts.client.network.connection import Connection
from rts.engine.constants import TICK_RATE
from rts.net.guest import Guest
from rts.net.host import Host
from rts.net.match_settings import MatchSettings
from rts.net.websocket import Address, Client, Server

DOCS = Path(__file__).resolve().parent
SIZE = 1280, 720
QUALITY = 82
UNION = {"ranger": 14, "brawler": 7, "tank": 4, "artillery": 2, "medic": 2}
SWARM = {"mite": 18, "quill": 10, "scarab": 4, "moth": 3, "bloater": 2, "goliath": 2}

Sit = Callable[..., Any]
"""Shows a game or a replay, or for None the menu, and returns the `Player` at the window."""
Point = tuple[float, float]


def send(game: rts.Game, player: str, army: dict[str, int], start: Point, goal: Point) -> None:
    for prefab, count in army.items():
        game.spawn(prefab, count, at=start, player=player).attack_move(goal)


def skirmish_to_stage() -> rts.Game:
    """Blue's workers are busy, and it has supply for the army that it will be given."""
    game = rts.load("skirmish", 1, autoplay=False)
    blue = game.view("blue")
    blue.workers.gather(game.units.of_type("field").closest_to(blue.workers.center))
    for x in range(64, 80, 3):
        game.spawn("depot", at=(x, 5), player="blue")
    return game


def look(player: Any, at: Any, zoom: float = 32) -> None:
    """Move the camera, and clear the notices away."""
    camera = player.session.camera
    camera.zoom_by(zoom / camera.zoom)
    camera.look_at(at)
    player.session.notices.age(60)
    player.settle()


def picture(player: Any) -> Image.Image:
    return Image.fromarray(player.screenshot())


def menu(sit: Sit) -> Image.Image:
    player = sit(None)
    for _ in range(6):  # a frame makes one preview
        player.settle()
    return picture(player)


def skirmish(sit: Sit) -> Image.Image:
    game = skirmish_to_stage()
    send(game, "blue", UNION, (37, 50), (52, 36))
    send(game, "red", SWARM, (51, 37), (36, 52))
    player = sit(game)
    player.press("F2")
    player.wait(3.2)
    look(player, (43, 44), 36)
    return picture(player)


def ramp(sit: Sit) -> Image.Image:
    game = skirmish_to_stage()
    for prefab, count, at in ("tank", 4, (65, 24)), ("ranger", 7, (62, 22)), ("ranger", 7, (67, 27)):
        game.spawn(prefab, count, at=at, player="blue").hold()
    send(game, "red", UNION, (55, 35), (66, 22))
    player = sit(game)
    player.wait(3.6)
    look(player, (62, 26), 36)
    return picture(player)


def swarm(sit: Sit) -> Image.Image:
    game = rts.load("skirmish", 1, {"players.blue.faction": "swarm"}, autoplay=True)
    game.run(210)
    hive = game.view("blue").buildings.of_type("hive")[:1]
    player = sit(game)
    player.session.set_local_player(0)
    look(player, np.add(hive.center, (-4, 1)), 26)
    player.click(hive)
    return picture(player)


def maze(sit: Sit) -> Image.Image:
    game = rts.load("maze", 1, autoplay=True)
    game.run(800)
    player = sit(game)
    player.session.set_local_player(0)
    player.wait(90, until=lambda: len(game.waves.units()) >= 8)
    player.wait(14)
    look(player, np.divide(game.map_size, 2), 27)
    return picture(player)


def survival(sit: Sit) -> Image.Image:
    game = rts.load("survival", 1, autoplay=True)
    while not (boss := game.units.of_type("broodmother")) or boss.health[0] > 0.55 * boss.max_health[0]:
        assert game.time < 1800 and not game.outcome, "the first boss was never fought"
        game.run(1)
    player = sit(game)
    player.session.set_local_player(0)
    player.wait(1)
    look(player, boss.center)
    return picture(player)


def heroes(sit: Sit) -> Image.Image:
    game = rts.load("lanes", 1, autoplay=False)
    game.run(20)
    hero = game.units[np.isin(game.units.handle, game.view(game.humans[0]).units.handle)][:1]
    hero.add_experience(900)
    player = sit(game)
    player.wait(0.1)
    player.press("Q", "W", "R", hold="ctrl")
    hero.attack_move(np.divide(game.map_size, 2))
    view = game.view(game.humans[0])
    player.wait(90, until=lambda: len(view.enemies.within(hero.center, 7)) >= 3)
    look(player, hero.center)
    player.press("Q")
    player.hover(view.enemies.closest_to(hero.center))
    return picture(player)


def inspector(sit: Sit) -> Image.Image:
    game = rts.load("sandbox", 1, {"sandbox": False}, autoplay=False)
    player = sit(game)
    player.click(unit := game.view("blue").units[:1])
    player.press("F4")
    player.wait(4)
    player.click("Targets")
    player.click("Threat")
    player.hover(unit)
    look(player, np.add(unit.center, (8, 0)))
    return picture(player)


def sandbox(sit: Sit) -> Image.Image:
    player = sit(rts.load("sandbox", 1))
    player.click("Minds")
    player.click(player.session.game.units[0])
    player.press("F3")
    player.wait(4)
    look(player, player.session.game.units.center)
    player.hover("curve health 1")
    return picture(player)


def viewer(sit: Sit) -> Image.Image:
    game = rts.load("skirmish", 1, {"players.red.faction": "swarm"}, autoplay=True)
    with tempfile.TemporaryDirectory() as folder:
        counts = []
        with game.record(path := Path(folder, "match.replay")):
            for _ in range(420):
                game.run(1)
                counts.append(len(game.units))
        bloodiest = int(np.argmax(np.subtract(counts[:-5], counts[5:])))  # the start of those five seconds
        player = sit(rts.Replay(path))
        player.session.seek((bloodiest - 2) * TICK_RATE)
        player.press("F")
        player.wait(4)
        return picture(player)


def lobby(sit: Sit) -> Image.Image:
    """A host on this computer alone, with two guests."""
    player = sit(None)
    settings = MatchSettings("skirmish", 1, {})
    settings.choose(None, "players", "4")
    server = Server(Address("127.0.0.1", 0))
    host = Host(settings, "k3f9-w2mq-x7ab", server.accept, time.monotonic, name="Hal")
    player.app.app.connect(lambda: Connection(host, server))
    with closing(Client(server.address)) as client:
        ann, bob = (Guest(client.connect, time.monotonic, host.code, name=name) for name in ("Ann", "Bob"))

        def wait(seconds: float) -> None:
            for _ in range(round(seconds / 0.01)):
                time.sleep(0.01)
                for peer in host, ann, bob:
                    peer.update()

        wait(1)
        ann.choose(ann.seat, "faction", "swarm")
        ann.say("I will try the swarm this time")
        wait(2)
        player.settle()
        return picture(player)


def maps(sit: Sit) -> Image.Image:
    """The menu's previews of the shipped maps and of a generated one, four to a row."""
    from rts.client.menu.previews import Previews
    from rts.client.render.terrain import Terrain
    from rts.content.files import shipped_maps, shipped_scenes

    side, pitch = 400, 406
    choices = [{"map.file": name} for name in sorted(shipped_maps())] + [{"map": {"generate": {"players": 4}}}]
    previews = Previews(Terrain(np.zeros((1, 1), np.uint8)))
    sheet = Image.new("RGB", (3 * pitch + side, (len(choices) - 1) // 4 * pitch + side), (11, 15, 21))
    for index, overrides in enumerate(choices):
        preview = previews.make(shipped_scenes()["skirmish"], 1, overrides).picture
        assert preview, overrides
        preview.thumbnail((side, side), Image.Resampling.LANCZOS)
        sheet.paste(preview, (index % 4 * pitch, index // 4 * pitch + (side - preview.height) // 2))
    return sheet


def render(sit: Sit) -> Image.Image:
    """Three pictures by `game.render`, side by side."""
    game = skirmish_to_stage()
    send(game, "blue", UNION, (37, 50), (52, 36))
    send(game, "red", SWARM, (51, 37), (36, 52))
    game.run(3.2)
    views = [
        game.render(size=SIZE[0] // 3),
        game.render("blue", size=SIZE[0] // 3, overlays="threat"),
        game.render(size=SIZE[0] // 3, area=(35, 35, 53, 53), overlays="targets"),
    ]
    return Image.fromarray(np.hstack(views))


PICTURES = {
    take.__name__: take
    for take in (menu, skirmish, ramp, swarm, maze, survival, heroes, inspector, sandbox, viewer, lobby, maps, render)
}


def take_pictures(window: Any, names: list[str]) -> None:
    sys.path.insert(0, str(DOCS.parent / "tests"))
    from client.player import Player

    seated = []

    def sit(game: Any) -> Any:
        seated.append(player := Player(window, game, looks=True))
        player.app.settings.hints = False
        return player

    for name in names:
        PICTURES[name](sit).save(path := DOCS / "images" / f"{name}.webp", quality=QUALITY, method=6)
        print(f"{path.name}: {path.stat().st_size // 1000} kB")
        while seated:
            seated.pop().leave()


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PICTURES):
        sys.exit(f"There is no picture called {min(unknown)}. Choose from {', '.join(PICTURES)}.")
    with tempfile.TemporaryDirectory() as home:
        os.environ |= dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), home)
        os.environ["PYGLET_AUDIO"] = "silent"
        opened = open_window(SIZE)
        take_pictures(opened, sys.argv[1:] or list(PICTURES))
        opened.close()
