"""A small economy for tests, with round numbers that no change to the shipped prefabs can upset."""

from worlds import match

PREFABS = """
[prefabs.peon]
extends = "walker"
body = { radius = 0.3 }
cost = { credits = 75, supply = 1, time = 2 }
worker = { capacity = 5, gather_time = 2, builds = ["hall", "farm", "mill", "works"] }

[prefabs.ogre]
extends = "sword"
body = { radius = 0.9 }

[prefabs.knight]
extends = "sword"
body = { classes = ["noble"] }
cost = { credits = 10, time = 0.33, requires = ["farm"] }

[prefabs.farm]
body = { radius = 1 }
building = {}
health = { max = 200 }
supply = { provides = 2 }
cost = { credits = 100, time = 10 }

[prefabs.mill]
extends = "farm"
income = { rate = 3 }
cost = { requires = ["steel"] }

[prefabs.hall]
extends = "farm"
body = { radius = 2 }
vision = { range = 9 }
dropoff = {}
supply = { provides = 20 }
production = { trains = ["peon", "knight"], researches = ["steel"] }

[prefabs.works]
extends = "farm"
body = { radius = 1.5 }
production = { trains = ["walker"] }
cost = { time = 0.5 }

[prefabs.ore]
body = { radius = 1 }
building = {}
resource = { amount = 1000 }

[prefabs.scrap]
extends = "ore"
resource = { amount = 23 }

[research.steel]
credits = 50
time = 3
applies_to = ["noble"]
add = { attack.damage = 2 }
multiply = { attack.damage = 1.5, health.max = 2 }
"""


def economy(credits=0, extra="", **scene):
    """A game in which both players have these credits, and blue's view of it."""
    game = match(PREFABS + extra, **scene)
    for player in game.players:
        game.add_credits(player, credits)
    return game, game.view("blue")
