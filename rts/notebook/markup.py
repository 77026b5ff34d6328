"""HTML. Every text that goes in is escaped here, so no name is ever markup or mathematics."""

import base64
import html
from collections.abc import Mapping, Sequence
from typing import NamedTuple

MOST_ROWS = 60

# Notebooks typeset what stands between dollar signs, except in elements of these classes.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"
_BAR_WIDTH = 90  # pixels


class Bar(NamedTuple):
    """A cell with a bar that is filled to a share, and some text after it."""

    share: float
    text: str


def page(*parts: str) -> str:
    """From what the other functions here give."""
    return f'<div class="{_NO_MATHEMATICS}">{"".join(parts)}</div>'


def heading(text: str) -> str:
    return f"<p><b>{_escaped(text)}</b></p>"


def paragraph(text: str) -> str:
    return f"<p>{_escaped(text)}</p>" if text else ""


def verbatim(text: str) -> str:
    return f"<pre>{_escaped(text)}</pre>"


def image(data: bytes, kind: str, description: str) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return f'<img src="{source}" alt="{_escaped(description)}" style="max-width:100%">'


def table(rows: Sequence[Mapping[str, object]], total: int | None = None) -> str:
    """The first rows, without the columns that are empty in all of them. `total` counts those that were not given."""
    shown = rows[:MOST_ROWS]
    if not shown:
        return ""
    keys = dict.fromkeys(key for row in shown for key in row)
    sides = {
        key: "right" if all(isinstance(value, int | float) for value in values) else "left"
        for key in keys
        if (values := [row[key] for row in shown if row.get(key) not in (None, "")])
    }
    head = "".join(f'<th style="text-align:{side}">{_escaped(key)}</th>' for key, side in sides.items())
    body = "".join(
        "<tr>{}</tr>".format(
            "".join(f'<td style="text-align:{side}">{_cell(row.get(key))}</td>' for key, side in sides.items())
        )
        for row in shown
    )
    left_out = (total or len(rows)) - len(shown)
    more = paragraph(f"and {left_out:,} more") if left_out else ""
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{more}"


def _cell(value: object) -> str:
    if isinstance(value, Bar):
        style = f"display:inline-block;height:0.7em;width:{_BAR_WIDTH * value.share:.0f}px;background:#3084ff"
        return f'<span style="{style}"></span> {_escaped(value.text)}'
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else _escaped(str(value))


def _escaped(text: str) -> str:
    """A lone surrogate, as a file's name may have, could not be stored in a notebook."""
    return html.escape(text.encode(errors="backslashreplace").decode())
