"""Equal-cost fights between mixes of a scene's units: which armies beat which, credit for credit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rts.ai.commanders.forces import is_soldier
from rts.content.diagnostics import unknown
from rts.content.finding import find_scene
from rts.content.scene import Scene, load_scene
from rts.content.tech_tree import TechTree
from rts.engine.ecs.table import Array
from rts.lab.batch.jobs import BatchError
from rts.lab.batch.runner import check_size
from rts.lab.staged_fights import MOST_A_SIDE, Fight, play
from rts.match.registry import BUILT_IN

Mix = Mapping[str, float]
"""Each prefab's share of an army's price."""

_HEALERS_SHARE = 0.2
_BUDGET_SPREAD = 0.3  # a fight's budget is within this share of the one asked for
_BUDGETS_TRIED = 200
_FAIR = 0.02  # the share by which two armies' prices may differ


@dataclass(frozen=True)
class Balance:
    """The outcome of every mix against every other."""

    mixes: list[str]
    fights: int
    """For each pair."""
    scores: Array
    """(mixes, mixes): the share of their fights that the first won. A draw is half a win, and the diagonal is 0.5."""
    margins: Array
    """The mean share of its price that the first had left, less the share that the second had."""
    price_gap: float
    """The largest share by which the prices of two armies in a fight differed."""

    def __repr__(self) -> str:
        return f"<Balance: {len(self.mixes)} mixes>"

    def _repr_html_(self) -> str:
        from rts.notebook.reports import balance_html

        return balance_html(self)

    @property
    def beats(self) -> Array:
        """(mixes, mixes): whether the first won most of their fights or, where they won as many, had more left."""
        return np.where(self.scores == 0.5, self.margins > 0, self.scores > 0.5)

    def table(self) -> list[dict[str, object]]:
        """A row for each mix, the strongest first."""
        others = len(self.mixes) - 1
        beats = self.beats.sum(axis=1) / others
        won = (self.scores.sum(axis=1) - 0.5) / others
        margins = self.margins + np.diag(np.full(len(self.mixes), np.nan))
        return [
            {
                "mix": self.mixes[mix],
                "beats": float(beats[mix]),
                "fights_won": float(won[mix]),
                "best_against": self.mixes[np.nanargmax(margins[mix])],
                "worst_against": self.mixes[np.nanargmin(margins[mix])],
            }
            for mix in np.lexsort((-won, -beats))
        ]

    def as_data(self) -> dict[str, object]:
        matrices = {"scores": self.scores.tolist(), "margins": self.margins.tolist()}
        return {
            "mixes": self.mixes,
            "fights": self.fights,
            "price_gap": self.price_gap,
            "table": self.table(),
            **matrices,
        }


def balance(
    scene: str = "skirmish",
    mixes: Sequence[Mix] = (),
    *,
    factions: Sequence[str] = (),
    pairs: bool = True,
    budget: float = 1500.0,
    fights: int = 3,
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Balance:
    """Play every mix against every other. With no `mixes`, they are the factions' fighters, alone and in pairs."""
    loaded = load_scene(find_scene(scene), BUILT_IN, seed, overrides)
    for faction in factions:
        if faction not in loaded.factions:
            raise BatchError(unknown("faction", faction, loaded.factions))
    trees = _trees(loaded, ())
    prices = _prices(loaded, trees)
    if not mixes:
        mixes = [mix for tree in _trees(loaded, factions) for mix in _usual_mixes(tree, prices, pairs)]
    named = {_name(mix): mix for mix in map(_Checker(loaded, prices, budget), mixes)}
    if len(named) < 2:
        raise BatchError("it takes two different mixes to fight; name them, as in --mix ranger --mix tank:4+medic")
    check_size(fights * len(named) * (len(named) - 1) // 2)
    armies = list(named.values())
    pairings = list(combinations(range(len(armies)), 2)) * fights
    random = np.random.default_rng(seed)
    buyer = _Buyer(loaded, trees, prices, budget)
    planned = [buyer.fight(armies[a], armies[b], random) for a, b in pairings]
    left = play(loaded, planned, prices, seed, progress).worth
    lead = left[:, 0] - left[:, 1]
    wins = np.zeros((len(armies), len(armies)))
    margins = np.zeros_like(wins)
    first, second = np.transpose(pairings)
    np.add.at(wins, (first, second), np.sign(lead))
    np.add.at(margins, (first, second), lead)
    worths = np.array([[sum(prices[name] * n for name, n in army.items()) for army in fight] for fight in planned])
    gap = float((np.ptp(worths, axis=1) / worths.max(axis=1)).max())
    return Balance(list(named), fights, 0.5 + (wins - wins.T) / (2 * fights), (margins - margins.T) / fights, gap)


def parse_mix(text: str) -> Mix:
    """`tank:4+medic` spends four credits on tanks for each one on medics."""
    mix: dict[str, float] = {}
    for part in text.replace(",", "+").split("+"):
        name, _, share = (piece.strip() for piece in part.partition(":"))
        try:
            mix[name] = mix.get(name, 0.0) + float(share or 1)
        except ValueError:
            raise BatchError(f"in the mix {text!r}, {share!r} should be a number, as in tank:4+medic:1") from None
    return mix


def _name(mix: Mix) -> str:
    least = min(mix.values())
    return "+".join(name if share == least else f"{name}:{share / least:.3g}" for name, share in mix.items())


def _trees(scene: Scene, factions: Sequence[str]) -> list[TechTree]:
    """Those of these factions. With none named, those of all, and of each player who has no faction."""
    starts = [list(scene.factions[name].opening.units) for name in factions or scene.factions]
    for player in () if factions else scene.players:
        if not player.faction:
            starts.append([placed.prefab for placed in scene.placements if placed.player == player.name])
    return [TechTree(scene.prefabs, scene.research, start) for start in starts]


def _prices(scene: Scene, trees: Sequence[TechTree]) -> dict[str, float]:
    """All that goes into each prefab: its resources added up, and what it morphs from or uses up."""
    listed = TechTree(scene.prefabs, scene.research, ()).price
    prices = {name: listed(name) for name in scene.prefabs}
    for tree in trees:
        for worker in tree.prefabs:
            for name in worker.worker.builds if worker.worker else ():
                if (building := scene.prefabs[name].building) and building.consumes:
                    prices[name] = listed(name) + listed(worker.name)
        for name, source in tree.morphs.items():
            prices[name] = listed(name) + prices[source]
    return prices


def _usual_mixes(tree: TechTree, prices: Mapping[str, float], pairs: bool) -> Iterator[Mix]:
    names = dict.fromkeys([*tree.start, *(prefab.name for prefab in tree.prefabs), *tree.morphs])
    soldiers = [name for name in sorted(names) if is_soldier(tree.all_prefabs[name]) and prices[name]]
    fighters = [name for name in soldiers if tree.all_prefabs[name].attack and tree.all_prefabs[name].health]
    yield from ({name: 1.0} for name in fighters)
    if pairs:
        yield from ({first: 1.0, second: 1.0} for first, second in combinations(fighters, 2))
        for healer in (name for name in soldiers if not tree.all_prefabs[name].attack):
            yield from ({name: 1 - _HEALERS_SHARE, healer: _HEALERS_SHARE} for name in fighters)


@dataclass(frozen=True)
class _Checker:
    scene: Scene
    prices: Mapping[str, float]
    budget: float

    def __call__(self, mix: Mix) -> Mix:
        """The mix, with shares that add up to 1."""
        if not 0 < self.budget < np.inf:
            raise BatchError(f"the budget should be a number above 0, not {self.budget:g}")
        if not mix or not all(0 < share < np.inf for share in mix.values()):
            raise BatchError("a mix needs at least one prefab, and each needs a share above 0")
        total = sum(mix.values())
        for name in mix:
            if name not in self.scene.prefabs:
                raise BatchError(unknown("prefab", name, self.scene.prefabs))
            if not self.prices[name] or not self.scene.prefabs[name].health:
                raise BatchError(f"{name!r} needs a `cost` and `health`, to be bought and to be beaten")
        if sum(self.budget * share / total / self.prices[name] for name, share in mix.items()) > MOST_A_SIDE:
            raise BatchError(f"{self.budget:g} buys over {MOST_A_SIDE} of {_name(mix)}; lower the budget")
        return {name: share / total for name, share in mix.items()}


class _Buyer:
    """Turns two mixes into two armies of one price."""

    def __init__(self, scene: Scene, trees: Sequence[TechTree], prices: Mapping[str, float], budget: float) -> None:
        self._prices = prices
        self._budget = budget
        self._cloaked = {name for name, prefab in scene.prefabs.items() if "cloak" in prefab.parts}
        self._detecting = {name for name, prefab in scene.prefabs.items() if "detector" in prefab.parts}
        self._detectors: dict[str, str] = {}  # by prefab: the cheapest that its faction has, and that can move
        for tree in trees:
            own = [prefab.name for prefab in tree.prefabs if prefab.name in self._detecting and prefab.navigation]
            if own:
                self._detectors |= dict.fromkeys([*tree.names, *tree.morphs], min(own, key=tree.price))

    def fight(self, one: Mix, other: Mix, random: np.random.Generator) -> Fight:
        """Units come whole, so it draws budgets until one buys both sides the same worth, or as near as can be."""
        budgets = self._budget * random.uniform(1 - _BUDGET_SPREAD, 1 + _BUDGET_SPREAD, _BUDGETS_TRIED)
        sides = self._counts(one, other, budgets), self._counts(other, one, budgets)
        worths = np.array([sum(self._prices[name] * counts for name, counts in side.items()) for side in sides])
        best = np.maximum(np.ptp(worths, axis=0) / worths.max(axis=0), _FAIR).argmin()
        return Fight(*({name: int(counts[best]) for name, counts in side.items()} for side in sides))

    def _counts(self, mix: Mix, foes: Mix, budgets: Array) -> dict[str, Array]:
        """By prefab, how many each budget buys. Against cloaks, an army with no detector first pays for one."""
        counts: dict[str, Array] = {}
        detector = self._detectors.get(next(iter(mix)))
        if detector and not self._cloaked.isdisjoint(foes) and self._detecting.isdisjoint(mix):
            counts[detector] = np.ones(len(budgets))
            budgets = budgets - self._prices[detector]
        return {
            **{name: np.maximum(np.rint(budgets * share / self._prices[name]), 1) for name, share in mix.items()},
            **counts,
        }
