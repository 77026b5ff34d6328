"""Small scenes with a human in blue's seat. At the least window size, the camera shows x 0..32 and y 3.5..16.5."""

from worlds import match

QUICK = """
[prefabs.worker]
extends = "worker"
navigation = { speed = 8 }
worker = { capacity = 25, gather_time = 0.5 }

[prefabs.barracks]
extends = "barracks"
cost = { credits = 150, time = 1 }

[prefabs.ranger]
extends = "ranger"
navigation = { speed = 8 }
attack = { damage = 60 }
cost = { credits = 10, time = 0.5 }
"""


def camp(*more, credits=1000, extra="", red="", fog=True, **scene):
    """A base, two workers and a field against a far depot. `more` are (prefab, player, x, y)."""
    things = [("base", "blue", 14, 10), ("worker", "blue", 9.5, 9), ("worker", "blue", 9.5, 11), ("field", None, 5, 10)]
    units = "".join(
        f'[[units]]\nprefab = "{prefab}"\nat = [{x}, {y}]\n' + (f'player = "{player}"\n' if player else "")
        for prefab, player, x, y in (*things, ("depot", "red", 56, 10), *more)
    )
    seats = f'[players.blue]\ncommander = "human"\ncredits = {credits}\nstart = [14, 10]\n[players.red]\n{red}\n'
    return match(seats + QUICK + units + extra, size=(64, 24), fog=fog, victory="buildings", **scene)
