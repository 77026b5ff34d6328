"""The numbers of a behaviour that can be dragged: its settings, and the ends of its curves."""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

from rts.ai.behaviour import ScoredBehaviour
from rts.ai.toml_behaviour import Composed
from rts.content.ai_config import BehaviourSpec
from rts.content.overrides import key_part
from rts.content.toml_types import TomlTable
from rts.content.validation import merged
from rts.match.game import Game
from rts.match.sandbox.edits import commander_of, override

_FIRST = ("weight", "multiplier")


class Tunable(NamedTuple):
    path: tuple[Any, ...]
    """A setting's name, and the places and keys that lead from that to the number."""
    value: float
    least: float = 0.0
    most: float | None = None
    is_whole: bool = False
    doc: str = ""


def settings_of(part: BehaviourSpec) -> list[Tunable]:
    """Those that weigh it, then its own, and then those that every behaviour has."""
    found = []
    for name, field in part.cls.settings().items():
        if type(value := part.settings.get(name, field.default)) in (int, float) and name != "rank":
            is_whole = field.hint in (int, int | None)
            least = (field.least or 0.0) if field.above is None else field.above + (1 if is_whole else 0.01)
            found.append(Tunable((name,), value, min(least, value), field.most, is_whole, field.doc))
    return sorted(
        found, key=lambda tunable: (tunable.path[0] not in _FIRST, tunable.path[0] in ScoredBehaviour.declared)
    )


def curves_of(part: BehaviourSpec) -> Iterator[tuple[str, TomlTable, list[Tunable]]]:
    """Each consideration that has a curve: its name, its table, and its numbers. Of `points`, those are the scores."""
    tables = part.settings.get("considerations", []) if issubclass(part.cls, Composed) else []
    for index, table in enumerate(tables):
        tunables = []
        for key, numbers in table.items() if isinstance(table, dict) else ():
            path = "considerations", index, key
            if key in ("linear", "power", "logistic", "bell"):
                tunables += [Tunable((*path, position), number) for position, number in enumerate(numbers[:2])]
            elif key in ("step", "below", "at_least"):
                tunables.append(Tunable(path, numbers))
            elif key == "points":
                tunables += [
                    Tunable((*path, position, 1), score, most=1) for position, (_, score) in enumerate(numbers)
                ]
        if tunables:
            yield table.get("name") or table["input"], table, tunables


def turned(part: BehaviourSpec, path: tuple[Any, ...], value: float) -> Any:
    """The value of the setting that a tunable belongs to, with that one number replaced."""
    whole = copy.deepcopy({path[0]: part.settings.get(path[0])})
    node: Any = whole
    for step in path[:-1]:
        node = node[step]
    node[path[-1]] = value
    return whole[path[0]]


def tune_brain(game: Game, prefab: str, part: BehaviourSpec, path: tuple[object, ...], value: float) -> Game:
    key = f"prefabs.{key_part(prefab)}.brain.{key_part(part.name)}.{path[0]}"
    return override(game, {key: turned(part, path, value)})


def tune_commander(game: Game, player: str, part: BehaviourSpec, path: tuple[object, ...], value: float) -> Game:
    key, spec = commander_of(game.world.scene, player)
    table = {"extends": spec} if isinstance(spec, str) else spec
    return override(game, {key: merged(table, {part.name: {path[0]: turned(part, path, value)}})})


def owner_of_brain(game: Game, kind: int, number: int) -> str | None:
    """The prefab whose brain a unit of some kind has: its own, unless that was swapped. A wave group's has none."""
    catalog = game.world.catalog
    brain = catalog.brains[number - 1] if number else None
    return next((one.name for one in (catalog.prefabs[kind], *catalog.prefabs) if brain and one.brain == brain), None)
