"""Many episodes in one match, each in a pen of its own, so that they share the cost of the tick's calls.

An episode begins as an ordinary match, whose units are then copied into the pen. It goes as it would have gone there,
but for rounding, which depends on a pen's place. So this is only for battles in which nothing depends on the whole
match: see `can_share_a_match`.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rts.ai.policies.unit_controls import whole_map
from rts.content.scene_keys import SceneConfig
from rts.content.tile_map import BRUSH_LETTER, TileMap
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array, Table
from rts.envs.kernels import steps
from rts.envs.task import Task
from rts.envs.unit_task import Battle, UnitRules, UnitTask
from rts.match.game import Game
from rts.match.loading import begin
from rts.match.tick import CYCLE
from rts.sim.combat.attack import scan_cadence
from rts.sim.core import nearby
from rts.sim.core.world import World

_PLAIN_COMPONENTS = {"body", "look", "health", "navigation", "vision", "attack", "cost", "supply"}
_POINT_COLUMNS = ("position", "navigation_home", "order_point", "order_group_goal")
_MOST_UNITS = 128  # in a battle; a larger one gains little
_LONGEST_SIDE = 96  # of a pen with its walls, in tiles
_PENS_ACROSS = 4  # with more, the match would outgrow the processor's cache
_ALIGNMENT = 5  # tiles; so each pen lies alike in the cells that bodies are sorted into


def can_share_a_match(rules: UnitRules) -> bool:
    """Whether the battle is small and on open ground, and its units only walk and shoot, with no mind and no script."""
    world = rules.starts.opening.world
    return not rules.replays.is_on and _is_plain_scene(rules) and _has_plain_units(world) and _keeps_time(rules)


def _is_plain_scene(rules: UnitRules) -> bool:
    world = rules.starts.opening.world
    scene = world.scene
    keys = scene.keys
    has_minds = rules.starts.depends_on_seed or scene.registry.systems or world.commanders or world.director
    has_own_rules = keys.fog or keys.line_of_sight or keys.mazing or keys.lives is not None or keys.victory != "units"
    is_open = bool(scene.layout.open.all()) and ord(BRUSH_LETTER) not in scene.layout.tiles
    return is_open and len(world.teams) > 1 and not (has_minds or has_own_rules)


def _has_plain_units(world: World) -> bool:
    units = world.units
    if len(units) > _MOST_UNITS or _pitch(world) > _LONGEST_SIDE or world.uses_abilities or len(world.queued):
        return False
    if units.mind_brain.any() or units.flying.any() or (units.owner == world.neutral).any():
        return False
    prefabs = [world.catalog.prefabs[kind] for kind in set(units.kind.tolist())]
    has_missiles = any(prefab.attack and prefab.attack.projectile_speed for prefab in prefabs)
    return not has_missiles and all(prefab.parts.keys() <= _PLAIN_COMPONENTS for prefab in prefabs)


def _keeps_time(rules: UnitRules) -> bool:
    """Whether every step starts at the same point of each of the match's cycles, and none reaches a stalemate."""
    world = rules.starts.opening.world
    scans = [seconds * TICK_RATE for seconds in scan_cadence(world).intervals]
    is_in_step = world.tick == 0 and rules.step_ticks % CYCLE == 0 and all(CYCLE % ticks == 0 for ticks in scans)
    return is_in_step and not 0 < world.scene.keys.stalemate <= rules.max_steps * rules.step_seconds


def _pitch(world: World) -> int:
    """From one pen's corner to the next. The wall between them is too thick to see, shoot or splash across."""
    outer_radii, _, reaches = nearby.extents(world)
    wall = reaches.max() + world.units.attack_splash.max() + 2 * outer_radii.max()
    return math.ceil((max(world.terrain.width, world.terrain.height) + wall) / _ALIGNMENT) * _ALIGNMENT


def make_pens(rules: UnitRules, battles: int) -> list["Pens"]:
    """As few matches as will hold the battles, evenly filled."""
    matches = math.ceil(battles / _PENS_ACROSS**2)
    return [Pens(rules, len(share)) for share in np.array_split(range(battles), matches)]


class Pens:
    """One match with no end, and a task for each of its pens."""

    def __init__(self, rules: UnitRules, count: int) -> None:
        opening = rules.starts.opening.world
        across = math.ceil(math.sqrt(count))
        pitch = _pitch(opening)
        self.game = _empty_match(opening, across, pitch)
        self._rules = rules
        corners = pitch * np.array([(pen % across, pen // across) for pen in range(count)], float)
        self._arenas = [whole_map(opening)._replace(corner=corner) for corner in corners]
        self._start = rules.starts.opening.fork()  # the ordinary match in which each episode begins
        self._columns = _columns_in_use(opening.units)
        self._owners = opening.units.owner[opening.units.spawn_order].astype(np.int64)
        self._handles = np.full((count, len(self._owners)), NOBODY)  # by pen, its starting units, oldest first
        self._losses = np.zeros((count, len(opening.players)), np.int64)
        self._teams_left = np.zeros(count, np.int64)  # a bit for each
        self.tasks = [PennedTask(rules, self, pen) for pen in range(count)]

    def fill(self, pen: int, seed: int) -> Array:
        """Clear a pen, and copy into it the units that a match with this seed starts with. Return their handles."""
        world = self.game.world
        while world.tick % CYCLE:  # a step was interrupted
            self.game.step()
        self._rules.starts.reseed(self._start, seed)
        source = self._start.world.units
        columns = {name: source[name][source.spawn_order] for name in self._columns}
        for name in _POINT_COLUMNS:
            columns[name] += self._arenas[pen].corner
        units = world.units
        units.remove(units.live_rows(self._handles[pen]))
        rows = units.add(len(source), **columns)
        self._handles[pen] = units.handle[rows]
        world.movement_asleep = False
        world.position_version += 1
        self._count_survivors()
        return self._handles[pen]

    def battle(self, pen: int) -> Battle:
        world = self.game.world
        left = self._teams_left.item(pen)
        winner = world.teams[left.bit_length() - 1] if left.bit_count() == 1 else None
        rows = world.units.live_rows(self._handles[pen])
        return Battle(self._arenas[pen], rows, self._losses[pen], left.bit_count() < 2, winner)

    def step(self, actions: Mapping[Task, Array]) -> None:
        """Play a step of each task here that has actions. A battle that is decided is observed at that very tick."""
        game = self.game
        units = game.world.units
        playing = {pen: task for pen, task in enumerate(self.tasks) if task in actions}
        for task in playing.values():
            task.start_step(actions[task])
        for _ in range(self._rules.step_ticks):
            size = units.size
            game.step()
            if units.size != size and self._count_survivors():
                left = self._teams_left.tolist()
                for pen in [pen for pen in playing if left[pen].bit_count() < 2]:
                    playing.pop(pen).finish_early()
        for task in playing.values():
            task.finish_step()

    def _count_survivors(self) -> bool:
        """Return whether any battle is decided."""
        world = self.game.world
        return steps.count_survivors(world.columns, self._handles, self._owners, self._losses, self._teams_left)


class PennedTask(UnitTask):
    """Its `Pens` play its steps."""

    def __init__(self, rules: UnitRules, pens: Pens, pen: int) -> None:
        super().__init__(rules)
        self._pens = pens
        self._pen = pen
        opening = rules.starts.opening.world.units
        self._agent_places = opening.handle[opening.spawn_order].searchsorted(self._handles)
        self._last_state: Array | None = None

    def finish_early(self) -> None:
        """Its units walk on until the others' step is over, so their state is kept as it is now."""
        self.finish_step()
        self._last_state = self.state()

    def state(self) -> Array:
        return super().state() if self._last_state is None else self._last_state

    def _new_match(self, seed: int) -> Game:
        self._last_state = None
        self._handles = self._pens.fill(self._pen, seed)[self._agent_places]
        return self._pens.game

    def _begin(self, game: Game) -> None:
        self._observe(game)

    def _battle(self, world: World) -> Battle:
        return self._pens.battle(self._pen)


def _empty_match(opening: World, across: int, pitch: int) -> Game:
    scene = opening.scene
    pen = np.full((pitch, pitch), ord("W"))
    pen[: scene.layout.height, : scene.layout.width] = scene.layout.tiles
    settings = {name: getattr(scene.keys, name) for name in SceneConfig.settings()}
    keys = SceneConfig(**settings | {"victory": "none", "index": "grid"})
    return begin(replace(scene, keys=keys, layout=TileMap(np.tile(pen, (across, across))), placements=()), 0, False)


def _columns_in_use(units: Table) -> list[str]:
    """Those that a copy of these units has to be given."""
    used = [name for name, default in units.defaults.items() if name != "handle" and np.any(units[name][:] != default)]
    return list(dict.fromkeys([*_POINT_COLUMNS, *used]))
