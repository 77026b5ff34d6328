"""Bad content gets every error at once, each with its place and advice, and no error that only follows from another."""

import copy
import math
import random
import tomllib
from textwrap import dedent

import pytest

import rts
from rts.content.diagnostics import Diagnostics
from rts.content.files import PREFABS, SCENES
from rts.content.library import Library
from rts.content.scene import read_scene
from rts.match.checking import check_paths
from rts.match.game import Game
from rts.match.registry import BUILT_IN
from rts.match.setup import MatchWorld, populate

SCENE = """
scripts = ["extra.py"]
include = ["more.toml"]
[map]
size = [20, 20]
[places]
gate = [2, 2]
[players.blue]
start = "gate"
commander = "chief.toml"
[prefabs.guard]
body = { radius = 0.4 }
health = { max = 45 }
navigation = { speed = 3 }
worker = {}
attack = { range = 5, damage = 9, cooldown = 2, windup = 1.5, bonus = { beast = 2 } }
heat_sink = { rate = 2 }
brain = { behaviours = ["engage", "Dodge"], Dodge = { reach = 3 }, engage = { rank = 1 } }
[prefabs.grunt]
extends = "guard"
attack = { range = 0.2 }
[prefabs.hut]
body = { radius = 1 }
building = {}
production = { trains = ["wolf"] }
[[units]]
prefab = "grunt"
player = "blue"
at = "gate"
[[units]]
prefab = "wolf"
player = "blue"
count = 2
at = [5, 5]
"""
EXTRA = """
from rts import Component, UnitBehaviour, saved, system

class HeatSink(Component):
    rate: float = 1.0
    heat: float = saved(0.0)

class Dodge(UnitBehaviour):
    reach: float = 6.0
    runs: int = saved(0)
    def get_weight(self, units):
        return 0
    def execute(self, units):
        pass

@system(after="motion")
def cool(game):
    pass
"""
FILES = {
    "scene.toml": SCENE,
    "extra.py": EXTRA,
    "more.toml": '[prefabs.wolf]\nextends = "guard"\nbody = { classes = ["beast"] }',
    "chief.toml": 'extends = "normal"\ntrain_army = { mix = { wolf = 1 } }',
}


@pytest.fixture
def problems(tmp_path):
    """Load the files above with some text in them replaced."""

    def load(*edits):
        texts = dict(FILES)
        for old, new in edits:
            name = next(name for name, text in texts.items() if old in text)
            texts[name] = texts[name].replace(old, new, 1)
        for name, text in texts.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        try:
            rts.load(tmp_path / "scene.toml").run(ticks=2)
        except rts.ContentError as error:
            return [str(problem).replace(f"{tmp_path}/", "") for problem in error.problems]
        return []

    return load


def test_files_that_lean_on_their_scene_pass_a_check_of_the_folder(problems, tmp_path):
    assert problems() == [] == check_paths([str(tmp_path)])[1]


def test_a_key_a_prefab_and_a_parent_misspelt_are_all_reported_with_suggestions(problems):
    edits = ("speed", "sped"), ('prefab = "wolf"', 'prefab = "wolff"'), ('extends = "guard"', 'extends = "gaurd"')
    assert problems(*edits) == [
        "scene.toml: prefabs.guard.navigation.sped: unknown key 'sped'; did you mean 'speed'?",
        "scene.toml: prefabs.grunt.extends: unknown prefab 'gaurd'; did you mean 'guard'?",
        "scene.toml: units[1].prefab: unknown prefab 'wolff'; did you mean 'wolf'?",
    ]


FAULTS = r"""
max = 45 | mx = 45 | health.mx: unknown key 'mx'; did you mean 'max'?
max = 45 | max = -1 | health.max: should be greater than 0
max = 45 | max = nan | health.max: should be a finite number
max = 45 | max = inf | health.max: should be a finite number
max = 45 | max = 1e300 | health.max: should be less than
max = 45 | max = "45" | health.max: should be a valid number
max = 45 | max = true | health.max: should be a valid number
cooldown = 2 | cooldown = -2 | attack.cooldown: should be greater
radius = 1 | radius = -1 | hut.body.radius: should be greater
radius = 1 | radius = 0.7 | hut.building: a building covers whole tiles
body = { radius = 0.4 } | bdy = { radius = 0.4 } | did you mean 'body'?
body = { radius = 0.4 } | body = 0.4 | guard.body: should be a table
navigation = | navigaton = | did you mean 'navigation'?
attack = { range = 5 | atack = { range = 5 | did you mean 'attack'?
extends = "guard" | extend = "guard" | did you mean 'extends'?
extends = "guard" | extends = 5 | grunt.extends: unknown prefab 5
[prefabs.guard] | [prefabs.guard]\nextends = "grunt" | cycle: guard -> grunt -> guard
[prefabs.guard] | [prefab.guard] | did you mean 'prefabs'?
[players.blue] | [player.blue] | did you mean 'players'?
[players.blue] | [[players]] | players: should be a table
[places] | [place] | did you mean 'places'?
[map] | [mapp] | did you mean 'map'?
size = | sise = | did you mean 'size'?
[20, 20] | [20, 0] | map.size[1]: should be greater
size = [20, 20] | file = "crosing" | did you mean 'crossing'?
size = [20, 20] | generate = { players = 9 } | map.generate.players: should be less
gate = [2, 2] | gate = [2, 22] | places.gate: [2, 22] is off the map
gate = [2, 2] | gate = [2, nan] | places.gate: [2, nan] is off the map
at = "gate" | at = "gat" | did you mean 'gate'?
player = "blue" | playr = "blue" | did you mean 'player'?
player = "blue" | player = "bleu" | did you mean 'blue'?
count = 2 | count = 2.5 | units[1].count: should be a valid integer
count = 2 | count = 2000000 | units[1].count: should be less
start = "gate" | colour = "purpel" | did you mean 'purple'?
beast = 2 | baest = 2 | did you mean 'beast'?
"engage", | "engag", | did you mean 'engage'?
behaviours = | behaviors = | did you mean 'behaviours'?
reach = 3 | reech = 3 | did you mean 'reach'?
scripts = | script = | did you mean 'scripts'?
["extra.py"] | "extra.py" | scripts: should be a list
["extra.py"] | ["extr.py"] | did you mean 'extra.py'?
["extra.py"] | ["../extra.py"] | outside this file's folder
["more.toml"] | ["mor.toml"] | did you mean 'more.toml'?
[prefabs.wolf] | [prefabs.wolf | more.toml: this is not valid TOML
"chief.toml" | "nromal" | did you mean 'normal'?
"chief.toml" | "a\u0000.toml" | cannot read
"chief.toml" | "extra.py" | add the class's name
extends = "normal" | extends = "chief.toml" | cycle: chief.toml -> chief.toml
extends = "normal" | extend = "normal" | did you mean 'extends'?
wolf = 1 | wolf = -1 | chief.toml: train_army.mix.wolf: should be greater
class HeatSink(Component): | class HeatSink(Component) | extra.py: line 4: SyntaxError
saved, system | saved, sistem | extra.py: line 2: ImportError
rate: float = 1.0 | raise SystemExit | extra.py: line 5: SystemExit
saved(0.0) | saved("hot") | HeatSink.heat has one value for each unit
saved(0) | saved("none") | Dodge.runs has one value for each unit
runs: int = saved(0) | cooldown = "5" | extra.py: Dodge.cooldown: should be a number
runs: int = saved(0) | def __init__(self): pass | extra.py: line 8: TypeError: Dodge cannot have an __init__
def execute | def exceute | Dodge needs both get_weight and execute
after="motion" | after="moton" | did you mean 'motion'?
"""


@pytest.mark.parametrize("fault", FAULTS.strip().splitlines())
def test_one_fault_gets_one_error(problems, fault):
    old, new, expected = fault.replace("\\n", "\n").split(" | ")
    found = problems((old, new))
    assert len(found) == 1 and expected in found[0], found


def test_a_broken_script_hides_no_error_that_is_not_its_own(problems):
    found = problems(("import Component", "import Componnt"), ('"engage", ', '"engage", "kyte", '))
    assert len(found) == 2 and "did you mean 'kite'" in found[1]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\r\n")])
def test_files_as_windows_saves_them_load_alike_from_any_folder(tmp_path, monkeypatch, encoding, newline):
    digests = []
    for name, way in (("plain", ("utf-8", "\n")), ("Zoë's 地図 [1]", (encoding, newline))):
        (tmp_path / name).mkdir()
        for file, text in FILES.items():
            text = text.replace("size = [20, 20]", 'rows = """\n' + ("." * 20 + "\n") * 20 + '"""')
            (tmp_path / name / file).write_text("# café\n" + text, way[0], newline=way[1])
        monkeypatch.chdir(tmp_path / "plain")
        digests.append(rts.load(f"../{name}/scene.toml").digest())
    assert digests[0] == digests[1]


def test_a_file_in_another_encoding_is_named_as_such(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE, "utf-16")
    with pytest.raises(rts.ContentError, match="line 1: this is not UTF-8"):
        rts.load(tmp_path / "scene.toml")


def test_a_scene_replaces_a_shipped_prefab_or_changes_it_by_extending_its_name(tmp_path):
    text = """
        map.size = [9, 9]
        prefabs.barracks = { body = {} }
        prefabs.tank = { extends = "tank", health = { max = 1 }, brain = false }
    """
    (tmp_path / "scene.toml").write_text(dedent(text))
    own, shipped = rts.load(tmp_path / "scene.toml").prefabs, rts.load("skirmish").prefabs
    assert list(own["barracks"].parts) == ["body"] and own["factory"].as_data() == shipped["factory"].as_data()
    assert (own["tank"].health.max, own["tank"].health.armour, own["tank"].brain) == (
        1,
        shipped["tank"].health.armour,
        None,
    )


def test_an_override_changes_one_match_and_not_the_next():
    usual = rts.load("skirmish").prefabs["worker"].health.max
    assert rts.load("skirmish", 0, {"prefabs.worker.health.max": 1}).prefabs["worker"].health.max == 1
    assert rts.load("skirmish").prefabs["worker"].health.max == usual != 1


ODD_VALUES = [
    -1, 0, 1, 0.001, 2.5, 300, 1e9, 1e300, 10**30, math.nan, math.inf, True, False, "", "x", "base", "red", "a\0.toml",
    "x" * 300, "x.py:", [], [[]], [1], [1, 2], ["x"], ["base"], [{}], [[1, 1]], {}, {"x": 1}, {"base": 2},
]  # fmt: skip


def spots(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from spots(child)


def fuzz_seed(name):
    raw = tomllib.loads((SCENES / f"{name}.toml").read_text())
    if name == "classic":  # its commander's script takes the prefabs on trust
        raw["players"]["red"]["commander"] = raw["players"]["blue"]["stand_in"] = "normal"
    if name == "battle":
        raw["units"] = [{**unit, "count": 3} for unit in raw["units"][::8]]
        raw["prefabs"] = tomllib.loads((PREFABS / "units.toml").read_text())["prefabs"]
    if name == "skirmish":
        raw["players"]["red"]["commander"] = tomllib.loads((PREFABS / "commanders/normal.toml").read_text())
        raw["research"] = {"weapons_1": tomllib.loads((PREFABS / "research.toml").read_text())["research"]["weapons_1"]}
    if name == "survival":
        raw["waves"] = [wave | {"start": 0, "delay": 0} for wave in raw["waves"]]
        raw["waves"][0] |= {"start": {"hurt": "boss", "below": 1}, "via": ["east"], "to": "home"}
        raw |= {"director": {"peak": {"size": 2}}, "difficulty": 0.1}
    if name == "dungeon":  # without its story, which takes the places on trust
        raw = {key: raw[key] for key in raw.keys() & {"map", "places", "units"}}
        raw["players"] = {unit["player"]: {} for unit in raw["units"] if "player" in unit}
        for file in (
            PREFABS / "heroes.toml",
            PREFABS / "monsters.toml",
            *(SCENES / "dungeon" / f"{part}.toml" for part in ("monsters", "furniture")),
        ):
            for section, tables in tomllib.loads(file.read_text()).items():
                raw[section] = tables | raw.get(section, {})
        raw = dict(sorted(raw.items()))
    return raw


@pytest.mark.parametrize(
    ("name", "rounds"), [("classic", 100), ("skirmish", 100), ("battle", 100), ("survival", 25), ("dungeon", 25)]
)
def test_a_mutated_scene_either_plays_or_is_refused_with_places(name, rounds, ticks=3):
    original, refused = fuzz_seed(name), 0
    for seed in range(rounds):
        raw, chance, report = copy.deepcopy(original), random.Random(seed), Diagnostics()
        node, key = chance.choice(list(spots(raw)))
        if (roll := chance.random()) < 0.8:
            node[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        elif roll < 0.9 and isinstance(node, dict):
            node[key[:-1]] = node.pop(key)
        else:
            del node[key]
        try:
            world = MatchWorld(read_scene(raw, SCENES / "mutant.toml", Library(BUILT_IN, report), report, 0, {}), 0, ())
            populate(world)
        except rts.ContentError as error:
            refused += 1
            assert all(problem.file and problem.key and problem.message for problem in error.problems), seed
        else:
            Game(world).run(ticks=ticks)
    assert rounds / 2 < refused < rounds


def test_an_override_takes_a_behaviour_off_the_list_with_its_settings():
    brain = {"behaviours": ["engage", "retreat"], "retreat": {"below": 0.2}}
    scene = {"map": {"size": [8, 8]}, "prefabs": {"guard": {"extends": "ranger", "brain": brain}}}
    game = rts.load(scene, overrides={"prefabs.guard.brain.behaviours": ["engage"]})
    assert [part.name for part in game.prefabs["guard"].brain.parts] == ["engage"]
