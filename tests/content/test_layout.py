import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rts.content.tile_map import MAX_PROBLEMS, MAX_SIDE, MapError, TileMap, parse_moving_ai, parse_rows

PUBLISHED = Path(__file__).parents[2].parent / "shared" / "maps"
PUBLISHED_SHAPES = {
    "16room_000": (512, 512),
    "Aftershock": (512, 512),
    "Berlin_0_256": (256, 256),
    "BigGameHunters": (512, 512),
    "Sandstorm": (384, 512),
    "arena": (49, 49),
    "den312d": (81, 65),
    "gardenofwar": (512, 512),
}


def letters(tiles):
    return ["".join(map(chr, row)) for row in tiles]


def moving_ai(height, width, grid):
    return f"type octile\nheight {height}\nwidth {width}\nmap\n{grid}"


def problems(parse, text):
    with pytest.raises(MapError) as caught:
        parse(text)
    return caught.value.problems


def test_only_grass_dirt_and_marsh_are_open():
    layout = TileMap(parse_rows(".GS@OTW"))
    assert (layout.width, layout.height) == (7, 1)
    assert layout.open.tolist() == [[True] * 3 + [False] * 4]


def test_a_layout_cannot_be_changed():
    tiles = parse_rows("..").copy()
    layout = TileMap(tiles)
    tiles[:] = ord("@")
    assert layout.open.all()
    assert not layout.tiles.flags.writeable
    assert not layout.open.flags.writeable


def test_a_blank_layout_is_all_grass():
    assert letters(TileMap.blank(3, 2).tiles) == ["...", "..."]


@pytest.mark.parametrize("size", [(0, 4), (4, -1), (MAX_SIDE + 1, 4), (10**9, 10**9)])
def test_a_blank_layout_keeps_to_the_limits(size):
    with pytest.raises(ValueError, match="1 to 2048"):
        TileMap.blank(*size)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    rows=st.integers(1, 6).flatmap(
        lambda width: st.lists(st.text(".GS@OTW", min_size=width, max_size=width), min_size=1, max_size=6)
    ),
    pad=st.text(" \t", max_size=3),
    end=st.sampled_from(["\n", "\r\n"]),
    blanks=st.integers(0, 2),
)
def test_white_space_round_the_rows_changes_nothing(rows, pad, end, blanks):
    def typed(lines):
        return end.join(pad + line + pad for line in [""] * blanks + lines + [""] * blanks)

    header = ["type octile", f"height {len(rows)}", f"width {len(rows[0])}", "map"]
    assert letters(parse_rows(typed(rows))) == rows
    assert letters(parse_moving_ai(typed(header + rows))) == rows


@pytest.mark.parametrize(
    ("parse", "text", "line", "words"),
    [
        (parse_rows, "", 1, "no rows"),
        (parse_rows, " \n\n", 1, "no rows"),
        (parse_rows, "..\n...\n...", 1, "add 1"),
        (parse_rows, "\n\r\n  ...\n.....\n...", 4, "remove 2"),
        (parse_rows, "...\n\n...", 2, "blank line"),
        (parse_rows, "...\n  .#.", 2, "'#' at tile 2"),
        (parse_rows, "...\n.é.", 2, "'é'"),
        (parse_rows, "...\n.\x1b.", 2, r"'\x1b'"),
        pytest.param(parse_rows, ".\n" * (MAX_SIDE + 1), MAX_SIDE + 1, "2049 rows", id="tall"),
        pytest.param(parse_rows, ("." * (MAX_SIDE + 1) + "\n") * 3, 1, "2049 tiles", id="wide"),
        (parse_moving_ai, "", 1, "expected 'type octile' but found nothing"),
        (parse_moving_ai, "...\n...", 1, "expected 'type octile'"),
        (parse_moving_ai, "\ntype octile\nwidth 2\nmap\n..", 3, "expected 'height N'"),
        (parse_moving_ai, "type octile\nheight 1\nwidth 2\n..", 4, "expected 'map'"),
        (parse_moving_ai, moving_ai(1, "two", ".."), 3, "'width two'"),
        (parse_moving_ai, moving_ai(0, 2, ""), 2, "1 to 2048"),
        (parse_moving_ai, moving_ai(1, 10**12, ".."), 3, "1 to 2048"),
        (parse_moving_ai, moving_ai(1, 2, ""), 5, "no rows"),
        (parse_moving_ai, moving_ai(3, 2, "..\n.."), 2, "height 3, but the grid's is 2"),
        (parse_moving_ai, moving_ai(1, 2, "..\n.."), 2, "height 1, but the grid's is 2"),
        (parse_moving_ai, moving_ai(2, 3, "..\n.."), 3, "width 3, but the grid's is 2"),
        (parse_moving_ai, moving_ai(2, 2, "..\n."), 6, "add 1"),
        (parse_moving_ai, moving_ai(2, 2, "x.\n.."), 5, "'x'"),
    ],
)
def test_one_slip_is_one_problem_on_its_own_line(parse, text, line, words):
    [(number, message)] = problems(parse, text)
    assert number == line
    assert words in message


def test_problems_come_together_up_to_a_cap():
    assert [line for line, _ in problems(parse_rows, "x..\n...\n..\n...")] == [1, 3]
    assert len(problems(parse_moving_ai, moving_ai(99, 1, "x\n" * 100))) == MAX_PROBLEMS


def test_an_error_reads_well_and_crosses_processes():
    error = pickle.loads(pickle.dumps(MapError([(2, "short"), (5, "long")])))
    assert str(error) == "line 2: short\nline 5: long"


def test_a_vast_text_is_refused_before_it_is_split():
    text = "..\n" * 1_000_000
    tracemalloc.start()
    try:
        problems(parse_rows, text)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2 * len(text)


def test_the_largest_map_is_accepted():
    grid = (".T" * (MAX_SIDE // 2) + "\n") * MAX_SIDE
    assert TileMap(parse_moving_ai(moving_ai(MAX_SIDE, MAX_SIDE, grid))).open.sum() == MAX_SIDE**2 // 2


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the published Moving AI maps are not in ../shared/maps")
@pytest.mark.parametrize(("name", "shape"), PUBLISHED_SHAPES.items())
def test_published_maps_are_read_as_they_stand(name, shape):
    raw = (PUBLISHED / f"{name}.map").read_bytes()
    tiles = parse_moving_ai(raw.decode())
    assert tiles.shape == shape
    assert np.array_equal(tiles, [list(row) for row in raw.split()[7:]])
