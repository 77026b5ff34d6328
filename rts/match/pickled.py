"""What `pickle` keeps of a game: a snapshot, and the scene with all its code."""

from dataclasses import replace

from rts.engine.ecs.plain_data import Snapshot
from rts.match.game import Game
from rts.match.setup import MatchWorld
from rts.match.storage import portable

# With these, the copy can be reloaded and can jump to a wave, as the original can.
_ORIGIN = ("path", "whole_path", "files", "sources", "overrides", "table", "unlisted")


def state_of(game: Game) -> Snapshot:
    game.require_between_ticks("pickled")
    scene = game.world.scene
    return {
        "scene": portable.pack(scene),
        "origin": {name: getattr(scene, name) for name in _ORIGIN},
        "map_name": scene.layout.name,
        "seed": game.seed,
        "humans": game.world.humans,
        "snapshot": game.snapshot(),
    }


def game_of(state: Snapshot) -> Game:
    scene = portable.unpack(state["scene"])
    scene = replace(scene, layout=replace(scene.layout, name=state["map_name"]), **state["origin"])
    game = Game(MatchWorld(scene, state["seed"], state["humans"]))
    game.restore(state["snapshot"])
    return game
