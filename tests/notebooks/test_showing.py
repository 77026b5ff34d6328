"""What Jupyter is given to show. `.ci/run` also runs a real notebook."""

import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import rts
from rts.lab import charts
from rts.lab.balance import balance
from rts.lab.spatial import benchmark

MARKUP = '<script>alert("$x$")</script> & <b>'
FIGHT = {
    "title": MARKUP,
    "map": {"size": (16, 6)},
    "fog": True,
    "players": {"blue": {}, "red": {}},
    "units": [
        {"prefab": "ranger", "player": "blue", "at": (5, 3), "count": 2},
        {"prefab": "brawler", "player": "red", "at": (10, 3)},
    ],
}


class Wait(rts.Behaviour):
    keenness: float = rts.setting(0.75)

    def get_weight(self, me):
        return self.keenness

    def execute(self, me):
        pass


class Crash(Wait):
    def execute(self, me):
        raise RuntimeError(MARKUP)


def shown(thing):
    """Its HTML as a tree, in which no text has become an element."""
    page = ElementTree.fromstring(thing._repr_html_().replace('100%">', '100%"/>'))
    assert not list(page.iter("script"))
    assert "mathjax_ignore" in page.get("class")
    return page


def rows_of(page):
    names = [cell.text or "" for cell in page.iter("th")]
    rows = [["".join(cell.itertext()).strip() for cell in row] for row in page.iterfind("table/tbody/tr")]
    return [dict(zip(names, row, strict=True)) for row in rows]


def picture_in(page):
    return Image.open(io.BytesIO(base64.b64decode(page.find("img").get("src").partition(",")[2])))


def test_a_game_and_a_view_are_their_pictures_under_a_caption():
    game = rts.load(FIGHT)
    for thing, player in (game, None), (game.view("red"), "red"):
        picture = np.array(Image.open(io.BytesIO(thing._repr_png_())))
        assert np.array_equal(picture[-240:], game.render(player, size=640))


def test_a_selection_is_a_table_of_what_its_holder_may_read():
    game = rts.load(FIGHT)
    game.view("red").units.hold()
    (brawler,) = rows_of(shown(game.view("red").units))
    assert (brawler["prefab"], brawler["x"], brawler["order"]) == ("brawler", "10", "hold")
    assert "order" not in rows_of(shown(game.view("blue").enemies))[0]
    assert not rows_of(shown(game.units[:0]))
    page = shown(game.spawn("ranger", 70, at=(3, 3), player="blue"))
    assert (len(rows_of(page)), page[-1].text) == (60, "and 10 more")


def test_a_decision_and_a_report_of_them_list_the_behaviours():
    game = rts.load(FIGHT, overrides={"players.blue.commander": [Wait]})
    inspector, report = game.inspect("blue"), game.ai_report()
    game.run(1)
    (option,) = rows_of(shown(inspector))
    assert (option["behaviour"], option["status"]) == ("Wait", "won")
    assert float(option["score"]) == pytest.approx(inspector.decision.options[0].score, abs=0.005)
    assert MARKUP in "".join(shown(inspector.decision._replace(agent=MARKUP)).itertext())
    assert shown(report).findtext("table/tbody/tr/td") == "Wait"


def test_a_replay_is_an_animation_in_real_time(tmp_path):
    game = rts.load(FIGHT)
    with game.record(tmp_path / "a.replay"):
        game.run(ticks=6)
    page = shown(rts.Replay(tmp_path / "a.replay"))
    film = picture_in(page)
    assert (film.n_frames, film.info["duration"]) == (4, 100)
    assert MARKUP in page.find("img").get("alt")


def test_a_duel_has_its_wins_its_faults_and_a_chart():
    page = shown(rts.duel(FIGHT, [Wait], [Crash], 2, workers=1, seconds=1))
    assert [(row[""], row["wins"]) for row in rows_of(page)] == [("Wait", "2"), ("Crash", "0")]
    assert MARKUP in page.find("pre").text
    assert picture_in(page).format == "PNG"


BATCH = {"workers": 1, "seconds": 1}


@pytest.mark.parametrize(
    ("make", "column", "values"),
    [
        (lambda: rts.tournament(FIGHT, [[Crash], [Wait]], 2, **BATCH), "", ["Wait", "Crash"]),
        (lambda: rts.sweep(FIGHT, {"title": [MARKUP, "b"]}, 1, **BATCH), "title", [MARKUP, "b"]),
        (
            lambda: rts.tune(FIGHT, [Wait], [[Wait]], ["Wait.keenness"], 2, candidates=5, check_games=2, **BATCH),
            "before",
            ["0.75"],
        ),
        (lambda: rts.waves("survival", 2), "wave", ["1", "2"]),
        (lambda: balance(mixes=[{"ranger": 1}, {"tank": 1}], budget=300, fights=1), "mix", ["ranger", "tank"]),
        (lambda: benchmark(sizes=[20], workload="uniform", query="pairs", index=["brute"]), "index", ["brute"]),
    ],
    ids=["tournament", "sweep", "tuning", "waves", "balance", "spatial"],
)
def test_every_other_report_has_a_table(make, column, values, monkeypatch):
    monkeypatch.setattr(charts, "png", lambda fill: b"")  # charts are slow, and the commands' tests draw each
    assert sorted(row[column] for row in rows_of(shown(make()))) == sorted(values)
