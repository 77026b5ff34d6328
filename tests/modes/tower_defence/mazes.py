"""Small tower-defence matches."""

from worlds import match

PREFABS = """
[prefabs.builder]
body = { radius = 0.3, flying = true }
navigation = { speed = 100 }
vision = { range = 3 }
worker = { builds = ["wall", "block"], capacity = 0 }

[prefabs.wall]
body = { radius = 0.5 }
building = {}
health = { max = 50 }
cost = { credits = 1, time = 0 }

[prefabs.block]
extends = "wall"
body = { radius = 1 }

[prefabs.tower]
extends = "wall"
attack = { range = 6, damage = 1, cooldown = 1 }
targeting = { prefer = "last" }

[prefabs.creep]
extends = "sword"
navigation = { speed = 6 }

[prefabs.ogre]
extends = "creep"
body = { radius = 0.9 }
leak = { lives = 3 }

[prefabs.bat]
extends = "creep"
body = { flying = true }

[players.blue]
commander = "human"
credits = 1000

[[units]]
prefab = "builder"
player = "blue"
at = [8, 1]
"""


def wave(groups='{ prefab = "creep" }', start=1000, route="from = [1.5, 4.5]\nto = [18.5, 4.5]", more=""):
    return f'[[waves]]\nplayer = "red"\nstart = {start}\n{route}\ngroups = [{groups}]\n{more}\n'


def maze(*tables, top="mazing = true", size=(20, 9), **scene):
    return match(PREFABS + "".join(tables), top=top, size=size, **scene)


def put_walls(game, tiles, player="blue"):
    for x, y in tiles:
        game.spawn("wall", at=(x + 0.5, y + 0.5), player=player)


def column(x, gaps=(), height=9):
    return [(x, y) for y in range(height) if y not in gaps]
