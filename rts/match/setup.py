"""From a scene to a world."""

from collections.abc import Collection

import numpy as np

from rts.ai.monsters.brain import MonsterBrain
from rts.ai.monsters.memory import Memory
from rts.ai.scheduler import Brain, Commander, brain_columns, mind_columns
from rts.content.report import ContentError, Problem
from rts.content.scene import Scene
from rts.ecs.component import saved_blanks
from rts.ecs.table import Table
from rts.kernels.codes import ATTACK_MOVE, GIVEN
from rts.kernels.jit import compile_kernels
from rts.modes.stage import Stage
from rts.modes.waves.checking import wave_problems
from rts.modes.waves.director import Director
from rts.sim import commands, placing, spawning, vision
from rts.sim.construction import Site
from rts.sim.economy import Account
from rts.sim.jitter import jitter
from rts.sim.orders import Orders, Queued
from rts.sim.powers import leaving
from rts.sim.powers.displacement import Brush, Shove
from rts.sim.powers.effect import Pending
from rts.sim.powers.holding import Skill, Stack
from rts.sim.powers.states import Condition
from rts.sim.projectiles import Projectile
from rts.sim.stats import Strength
from rts.sim.story import Enlisted
from rts.sim.world import World


class MatchWorld(World):
    """An empty world with a table for everything in the scene, and the minds that play in it."""

    def __init__(self, scene: Scene, seed: int, humans: Collection[str]) -> None:
        compile_kernels()
        super().__init__(scene, seed, _tables(scene))
        self.humans = [seat.name for seat in scene.players if seat.name in humans]
        self.brains = [(MonsterBrain if mind.plan else Brain)(self, n) for n, mind in enumerate(self.catalog.brains)]
        self.commanders = {
            seat.name: Commander(self, seat.commander, player)
            for player, seat in enumerate(scene.players)
            if seat.commander and seat.name not in humans
        }
        self.director = Director(self, scene.plot.director) if scene.plot.director else None
        self.stage = Stage(self)


def populate(world: MatchWorld) -> None:
    """Place the scene's units. Buildings go first, so that the rest are packed round them."""
    scene, names = world.scene, [seat.name for seat in world.scene.players]
    for placement in sorted(scene.placements, key=lambda placement: not scene.prefabs[placement.prefab].building):
        player = names.index(placement.player) if placement.player is not None else world.neutral
        kind, at = world.catalog.kind(placement.prefab), np.array(placement.at)
        if (
            placement.player
            and not scene.prefabs[placement.prefab].building
            and not world.terrain.open[_tile(world, at)]
        ):
            at = _doorstep(world, at)
        try:
            rows = spawning.spawn(world, kind, player, placement.count, at, placement.tag)
        except placing.NoRoomError as error:
            raise ContentError(
                [Problem(str(scene.path), "units", f"cannot place {placement.prefab!r}: {error}")]
            ) from None
        if scene.keys.jitter:
            jitter(world, rows, scene.keys.jitter)
        if placement.attack_move:
            goal = placing.on_map(world, placement.attack_move)
            commands.walk(world, world.units.handle[rows], ATTACK_MOVE, goal, GIVEN, False, None, None, False)
    for brain in world.brains:
        if isinstance(brain, MonsterBrain):
            brain.wake()
    vision.look(world)
    world.stage.set()
    if scene.plot.waves and (problems := list(dict.fromkeys(wave_problems(world)))):
        raise ContentError(problems)


def _tile(world: World, at: np.ndarray) -> tuple[int, int]:
    x, y = placing.on_map(world, at)
    return int(y), int(x)


def _doorstep(world: World, at: np.ndarray) -> np.ndarray:
    """Units placed on a building stand at its side that faces away from the map's middle, in every seat alike."""
    outward = at - np.array(world.terrain.bare.shape[::-1]) / 2
    return at + outward / max(np.abs(outward).max(), 1.0) * (0.25, 0.125)


def _tables(scene: Scene) -> dict[str, Table]:
    units = saved_blanks(Orders, "order_") | brain_columns(scene.brains) | saved_blanks(Enlisted)
    units |= saved_blanks(Condition) | saved_blanks(Strength) | saved_blanks(Memory, "mind_")
    units |= saved_blanks(spawning.Origin)
    scripts: list[str] = []
    for component in scene.registry.components.values():
        units |= component.blanks()
        scripts += [] if component.__module__.startswith("rts.") else component.blanks()
    minds = [*(seat.commander for seat in scene.players), scene.plot.director]
    players = saved_blanks(Account) | mind_columns(filter(None, minds))
    players["researched"] = np.zeros(len(scene.research), bool)
    others = {"queued": Queued, "projectiles": Projectile, "sites": Site, "memories": vision.Memory}
    others |= {"skills": Skill, "buffs": Stack, "pending": Pending, "shoves": Shove, "brushes": Brush}
    fallen = saved_blanks(leaving.Fallen) | leaving.lasting(units, scripts)
    return {"units": Table(units), "players": Table(players), "fallen": Table(fallen)} | {
        name: Table(saved_blanks(cls)) for name, cls in others.items()
    }
