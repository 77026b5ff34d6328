"""A seat's brain, and the duels and tuning that compare brains."""

import pytest
from worlds import write_scene

import rts

UNITS = """units = [
    { prefab = "rifle", player = "blue", count = 3, at = [14, 20], attack_move = [26, 20] },
    { prefab = "worker", player = "blue", at = [12, 20] },
    { prefab = "rifle", player = "red", count = 3, at = [26, 20], attack_move = [14, 20] },
    { prefab = "worker", player = "red", at = [28, 20] },
]"""
SULK = """
from rts import UnitBehaviour, saved
class Sulk(UnitBehaviour):
    weight: float = 1.0
    thinks: int = saved(0)
    def get_weight(self, units): return self.weight
    def execute(self, units):
        units.set_stance("passive")
        units.move((20, 20))
        self.thinks += 1
"""


@pytest.fixture
def scene():
    path = write_scene(top=UNITS, victory="units")
    path.with_name("sulk.py").write_text(SULK, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("brain", "names"),
    [("engage,kite", ["engage", "kite"]), ("tank", ["engage"]), ("sulk.py:Sulk", ["engage", "Sulk"])],
)
def test_a_seats_soldiers_get_its_brain_and_a_save_keeps_it(scene, tmp_path, brain, names):
    game = rts.load(scene, 0, {"players.blue.brain": brain})
    blue = game.units.owned_by("blue")
    assert list(game.weights(blue)) == names and not game.weights(game.units - blue.of_type("rifle"))
    game.run(1)
    game.save(tmp_path / "a.save")
    loaded = rts.load(tmp_path / "a.save", scripts=[scene.with_name("sulk.py")])
    for each in (game, loaded):
        assert list(each.weights(each.spawn("rifle", at=(5, 5), player="blue"))) == names
        each.run(1)
    assert game.digest() == loaded.digest()


def test_a_misspelt_brain_is_named(scene):
    with pytest.raises(rts.ContentError, match="kite"):
        rts.load(scene, 0, {"players.blue.brain": "engage,kiet"})


def test_a_brain_that_will_not_fight_loses_in_either_seat(scene, tmp_path):
    sulk = f"{scene.with_name('sulk.py')}:Sulk"
    duel = rts.duel(scene, "engage", sulk, 2, brains=True, seconds=60, workers=1, results=tmp_path / "duel.jsonl")
    assert duel.as_data()["thinking_ms_a_game_second"] is None
    assert duel.wins == (2, 0)
