"""Equal-cost fights, with units whose outcomes follow from arithmetic."""

import json

import pytest
from typer.testing import CliRunner
from worlds import write_scene

from rts.cli import app
from rts.lab.balance import balance

PREFABS = """
[prefabs.fair]
extends = "rifle"
cost = { credits = 100 }

[prefabs.twin]
extends = "fair"

[prefabs.bargain]
extends = "rifle"
cost = { credits = 50 }
morph = { to = ["veteran"] }

[prefabs.veteran]
extends = "rifle"
cost = { credits = 150 }

[prefabs.camp]
extends = "barracks"
production = { trains = ["fair", "bargain", "eye"] }

[prefabs.sneak]
extends = "fair"
cloak = {}

[prefabs.eye]
extends = "walker"
health = { max = 5000 }
detector = { range = 12 }
cost = { credits = 100 }

[factions.band]
opening = { units = { camp = 1 } }
"""


@pytest.fixture(scope="module")
def scene():
    return str(write_scene(PREFABS))


def test_the_same_rifle_wins_by_being_cheaper_and_a_morph_costs_what_it_was_made_of_too(scene, tmp_path):
    words = ["balance", scene, "--faction", "band", "--no-pairs", "--budget", "600", "--json"]
    report = json.loads(CliRunner().invoke(app, [*words, "--csv", str(tmp_path / "table.csv")]).stdout)
    assert [(row["mix"], row["beats"]) for row in report["table"]] == [("bargain", 1), ("fair", 0.5), ("veteran", 0)]
    assert report["price_gap"] == 0
    assert (tmp_path / "table.csv").read_text(encoding="utf-8-sig").startswith("mix,beats")


def test_fights_differ_favour_no_side_and_follow_from_the_seed(scene):
    first, again, other = (
        balance(scene, [{"fair": 1}, {"twin": 1}], budget=500, fights=fights, seed=seed)
        for seed, fights in ((0, 4), (0, 4), (1, 49))
    )
    assert first.as_data() == again.as_data()
    assert 0.25 < other.scores[0, 1] < 0.75 and other.margins[0, 1] != 0


def test_an_army_that_faces_cloaks_pays_for_its_factions_detector(scene):
    report = balance(scene, [{"bargain": 1}, {"twin": 1}, {"sneak": 1}], budget=800, fights=1)
    assert report.beats[0, 2] and report.price_gap == 0
    assert report.margins[2, 1] == 1  # `twin` is of no faction, so it has none to buy


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--mix", "fiar", "--mix", "twin"], "'fair'"),
        (["--mix", "fair:lots", "--mix", "twin"], "'lots' should be a number"),
        (["--mix", "fair:0", "--mix", "twin"], "a share above 0"),
        (["--mix", "fair", "--mix", "fair:2"], "two different mixes"),
        (["--mix", "rifle", "--mix", "twin"], "needs a `cost`"),
        (["--faction", "bnad"], "'band'"),
        (["--budget", "1e9"], "lower the budget"),
        (["--budget", "nan"], "above 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(scene, words, message):
    result = CliRunner().invoke(app, ["balance", scene, *words])
    assert result.exit_code == 2 and message in result.output
