"""What to measure. Options come as people type them, and all their faults are reported before anything runs."""

import math
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rts.content.diagnostics import ContentError, Diagnostics, SourceLocation, quote
from rts.content.files import named_scenes
from rts.lab.spatial import points, workloads
from rts.lab.spatial.cases import METHODS, MOST_FOUND, UNBOUNDED, Case
from rts.lab.spatial.workloads import GENERATORS, Workload
from rts.spatial import BruteIndex
from rts.spatial.arrays import MAX_COORDINATE

_ALIASES = {
    "knn": "k_nearest",
    "knearest": "k_nearest",
    "radius": "within",
    "radii": "within_each",
    "all_pairs": "pairs",
    "clusters": "clustered",
    "lines": "battle",
    "battle_lines": "battle",
    "camps": "sparse",
}
_SAMPLE_TABLE = 4_000_000  # queries times points, for judging the size of an answer
_LEAST_SAMPLE = 16


class Task(NamedTuple):
    case: Case
    labels: dict[str, object]
    """The part of each row that says which case it is."""

    def expected_size(self) -> float:
        """About how many numbers the answer holds."""
        case = self.case
        size = len(self.case.points)
        if case.method in ("nearest", "count", "k_nearest"):
            return size * (2 * case.arguments[1] if case.method == "k_nearest" else 1)
        if size * size <= MOST_FOUND:
            return 0
        sample = np.random.default_rng(0).integers(0, size, max(_SAMPLE_TABLE // size, _LEAST_SAMPLE))
        if case.method == "pairs":
            return size * BruteIndex(case.points).count(case.points[sample], *case.arguments).mean()
        found = getattr(BruteIndex(case.points), case.method)(*case.asking(sample).arguments)[1]
        return size * len(found) / len(sample)


@dataclass
class Plan:
    generated: list[str]
    sizes: list[int]
    given: list[Workload]
    queries: list[str]
    radii: list[float]
    neighbours: list[int]
    k: int
    seed: int
    snap: bool

    def __len__(self) -> int:
        each = sum(1 if query in UNBOUNDED else len(self.radii + self.neighbours) for query in self.queries)
        return (len(self.generated) * len(self.sizes) + len(self.given)) * each

    def tasks(self, queries: Collection[str] = METHODS) -> Iterator[Task]:
        """Smaller sizes come first."""
        for workload in self._workloads():
            reaches = {f"radius {radius:g}": radius for radius in self.radii}
            reaches |= {f"{count} neighbours": workload.radius_for(count) for count in self.neighbours}
            for query in (query for query in self.queries if query in queries):
                if query in UNBOUNDED:
                    yield self._task(workload, query, f"k = {self.k}" if query == "k_nearest" else "", None)
                else:
                    yield from (self._task(workload, query, *reach) for reach in reaches.items())

    def _workloads(self) -> Iterator[Workload]:
        for name in self.generated:
            yield from (workloads.generated(name, size, self.seed, self.snap) for size in self.sizes)
        yield from self.given

    def _task(self, workload: Workload, query: str, reach: str, radius: float | None) -> Task:
        places = workload.places if radius is None else workload.places_for(radius)
        labels = {"query": query, "workload": workload.name, "n": len(places), "reach": reach, "radius": radius}
        return Task(Case.of(query, workload.points, places, radius or 0.0, self.k), labels)


def listed(values: object) -> list[Any]:
    """One value or several, where text may hold several between commas. A file's name is left whole."""
    if values is None:
        return []
    if isinstance(values, str):
        file, _, name = values.rpartition(":")
        is_file = os.path.exists(values) or (os.path.exists(file) and "," not in name)
        return [values] if is_file else [part.strip() for part in values.split(",") if part.strip()] or [values]
    return [each for value in values for each in listed(value)] if isinstance(values, Iterable) else [values]


def numbers(
    values: object, option: str, least: float, most: float, diagnostics: Diagnostics, whole: bool = True
) -> list[Any]:
    """In rising order. 1000, 1e3, 1_000 and 1k are all the same."""
    found = set()
    for text in (word for value in listed(values) for word in str(value).split() or [""]):
        try:
            number = float(re.sub("k$", "e3", re.sub("m$", "e6", text.lower())) if whole else text)
        except ValueError:
            number = math.nan
        if least <= number <= most and (number.is_integer() or not whole):
            found.add(int(number) if whole else number)
        else:
            kind = f"a whole number from {least:,} to {most:,}" if whole else f"a number from {least:g} to {most:g}"
            advice = "; a comma separates two values" if re.fullmatch(r"0\d\d", text) else ""
            diagnostics.add(SourceLocation(option), f"should be {kind}, not {quote(text)}{advice}")
    return sorted(found)


def radii(values: object, diagnostics: Diagnostics) -> list[float]:
    return numbers(values, "radius", 0, MAX_COORDINATE / 10, diagnostics, whole=False)


def names(values: Iterable[str], kind: str, known: Collection[str], diagnostics: Diagnostics) -> list[str]:
    found: list[str] = []
    for text in values:
        name = _canonical_name(text)
        if name in known or name == "all":
            found += known if name == "all" else [name]
        else:
            diagnostics.add_unknown(SourceLocation(""), kind, text, known)
    return list(dict.fromkeys(found))


def is_source(value: str | Path) -> bool:
    """Whether a workload's name is that of a file or a scene."""
    return _canonical_name(value) not in GENERATORS and (value in named_scenes() or bool(Path(value).suffix))


def read_all(
    sources: Sequence[str | Path | ArrayLike], seconds: float | None, seed: int, diagnostics: Diagnostics
) -> list[Workload]:
    """Each source is a file, a scene's name or an array."""
    if seconds is not None and not any(map(points.is_a_match, sources)):
        diagnostics.add(
            SourceLocation("at"), "this chooses a moment of a scene, a save or a replay, and none was given"
        )
    found: dict[str, Workload] = {}
    for source in sources:
        try:
            if isinstance(source, str | Path):
                name = Path(source).name
                values = points.read(source, seconds)
                name = f"scene {name}" if source in named_scenes() else str(source) if name in found else name
            else:
                name = f"points {len(found) + 1}"
                values = points.checked(source, name)
            found[name] = workloads.given(name, values, seed)
        except ContentError as error:
            diagnostics.problems += error.problems
    return list(found.values())


def _canonical_name(text: object) -> str:
    name = re.sub("[- ]", "_", str(text).lower())
    return _ALIASES.get(name, name)
