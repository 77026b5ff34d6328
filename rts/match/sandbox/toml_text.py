"""A scene's table as the text of a file: laid out afresh, or as an edit of an earlier text that keeps its comments."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from rts.content.library import SECTIONS
from rts.content.tile_map import BLOCKED_LETTERS, OPEN_LETTERS
from rts.content.toml_types import ReadOnlyTable, TomlTable

_WIDTH = 110  # letters; a table or a list that would be longer gets lines of its own
_STRING_OR_COMMENT = re.compile(
    "|".join(
        (
            r'"""(?:\\.|[^\\])*?"{3,5}',
            r"'''.*?'{3,5}",
            r'"(?:\\.|[^"\\\n])*"',
            r"'[^'\n]*'",
            r"(#[^\n]*)",
        )
    ),
    re.DOTALL,
)


def laid_out(table: Mapping[str, object]) -> str:
    """Keys whose value is None are left out."""
    return tomlkit.dumps(_filled(tomlkit.document(), table, 0))


def edited(text: str, table: Mapping[str, object]) -> str:
    """The text, changed only where it differs from the table. A comment whose line has gone moves to the end."""
    result = laid_out(table)
    wanted = tomllib.loads(result)
    with suppress(TOMLKitError, ValueError):  # tomlkit cannot edit every mix of dotted keys and headings
        document = tomlkit.parse(text)
        _edit_table(document, tomllib.loads(text), wanted, 0)
        if tomllib.loads(tomlkit.dumps(document)) == wanted:
            result = tomlkit.dumps(document)
    lost = list((_comments(text) - _comments(result)).elements())
    return "\n".join([result.rstrip("\n"), "", *lost, ""]) if lost else result


def _comments(text: str) -> Counter[str]:
    return Counter(comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment)


def _edit_table(container: Any, old: TomlTable, new: TomlTable, depth: int) -> None:
    for key in old.keys() - new.keys():
        del container[key]
    for key, value in new.items():
        if key not in old:
            _filled(container, {key: value}, depth)
        elif old[key] == value:
            continue
        elif depth == 0 and key == "units" and old[key]:
            _edit_units(container[key], old[key], value)
        elif isinstance(container[key], InlineTable) and "rows" not in value:
            container[key] = _inline(value)
        elif isinstance(value, dict) and isinstance(old[key], dict) and not isinstance(container[key], InlineTable):
            _edit_table(container[key], old[key], value, depth + 1 if key in (*SECTIONS, "players") else 2)
        else:
            _filled(container, {key: value}, depth)


def _edit_units(container: Any, old: list[TomlTable], new: list[TomlTable]) -> None:
    """Each line takes the place of an old one for the same sort of unit, so that comments stay beside it.

    `new` is put into the order that the lines get.
    """
    spare = new[:]
    kept: list[TomlTable] = []
    for before in old:
        alike = [line for line in spare if all(line.get(key) == before.get(key) for key in ("prefab", "player", "tag"))]
        if not alike:
            del container[len(kept)]
            continue
        line = before if before in alike else alike[0]
        spare.remove(line)
        if isinstance(container, AoT):
            _edit_table(container[len(kept)], before, line, 2)
        elif line != before:
            container[len(kept)] = _inline(line)
        kept.append(line)
    for line in spare:
        container.append(_filled(tomlkit.table(), line, 2) if isinstance(container, AoT) else _inline(line))
    if spare and not isinstance(container, AoT) and "\n" not in container.as_string():
        container.multiline(True)
    new[:] = kept + spare


def _filled(container: Any, table: ReadOnlyTable, depth: int) -> Any:
    """Plain values first, and then whatever has a heading: the top level's tables, their named parts, and long ones."""
    headed = {}
    for key, value in table.items():
        is_long = len(str(value)) > _WIDTH
        if isinstance(value, dict) and (depth < 2 or is_long):
            is_bare = bool(value) and depth == 0 and all(isinstance(part, dict) for part in value.values())
            headed[key] = _filled(tomlkit.table(is_bare), value, depth + 1 if key in (*SECTIONS, "players") else 2)
        elif depth == 0 and key == "waves":
            headed[key] = tomlkit.aot()
            headed[key].extend(_filled(tomlkit.table(), wave, 2) for wave in value)
        elif key == "rows" and set(str(value)) <= {*OPEN_LETTERS, *BLOCKED_LETTERS, "\n"}:
            container[key] = tomlkit.value(f'"""\n{value}"""')
        elif value is not None:
            if depth == 0 and key == "units":
                container.add(tomlkit.nl())
            item = _inline(value)
            container[key] = item.multiline(True) if isinstance(value, list) and (is_long or key == "units") else item
    for key, item in headed.items():
        container[key] = item
    return container


def _inline(value: object) -> Any:
    if isinstance(value, Mapping):
        pairs = (
            f"{tomlkit.key(key).as_string()} = {_inline(part).as_string()}"
            for key, part in value.items()
            if part is not None
        )
        return tomlkit.value(f"{{ {', '.join(pairs)} }}" if value else "{}")
    if isinstance(value, list | tuple):
        return tomlkit.value(f"[{', '.join(_inline(part).as_string() for part in value)}]")
    return tomlkit.item(int(value) if isinstance(value, float) and value.is_integer() else value)
