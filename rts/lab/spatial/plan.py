"""What to measure. Options come as people type them, and all their faults are reported before anything runs."""

import math
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rts.content.diagnostics import ContentError, Diagnostics, SourceLocation, quote
from rts.content.files import named_scenes
from rts.lab.spatial import frames, points, workloads
from rts.lab.spatial.cases import AMONG_THE_POINTS, METHODS, MOST_FOUND, UNBOUNDED, Case
from rts.lab.spatial.frames import Frame
from rts.lab.spatial.verify import BY_DISTANCE
from rts.lab.spatial.workloads import GENERATORS, Workload
from rts.spatial import BruteIndex
from rts.spatial.arrays import MAX_COORDINATE, Floats

_ALIASES = {
    "knn": "k_nearest",
    "knearest": "k_nearest",
    "radius": "within",
    "radii": "within_each",
    "all_pairs": "pairs",
    "circles": "overlaps",
    "rays": "raycast",
    "masks": "nearest_masked",
    "single": "nearest_one",
    "clusters": "clustered",
    "lines": "battle",
    "battle_lines": "battle",
    "camps": "sparse",
}
_SAMPLE_TABLE = 4_000_000  # queries times points, for judging the size of an answer
_LEAST_SAMPLE = 16
_QUERIES_A_FRAME = 100
_RECORDED_TICKS = 40

RECORDED = "recorded"
Motion: TypeAlias = float | str | None
"""The share of the points that moves in a frame, or `RECORDED`, or None for no frames."""


class Task(NamedTuple):
    case: Case
    labels: dict[str, object]
    """The part of each row that says which case it is."""

    def expected_size(self) -> float:
        """About how many numbers the answer holds."""
        case = self.case.in_frame(0)
        size = len(case.points)
        if case.method in (*BY_DISTANCE, "count"):
            return self.case.queries * (2 * case.arguments[1] if case.method == "k_nearest" else 1)
        if size * self.case.queries <= MOST_FOUND:
            return 0
        sample = np.random.default_rng(0).integers(0, self.case.queries, max(_SAMPLE_TABLE // size, _LEAST_SAMPLE))
        if case.method in AMONG_THE_POINTS:
            reach = case.arguments[0] if case.radii is None else 2 * case.radii[sample]
            return size * BruteIndex(case.points).count(case.points[sample], reach).mean()
        found = getattr(BruteIndex(case.points), case.method)(*case.asking(sample).arguments)[1]
        return self.case.queries * len(found) / len(sample)


class Source(NamedTuple):
    """A workload, with the frames that followed it if it is from a match."""

    workload: Workload
    recording: Sequence[Frame] = ()


@dataclass
class Plan:
    generated: list[str]
    sizes: list[int]
    given: list[Source]
    works: list[tuple[str, Motion]]
    """Each query, and how the points move between its frames."""
    radii: list[float]
    neighbours: list[int]
    counts: list[int]
    """Of the queries in a case or a frame. With none, the usual number."""
    threads: list[int]
    k: int
    seed: int
    snap: bool

    @property
    def queries(self) -> list[str]:
        return list(dict.fromkeys(query for query, _ in self.works))

    def __len__(self) -> int:
        sources = len(self.generated) * len(self.sizes) + len(self.given)
        recordings = sum(bool(source.recording) for source in self.given)
        return len(self.threads) * sum(
            (recordings if motion == RECORDED else sources)
            * (1 if query in UNBOUNDED else len(self.radii + self.neighbours))
            * len(self._counts(query))
            for query, motion in self.works
        )

    def tasks(self, queries: Collection[str] = METHODS) -> Iterator[Task]:
        """Smaller sizes come first."""
        for threads in self.threads:
            for source in self._sources():
                yield from self._tasks_on(source, queries, threads)

    def _sources(self) -> Iterator[Source]:
        for name in self.generated:
            yield from (Source(workloads.generated(name, size, self.seed, self.snap)) for size in self.sizes)
        yield from self.given

    def _counts(self, query: str) -> Sequence[int | None]:
        return [None] if query in AMONG_THE_POINTS or not self.counts else self.counts

    def _tasks_on(self, source: Source, queries: Collection[str], threads: int) -> Iterator[Task]:
        workload = source.workload
        bounded: dict[str, float | None] = {f"radius {radius:g}": radius for radius in self.radii}
        bounded |= {f"{count} neighbours": workload.radius_for(count) for count in self.neighbours}
        for query, motion in self.works:
            if query not in queries or (motion == RECORDED and not source.recording):
                continue
            moves = source.recording if motion == RECORDED else ()
            if isinstance(motion, float):
                moves = frames.generated(workload.points, motion, workload.radius_for(1) / 2, self.seed)
            reaches = {f"k = {self.k}" if query == "k_nearest" else "": None} if query in UNBOUNDED else bounded
            for (reach, radius), count in product(reaches.items(), self._counts(query)):
                places = workload.places if radius is None else workload.places_for(radius)
                asked = (count or _QUERIES_A_FRAME) * len(moves) if moves else count or len(places)
                case = Case.of(query, workload.points, _spread(places, asked), radius or 0.0, self.k, moves)
                labels = {"query": query, "workload": workload.name, "n": len(places), "reach": reach, "radius": radius}
                setting = {"setting": _in_words(motion, count, threads), "queries": case.queries, "threads": threads}
                share = frames.share_moving(workload.points, moves) if motion == RECORDED else motion
                yield Task(case._replace(threads=threads), labels | setting | {"moving": share})


def _spread(places: Floats, count: int) -> Floats:
    """So many of the places: all of them as they are, or else in no order, and each as often as it takes."""
    if count == len(places):
        return places
    return places.take(np.resize(np.random.default_rng(0).permutation(len(places)), count), axis=0)


def _in_words(motion: Motion, count: int | None, threads: int) -> str:
    words = []
    if motion is not None:
        words.append(f"{100 * motion:g}% moving" if isinstance(motion, float) else "recorded frames")
    if count:
        words.append("1 query" if count == 1 else f"{count:,} queries")
    if threads > 1:
        words.append(f"{threads} threads")
    return ", ".join(words)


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


def motions(values: object, diagnostics: Diagnostics) -> list[Motion]:
    """0.1 and 10% are the same."""
    found: list[Motion] = []
    for text in (str(value).strip().lower() for value in listed(values)):
        try:
            share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            share = math.nan
        if text == RECORDED or 0 <= share <= 1:
            found.append(text if text == RECORDED else share)
        else:
            wanted = f"a share from 0 to 1, a percentage such as 10%, or `{RECORDED}`"
            diagnostics.add(SourceLocation("moving"), f"should be {wanted}, not {quote(text)}")
    return list(dict.fromkeys(found))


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
) -> list[Source]:
    """Each source is a file, a scene's name or an array."""
    if seconds is not None and not any(map(points.is_a_match, sources)):
        diagnostics.add(
            SourceLocation("at"), "this chooses a moment of a scene, a save or a replay, and none was given"
        )
    found: dict[str, Source] = {}
    for source in sources:
        recording = []
        try:
            if isinstance(source, str | Path):
                name = Path(source).name
                if points.is_a_match(source):
                    moments = points.read_moments(source, seconds, _RECORDED_TICKS)
                    values = moments[0].points
                    recording = frames.recorded(moments)
                else:
                    values = points.read(source)
                name = f"scene {name}" if source in named_scenes() else str(source) if name in found else name
            else:
                name = f"points {len(found) + 1}"
                values = points.checked(source, name)
            found[name] = Source(workloads.given(name, values, seed), recording)
        except ContentError as error:
            diagnostics.problems += error.problems
    return list(found.values())


def _canonical_name(text: object) -> str:
    name = re.sub("[- ]", "_", str(text).lower())
    return _ALIASES.get(name, name)
