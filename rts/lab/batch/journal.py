"""A batch's results, one JSON line each, appended as the matches finish.

A line's key is a hash of the scene, the commanders, their scripts, the rules and the seed. If the scripts used modules
or data files, `inputs` names the list of those, and the first line of a batch to name a list holds it as `digests`.
So results from before a change are never taken for new ones. They stay in the file, and count again if it is undone.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from rts.lab.batch.inputs import digest_of
from rts.lab.batch.jobs import BatchError, Result

FORMAT = 1
_HEADING = "rts-sandbox results"


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.results: dict[str, Result] = {}
        """Every result in the file."""
        self.current: dict[str, Result] = {}
        """The results that are still valid, whose matches need not be played again."""
        self._listed: set[str] = set()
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

    def add(self, key: str, result: Result, about: Mapping[str, object]) -> None:
        digests = result.inputs
        result = replace(result, inputs={})
        self.results[key] = self.current[key] = result
        stored = asdict(result)
        del stored["inputs"]
        entry = {"key": key, **about, "result": stored}
        if digests:
            entry["inputs"] = name = hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()[:16]
            if name not in self._listed:
                self._listed.add(name)
                entry["digests"] = digests
        self._append(entry)

    def close(self) -> None:
        self._file.close()

    def _append(self, entry: dict[str, object]) -> None:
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
        unchanged = _unchanged_inputs(entries)
        for entry in entries[1:]:
            match entry:  # a line that a crash cut short is passed over, and its match is played again
                case {"key": str(key), "result": {"winner": str() | None, "seconds": float() | int()} as result} if (
                    isinstance(result, dict)
                ):
                    known = {name: value for name, value in result.items() if name in Result.__dataclass_fields__}
                    self.results[key] = Result(**{"outcome": "", **known})
                    # A commander may have failed for want of a file or a package, or before its inputs were listed.
                    if not result.get("faults") and entry.get("inputs") in unchanged:
                        self.current[key] = self.results[key]


def _unchanged_inputs(entries: list[dict[str, object]]) -> list[str | None]:
    """The names of the lists whose files are all as they were. None stands for a match that used no file."""
    digest_now = cache(digest_of)
    names: list[str | None] = [None]
    for entry in entries:
        match entry:
            case {"inputs": str(name), "digests": dict(digests)}:
                if all(digest_now(path) == digest for path, digest in digests.items()):
                    names.append(name)
    return names


def _parsed(line: str) -> dict[str, object]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}
