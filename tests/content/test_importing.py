"""Scripts that import modules and packages from their scene's folder."""

import pickle
import shutil
import sys

import pytest
from worlds import write_files

import rts
from rts.client.hot_reload import HotReload
from rts.content.diagnostics import ContentError
from rts.lab.batch.bundling import bundle, unbundle
from rts.match.reloading import Watcher
from rts.match.sandbox.writing import save_scene

SCENE = """
scripts = ["main.py"]
victory = "none"
map.size = [8, 8]
players.blue = {}
"""
PAY = "import rts\n{top}\n@rts.system\ndef pay(game):\n    {body}\n    game.add_credits('blue', amount)\n"


def mod(folder, top="", body="pass", **files):
    """A scene that pays blue `amount` each tick. In the name of a file, `_in_` stands for a slash."""
    named = {f"{name.replace('_in_', '/')}.py": text for name, text in files.items()}
    return write_files(folder, {"scene.toml": SCENE, "main.py": PAY.format(top=top, body=body), **named})


def paid(game):
    """What the next tick pays."""
    before = game.view("blue").credits
    game.step()
    return game.view("blue").credits - before


PACKAGE = {
    "pkg_in___init__": "from .sub import amount as first\n__all__ = ['other']",
    "pkg_in_sub": "from . import other\nfrom .deep.er import two\namount = other.five + two",
    "pkg_in_other": "five = 5",
    "pkg_in_deep_in___init__": "",
    "pkg_in_deep_in_er": "from ..other import five\nimport helpers\ntwo = five - helpers.three",
    "plain_in_part": "amount = 7",
    "helpers": "three = 3\namount = 7",
}


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("from helpers import amount", "pass"),
        ("import pkg.sub", "amount = pkg.sub.amount"),
        ("import pkg.deep.er as er", "amount = er.two + 5"),
        ("from pkg import first as amount", "pass"),
        ("from pkg import *", "amount = other.five + 2"),
        ("from plain import part", "amount = part.amount"),
        ("", "from helpers import amount"),
        ("", "from pkg import sub; amount = sub.amount"),
        ("", "import plain.part; amount = plain.part.amount"),
        ("import importlib", "amount = importlib.import_module('pkg.sub').amount"),
        ("from importlib import import_module\namount = import_module('help' + 'ers').amount", "pass"),
    ],
)
def test_every_form_of_import_works_here_and_on_a_worker_without_the_files(tmp_path, top, body):
    path = mod(tmp_path / "mod", top, body, **PACKAGE)
    game = rts.load(path)
    bundled = bundle(str(path), 0, {})
    shutil.rmtree(path.parent)
    assert paid(game) == paid(unbundle(bundled, 0)) == 7
    assert not {"helpers", "pkg", "plain"} & sys.modules.keys()


def test_a_script_reads_the_data_beside_it_as_a_packages_resource(tmp_path):
    (tmp_path / "amount.txt").write_text("9")
    top = "from importlib import resources\namount = int((resources.files(__package__) / 'amount.txt').read_text())"
    assert paid(rts.load(mod(tmp_path, top))) == 9


def test_two_mods_with_the_same_names_do_not_meet(tmp_path):
    games = [
        rts.load(mod(tmp_path / str(amount), "", "from helpers import amount", helpers=f"amount = {amount}"))
        for amount in (1, 2)
    ]
    assert [paid(game) for game in games] == [1, 2]


@pytest.mark.parametrize("name", ["random", "numpy", "types", "re", "time"])
def test_a_helper_may_have_the_name_of_a_standard_or_installed_module(tmp_path, name):
    helper = f"import {name} as real, dataclasses\namount = len(real.__name__)"
    assert paid(rts.load(mod(tmp_path, f"from {name} import amount", **{name: helper}))) == len(name)
    assert not hasattr(sys.modules[name], "amount")


def test_a_folder_of_data_does_not_hide_a_standard_module(tmp_path):
    assert paid(rts.load(mod(tmp_path, "import json\namount = json.loads('4')", json_in_tool=""))) == 4


def test_helpers_define_things_and_a_script_that_is_imported_and_listed_runs_once(tmp_path, capsys):
    parts = """
from dataclasses import dataclass
import rts
print("ran")
class Heat(rts.Component):
    level: "float" = rts.setting(2.0)
class Rest(rts.Behaviour):
    def get_weight(self, me): return 0
    def execute(self, me): pass
@dataclass
class Note:
    text: "str"
@rts.system
def bonus(game):
    game.add_credits("blue", 10)
"""
    path = mod(tmp_path, "from parts import Heat, bonus", "amount = game.units.get(Heat, 'level')[0]", parts=parts)
    overrides = {
        "prefabs.stove": {"body": {"radius": 0.5}, "heat": {"level": 3}},
        "units": [{"prefab": "stove", "player": "blue", "at": [4, 4]}],
        "players.blue.commander": {"behaviours": ["Rest"]},
    }
    for scripts in (["main.py"], ["main.py", "parts.py"], ["parts.py", "main.py"]):
        game = rts.load(path, overrides=overrides | {"scripts": scripts})
        assert paid(game) == 13 and capsys.readouterr().out == "ran\n"
    note = game.world.scene.registry.scripts[0].module.Note("a")
    assert pickle.loads(pickle.dumps(note)) == note


def test_an_edited_helper_reloads_and_changes_a_batchs_hash(tmp_path):
    path = mod(tmp_path, "", "from helpers import amount", helpers="amount = 1")
    game = rts.load(path)
    watcher = Watcher(game.world.scene)
    digest = bundle(str(path), 0, {}).digest
    assert bundle(str(path), 0, {}).digest == digest
    (tmp_path / "helpers.py").write_text("amount = 20")
    assert [watcher.has_changed(), watcher.has_changed()] == [False, True]
    assert (paid(game), paid(rts.reload(game))) == (1, 20)
    assert bundle(str(path), 0, {}).digest != digest


def test_writing_a_missing_helper_mends_a_reload_that_failed(tmp_path):
    game = rts.load(mod(tmp_path, "amount = 1"))
    reloading = HotReload(Watcher(game.world.scene))
    mod(tmp_path, "from helpers import amount")
    assert [reloading.is_due(1), reloading.is_due(1), reloading.applied_to(game)] == [False, True, None]
    (tmp_path / "helpers.py").write_text("amount = 2")
    assert [reloading.is_due(1), reloading.is_due(1), paid(reloading.applied_to(game))] == [False, True, 2]


def test_the_sandbox_copies_helpers_with_a_scene_even_one_that_came_from_a_save(tmp_path):
    game = rts.load(path := mod(tmp_path / "mod", "", "from pkg.sub import amount", **PACKAGE))
    game.save(tmp_path / "a.save")
    for name, one in {"a": game, "b": rts.load(tmp_path / "a.save", scene=path)}.items():
        save_scene(one, tmp_path / name / "copy.toml")
        assert paid(rts.load(tmp_path / name)) == 7


def test_a_helpers_globals_belong_to_each_match_and_are_saved(tmp_path):
    top = "from a import SEEN\nimport b\nfrom kinds import Tally\nTALLY = Tally()"
    body = "SEEN.append(1); b.SEEN.extend([1] * 10); TALLY.n += 100; amount = len(SEEN) + len(b.SEEN) + TALLY.n"
    path = mod(tmp_path, top, body, a="SEEN = []", b="SEEN = []", kinds="class Tally:\n    n = 0")
    game = rts.load(path)
    assert paid(game) == 111
    fork = game.fork()
    game.save(tmp_path / "a.save")
    assert [paid(game), paid(game), paid(fork)] == [222, 333, 222]
    assert paid(rts.load(tmp_path / "a.save", scene=path)) == 222


def test_giving_a_helpers_global_a_new_value_is_an_error_at_that_line(tmp_path):
    game = rts.load(mod(tmp_path, "import helpers", "helpers.n = amount = 1", helpers="n = 0"))
    with pytest.raises(rts.ScriptError, match=r"main.py, line 5, .*the global n"):
        game.step()


def test_a_script_in_a_folder_finds_the_scenes_helpers_when_it_alone_is_named(tmp_path):
    script = PAY.format(top="from helpers import amount\nimport beside", body="pass")
    files = {
        "scene.toml": SCENE.replace('scripts = ["main.py"]', 'include = ["lib/all.toml"]'),
        "lib/all.toml": 'scripts = ["code/main.py"]',
        "lib/code/main.py": script,
        "lib/code/beside.py": "",
        "helpers.py": "amount = 3",
    }
    game = rts.load(write_files(tmp_path, files))
    game.record(tmp_path / "a.replay")
    game.step()
    game.save(tmp_path / "a.save")
    game.recorder.close()
    scripts = [tmp_path / "lib/code/main.py"]
    assert paid(rts.load(tmp_path / "a.save", scripts=scripts)) == 3
    with pytest.raises(ContentError, match="runs no code that you have not named"):
        rts.load(tmp_path / "a.save")
    assert rts.Replay(tmp_path / "a.replay", scripts=scripts).changes() == []
    (tmp_path / "helpers.py").write_text("amount = 4")
    assert rts.Replay(tmp_path / "a.replay", scripts=scripts).changes() == [
        "helpers.py has changed since it was recorded"
    ]


def test_a_script_imports_from_the_scene_that_its_own_extends(tmp_path):
    mod(tmp_path / "base", "amount = 0", helpers="amount = 6")
    script = PAY.format(top="from helpers import amount", body="pass").replace("def pay", "def more")
    files = {"scene.toml": 'extends = "../base"\nscripts = ["more.py"]', "more.py": script}
    assert paid(rts.load(write_files(tmp_path / "child", files))) == 6


@pytest.mark.parametrize(
    ("top", "helper", "words"),
    [
        ("import helprs", "", "main.py: line 2: ModuleNotFoundError: No module named 'helprs'; did you mean 'helpers'"),
        ("import helpers", "\n\nimport absent", "helpers.py: line 3: ModuleNotFoundError"),
        ("import helpers", "\ndef broken(", "helpers.py: line 2: SyntaxError"),
        ("def f():\n    import helpers", "\n1 / 0", "helpers.py: line 2: ZeroDivisionError"),
        ("from helpers import x", "", r"main.py: line 2: ImportError: cannot import name 'x' from 'mod.helpers'"),
        ("from .. import helpers", "", "main.py: line 2: ImportError: .*out of the scene's folder"),
    ],
)
def test_an_import_that_fails_names_its_file_and_line(tmp_path, top, helper, words):
    with pytest.raises(ContentError, match=words) as caught:
        rts.load(mod(tmp_path / "mod", top, helpers=helper))
    assert len(caught.value.problems) == 1


def test_a_missing_module_that_a_function_needs_is_an_error_only_when_that_runs(tmp_path):
    game = rts.load(mod(tmp_path, "", "import helpers", helpers="\nimport absent"))
    with pytest.raises(rts.ScriptError, match=r"helpers.py, line 2, .*No module named 'absent'"):
        game.step()
