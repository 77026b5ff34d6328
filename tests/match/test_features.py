"""A feature needs only its own declarations and its lines in the two lists."""

import subprocess
import sys

# The lists are read on import, so the feature is added in a process of its own.
PROGRAM = '''
import pathlib
import rts
from rts.engine.ecs.schema import Schema
from rts.match import features
from rts.sim.core.features import Feature

class Loot(rts.Component):
    worth: float = 1.0

class Drop(Schema):
    worth: float = rts.saved(0.0)

def drop(world, rows):
    world.tables["drops"].add(len(rows), worth=world.units.loot_worth[rows])

def decay(world):
    world.tables["drops"].worth[:] -= 1

LOOT = Feature(components=(Loot,), tables={"drops": Drop}, on_remove=drop, is_optional=True)
features.FEATURES += (LOOT,)
from rts.match import tick
tick.TICK += (tick.TickSystem("loot", decay, feature=LOOT),)

def start(head, loot):
    pathlib.Path("scene.toml").write_text(f"""{head}
map = {{ size = [16, 16] }}
players = {{ blue = {{}} }}
prefabs.mule = {{ extends = "ranger"{loot} }}
units = [{{ prefab = "mule", player = "blue", at = [8, 8] }}]""")
    game = rts.load("scene.toml")
    game.units.kill()
    game.run(ticks=2)
    return game

start("", ", loot = { worth = 9 }").save("a.save")
game = rts.load("a.save")
game.step()
assert game.world.tables["drops"].worth.tolist() == [6]

assert "loot" not in dict(start("", "").systems)

pathlib.Path("own.py").write_text("""import rts
class Loot(rts.Component):
    gems: int = 0

@rts.system(after="loot")
def count(game):
    game.say("counted")
""")
game = start('scripts = ["own.py"]', ", loot = { gems = 2 }")
assert not game.world.tables["drops"].size and len(game.world.mission.log) == 2
'''


def test_an_optional_feature_is_saved_is_left_out_if_unused_and_gives_way_to_a_script(tmp_path):
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
