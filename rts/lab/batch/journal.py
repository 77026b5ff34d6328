"""A batch's results, one JSON line each, appended as the matches finish.

A line's key is a hash of everything that decides its match, so results from before a scene or a bot changed are never
taken for new ones. They stay in the file, and count again if the change is undone.
"""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rts.lab.batch.jobs import BatchError, Result

FORMAT = 1
_HEADING = "rts-sandbox results"


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.results: dict[str, Result] = {}
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
            self._read(text.splitlines())
            self._file = path.open("a", encoding="utf-8")
        except OSError as error:
            raise BatchError(f"{path}: cannot keep results here: {error.strerror}") from None
        if not text.strip():
            self._append({_HEADING: FORMAT})
        elif not text.endswith("\n"):
            self._file.write("\n")

    def add(self, key: str, result: Result, about: dict[str, Any]) -> None:
        self.results[key] = result
        self._append({"key": key, **about, "result": asdict(result)})

    def close(self) -> None:
        self._file.close()

    def _append(self, entry: dict[str, Any]) -> None:
        try:
            self._file.write(json.dumps(entry, default=str) + "\n")
            self._file.flush()
            os.fsync(self._file.fileno())
        except OSError as error:
            raise BatchError(f"{self.path}: cannot write a result: {error.strerror}") from None

    def _read(self, lines: list[str]) -> None:
        entries = [_parsed(line) for line in lines if line.strip()]
        version = entries[0].get(_HEADING) if entries else FORMAT
        if not isinstance(version, int):
            raise BatchError(f"{self.path}: this is not a file of results, so it was left alone; choose another name")
        if version > FORMAT:
            raise BatchError(f"{self.path}: these results are from a newer version; upgrade rts-sandbox")
        for entry in entries[1:]:
            match entry:  # a line that a crash cut short is passed over, and its match is played again
                case {"key": str(key), "result": {"winner": str() | None, "seconds": float() | int()} as result}:
                    known = {name: value for name, value in result.items() if name in Result.__dataclass_fields__}
                    self.results[key] = Result(**{"outcome": "", **known})


def _parsed(line: str) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}
