"""The benchmark ranks only right answers, and survives any plug-in."""

import csv
import itertools
import json
import re
import sys
import time

import numpy as np
import pytest
from typer.testing import CliRunner

import rts
from rts.cli import app
from rts.lab.spatial import benchmark, playing, runner, verify, worker, workloads
from rts.lab.spatial.backends import BUILT_IN
from rts.lab.spatial.cases import METHODS, Case
from rts.lab.spatial.plan import listed
from rts.lab.spatial.results import Standings, ranked
from rts.spatial import BruteIndex, KDTreeIndex

PLUG_IN = """
import os, time
import numpy as np
from rts.spatial import BruteIndex

class Mixed:
    def __init__(self, points):
        print("chatter")
        self.inner, self.size = BruteIndex(points), len(points)
        self.count = self.inner.count

    def count(self): ...

    def within(self, queries, radius):
        return None

    def pairs(self, radius):
        return 1 / 0

    def box(self, lows, highs):
        raise NotImplementedError

    def k_nearest(self, queries, k):
        os._exit(3)

    def nearest(self, queries, max_distance):
        time.sleep(1000 * (self.size > 50))
"""


def case_of(query, workload="uniform", size=300):
    made = workloads.generated(workload, size, 0, True)
    return Case.of(query, made.points, made.places_for(1.5), 1.5, 3)


def verdict(case, answer):
    try:
        return verify.verdicts(case, [verify.summarise(case, answer)])[0]
    except verify.WrongAnswerError as error:
        return str(error)


def cli(*arguments):
    return CliRunner().invoke(app, ["bench", "spatial", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("workload", workloads.GENERATORS)
@pytest.mark.parametrize("name", sorted(BUILT_IN.keys() - {"brute", "grid", "sklearn_ball"}))
def test_right_answers_pass(name, workload):
    home, class_name, library = BUILT_IN[name]
    pytest.importorskip(library)
    bench = worker.Bench()
    for query in bench.load(home, class_name):
        case = case_of(query, workload, 120)
        bench.take(case, limit=1e6)
        (still,) = case.moved().stills()
        assert verify.verdicts(still.case, bench.answer(moved=True)[0]) == [""], query


def test_pairs_may_come_in_either_order():
    case = case_of("pairs")
    assert verdict(case, BruteIndex(case.points).pairs(*case.arguments)[:, ::-1]) == ""


@pytest.mark.parametrize(
    ("query", "ask", "message"),
    [
        ("within", lambda index, q, r: index.within(q, r - 1e-9), "where brute force finds"),
        ("within", lambda index, q, r: (np.zeros(len(q) + 1, int), []), "it found 0 in range"),
        ("within", lambda index, q, r: (index.within(q, r)[0], index.within(q, r)[1][::-1]), "not the same ones"),
        ("within", lambda index, q, r: index.within(q, r)[::-1], r"not integers of shape \(301,\)"),
        ("count", lambda index, q, r: None, "its counts are None"),
        ("pairs", lambda index, r: np.vstack([index.pairs(r), index.pairs(r)[:, ::-1]]), "where brute force finds"),
        ("pairs", lambda index, r: index.pairs(r)[:, [0, 0]], "with itself"),
        ("pairs", lambda index, r: index.pairs(r)[1:], "where brute force finds"),
        ("pairs", lambda index, r: index.pairs(r) + 1, "300, which is not a row"),
        ("nearest", lambda index, q, r: [each[:, 1] for each in index.k_nearest(q, 2)], "other points"),
        ("nearest", lambda index, q, r: (index.nearest(q)[0], index.nearest(q)[1] ** 2), "it put row"),
        ("nearest_within", lambda index, q, r: index.nearest(q, r / 3), "other points"),
        ("k_nearest", lambda index, q, k: [each[:, ::-1] for each in index.k_nearest(q, k)], "nearest first"),
        ("k_nearest", lambda index, q, k: [each[:, [0, 0, 2]] for each in index.k_nearest(q, k)], "twice"),
    ],
)
def test_wrong_answers_are_explained(query, ask, message):
    case = case_of(query)
    assert re.search(message, verdict(case, ask(BruteIndex(case.points), *case.arguments)))


def test_one_wrong_count_outside_the_sample_is_caught_where_indexes_disagree():
    case = case_of("count", size=5000)
    right = KDTreeIndex(case.points).count(*case.arguments)
    summaries = [verify.summarise(case, counts) for counts in (right + (np.arange(5000) == 1), right)]
    wrong, passed = verify.verdicts(case, summaries)
    assert wrong.startswith("for query 1 ") and passed == ""


def test_each_fault_of_a_plug_in_is_marked_and_the_run_goes_on(tmp_path):
    (tmp_path / "mine.py").write_text(PLUG_IN)
    queries = "nearest,count,within,pairs,box,knn"
    found = benchmark(
        sizes=[60, 70], workload="pile", query=queries, index=["brute", f"{tmp_path}/mine.py:Mixed"], limit=0.2
    )
    mine = {row["query"]: row for row in found.rows if row["index"] == "Mixed"}
    assert {query: (row["status"], row["correct"], bool(row["rank"])) for query, row in mine.items()} == {
        "nearest": ("cut off", None, False),
        "count": ("ok", True, True),
        "within": ("wrong", False, False),
        "pairs": ("failed", False, False),
        "k_nearest": ("failed", False, False),
    }
    assert mine["pairs"]["note"] == "line 18: ZeroDivisionError: division by zero"
    assert mine["k_nearest"]["note"] == "its process ended with status 3"
    assert found.lacking == {"brute": [], "Mixed": ["box"]}
    assert [(line["index"], line["cases"]) for line in found.overall()] == [("brute", 12)]


def test_a_plug_in_that_cannot_load_is_reported_with_its_line(tmp_path):
    (tmp_path / "mine.py").write_text("\nimport no_such_library\n")
    with pytest.raises(rts.ContentError, match=r"mine\.py: cannot load Mine: line 2: ModuleNotFoundError"):
        benchmark(index=f"{tmp_path}/mine.py:Mine")


def test_commas_part_a_list_and_not_a_files_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").touch(), (tmp_path / "a,b.py").touch()
    assert listed(["a.py:Mine,kdtree", "a,b.py:Mine"]) == ["a.py:Mine", "kdtree", "a,b.py:Mine"]


def test_every_bad_option_is_reported_at_once():
    result = cli("--sizes", "10,000", "--radius", "nan", "--query", "witin", "--index", "gird", "--points", "no.csv")
    assert result.exit_code == 2
    for part in ("a comma separates", "radius: should be", "mean 'within'", "mean 'grid'", "no.csv: cannot read"):
        assert part in result.output


def test_ctrl_c_keeps_the_finished_cases_and_writes_over_nothing(tmp_path, monkeypatch):
    def contest(task, *others, real=runner._measure_case):
        if task.labels["n"] > 20:
            raise KeyboardInterrupt
        return real(task, *others)

    monkeypatch.setattr(runner, "_measure_case", contest)
    table, options = tmp_path / "out.csv", ("--workload", "uniform", "--query", "count", "--index", "brute", "--json")
    result = cli(*options, "--sizes", "10,20,30", "--csv", table)
    data, written = json.loads(result.stdout), table.read_bytes()
    assert result.exit_code == 130 and not data["complete"] and [row["n"] for row in data["rows"]] == [10, 20]
    assert len(written.splitlines()) == 3
    assert cli(*options, "--sizes", "10,30", "--csv", table).exit_code == 130 and table.read_bytes() == written


def test_a_moment_needs_a_match():
    with pytest.raises(rts.ContentError, match="at: this chooses a moment of a scene"):
        benchmark(points=np.zeros((5, 2)), at=3)


def test_a_result_too_large_for_memory_is_refused():
    result = cli("--sizes", "100k", "--radius", 1e6, "--workload", "uniform", "--query", "within,pairs")
    assert result.exit_code == 2 and "too large for memory" in result.output


def test_a_users_points_are_reported_in_every_form_and_their_name_stays_text(tmp_path):
    lattice, table, old = tmp_path / "=[b]$\\x$.csv", tmp_path / "out.csv", tmp_path / "old.json"
    np.savetxt(lattice, np.mgrid[:5, :5].reshape(2, -1).T, delimiter=";")
    options = "--points", lattice, "--query", "pairs", "--radius", 1, "--index", "brute"
    assert cli(*options, "--csv", lattice).exit_code == 2
    old.write_text(cli(*options, "--json").stdout)
    (row,) = json.loads(old.read_text())["rows"]
    assert (row["index"], row["query"], row["workload"], row["n"]) == ("brute", "pairs", lattice.name, 25)
    assert row["correct"] is True and row["found"] == 2 * 40 / 25 and min(row["build_ms"], row["query_ms"]) > 0
    text = cli(*options, "--compare", old, "--csv", table, "--chart", tmp_path / "chart.svg").stdout
    assert f"{lattice.name}, pairs, radius 1" in text and "shares 1 of 1 rows" in text and "may differ" not in text
    assert "its points may differ" in cli(*options, "--compare", old, "--seed", 1).stdout
    (line,) = csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())
    assert (line["workload"], float(line["old_ms"])) == (f"'{lattice.name}", row["total_ms"])
    assert lattice.name in (tmp_path / "chart.svg").read_text()


def test_the_winner_changes_where_the_lines_cross():
    case = {"workload": "w", "query": "q", "reach": "", "correct": True}
    rows = [
        row
        for n in (10, 10_000)
        for row in ranked(
            [case | {"index": name, "n": n, "total_ms": ms} for name, ms in (("a", n * n), ("b", 400 * n))]
        )
    ]
    (change,) = Standings(rows, {}, {}).crossovers()
    assert (change["from"], change["to"], change["n"]) == ("a", "b", 400)


@pytest.mark.parametrize(
    ("over_b", "changes"), [((0.98, 2, 3), 0), ((0.5, 1.02, 1.05), 0), ((0.5, 0.98, 3), 1), ((0.5, 1.02, 3), 1)]
)
def test_a_tie_is_no_change_of_winner(over_b, changes):
    case, rows = {"workload": "w", "query": "q", "reach": "", "correct": True}, []
    for n, ratio in zip((10, 100, 1000), over_b, strict=True):
        rows += ranked([case | {"index": name, "n": n, "total_ms": ms} for name, ms in (("a", ratio * n), ("b", n))])
    assert len(Standings(rows, {}, {}).crossovers()) == changes


@pytest.mark.parametrize("workload", workloads.GENERATORS)
@pytest.mark.parametrize("query", METHODS)
def test_an_answer_kept_from_the_first_check_fails_the_second(query, workload):
    case = case_of(query, workload)
    (before,), (after,) = case.stills(), case.moved().stills()
    kept = playing.play(BruteIndex, before.case, in_float32=False).answers[0]
    assert verdict(before.case, kept) == ""
    assert verdict(after.case, kept) != ""


def test_a_coarse_clock_of_processor_time_cuts_no_healthy_index_off(monkeypatch):
    steps = itertools.count()
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(time, "process_time", lambda: next(steps) * 0.0156)
    bench = worker.Bench()
    bench.load("rts.spatial", "KDTreeIndex")
    monkeypatch.setattr(time, "perf_counter", lambda: next(steps) * 0.0001)
    assert bench.take(case_of("count", size=10_000), limit=0.15) == 0
