"""Files that are not as they were written get a message, and never a crash or a hang."""

import contextlib
import struct
from pathlib import Path

import numpy as np
import pytest

import rts
from rts.match.storage import container

FIXTURES = Path(__file__).with_name("fixtures")
NUMBERS = (-1, 0, 1, 7, 255, -(2**31), 2**24 - 1, 2**40, 2**62, 1e9, -1e9, 1e300, np.inf, np.nan)
ODDITIES = (*NUMBERS, None, True, "", "x", "../../x.py", [], [[]], {}, {"tuple": 1}, {"object": []}, np.zeros(3))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, game = tmp_path_factory.mktemp("files"), rts.load("skirmish", 1, autoplay=True)
    game.run(45)
    for player, x in (("blue", 38), ("red", 50)):
        for prefab in ("ranger", "artillery", "gunship", "medic"):
            game.spawn(prefab, 2, at=(x, 44), player=player).patrol((88 - x, 44))
    game.view("blue").army.patrol((30, 44), queue=True)
    game.view("blue").build("depot")
    with game.record(folder / "a.replay"):
        game.run(1)
        game.save(folder / "a.save")
        game.view("blue").army.attack_move((70, 20), formation="box")
        game.spawn("tank", 2, at=(44, 44), player="red").attack(game.view("blue").army)
        game.view("red").build("depot")
        game.run(5)
    return folder


def use(path):
    """Do with a file all that a user can."""
    if path.suffix == ".save":
        game = rts.load(path)
        with contextlib.suppress(rts.ScriptError):
            game.run(ticks=12)
        return
    replay = rts.Replay(path)
    replay.frame(replay.first_tick + 13), replay.fog(replay.last_tick, 0), replay.track(), replay.totals()
    replay.changes(), replay.verify()
    if replay.fault:
        raise replay.fault


@pytest.mark.parametrize("name", ["a.save", "a.replay"])
def test_a_truncated_file_says_so(name, files, tmp_path):
    whole = (files / name).read_bytes()
    for size in (0, 5, 12, 30, len(whole) // 3, len(whole) - 500, len(whole) - 1):
        (tmp_path / name).write_bytes(whole[:size])
        with pytest.raises(rts.ContentError, match="truncated"):
            use(tmp_path / name)


@pytest.mark.parametrize("name", ["a.save", "a.replay"])
def test_any_flipped_bit_is_found(name, files, tmp_path):
    whole, rng = (files / name).read_bytes(), np.random.default_rng(0)
    for place in (*range(12, 40), *rng.integers(40, len(whole), 12)):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.integers(8)
        (tmp_path / name).write_bytes(damaged)
        with pytest.raises(rts.ContentError, match="corrupted"):
            use(tmp_path / name)


@pytest.mark.parametrize("name", ["a.save", "a.replay"])
def test_a_newer_file_says_so(name, files, tmp_path):
    whole = (files / name).read_bytes()
    (tmp_path / name).write_bytes(whole[:8] + struct.pack("<I", container.VERSION + 1) + whole[12:])
    with pytest.raises(rts.ContentError, match=r"newer version.*upgrade"):
        use(tmp_path / name)


def test_the_wrong_kind_of_file_says_what_it_is(files, tmp_path):
    with pytest.raises(rts.ContentError, match=r"is a replay, not a save.*rts replay"):
        rts.load(files / "a.replay")
    with pytest.raises(rts.ContentError, match=r"is a save, not a replay.*rts play"):
        rts.Replay(files / "a.save")
    (tmp_path / "pickled.save").write_bytes(b"\x80\x04\x95" + bytes(100))
    with pytest.raises(rts.ContentError, match="is not a save"):
        rts.load(tmp_path / "pickled.save")
    with pytest.raises(rts.ContentError, match="not a file"):
        rts.Replay(tmp_path)


def leaves(node):
    """Each (container, key) in a tree."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from leaves(child)


def mutate(tree, rng):
    spots = list(leaves(tree))
    arrays = [(node, key) for node, key in spots if isinstance(node[key], np.ndarray) and node[key].size]
    node, key = (pool := arrays if arrays and rng.random() < 0.7 else spots)[rng.integers(len(pool))]
    value = node[key]
    if pool is arrays and rng.random() < 0.9:
        node[key] = value = value.copy()
        with np.errstate(all="ignore"):
            value.reshape(-1)[rng.random(value.size) < 0.5] = np.array(NUMBERS[rng.integers(len(NUMBERS))]).astype(
                value.dtype
            )
    elif pool is arrays:
        node[key] = value[1:] if rng.random() < 0.5 else np.zeros(value.shape, np.float32)
    elif rng.random() < 0.2:
        del node[key]
    else:
        node[key] = ODDITIES[rng.integers(len(ODDITIES))]


def damage_under_sound_checksums(source, target, seed):
    rng, kind = np.random.default_rng(seed), source.suffix[1:]
    reader = container.Reader(source, kind)
    trees = [reader.read(record) for record in reader.records]
    mutate(trees[rng.integers(len(trees))], rng)
    packed = (container.pack(record.tag, tree) for record, tree in zip(reader.records, trees, strict=True))
    container.create(target, kind, b"".join(packed))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seeds"), [("a.save", 200), ("a.replay", 80)])
def test_impossible_contents_are_refused_or_harmless(name, seeds, files, tmp_path):
    refused = 0
    for seed in range(seeds):
        damage_under_sound_checksums(files / name, tmp_path / name, seed)
        try:
            use(tmp_path / name)
        except rts.ContentError:
            refused += 1
    assert seeds / 5 < refused < seeds


@pytest.mark.parametrize(
    ("table", "column"), [("units", "order_pace"), ("queued", "pace"), ("units", "navigation_speed")]
)
def test_a_pace_that_would_make_one_step_last_for_ever_is_refused(table, column, files, tmp_path):
    reader = container.Reader(files / "a.save", container.SAVE)
    tree = reader.read(reader.records[0])
    columns = tree["snapshot"]["world"][table]["columns"]
    columns[column] = columns[column] - 1e15
    container.create(tmp_path / "a.save", container.SAVE, container.pack(reader.records[0].tag, tree))
    with pytest.raises(rts.ContentError, match=f"corrupted: {table}.{column}"):
        rts.load(tmp_path / "a.save")


@pytest.mark.parametrize("column", ["spawned", "kills", "losses"])
def test_a_count_that_would_overflow_is_refused(column, files, tmp_path):
    reader = container.Reader(files / "a.save", container.SAVE)
    tree = reader.read(reader.records[0])
    columns = tree["snapshot"]["world"]["players"]["columns"]
    columns[column] = columns[column] | (2**63 - 1)
    container.create(tmp_path / "a.save", container.SAVE, container.pack(reader.records[0].tag, tree))
    with pytest.raises(rts.ContentError, match=f"corrupted: players.{column}"):
        rts.load(tmp_path / "a.save")


@pytest.mark.parametrize("version", range(1, container.VERSION + 1))
def test_files_of_every_format_version_open_whole(version):
    game = rts.load(FIXTURES / f"v{version}.save")
    blue = game.view("blue")
    assert (game.tick, game.seed, game.players, len(game.units.tagged("guard"))) == (1000, 1, ["blue", "red"], 3)
    assert game.units.tagged("guard").health.tolist() == [230, 240, 240]
    assert game.units.tagged("guard").order.tolist() == ["patrol"] * 3
    before = blue.count("worker")
    game.run(60)
    assert blue.count("worker") > before
    replay = rts.Replay(FIXTURES / f"v{version}.replay")
    assert (replay.first_tick, replay.last_tick, replay.fault) == (800, 1000, None)
    assert (replay.track()["prefab"] == "tank").sum() == 3 * 21
    assert replay.totals()["earned"][-1].min() > 200
    assert replay.game_at(replay.snapshot_ticks[-1]).units.tagged("guard").health.tolist() == [230, 240, 240]


if __name__ == "__main__":  # run once for each new format version
    sample = rts.load("skirmish", 1, autoplay=True)
    sample.run(ticks=800)
    FIXTURES.mkdir(exist_ok=True)
    with sample.record(FIXTURES / f"v{container.VERSION}.replay"):
        guard = sample.spawn("tank", 3, at=(44, 44), player="blue", tag="guard")
        guard[0].damage(10)
        sample.run(ticks=200)
        guard.patrol((40, 48))
    sample.save(FIXTURES / f"v{container.VERSION}.save")
