"""The tables and charts that experiments write, and how an earlier file of each kind is recognised."""

import codecs
import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from rts.content import outputs
from rts.content.outputs import FileError, Kind

# Every report's table has one of these columns.
TABLE = Kind("a table of results", codecs.BOM_UTF8 + rb"[^\n]*,(a_score|win_rate|damage_per_second|total_ms)[,\r\n]")
CHART = Kind("a chart", rb"(\x89PNG|<\?xml|%PDF).*Matplotlib v")

_CHART_SUFFIXES = (".png", ".svg", ".pdf")


def chart_format(path: Path) -> str:
    """The format that a chart's name asks for."""
    if path.suffix.lower() not in _CHART_SUFFIXES:
        raise FileError(path, f"a chart's name should end in {', '.join(_CHART_SUFFIXES)}")
    return path.suffix.lower().removeprefix(".")


def write_csv(rows: Sequence[Mapping[str, object]], path: Path, *, force: bool = False) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in (rows[0], *(row.values() for row in rows)))
    # With a byte order mark, a spreadsheet reads it as UTF-8.
    outputs.write(path, TABLE, text.getvalue().encode("utf-8-sig", "backslashreplace"), force=force)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@") else cell
