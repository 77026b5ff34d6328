"""What a batch's workers depend on, and what they leave behind."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

import rts
from rts.lab import parent
from rts.lab.batch import pools, sweeper
from rts.lab.batch.journal import Journal
from rts.lab.batch.worker_process import WorkerProcess

SCENE = "showdown.toml"
BOT = """
import pathlib
import numpy as np
from rts import Behaviour
HERE = pathlib.Path(__file__).parent
{top}
class Bot(Behaviour):
    def get_weight(self, me): return float({fires})
    def execute(self, me): me.army.attack(me.enemies)
"""


def play(bot="bot.py"):
    return rts.duel(SCENE, f"{bot}:Bot", "idle.toml", 2, seconds=3, results="r.jsonl", workers=1)


def reusable():
    with closing(Journal(Path("r.jsonl"))) as journal:
        return len(journal.current)


def test_a_result_is_reused_only_while_every_file_that_a_script_uses_is_the_same(folder, monkeypatch):
    Path("installed").mkdir()  # a module beside the script would be its helper, and count in the batch's hash
    monkeypatch.syspath_prepend(folder / "installed")
    module = "import json\nFIRES = json.load(open('fires.json'))"
    files = {"installed/helper.py": module, "fires.json": "0", "fires.txt": "0"}
    for name, text in files.items():
        Path(name).write_text(text)
    fires = "helper.FIRES + np.loadtxt(HERE / 'fires.txt') + (HERE / 'flag').exists()"
    Path("bot.py").write_text(BOT.format(top="import helper", fires=fires))
    first = play()
    for name, text in files.items():
        Path(name).write_text(text + "\n")
        assert reusable() == 0, name
        Path(name).write_text(text)
    Path("unrelated.txt").write_text("new")
    assert play().results == first.results  # even the time that each took
    Path("flag").touch()
    assert (first.wins, play().wins) == ((0, 0), (2, 0))


def test_shipped_commanders_depend_on_no_file_so_a_cluster_on_other_machines_can_resume():
    rts.duel("skirmish", "normal", "rush", 2, seconds=5, results="r.jsonl", workers=1)
    assert "digests" not in Path("r.jsonl").read_text()


def test_a_game_that_a_bot_lost_by_failing_is_played_again():
    Path("bot.py").write_text(BOT.format(top="", fires="__import__('not_installed_yet')"))
    assert play().wins == (0, 2) and reusable() == 0


def test_copies_of_a_script_do_not_share_results():
    for name in "01":
        Path(name).mkdir()
        Path(name, "bot.py").write_text(BOT.format(top="", fires="(HERE / 'fires').read_text()"))
        Path(name, "fires").write_text(name)
    assert (play("0/bot.py").wins, play("1/bot.py").wins) == ((0, 0), (2, 0))


def test_a_script_that_is_edited_in_mid_batch_runs_as_it_was_and_finds_its_files():
    Path("bot.py").write_text(BOT.format(top="", fires="(HERE / 'fires').read_text()"))
    Path("fires").write_text("1")

    def spoil(*_):
        Path("bot.py").write_text("half an edit")

    assert rts.duel(SCENE, "bot.py:Bot", "idle.toml", 2, workers=1, progress=spoil).wins == (2, 0)


def test_a_bot_may_print_what_a_windows_code_page_lacks(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    Path("bot.py").write_text(BOT.format(top="", fires="not print('\\u2192')"))
    assert play().wins == (2, 0)


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="it reads the process's memory map")
def test_a_worker_unmaps_its_files_before_it_removes_them_as_windows_requires(folder, monkeypatch):
    remove = shutil.rmtree

    def remove_unless_mapped(path, **keys):
        if str(path) not in Path("/proc/self/maps").read_text():
            remove(path, **keys)

    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(shutil, "rmtree", remove_unless_mapped)
    worker = WorkerProcess()
    assert list(folder.glob("rts-*"))
    worker.close()
    assert not list(folder.glob("rts-*"))


def test_a_worker_whose_parent_has_gone_has_its_folder_removed_even_if_it_cannot_do_so_itself(folder):
    home = folder / "worker"
    home.mkdir()
    (home / "heartbeat").write_bytes(bytes(16))
    code = (
        "import shutil; from rts.lab.batch import worker_main; "
        "shutil.rmtree = lambda *_, **__: None; worker_main.main()"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(sweeper.__file__).parents[3])}
    subprocess.run([sys.executable, "-c", code, home], input=b"", env=environment, timeout=60, check=False)
    deadline = time.monotonic() + 30
    while home.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not home.exists()


def test_on_windows_a_worker_waits_on_its_parents_process_and_not_for_another_parent(monkeypatch):
    waited = []
    winapi = SimpleNamespace(
        SYNCHRONIZE=0x100000,
        INFINITE=0xFFFFFFFF,
        OpenProcess=lambda access, inherit, pid: (access, pid),
        WaitForSingleObject=lambda handle, timeout: waited.append((handle, timeout)),
    )
    monkeypatch.setitem(sys.modules, "_winapi", winapi)
    monkeypatch.setattr(parent, "sys", SimpleNamespace(platform="win32"))
    parent.wait_for_end(os.getppid())
    assert waited == [((0x100000, os.getppid()), 0xFFFFFFFF)]


def test_a_cluster_with_no_workers_says_so_and_stops(monkeypatch, caplog):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(pools, "_WORKER_SECONDS", 0)
    monkeypatch.setattr(pools, "_POLL", 0.05)
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(n_workers=0, **local) as cluster,
        pytest.raises(rts.ContentError, match="has no workers; the finished games are kept"),
    ):
        rts.duel(SCENE, "sharp.toml", "idle.toml", 2, cluster=cluster.scheduler_address)
    assert "has no workers. Waiting" in caplog.text
