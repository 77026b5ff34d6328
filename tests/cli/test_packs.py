"""`rts pack`, and folders and zip files as scenes."""

import json
import shutil
import stat
import unicodedata
import zipfile

import pytest
from PIL import Image
from typer.testing import CliRunner
from worlds import write_files

import rts
from rts.cli import app
from rts.content import packs
from rts.content.diagnostics import ContentError
from rts.lab.batch.bundling import bundle, unbundle

MOD = {
    "scene.toml": """
title = "Toll"
scripts = ["main.py"]
victory = "none"
map.file = "maps/yard.toml"
players.blue = {}
prefabs.gate = { body.radius = 0.5, look.shape = "art/gate.png" }
""",
    "main.py": "import rts, rules.toll\n@rts.system\ndef pay(game):\n    game.add_credits('blue', rules.toll.AMOUNT)",
    "rules/__init__.py": "",
    "rules/toll.py": "from pathlib import Path\nAMOUNT = int((Path(__file__).parent / 'tollé.txt').read_text())",
    "rules/tollé.txt": "3",
    "maps/yard.toml": "size = [8, 8]",
    "sounds/horn.wav": "toot",
    "tests/test_toll.py": "raise SystemExit('a test was run')",
}
JUNK = (
    *(".env", ".git/config", "rules/__pycache__/toll.pyc", "env/pyvenv.cfg", "env/lib/bad.toml", "old.save"),
    *("maps/.DS_Store", "Best.REPLAY", "deploy.pem"),
)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def folder(tmp_path):
    folder = write_files(tmp_path / "toll", MOD).parent
    (folder / "art").mkdir()
    Image.new("RGB", (2, 2)).save(folder / "art/gate.png")
    return folder


@pytest.fixture
def packed(folder):
    path = folder.with_name("toll.zip")
    assert run("pack", folder, "--out", path).exit_code == 0
    shutil.rmtree(folder)
    return path


def credits_after_a_tick(game):
    game.step()
    return game.view("blue").credits


def test_a_pack_has_the_mods_files_and_nothing_else_and_is_the_same_each_time(folder, tmp_path):
    write_files(folder, dict.fromkeys(JUNK, "= secret"))
    write_files(tmp_path, {"diary.txt": "secret"})
    (folder / "notes.txt").symlink_to(tmp_path / "diary.txt")
    (folder / "settings.txt").symlink_to(folder / ".env")
    path = folder / "toll.zip"
    result = run("pack", folder, "--out", path)
    assert result.exit_code == 0 and "Left out: .env, .git, " in result.stdout
    assert set(zipfile.ZipFile(path).namelist()) == {*MOD, "art/gate.png"}
    first = path.read_bytes()
    assert run("pack", folder, "--out", path).exit_code == 0 and path.read_bytes() == first


def test_a_folder_is_a_scene(folder):
    assert credits_after_a_tick(rts.load(folder)) == credits_after_a_tick(rts.load(str(folder))) == 3
    shutil.copytree(folder, folder.with_name("extracted") / "toll")
    assert credits_after_a_tick(rts.load(folder.with_name("extracted"))) == 3


def test_a_pack_is_a_scene_for_python_commands_batches_and_other_scenes(packed):
    child = write_files(packed.parent, {"child.toml": 'extends = "toll.zip"'})
    games = [rts.load(packed), rts.load(child), unbundle(bundle(str(packed), 0, {}), 0)]
    assert [credits_after_a_tick(game) for game in games] == [3, 3, 3]
    assert json.loads(run("run", packed, "--seconds", 1, "--json").stdout)["scene"] == "Toll"
    assert run("check", packed).stdout.startswith("No errors")


def test_saves_and_replays_of_a_pack_open_when_it_is_named_or_installed(packed):
    save, replay = packed.with_suffix(".save"), packed.with_suffix(".replay")
    assert run("run", packed, "--seconds", 1, "--save", save, "--record", replay).exit_code == 0
    shutil.rmtree(packs.unpacked_folder())
    assert credits_after_a_tick(rts.load(save, scene=packed)) == 63
    assert run("replay", replay, "--verify", "--scene", packed).exit_code == 0
    with pytest.raises(ContentError, match="runs no code that you have not named"):
        rts.load(save)
    write_files(packs.mods_folder() / "another", MOD | {"rules/toll.py": "raise SystemExit"})
    shutil.move(packed, packs.mods_folder())
    assert credits_after_a_tick(rts.load(save)) == 63
    assert run("replay", replay, "--verify").exit_code == 0


def test_a_scene_that_is_named_after_its_folder_is_still_found_in_the_pack(tmp_path):
    write_files(tmp_path / "siege", {"siege.toml": 'extends = "sandbox"', "other.toml": 'extends = "sandbox"'})
    assert run("pack", tmp_path / "siege", "--out", tmp_path / "a.zip").exit_code == 0
    assert rts.load(tmp_path / "a.zip").title == "siege"


class UnmarkedName(zipfile.ZipInfo):
    """As Finder writes a name: in decomposed UTF-8, without the flag that says so."""

    def _encodeFilenameFlags(self):
        return unicodedata.normalize("NFD", self.filename).encode(), self.flag_bits


@pytest.mark.parametrize("maker", ["Finder", "PowerShell"])
def test_a_zip_file_that_a_person_made_will_do(folder, maker):
    with zipfile.ZipFile(path := folder.with_name("My Mod.ZIP"), "w") as archive:
        archive.mkdir("toll")
        for name in [*MOD, "art/gate.png"]:
            if maker == "Finder":
                archive.writestr(UnmarkedName(f"toll/{name}"), (folder / name).read_bytes())
                archive.writestr(f"__MACOSX/toll/._{name}", b"\0\5")
            else:
                archive.writestr(f"toll/{name}".replace("/", "\\"), (folder / name).read_bytes())
        archive.writestr(".DS_Store", "")
    assert credits_after_a_tick(rts.load(path)) == 3


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("member", "words"),
    [
        ("../out.txt", "outside"),
        ("a/../../out.txt", "outside"),
        ("..\\out.txt", "outside"),
        ("/out.txt", "outside"),
        ("C:/out.txt", "outside"),
        (link("art"), "a link"),
        ("SCENE.toml", "but for its case"),
        ("scene.toml/a", "another file or folder"),
        ("a.txt:stream", "on Windows"),
        ("aux.py", "on Windows"),
    ],
    ids=str,
)
def test_a_bad_zip_file_is_refused_before_anything_is_written(tmp_path, member, words):
    with zipfile.ZipFile(path := tmp_path / "bad.zip", "w") as archive:
        archive.writestr("scene.toml", "map.size = [4, 4]")
        archive.writestr(member, "x")
    with pytest.raises(ContentError, match=f"bad.zip: .*{words}"):
        rts.load(path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("files", "size", "words"), [(1, packs.LARGEST_PACK + 1, "256 MB"), (10_001, 0, "10,000")])
def test_a_zip_file_past_a_limit_is_refused_before_anything_is_written(tmp_path, files, size, words):
    with zipfile.ZipFile(path := tmp_path / "big.zip", "w") as archive:
        for number in range(files):
            archive.writestr(str(number), "")
        archive.filelist[0].file_size = size
    with pytest.raises(ContentError, match=words):
        rts.load(path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_damaged_zip_file_is_refused_and_leaves_nothing(packed):
    whole = packed.read_bytes()
    for damaged in (whole[:200], whole[:50] + bytes(20) + whole[70:], b""):
        packed.write_bytes(damaged)
        with pytest.raises(ContentError, match="not a whole zip file"):
            rts.load(packed)
    assert not list(packs.unpacked_folder().iterdir())


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"scene.toml": 'extends = "../base.toml"', "../base.toml": "map.size = [4, 4]"}, "it is outside"),
        ({"scene.toml": 'map.file = ".map.toml"', ".map.toml": "size = [4, 4]"}, "not packed"),
        ({"rules/toll.py": "import absent"}, "toll.py: line 1"),
        ({"../toll.zip": "holiday pictures"}, "is not a packed mod"),
    ],
)
def test_a_mod_that_would_not_work_elsewhere_is_not_packed_and_no_other_file_is_replaced(folder, files, words):
    write_files(folder, files)
    result = run("pack", folder, "--out", path := folder.with_name("toll.zip"))
    assert result.exit_code == 2 and words in result.stderr
    assert not zipfile.is_zipfile(path)


def test_checking_a_folder_judges_each_file_with_the_scene_that_it_belongs_to(folder):
    more = {
        "scene.toml": 'extends = "common.toml"\ninclude = ["parts.toml"]\n' + MOD["scene.toml"],
        "common.toml": 'units = [{ prefab = "gate", player = "blue", at = [4, 4] }]',
        "parts.toml": 'prefabs.postern.extends = "gate"',
        "spare.toml": 'prefabs.wicket.extends = "postern"',
        "bots/calm.toml": 'behaviours = ["Rest"]',
        "balance.toml": 'title = "Prices"\ntoll = 3',
        "rules/__init__.py": "import rts\nPRICES = 'balance.toml'\nclass Rest(rts.Behaviour):\n"
        "    def get_weight(self, me): return 0\n    def execute(self, me): pass",
        "tests/broken.toml": "fogg = 1",
        "pyproject.toml": "[project]",
    }
    write_files(folder, more | dict.fromkeys(JUNK, "= secret"))
    assert run("check", folder).stdout.startswith("No errors")
    faults = {"spare.toml": 'prefabs.wicket.extends = "nothing"', "tests/test_toll.py": "def f(", "balance.toml": "="}
    write_files(folder, faults)
    errors = json.loads(run("check", folder, "--json").stdout)["errors"]
    assert sorted(error["file"] for error in errors) == sorted(str(folder / name) for name in faults)


def test_a_mod_goes_by_the_name_of_its_folder_or_zip_file(tmp_path):
    write_files(tmp_path / "élfes 2", {"scene.toml": "map.size = [8, 8]\nplayers.blue = {}"})
    assert run("pack", tmp_path / "élfes 2", "--out", tmp_path / "Wood.zip").exit_code == 0
    assert (rts.load(tmp_path / "élfes 2").title, rts.load(tmp_path / "Wood.zip").title) == ("élfes 2", "Wood")
    with pytest.raises(ContentError, match=r"Wood.scene\.toml: fog"):
        rts.load(tmp_path / "Wood.zip", overrides={"fog": 3})


def test_files_that_are_named_with_backslashes_are_found(tmp_path):
    scene = r"""
        title = 'Up\down'
        scripts = ['code\main.py']
        include = ['data\beasts.toml']
        map.file = 'data\yard.toml'
        players.blue.commander = 'data\bot.toml'
    """
    files = {"data/beasts.toml": "prefabs.imp.body = {}", "data/yard.toml": "size = [8, 9]", "code/main.py": ""}
    write_files(tmp_path, {"scene.toml": scene, "data/bot.toml": "behaviours = []", **files})
    game = rts.load(tmp_path)
    assert (game.title, tuple(game.map_size), "imp" in game.prefabs) == ("Up\\down", (8, 9), True)


@pytest.mark.parametrize("command", ["check", "run", "pack"])
def test_a_scene_that_an_editor_saved_as_text_is_named(tmp_path, command):
    write_files(tmp_path, {"scene.toml.txt": "map.size = [8, 8]", "yard.toml": "size = [8, 8]"})
    result = run(command, tmp_path)
    assert result.exit_code == 2 and "rename it to scene.toml" in result.output
