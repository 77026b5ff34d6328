"""Small real matches for tests, from a few lines of TOML."""

import tempfile
from pathlib import Path
from textwrap import dedent

import numpy as np

import rts

_FOLDER = tempfile.TemporaryDirectory(prefix="rts-tests-")

PREFABS = """
[prefabs.dummy]
body = { radius = 0.4 }
health = { max = 100 }

[prefabs.walker]
extends = "dummy"
navigation = { speed = 3.0 }
vision = { range = 9 }

[prefabs.rifle]
extends = "walker"
attack = { range = 5, damage = 10, cooldown = 0.5 }

[prefabs.sword]
extends = "walker"
attack = { range = 0.2, damage = 10, cooldown = 0.5 }
"""


def write_scene(extra="", *, size=(40, 40), rows=None, heights=None, script=None, fog=False, victory="none", top=""):
    """A scene with the players blue and red, who have no commanders, and the prefabs above.

    `top` is TOML for the top level, and `extra` is more tables. `rows` and `heights` are lists of strings.
    """
    folder = Path(tempfile.mkdtemp(dir=_FOLDER.name), "scene")  # its name is the default title
    folder.mkdir()
    lines = [f"fog = {str(fog).lower()}", f'victory = "{victory}"', dedent(top)]
    if script:
        (folder / "script.py").write_text(dedent(script), encoding="utf-8")
        lines.append('scripts = ["script.py"]')
    ground = 'rows = """\n' + "\n".join(rows) + '\n"""' if rows else f"size = {list(size)}"
    if heights:
        ground += '\nheights = """\n' + "\n".join(heights) + '\n"""'
    players = [f"[players.{name}]" for name in ("blue", "red") if f"[players.{name}]" not in extra]
    text = "\n".join([*lines, "[map]", ground, *players, PREFABS, dedent(extra)])
    (folder / "scene.toml").write_text(text, encoding="utf-8")
    return folder / "scene.toml"


def match(extra="", *, seed=0, overrides=None, **scene):
    """A game of `write_scene`."""
    return rts.load(write_scene(extra, **scene), seed, overrides)


def walled(width, height, *walls):
    """Rows of an open map with rectangles of rock, each (left, top, right, bottom), ends excluded."""
    tiles = [["."] * width for _ in range(height)]
    for left, top, right, bottom in walls:
        for y in range(top, bottom):
            tiles[y][left:right] = "@" * (right - left)
    return ["".join(row) for row in tiles]


def run_until(game, done, seconds):
    """Play tick by tick until `done()`, and return how many seconds that took. It fails if they run out."""
    start = game.time
    while not done():
        assert game.time - start < seconds and not game.outcome, f"not done after {game.time - start:g} s"
        game.step()
    return game.time - start


def check_invariants(game):
    """No NaN, nobody in a wall or off the map, no debt, and no stray order."""
    units, world = game.units, game.world
    columns = game.snapshot()["world"]["units"]["columns"]
    assert not [name for name, column in columns.items() if np.isnan(column).any()]
    assert ((units.position >= 0) & (units.position < game.map_size)).all()
    assert (units.position * 1024 % 1 == 0).all()
    assert ((units.health > 0) == units.has("health")).all() and (units.health <= units.max_health + 1e-9).all()
    assert all(game.view(player).credits >= 0 for player in game.players)
    is_open, buildings = game.view(game.players[0]).terrain.copy(), units.having("building")
    for (x, y), half in zip(buildings.position, buildings.radius, strict=True):
        is_open[int(y - half) : int(y + half), int(x - half) : int(x + half)] = False
    x, y = (units - buildings)[~(units - buildings).flying].position.astype(int).T
    assert is_open[y, x].all()
    waiting = np.bincount(world.units.rows_of(world.queued.unit), minlength=len(units))
    assert (waiting == world.units.order_queued).all()
    assert not waiting[world.units.order_kind[:, 0] == 0].any()


def write_files(folder, files):
    """Write texts by their paths from a folder, and return the path of the first."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))
