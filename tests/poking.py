"""Calls whatever is public on the API's objects, with arguments that are usually sound and often awkward.

It finds the members with `dir` and fills their parameters by name, so a new call is covered without a change here.
"""

import inspect
import linecache
import math
import random
import reprlib
import traceback
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import rts

REFUSALS = (ValueError, TypeError, IndexError)
OPERATORS = ["__getitem__", "__or__", "__and__", "__sub__", "__contains__", "__eq__", "__len__", "__repr__"]
SKIPPED = {"as_data", "of_rows", "of_column", "castable_by", "of", "win", "lose"}
SWEPT = 0.01  # the share of visits that go through every member
JUNK = [None, -1, math.nan, math.inf, 1e308, "nonsense", (), [[1, 2], [3]], np.zeros((2, 2, 2)), {}, 1j, b"ab"]
PREFABS = ["rifle", "witch", "pyromancer", "marauder", "worker", "depot", "barracks", "gunship", "field", "medic"]
ABILITIES = ["jolt", "eruption", "flame_wave", "charge", "kindling", "grapnel", "thunderhead"]
BUFFS = ["stunned", "hidden", "hasted", "burning", "mending_shield", "cursed", "invulnerable", "talent_clarity"]


class Poker:
    def __init__(self, seed, strangers):
        self.random = random.Random(seed)
        self.kept = [strangers]  # selections from earlier calls, whose units may have died since
        self.stale = []  # other results, which were not meant to be kept
        self.faults = []
        self.called = set()
        self.is_on = True
        self._depth = 0

    def visit(self, *things, calls=3):
        """Poke some of these things, or of the selections from before. Effects that this sets off do not go on."""
        if not self.is_on or self._depth:
            return
        self._depth += 1
        self.kept += [thing for thing in things if isinstance(thing, rts.Units)]
        for _ in range(calls):
            self.poke(self.random.choice([*things, *things, self.selection(), *self.stale[-3:]]))
        if self.random.random() < SWEPT:
            self.sweep(self.random.choice(things))
        self._depth -= 1

    def poke(self, thing):
        """Use one member, and then a few of whatever that gives."""
        names = members(thing)
        methods = [name for name in names if inspect.isfunction(getattr(type(thing), name, None))]
        result = self._use(thing, self.random.choice(names + 3 * methods))
        if isinstance(result, rts.Units):
            self.kept.append(result)
        elif is_ours(result):
            self.stale.append(result)
        if is_ours(result) and self._depth < 4:
            self._depth += 1
            self.poke(result)
            self.poke(result)
            self._depth -= 1

    def sweep(self, thing, depth=2):
        """Use every member, and every member of what those give, but for selections."""
        for name in members(thing):
            result = self._use(thing, name)
            if is_ours(result) and not isinstance(result, rts.Units) and depth:
                self.sweep(result, depth - 1)

    def _use(self, thing, name):
        given = {}
        try:
            result = getattr(thing, name)
            if inspect.ismethod(result):
                result = self._call(thing, result, given)
            if isinstance(result, Iterator):
                result = next(result, None)
        except Exception as error:
            if not is_a_refusal(error):
                self.faults.append(
                    f"{type(thing).__name__}.{name}({reprlib.repr(given)})\n{traceback.format_exc(limit=-4)}"
                )
            return None
        self.called.add(name)
        return result

    def selection(self):
        return self.random.choice(self.kept[-20:] if self.random.random() < 0.8 else self.kept)

    def _call(self, thing, method, given):
        count = len(thing) if hasattr(thing, "__len__") else 1
        spread = []
        for name, parameter in inspect.signature(method).parameters.items():
            if parameter.kind is parameter.VAR_POSITIONAL:
                if len(given) < list(inspect.signature(method).parameters).index(name):
                    continue  # an earlier one was left out, so these cannot follow
                spread += [given.pop(earlier) for earlier in list(given)]
                spread.append(self._argument(name, count))
            elif parameter.default is parameter.empty or self.random.random() < 0.5:
                given[name] = self._argument(name, count, thing)
        return method(*spread, **given)

    def _argument(self, name, count, thing=None):
        choose = self.random.choice
        if self.random.random() < 0.04:
            return choose(JUNK)
        match name:
            case "to" | "at" | "near" | "point" | "where" | "origin" | "threat" | "start" | "goal" | "goals" | "facing":
                return choose([self._points(count), self._points(count), self.selection(), self._mask(count)])
            case "target" | "targets":
                return choose([self.selection(), self.selection(), self._points(count), self._sightings(thing)])
            case "other" | "others" | "building" | "source" | "by" | "units" | "agent" | "fields" | "ours" | "theirs":
                return self.selection()
            case "index":
                some = [self.random.randrange(-count, count) for _ in range(count and choose([1, 3, 200]))]
                return choose(
                    [self._mask(count), some, slice(None, None, choose([2, -1])), 0, np.array(some, np.int32)]
                )
            case "among":
                return self._mask(count)
            case "queue" | "together" | "follows" | "free" | "sides" | "overkill" | "pierces" | "look" | "has_boss":
                return choose([False, True, np.True_, 1])
            case "count" | "level" | "place" | "size" | "number" | "low" | "high":
                return choose([0, 1, 1, 2, np.int32(3), 30])
            case "factors":
                return {
                    choose(["health.max", "navigation.speed", "attack.range", "vision.range"]): self._numbers(count)
                }
            case "component":
                return choose(["mark", "mark", "health", "attack", "body"])
            case "effects":
                return []
            case "seconds" | "leash":
                return choose([0, 0.01, 0.3, 2, 1e300])
        return choose(WORDS[name]) if name in WORDS else self._numbers(count)

    def _numbers(self, count):
        """One number or one each, of any type, and often not side by side in memory."""
        if self.random.random() < 0.5:
            return self.random.choice([0, 1, 3, 7.5, True, np.float32(2), 1e-300, 1e300])
        values = np.array([self.random.uniform(0, 9) for _ in range(2 * count + 1)])
        values = values.astype(self.random.choice([float, np.float32, np.uint8, ">f8"]))
        return self.random.choice([values[:count], values[1::2], values[::-1][:count], values[:count].tolist(), values])

    def _points(self, count):
        if self.random.random() < 0.6:
            x, y = self.random.uniform(0, 32), self.random.uniform(0, 32)
            return self.random.choice([(x, y), (x, y), (0, 0), (32, 32), (-5, 1e300), np.array([x, y], np.float32)])
        return np.array([[self.random.uniform(-2, 34) for _ in range(count)] for _ in range(2)]).T

    def _mask(self, count):
        mask = np.array([self.random.random() < 0.5 for _ in range(2 * count)], bool)[::2]
        return self.random.choice([mask, mask, mask.tolist(), mask.astype(int)])

    def _sightings(self, thing):
        return thing.nearest_enemy if isinstance(thing, rts.Units) else self.random.choice(self.stale or [None])


WORDS = {
    "prefab": PREFABS,
    "prefabs": PREFABS,
    "brain": [*PREFABS, None],
    "name": [*PREFABS, "weapons_1", "eruption"],
    "ability": ABILITIES,
    "buff": BUFFS,
    "talent": BUFFS,
    "player": ["blue", "red"],
    "kind": ["pure", "magical", "physical", "threat", "value"],
    "kinds": ["died", "damaged", "cast", "spawned"],
    "field": ["heat", "count", "label", "max", "range", "position", "classes"],
    "formation": ["line", "wedge", "loose", None],
    "stance": ["passive", "aggressive", "defensive"],
    "order": ["idle", "move", "attack"],
    "tag": ["a", "b", None],
    "text": ["Hello"],
    "message": ["Hello", None],
    "state": ["done", None],
    "groups": [{"rifle": 2}],
    "places": [[(3, 3)]],
    "options": [[1, 2], []],
}


def members(thing):
    names = [name for name in dir(thing) if not name.startswith("_") and name not in SKIPPED]
    if isinstance(thing, rts.Game):  # what a scenario lacks plays, saves or copies the match
        names = [name for name in names if hasattr(rts.Scenario, name) or name in ("weights", "random", "waves")]
    return names + [name for name in OPERATORS if hasattr(thing, name)]


def is_ours(result):
    return type(result).__module__.startswith("rts.api") and not isinstance(result, tuple)


def is_a_refusal(error):
    """It was raised on purpose, or else by the API's own first look at an argument; not by a rule or a kernel."""
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "rts" in Path(frame.filename).parts[-4:-1]]
    if not ours:
        return False
    if linecache.getline(ours[-1].filename, ours[-1].lineno).lstrip().startswith("raise "):
        return True
    is_a_kernels = str(error) == "index is out of bounds" or "No matching definition" in str(error)
    is_a_rules = "sim" in Path(ours[-1].filename).parts[-3:] and "unhashable" not in str(error)
    return isinstance(error, REFUSALS) and not is_a_kernels and not is_a_rules
