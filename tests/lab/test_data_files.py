"""The files that scripts open go to a cluster's workers."""

import pickle
import shutil

import pytest

from rts.lab.batch import data_files, pools
from rts.lab.batch.bundling import bundle

SCRIPT = """
from pathlib import Path
from rts import system

@system(every=1)
def decide(game):
    winner = (Path(__file__).parent / "levels" / f"{game.seed % 1}.txt").read_text()
    game.units.owned_by("red" if winner == "blue" else "blue").kill()
"""


@pytest.fixture
def mod(folder):
    (folder / "mod" / "levels").mkdir(parents=True)
    files = {"levels/0.txt": "red", "notes.txt": "", ".env": "", "main.py": SCRIPT}
    files["scene.toml"] = 'scripts = ["main.py"]\n' + (folder / "showdown.toml").read_text()
    for name, text in files.items():
        (folder / "mod" / name).write_text(text)
    return folder / "mod"


def sent(scene):
    return {"/".join(name.parts[1:]) for name in data_files.files_for(bundle(str(scene), 0, {}))}


def test_a_mod_sends_what_it_would_pack_and_a_loose_scene_only_what_it_names(mod):
    assert sent(mod) == {"levels/0.txt", "notes.txt", "main.py", "scene.toml"}
    assert sent((mod / "scene.toml").rename(mod / "loose.toml")) == {"levels/0.txt", "main.py"}
    assert sent("dungeon") == set()


def test_a_worker_that_lacks_the_files_gets_copies_and_its_result_names_the_originals(mod):
    bundled = bundle(str(mod), 0, {})
    files = data_files.gathered(bundled, data_files.files_for(bundled))

    def play():
        return pools.play_on_worker("client", bundled, pickle.loads(pickle.dumps(files)), 0, (), 5, 10, False)[0]

    try:
        at_home = play()
        (mod / "levels" / "0.txt").write_text("blue")
        with_another_file = play()
        shutil.rmtree(mod)
        with_none = play()
    finally:
        pools._free.pop().close()
    assert at_home.winner == "red"
    assert at_home.digest == with_another_file.digest == with_none.digest
    assert at_home.inputs == with_none.inputs
    assert list(at_home.inputs) == [str(mod / "levels" / "0.txt")]
