"""From a scene to a world."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from functools import cache

import numpy as np

from rts.ai.commander import Commander
from rts.ai.desires import UseAbilities
from rts.ai.monsters.brain import MonsterBrain
from rts.ai.scheduler import Brain, brain_columns, mind_columns
from rts.ai.world import Brains
from rts.api.scenario import Scenario
from rts.content.diagnostics import ContentError, Diagnostic
from rts.content.placements import Outbuilding
from rts.content.registry import Registry
from rts.content.scene import Scene
from rts.engine.ecs.component import column_fields, saved_defaults, widened
from rts.engine.ecs.schema import Field, saved
from rts.engine.ecs.table import Table
from rts.engine.jit.compiler import compile_kernels
from rts.match.features import FEATURES
from rts.modes.lanes import rules as lanes
from rts.modes.scripts.script_host import ScriptHost
from rts.modes.waves.director import Director
from rts.modes.waves.validation import wave_problems
from rts.modes.world import ModeWorld
from rts.sim.core import spawn_placement, spawning, stats
from rts.sim.core.authority import SCENARIO
from rts.sim.core.features import hooks_of
from rts.sim.core.off_map import OffMap
from rts.sim.core.world import World
from rts.sim.economy import accounts, building_placement
from rts.sim.movement.jitter import jitter
from rts.sim.orders import commands as order_commands
from rts.sim.orders.kinds import ATTACK_MOVE
from rts.sim.vision import fog

_FEATURE_TABLES = {name: schema for feature in FEATURES for name, schema in feature.tables.items()}
_PLAYER_STATE = [group for feature in FEATURES for group in feature.player_state]
_LEFT_BEHIND = [pattern for feature in FEATURES for pattern in feature.left_behind]
_FIELD_DISTANCE = 7.0  # from a start to the fields of its opening
_ALSO_CARRIED = ("mind_brain", "navigation_leash")  # settings that commands can change


class MatchWorld(ModeWorld):
    """An empty world with a table for everything in the scene, and the minds that play in it."""

    def __init__(self, scene: Scene, seed: int, humans: Collection[str], original: "MatchWorld | None" = None) -> None:
        """A fork starts with copies of its original's tables, and shares what follows from the scene alone."""
        if original is None:
            compile_kernels()
            fields = declared_fields(scene.registry)
            super().__init__(scene, seed, _tables(scene, fields))
            self.features = [feature for feature in FEATURES if feature.is_used_by(scene)]
            self.lasting_columns = [name for name in self.units.defaults if _survives_death(name, fields["units"])]
        else:
            super().__init__(scene, seed, {name: table.copy() for name, table in original.tables.items()}, original)
            self.features = original.features
            self.lasting_columns = original.lasting_columns
        self.game: object = None
        self.hooks = hooks_of(self.features)
        self.humans = [seat.name for seat in scene.players if seat.name in humans]
        commanders = {
            seat.name: Commander(self, seat.commander, player)
            for player, seat in enumerate(scene.players)
            if seat.commander and seat.name not in humans
        }
        self.add_agents(Brains(len(self.catalog.brains), self._make_brain), commanders)
        director = Director(self, scene.mission.director) if scene.mission.director else None
        self.add_mission(ScriptHost(self), director)

    def _make_brain(self, number: int) -> Brain:
        return (MonsterBrain if self.catalog.brains[number].plan else Brain)(self, number)

    def __reduce__(self) -> tuple[object, ...]:
        """It is copied as part of its game, so selections and views that are copied with a game belong to the copy."""
        return getattr, (self.game, "world")


MatchWorld._declare_fields(
    MatchWorld.declared | {name: saved(None) for name in _FEATURE_TABLES if name not in MatchWorld.declared}
)


def populate(world: MatchWorld) -> None:
    """Place the scene's units. Buildings go first, so that the rest are packed round them."""
    scene = world.scene
    names = [seat.name for seat in world.scene.players]
    for placement in sorted(scene.placements, key=lambda placement: not scene.prefabs[placement.prefab].building):
        player = names.index(placement.player) if placement.player is not None else world.neutral
        kind = world.catalog.kind(placement.prefab)
        at = np.array(placement.at)
        if (
            placement.player
            and not scene.prefabs[placement.prefab].building
            and not world.terrain.open[_tile(world, at)]
        ):
            at = _doorstep(world, at)
        try:
            if isinstance(placement, Outbuilding):
                rows = np.concatenate([_spawn_outbuilding(world, kind, player, at) for _ in range(placement.count)])
            else:
                rows = spawning.spawn(world, kind, player, placement.count, at, placement.tag)
        except spawn_placement.NoRoomError as error:
            raise ContentError(
                [Diagnostic(*scene.location_of("units"), f"cannot place {placement.prefab!r}: {error}")]
            ) from None
        if scene.keys.jitter:
            jitter(world, rows, scene.keys.jitter)
        if placement.attack_move:
            goal = spawn_placement.on_map(world, placement.attack_move)
            order_commands.move(
                world,
                SCENARIO,
                world.units.handle[rows],
                ATTACK_MOVE,
                goal,
                queue=False,
                formation=None,
                facing=None,
                together=False,
            )
    for brain in world.brains:
        if isinstance(brain, MonsterBrain):
            brain.wake()
    fog.update_fog(world)
    world.script_host.set()
    if scene.mission.waves and (problems := list(dict.fromkeys(wave_problems(world)))):
        raise ContentError(problems)
    _check_heroes(world)


def _check_heroes(world: MatchWorld) -> None:
    if world.scene.placements:  # a scene that was recovered from a save has none, so its cores are not there yet
        for runner in world.script_host.runners:
            lanes.check_at_load(runner.script, Scenario(world))
    classes = {part.cls: None for brain in world.catalog.brains for part in brain.parts}
    slips = [slip for cls in classes if issubclass(cls, UseAbilities) for slip in cls.slips(world.scene.abilities)]
    if slips:
        raise ContentError([Diagnostic(*location, message) for location, message in slips])


def _spawn_outbuilding(world: World, kind: int, player: int, start: np.ndarray) -> np.ndarray:
    """A building goes beside the one at the start, and a field some way to its side, in every seat alike."""
    near = start
    if world.catalog.prefabs[kind].resource:
        x, y = start - np.array((world.terrain.width, world.terrain.height)) / 2
        sideways = np.array((-y, x)) if x or y else np.array((1.0, 0.0))
        near = spawn_placement.on_map(world, start + _FIELD_DISTANCE * sideways / np.abs(sideways).max())
    first = int(np.square(world.units.position - start).sum(axis=1).argmin())
    site = building_placement.find_site(world, building_placement.true_grid(world, player), kind, near, first)
    if site is None:
        raise spawn_placement.NoRoomError("there is no room for it near the start")
    return spawning.spawn(world, kind, player, 1, site)


def _tile(world: World, at: np.ndarray) -> tuple[int, int]:
    x, y = spawn_placement.on_map(world, at)
    return int(y), int(x)


def _doorstep(world: World, at: np.ndarray) -> np.ndarray:
    """Units placed on a building stand at its side that faces away from the map's middle, in every seat alike."""
    outward = at - np.array(world.terrain.static_walkable.shape[::-1]) / 2
    return at + outward / max(np.abs(outward).max(), 1.0) * (0.25, 0.125)


def declared_fields(registry: Registry) -> dict[str, dict[str, Field]]:
    """By table and then by column, its declaration. The columns of behaviours and of the scheduler have none."""
    units: dict[str, Field] = {}
    for group, prefix in registry.unit_state.items():
        units |= column_fields(group, prefix)
    for component in registry.components.values():
        units |= column_fields(component, component.prefix)
    off_map = column_fields(OffMap) | {name: field for name, field in units.items() if _is_carried(name, field)}
    others = {name: column_fields(cls) for name, cls in _FEATURE_TABLES.items()}
    players = {name: field for group in _PLAYER_STATE for name, field in column_fields(group).items()}
    return {"units": units, "players": players, "off_map": off_map, **others}


def _survives_death(column: str, fields: Mapping[str, Field]) -> bool:
    """A name with a dot is a behaviour's saved field."""
    return "." in column or (column in fields and bool(fields[column].survives_death))


def _is_carried(column: str, field: Field) -> bool:
    """Whether a unit takes a column off the map with it. Its other settings come from its prefab when it is back."""
    if field.survives_death:
        return True
    return bool(field.is_saved or field.stat) and not _is_left_behind(column)


@cache
def _is_left_behind(column: str) -> bool:
    return any(fnmatchcase(column, pattern) for pattern in _LEFT_BEHIND)


def _tables(scene: Scene, fields: dict[str, dict[str, Field]]) -> dict[str, Table]:
    registry = scene.registry
    units = brain_columns(scene.brains)
    for group, prefix in registry.unit_state.items():
        units |= saved_defaults(group, prefix)
    for component in registry.components.values():
        units |= component.column_defaults()
    minds = [*(seat.commander for seat in scene.players), scene.mission.director]
    players = {name: default for group in _PLAYER_STATE for name, default in saved_defaults(group).items()}
    players |= mind_columns(filter(None, minds))
    players["researched"] = np.zeros(len(scene.research), bool)
    players |= accounts.stock_columns(scene)
    declared = fields["off_map"]
    carried = {name: blank for name, blank in units.items() if name in declared or name in _ALSO_CARRIED or "." in name}
    columns = {
        "units": units,
        "players": players,
        "off_map": saved_defaults(OffMap) | carried,
        "stat_factors": stats.factor_columns(registry.stats),
        **{name: saved_defaults(cls) for name, cls in _FEATURE_TABLES.items()},
    }
    for table, declarations in fields.items():
        for name in (name for name, field in declarations.items() if field.per_resource):
            columns[table][name] = widened(columns[table][name], len(scene.resources))
    return {name: Table(defaults) for name, defaults in columns.items()}
