"""Frames of moving points, the ways of playing an index through them, and the advice that ends a run."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import rts
from rts.cli import app
from rts.lab.spatial import benchmark, frames, verify, worker, workloads
from rts.lab.spatial.cases import METHODS, Case
from rts.lab.spatial.results import Standings, ranked
from rts.spatial import BruteIndex

QUERIES_A_FRAME = 5


class Deaf(BruteIndex):
    def move(self, rows, points):
        pass


class Hoarder(BruteIndex):
    def remove(self, rows):
        pass


class Blind(BruteIndex):
    def nearest(self, queries, max_distance, mask=None):
        return super().nearest(queries, max_distance)


def in_frames(query, share):
    made = workloads.generated("uniform", 200, 0, True)
    moves = frames.generated(made.points, share, 1.0, 0)[:6]
    return Case.of(query, made.points, made.places[: QUERIES_A_FRAME * len(moves)], 3.0, 3, moves)


def faults(home, name, case):
    bench = worker.Bench()
    bench.load(home, name)
    bench.take(case, limit=1e6)
    try:
        summaries = bench.answer(moved=False)[0]
    except verify.WrongAnswerError as error:
        return str(error)
    return "".join(verify.verdicts(still.case, [each])[0] for still, each in zip(case.stills(), summaries, strict=True))


def test_a_share_moves_in_each_frame_and_some_come_and_go():
    points = workloads.generated("uniform", 1000, 0, True).points
    moves = frames.generated(points, 0.1, 0.5, 0)
    assert {(len(each.moved), len(each.removed), len(each.inserted)) for each in moves} == {(100, 10, 10)}
    removed = np.concatenate([each.removed for each in moves])
    assert len(set(removed)) == len(removed)


def test_recorded_frames_lead_through_the_moments():
    moments = [
        frames.Moment(np.array([7, 8, 9]), np.array([[0.0, 0], [1, 1], [2, 2]])),
        frames.Moment(np.array([9, 5, 7]), np.array([[2.0, 3], [5, 5], [0, 0]])),
    ]
    (frame,) = frames.recorded(moments)
    assert [each.tolist() for each in frame] == [[1], [[5, 5]], [2], [[2, 3]]]
    ((rows, points),) = frames.played(moments[0].points, [frame], range(1))
    assert (rows.tolist(), points.tolist()) == ([0, 2, 3], [[0, 0], [2, 3], [5, 5]])


@pytest.mark.parametrize("query", METHODS)
def test_an_edited_index_passes_every_query_in_frames(query):
    assert faults("rts.spatial", "KDTreeIndex", in_frames(query, 0.1)) == ""


@pytest.mark.parametrize("query", ["nearest", "nearest_masked", "nearest_one"])
@pytest.mark.parametrize(
    ("module", "name", "library"), [("trees", "Scipy", "scipy"), ("specialists", "Fastquadtree", "fastquadtree")]
)
def test_a_peer_passes_whether_it_is_edited_or_built_anew(module, name, library, query):
    pytest.importorskip(library)
    assert faults(f"rts.lab.spatial.peers.{module}", name, in_frames(query, 0.1)) == ""


@pytest.mark.parametrize(
    ("name", "query", "message"),
    [("Deaf", "within", "it found"), ("Hoarder", "overlaps", "removed"), ("Blind", "nearest_masked", "masked out")],
)
def test_an_edit_or_a_mask_that_is_ignored_is_caught(name, query, message):
    assert message in faults(__file__, name, in_frames(query, 1.0))


def test_the_command_reports_the_median_and_the_worst_frame():
    options = "--moving 10% --queries 7 --sizes 100 --workload pile --index brute --repeats 1 --json"
    data = json.loads(CliRunner().invoke(app, ["bench", "spatial", *options.split()]).stdout)
    (row,) = data["rows"]
    assert (row["moving"], row["queries"], row["correct"]) == (0.1, 7, True)
    assert row["worst_ms"] >= row["total_ms"] > 0
    assert data["advice"] == ["nearest, 10% moving, 7 queries: only brute has a result at 100 points."]


def test_a_scene_supplies_its_own_frames():
    (row,) = benchmark(points="skirmish", at=2, moving="recorded", index="brute", repeats=1).rows
    assert (row["setting"], row["correct"]) == ("recorded frames", True) and 0 < row["moving"] < 1


@pytest.mark.parametrize(
    ("moving", "message"), [(10, "such as 10%"), (-0.1, "from 0 to 1"), ("recorded", "a scene, a save or a replay")]
)
def test_a_share_that_cannot_be_is_refused(moving, message):
    with pytest.raises(rts.ContentError, match=message):
        benchmark(moving=moving)


def test_advice_names_the_fastest_right_index_and_where_that_changes():
    case = {"query": "within", "reach": "", "radius": None, "setting": ""}
    times = {("even", 10): (2, 1), ("pile", 10): (2, 1), ("even", 1000): (1, 18), ("pile", 1000): (2, 1)}
    rows = []
    for (workload, size), (a, b) in times.items():
        entries = ("a", a, True), ("b", b, True), ("cheat", 0.1, size == 10)
        rows += ranked(
            [
                case | {"workload": workload, "n": size, "index": name, "total_ms": ms, "correct": is_right}
                for name, ms, is_right in entries
            ]
        )
    assert Standings(rows, {}, {}).advice() == [
        "within: use a, 3.0x as fast as b at 1,000 points. On pile, use b. At 10, use b."
    ]


def test_results_stored_by_0_1_0_are_compared(tmp_path):
    row = {"index": "brute", "query": "pairs", "workload": "pile", "n": 20, "reach": "8 neighbours"}
    (tmp_path / "old.json").write_text(json.dumps({"machine": {}, "rows": [row | {"total_ms": 2, "correct": True}]}))
    found = benchmark(sizes=20, workload="pile", query="pairs", index="brute", compare=tmp_path / "old.json")
    assert [row["old_ms"] for row in found.rows] == [2]
