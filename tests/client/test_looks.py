"""A designer's own looks, and names in any script."""

import re

import numpy as np
import pytest
from PIL import Image
from worlds import write_scene

import rts
from rts.client.hud import text_layout

PURPLE = (150, 30, 200)
SCENE = """
[prefabs.golem]
extends = "dummy"
body = {{ radius = 1.5 }}
look = {{ shape = {} }}
[prefabs.hut]
extends = "depot"
look = {{ shape = [{{ disc = [0, 0, 0.9] }}, {{ dome = [0, 0.5, 0.3], colour = "yellow", mirror = true }}] }}
[[units]]
prefab = "golem"
player = "red"
at = [16, 10]
[[units]]
prefab = "hut"
player = "blue"
at = [22, 10]
"""


def scene(shape='"gölem 1.png"'):
    path = write_scene(SCENE.format(shape), size=(32, 20))
    Image.new("RGB", (600, 200), PURPLE).save(path.with_name("gölem 1.png"))
    return path


def test_a_picture_and_a_drawing_show_in_a_save_and_a_replay_once_the_file_is_gone(sit, tmp_path):
    game = rts.load(path := scene())
    with game.record(tmp_path / "a.replay"):
        game.run(1)
    game.save(tmp_path / "a.save")
    path.with_name("gölem 1.png").unlink()
    for subject in rts.load(tmp_path / "a.save"), rts.Replay(tmp_path / "a.replay"):
        player = sit(subject, looks=True)
        player.session.camera.look_at((19, 10))
        player.click((16, 10))
        picture = player.screenshot()[::-1].astype(int)
        golem, ring, hut, above, below = (
            picture[round(y), round(x)]
            for x, y in map(player.pixel, [(16, 10), (16, 11.1), (22, 10), (22, 9.5), (22, 10.5)])
        )
        assert golem == pytest.approx(PURPLE, abs=16)
        assert ring.argmax() == 0 and ring[2] < 80 and hut.argmax() == 2
        assert above.argmin() == below.argmin() == 2
        assert (np.abs(picture[:184] - PURPLE).max(axis=2) < 4).sum() > 300  # its portrait


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ('"tnak"', "did you mean 'tank'"),
        ('"lost.png"', "there is no picture 'lost.png'"),
        ('"golem.jpg"', "has to be a .png file"),
        ('"cut.png"', "is not a whole PNG file"),
        ('"wide.png"', "is 5000 by 1 pixels"),
        ("3", "should be a shape's name"),
        ("[]", "1 to 64 parts"),
        ("[{ disk = [0, 0, 1] }]", "part 1: unknown key 'disk'; did you mean 'disc'"),
        ("[{ disc = [0, 0, 9] }]", "from -1.6 to 1.6"),
        ('[{ disc = [0, 0, 1], colour = "yelow" }]', "did you mean 'yellow'"),
        ("[{ disc = [0, 0, 1] }, { plate = [[0, 0], [1, 1], [0, 0]] }]", "part 2: a plate is three or more corners"),
        ("[{ rod = [1, 1, 1, 1, 0.2] }]", "from one point to another"),
    ],
)
def test_a_bad_look_says_where_and_why(shape, message):
    path = scene(shape)
    path.with_name("cut.png").write_bytes(path.with_name("gölem 1.png").read_bytes()[:80])
    Image.new("L", (5000, 1)).save(path.with_name("wide.png"))
    with pytest.raises(rts.ContentError, match=rf"prefabs\.golem\.look\.shape: .*{re.escape(message)}"):
        rts.load(path)


def drawn(text):
    return text_layout.picture(text, 16, False).tobytes()


def test_an_accent_shows_however_it_was_typed():
    assert drawn("Zoë") == drawn("Zoe\u0308") != drawn("Zoe")
    assert text_layout.can_show("Łódź Việt Ελλάς") and not text_layout.can_show("\U00013000\U00012000\U0001e800")


def test_chinese_names_show_in_a_font_that_has_them():
    if not text_layout.can_show("红蓝军"):
        pytest.skip("no Chinese font is installed (on Debian: apt install fonts-noto-cjk)")
    assert drawn("A 红军") != drawn("A 蓝军")
    assert text_layout.width_of("红军", 16) == 32


def test_a_look_past_the_limit_is_named_in_a_notice(sit):
    prefabs = "".join(
        f'[prefabs.odd{number}]\nextends = "dummy"\nlook.shape = [{{ disc = [0, 0, {0.5 + number / 1000}] }}]\n'
        for number in range(129)
    )
    (notice,) = sit(rts.load(write_scene(prefabs))).notices
    assert re.fullmatch(r"Odd\d+ has a plain shape: a match can show 128 drawings and pictures", notice)


def test_a_buildings_gun_turns_to_what_it_shoots(sit):
    tower = """
        [prefabs.tower]
        extends = "turret"
        body = { radius = 2 }
        look.shape = [
            { disc = [0, 0, 0.95], colour = "black" },
            { rod = [0, 0, 0.9, 0, 0.4], colour = "yellow", turns = true },
        ]
    """
    game = rts.load(write_scene(tower, size=(32, 20)))
    game.spawn("tower", at=(16, 10), player="blue")
    game.spawn("dummy", at=(16, 14), player="red")
    player = sit(game, looks=True)
    player.session.camera.look_at((16, 10))
    player.wait(1.5)
    picture = player.screenshot()[::-1]
    below, right = (picture[round(y), round(x)] for x, y in map(player.pixel, [(16.15, 11.2), (17.2, 10)]))
    assert below[0] > 150 > right[0]
