"""Points files as people save them."""

import numpy as np
import pytest

import rts
from rts.lab.spatial import points

POINTS = [[1.5, 2], [-3, 4.25], [1000, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n-3,4.25\n1000,0",
        "\ufeffx,y\r\n1.5,2\r\n-3,4.25\r\n1e3,0\r\n\r\n,\r\n",
        "sep=;\nX;Y\n1,5;2\n-3;4,25\n1000;0\n",
        '"x","y"\n"1,5","2"\n"-3","4,25"\n"1000","0"\n',
        'Units, 2024\n\nid,Y (m),name,X (m),\n7,2,"a, b",1.5,\n8,4.25,c,\N{MINUS SIGN}3,\n9,0,d,1000,\n',
        ",posX,posY,hp\n0,1.5,2,9\n1,-3,4.25,9\n2,1000,0,\n",
        "colour\tx\ty\tvel_x\n#f00\t1.5\t2\t0\n#0f0\t-3\t4.25\t0\n#00f\t1000\t0\t0\n",
        "# x y\n  1.5   2\n# a remark\n -3 4.25 \n1000 0\n",
        "tank,1.5,2\nscout,-3,4.25\ntank,1000,0\n",
        "across,down\n1.5, 2\n-3, 4.25\n+1000, 0\n",
        "x,y\n1.5,2\nx,y\n-3,4.25\n1000,0\n",
        "(1.5, 2)\r\n(-3, 4.25)\r\n(1000, 0)\r\n",
        "1,5 2\n-3 4,25\n1000 0\n",
        "x y\n1,5 2,0\n-3,0 4,25\n1000,0 0,0\n",
        "tank 1,5 2,0\nscout -3,0 4,25\ntank 1000,0 0,0\n",
        "#1,1.5,2\n#2,-3,4.25\n#3,1000,0\n",
        "#1,1.5,2\nb,-3,4.25\nc,1000,0\n",
        "x,y,z\n1.5,2,0\n-3,4.25,0\n1000,0,0\n",
        "[[1.5, 2],\n [-3, 4.25],\n [1000, 0]]\n",
    ],
)
def test_a_table_gives_the_same_points_however_it_was_saved(tmp_path, text):
    (tmp_path / "p.csv").write_bytes(text.encode())
    assert points.read(tmp_path / "p.csv").tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "no points"),
        (b"0,1\n0.5,2.25\n", "line 1: `0,1` may be a point, or pandas' header"),
        (b"x,y\n", "no points"),
        (b"x,y\n1,2\n\n3,abc\n", "line 4: y should be a finite number, not 'abc'"),
        (b"1,2\nnan,3\n", "line 2: x should be a finite number"),
        (b"1,abc\n1,2\n", "line 1: 1 of the cells"),
        (b"1,2,3\n4,5,6\n", "line 1: .* name the columns x and y"),
        (b"x,y\n1,2\n3\n4,5\n", "line 3: there should be 2 columns"),
        (b"x,y\n1,5,2,5\n", "line 2: there should be 2 columns"),
        (b"x;y\n1,234;2\n", "line 2: the comma in '1,234' could mark decimals or thousands"),
        (b"name,x,y\na,1,2\nb,3,4\nTotal,4,6\n", "line 4: .* not a point"),
        (b"name,x,y\n#1,1,2\n#2,,4\n", "line 3: x should be a finite number"),
        (b"#2,,4\na,1,2\n", "line 1: x should be a finite number"),
        (b"x,y,z\n1,2,3\n4,5,6\n", "line 3: these points differ in z"),
        (b"1,5 2,5 3,5\n", "line 1: 3 of the cells"),
        (b"1,2,\n3,4,5\n", "line 2: 3 of the cells"),
        (b"from_x,from_y,to_x,to_y\n1,2,3,4\n", "line 1: several columns"),
        ("x,y\n1,2\n".encode("utf-16"), "line 1: this is not UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_its_line_and_cause(tmp_path, text, message):
    (tmp_path / "p.csv").write_bytes(text)
    with pytest.raises(rts.ContentError, match=f"p.csv: .*{message}"):
        points.read(tmp_path / "p.csv")


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((4, 3)), r"shape \(n, 2\), not float64 in shape \(4, 3\)"),
        (np.array([[0, 0], [1, np.inf]]), r"points\[1\]"),
        (np.array([[{}, {}]]), "not a .npy array of numbers"),
        (np.array([(0, 0, 1), (1, 1, 2)], [("x", "f8"), ("y", "f8"), ("z", "f8")]), "differ in z"),
        (np.zeros((0, 2)), "no points"),
    ],
)
def test_a_bad_array_is_refused(tmp_path, array, message):
    np.save(tmp_path / "p.npy", array)
    with pytest.raises(rts.ContentError, match=message):
        points.read(tmp_path / "p.npy")


def test_an_array_of_any_number_type_and_order_is_read(tmp_path):
    np.save(tmp_path / "p.npy", np.asfortranarray(POINTS, ">f4"))
    assert points.read(tmp_path / "p.npy").tolist() == POINTS


def test_a_scene_and_its_replay_give_the_units_positions(tmp_path):
    game = rts.load("skirmish", autoplay=True)
    with game.record(tmp_path / "a.replay"):
        game.run(2)
    expected = np.sort(game.units.position, axis=0)
    np.testing.assert_equal(np.sort(points.read("skirmish", 2), axis=0), expected)
    np.testing.assert_allclose(np.sort(points.read(tmp_path / "a.replay", 2), axis=0), expected, atol=0.1)
    with pytest.raises(rts.ContentError, match="no points at 9 s, because this ends at 2 s"):
        points.read(tmp_path / "a.replay", 9)
    game.save(tmp_path / "a.save")
    with pytest.raises(rts.ContentError, match="no points at 1 s, because this begins at 2 s"):
        points.read(tmp_path / "a.save", 1)
