"""Points from a user: a `.npy` file, a table of text, a scene, a save or a replay."""

import csv
import io
import os
import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from rts.content.diagnostics import ContentError, Diagnostic, quote
from rts.content.files import named_scenes
from rts.lab.spatial.frames import Moment
from rts.spatial.arrays import MAX_COORDINATE, Floats, as_points

MOST_POINTS = 5_000_000
_LARGEST_TEXT = 256 * 2**20
_SCENE_SECONDS = 10.0
_TOP = 50  # the lines in which a header is looked for
_AXES = ({"x", "lon", "lng", "long", "longitude", "easting"}, {"y", "lat", "latitude", "northing"})
_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_IN_BRACKETS = re.compile(r"^[ \t]*[(\[]{1,2}([^()\[\]\n]*)[)\]]{1,2},?[ \t]*$", re.MULTILINE)  # a whole line
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_NOT_FLAT = "these points differ in z, and the indexes have two dimensions; delete the z column to use x and y"

Line = tuple[int, list[str]]


def read(source: str | Path, seconds: float | None = None) -> Floats:
    """`seconds` is the moment of a match: by default 10 s into a scene, a save as it is, or a replay's middle."""
    path = Path(source)
    try:
        if is_a_match(source):
            return read_moments(source, seconds, 0)[0].points
        if path.exists() and not path.is_file():
            _refuse(path, 0, "this is not a file")
        return checked(_of_an_array(path) if path.suffix.lower() in (".npy", ".npz") else _of_text(path), str(source))
    except OSError as error:
        _refuse(path, 0, f"cannot read this: {error.strerror}")


def read_moments(source: str | Path, seconds: float | None, ticks: int) -> list[Moment]:
    """A match's units at the moment that `read` would choose, and in up to so many ticks after it."""
    try:
        moments = list(takewhile(lambda each: len(each.points), islice(_moments(source, seconds), ticks + 1)))
    except OSError as error:
        _refuse(source, 0, f"cannot read this: {error.strerror}")
    if not moments:
        _refuse(source, 0, "there are no points in this")
    return moments


def is_a_match(source: object) -> bool:
    if not isinstance(source, str | Path):
        return False
    return Path(source).suffix.lower() in (".toml", ".save", ".replay") or source in named_scenes()


def checked(values: ArrayLike, name: str) -> Floats:
    if getattr(values, "size", 0) > 2 * MOST_POINTS and np.shape(values)[1:] == (2,):
        _refuse(name, 0, f"this has over {MOST_POINTS:,} points, which is the limit")
    try:
        points = as_points(values, "points")
    except ValueError as error:
        _refuse(name, 0, str(error))
    if not len(points):
        _refuse(name, 0, "there are no points in this")
    return points


def _moments(source: str | Path, seconds: float | None) -> Iterator[Moment]:
    from rts.engine.constants import TICK_RATE
    from rts.match.loading import is_stored, load
    from rts.match.replay.replay import Replay

    if Path(source).suffix.lower() == ".replay":
        replay = Replay(source)
        tick = (replay.first_tick + replay.last_tick) // 2 if seconds is None else round(seconds * TICK_RATE)
        _require_moment(source, tick / TICK_RATE, replay.first_tick / TICK_RATE, replay.last_tick / TICK_RATE)
        for later in range(tick, replay.last_tick + 1):
            shown = replay.frame(later).units
            yield Moment(np.array(shown.handle), np.array(shown.position, float))
        return
    game = load(source, autoplay=True)
    if seconds is None:
        game.run(0 if is_stored(source) else _SCENE_SECONDS)
    else:
        start = game.time
        game.run(max(seconds - start, 0))
        _require_moment(source, seconds, start, game.time if game.outcome else seconds)
    while True:
        yield Moment(np.array(game.units.handle), np.array(game.units.position))
        if game.outcome:
            return
        game.run(1 / TICK_RATE)


def _require_moment(source: str | Path, seconds: float, first: float, last: float) -> None:
    if not first <= seconds <= last:
        bound = f"begins at {first:g} s" if seconds < first else f"ends at {last:g} s"
        _refuse(source, 0, f"there are no points at {seconds:g} s, because this {bound}")


def _of_an_array(path: Path) -> ArrayLike:
    if path.suffix.lower() == ".npz":
        _refuse(path, 0, "this is an archive of arrays; save the points alone with `numpy.save`, as .npy")
    try:
        array: np.ndarray = np.lib.format.open_memmap(path, "r")
    except (ValueError, EOFError) as error:
        _refuse(path, 0, f"this is not a .npy array of numbers, as `numpy.save` writes: {error}")
    fields = set(array.dtype.names or ())
    if {"x", "y"} <= fields:
        if "z" in fields and len(np.unique(array["z"])) > 1:
            _refuse(path, 0, _NOT_FLAT)
        array = np.column_stack([array["x"], array["y"]])
    if array.dtype.kind not in "iuf" or array.shape[1:] != (2,):
        _refuse(path, 0, f"this should hold numbers in shape (n, 2), not {array.dtype} in shape {array.shape}")
    return array


def _of_text(path: Path) -> Floats:
    if os.path.getsize(path) > _LARGEST_TEXT:
        _refuse(path, 0, f"this is over the limit of {_LARGEST_TEXT // 2**20} MB for text; save it as .npy")
    text = path.read_text(encoding="utf-8-sig", errors="replace")  # only the numbers matter, and they are ASCII
    if "\0" in text:
        _refuse(path, text.count("\n", 0, text.index("\0")) + 1, "this is not UTF-8 text; save it as CSV in UTF-8")
    lines = _lines(path, _IN_BRACKETS.sub(r"\1", text))
    top = list(islice(lines, _TOP))
    header, columns, start = _layout(path, top)
    numbers: list[int] = []
    cells: list[str] = []
    depth_columns = _named(header, {"z"}) if _is_header(header) else []
    depths: set[tuple[str, ...]] = set()
    for number, row in chain(top[start:], lines):
        if _is_comment(row, header, columns):
            continue
        if any(row[len(header) :]) or len(row) <= max(columns):
            _refuse(path, number, f"there should be {len(header)} columns, as above, and not {len(row)}")
        if row != header or _numeric(row):  # files that were joined repeat their header
            numbers.append(number)
            cells += row[columns[0]], row[columns[1]]
            depths.add(tuple(row[column] for column in depth_columns if column < len(row)))
            if len(depths) > 1:
                _refuse(path, number, _NOT_FLAT)
    if numbers and (label := next(filter(_TOTAL.fullmatch, row), "")):
        _refuse(path, number, f"this line, {quote(label)}, sums up the others and is not a point; delete it")
    return _coordinates(path, cells, numbers)


def _is_comment(row: list[str], header: list[str], columns: list[int]) -> bool:
    """A line that starts with `#` is a point, sound or not, if that is only how its name or colour starts."""
    if not row[0].startswith("#"):
        return False
    if set(columns) <= set(_numeric(row)):
        return False
    has_a_name = re.match(r"#\S", row[0]) and 0 not in columns
    return not (has_a_name and len(row) == len(header) and row[1:] != header[1:])


def _separator(text: str) -> str:
    """The first of ours that most lines near the top have. A comma inside numbers that spaces part is none."""
    top = [line.strip() for line in islice(io.StringIO(text), _TOP) if re.search(r"\w", line)]
    top = [line for line in top if not line.startswith("#")] or top
    bare = [re.sub(r'"[^"]*"', "", line) for line in top]
    separator = next((each for each in "\t;|," if 2 * sum(each in line for line in bare) > len(top)), " ")
    if separator == ",":
        with_commas = [line for line in bare if "," in line]
        if 2 * sum(map(_has_decimal_commas, with_commas)) > len(with_commas):
            return " "
    return separator


def _has_decimal_commas(line: str) -> bool:
    """Whether it reads like `12,5 7,25`: two or more numbers between spaces, with no comma outside them."""
    words = line.split()
    numbers = [word for word in words if _NUMBER.fullmatch(word) and word == word.strip(",")]
    return len(numbers) >= 2 and all(word in numbers for word in words if "," in word)


def _lines(path: Path, text: str) -> Iterator[Line]:
    """The cells of each line that has any."""
    separator = _separator(text)
    reader = csv.reader(io.StringIO(text.replace("\N{MINUS SIGN}", "-")), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        _refuse(path, reader.line_num, f"this is not a table: {error}")


def _layout(path: Path, top: list[Line]) -> tuple[list[str], list[int], int]:
    """The line that sets the table's width, which columns are x and y, and where among the top lines the data begin."""
    for place, (number, row) in enumerate(top):
        if row[0] == "#" and len(row) > 2 and len(row) > len(top[-1][1]):  # as numpy writes a header
            row = row[1:]
        if _is_header(row):
            if len(columns := [column for names in _AXES for column in _named(row, names)]) > 2:
                _refuse(path, number, "several columns could be x or y; call the two that you mean just x and y")
            return row, columns, place + 1
        is_title = len(_numeric(row)) != 2 and any(_is_header(later) for _, later in top[place + 1 :])
        is_named_point = re.match(r"#\S", row[0]) and len(_numeric(row)) == 2
        if _numeric(row) and (is_named_point or not row[0].startswith("#")) and not is_title:
            # With no header to go by, no line may have a third number.
            for at, (number, cells) in enumerate(top[place:]):
                if (count := len(_numeric(cells))) != 2 and (at == 0 or count > 2) and not cells[0].startswith("#"):
                    advice = "name the columns x and y in a header" if count > 2 else "a point needs an x and a y"
                    _refuse(path, number, f"{count} of the cells in {quote(cells)} are numbers, not 2: {advice}")
            if row == ["0", "1"] and top[1:] and all("." in cell for _, cells in top[1:] for cell in cells):
                _refuse(path, top[0][0], "`0,1` may be a point, or pandas' header; write `0.0,1.0`, or else `x,y`")
            above = [at for at in range(place) if top[at][1][0].startswith("#")]
            first = next((at for at in above if not _is_comment(top[at][1], row, _numeric(row))), place)
            return row, _numeric(row), first
    return _refuse(path, top[0][0] if top else 0, "there are no points in this: each line should have an x and a y")


def _numeric(row: list[str]) -> list[int]:
    return [column for column, cell in enumerate(row) if _NUMBER.fullmatch(cell)]


def _is_header(row: list[str]) -> bool:
    across, down = (_named(row, names) for names in _AXES)
    return bool(across and down) and across != down and not _numeric(row)


def _named(header: list[str], names: set[str]) -> list[int]:
    """The columns called just `x`, or else those such as `pos_x`, `posX` and `X (m)`."""
    words = [re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()) for cell in header]
    just = [column for column, each in enumerate(words) if len(each) == 1 and each[0] in names]
    return just or [column for column, each in enumerate(words) if names.intersection(each)]


def _coordinates(path: Path, cells: list[str], numbers: list[int]) -> Floats:
    """A comma is a decimal mark, unless it may just as well mark thousands."""
    commas = [place for place, cell in enumerate(cells) if "," in cell]
    if commas and (any("." in cell for cell in cells) or all(_THOUSANDS.fullmatch(cells[place]) for place in commas)):
        doubt = f"the comma in {quote(cells[commas[0]])} could mark decimals or thousands; write numbers as in 1234.5"
        _refuse(path, numbers[commas[0] // 2], doubt)
    values = np.array([float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else np.nan for cell in cells])
    if len(bad := np.flatnonzero(~(np.abs(values) <= MAX_COORDINATE))):
        line, axis = divmod(bad[0], 2)
        _refuse(path, numbers[line], f"{'xy'[axis]} should be a finite number, not {quote(cells[bad[0]])}")
    return values.reshape(-1, 2)


def _refuse(source: str | Path, line: int, message: str) -> NoReturn:
    raise ContentError([Diagnostic(str(source), f"line {line}" if line else "", message)]) from None
