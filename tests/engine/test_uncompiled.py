"""With `NUMBA_DISABLE_JIT=1` kernels run as plain Python, and give the match that they give compiled."""

import os
import subprocess
import sys

import rts
from rts.sim.vision.kernels import sight


def play():
    """Workers gather at two bases, while two squads walk out of the fog and fight."""
    game = rts.load("skirmish", 1, autoplay=True)
    blue, red = game.players
    x, y = (side / 2 for side in game.map_size)
    for prefab in ("ranger", "tank", "artillery", "medic"):
        game.spawn(prefab, 2, at=(x - 7, y), player=blue).attack_move((x + 7, y))
        game.spawn(prefab, 2, at=(x + 7, y), player=red).attack_move((x - 7, y))
    game.run(7)
    return game


def test_uncompiled_kernels_play_the_same_match():
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-W", "error::RuntimeWarning", __file__]
    uncompiled = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    game = play()
    assert game.world.players.kills.any() and game.world.players.earned.any()
    assert not game.view(game.players[0]).visible.all()
    assert uncompiled.stdout.split() == ["function", str(game.digest())], uncompiled.stderr


if __name__ == "__main__":
    print(type(sight.teams_seeing).__name__, play().digest())
