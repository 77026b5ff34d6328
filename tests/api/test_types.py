"""What a script's author is told of a misspelling, by the game and by a type checker."""

import copy
from pathlib import Path

import pytest
from mypy import api as mypy
from worlds import match

ROOT = Path(__file__).parents[2]

HEAT_SINK = """
import rts

class HeatSink(rts.Component):
    rate: float = rts.setting(1.0)
"""

# Each line that a type checker has to refuse is marked.
AUTHORS_SCRIPT = """
from typing import Any, assert_type

from numpy.typing import NDArray

import rts
from rts.sim.core.world import World


def think(me: rts.View, units: rts.Units, event: rts.Event, game: rts.Scenario) -> rts.Wait:
    assert_type(units.position, NDArray[Any])
    assert_type(units.health_fraction, NDArray[Any])
    assert_type(units.stunned, NDArray[Any])
    assert_type(units.nearest_enemy.position, NDArray[Any])
    assert_type(me.fields.position, NDArray[Any])
    assert_type(event.units, rts.Units)
    assert_type(game.random.random(), float)
    assert_type(me.prefabs["tank"].body.radius, float)
    units.move((3, 4))
    units.move(me.enemies)
    units.move(me)  # refused
    print(units.postion)  # refused
    print(me.prefabs["tank"].atack)  # refused
    print(me.prefabs["tank"].body.radios)  # refused
    print(me.prefabs["tank"].attack.range)  # refused
    print(rts.Unit)  # refused
    return rts.after(1)


def system(world: World) -> None:
    assert_type(world.units.health_current, NDArray[Any])
    assert_type(world.buffs.ends, NDArray[Any])
    print(world.units.helth_current)  # refused
    print(world.units.ends)  # refused
    print(world.tik)  # refused
"""


def test_a_misspelt_component_is_an_error_and_a_missing_one_is_none():
    extra = '[prefabs.cooled]\nextends = "rifle"\nheat_sink = { rate = 2 }'
    prefabs = match(extra, script=HEAT_SINK).prefabs
    assert prefabs["cooled"].heat_sink.rate == 2
    assert prefabs["cooled"].get(type(prefabs["cooled"].heat_sink)).rate == 2
    assert prefabs["dummy"].attack is None
    assert prefabs["tank"].heat_sink is None
    assert copy.copy(prefabs["rifle"]).attack.range == 5
    with pytest.raises(AttributeError, match="unknown component 'atack'; did you mean 'attack'"):
        _ = prefabs["rifle"].atack


@pytest.mark.slow
def test_a_type_checker_knows_the_api_and_refuses_misspellings(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    script = tmp_path / "authors_script.py"
    script.write_text(AUTHORS_SCRIPT, encoding="utf-8")
    report = mypy.run([str(script)])[0]
    errors = [line.partition("authors_script.py:")[2] for line in report.splitlines() if ": error:" in line]
    refused = {int(error.partition(":")[0]) for error in errors if error}
    marked = {number for number, line in enumerate(AUTHORS_SCRIPT.splitlines(), 1) if line.endswith("# refused")}
    assert refused == marked, report
