"""The state of a match. It only stores: the rules are the functions in the files beside this one."""

from __future__ import annotations

from itertools import starmap
from typing import TYPE_CHECKING, Any

import numpy as np

from rts.content.scene import Scene
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import Cache
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array, Table
from rts.engine.jit.arrays import Ints
from rts.engine.jit.columns import AppendBuffer, Columns
from rts.engine.threads import MOST_THREADS, usable_cores
from rts.sim.abilities.catalog import AbilityCatalog
from rts.sim.combat.kernels.hits import HitRows
from rts.sim.combat.kernels.weapons import Shots
from rts.sim.core.catalog import Catalog
from rts.sim.core.command_record import CommandRecord, StoredCommand
from rts.sim.core.commander_state import Budget, CommanderState
from rts.sim.core.event_buffer import EventBuffer
from rts.sim.core.hooks import Hooks
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.core.mission_state import MissionState
from rts.sim.core.result import CommandResult
from rts.sim.movement.terrain import Terrain
from rts.sim.vision.kernels.sight import Changes
from rts.sim.vision.obstacles import clear_tiles, empty_viewsheds, obstacles_of
from rts.sim.waves.state import WaveState
from rts.spatial import index_named

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Mapping

NO_ROWS = np.zeros(0, np.int64)
UNITS_A_THREAD = 2000
"""Work on fewer units than this does not pay for handing it to another thread."""


class RowScratch(Columns):
    """For a kernel to list some units in, which its caller then deals with at once."""

    rows: Ints
    others: Ints


class State(Schema):
    """The items of its lists are never changed in place, so forks share them."""

    tick: int = saved(0, "how many ticks have been played")
    units: Table = saved(None)
    players: Table = saved(None, "a row a player, and a last one for the nobody who owns the resources")
    queued: Table = saved(None, "orders that wait their turn")
    projectiles: Table = saved(None)
    sites: Table = saved(None, "buildings that are paid for, and that a worker is on its way to")
    stumps: Table = saved(None, "the trees that have been felled")
    memories: Table = saved(None, "what each team last saw of things that do not move")
    uses_abilities: bool = saved(False, "there has been an ability, a buff, a shove, a hero or a bounty")
    skills: Table = saved(None, "each unit's abilities")
    buffs: Table = saved(None, "a row for each stack")
    pending: Table = saved(None, "effects that wait or fly")
    shoves: Table = saved(None, "forced movements")
    brushes: Table = saved(None, "whom those have met")
    off_map: Table = saved(None, "units that are to come back, such as fallen heroes")
    map_changes: list[tuple[Array, Array | None]] = saved([], "units about to leave the map, or to return at a point")
    stat_factors: Table = saved(None, "the lasting factors of units that have been strengthened, a column a stat")
    damage_log: list[tuple[int, Array, Array]] = saved([], "the last seconds' damage: tick, victims and sources")
    deferred_hits: list[tuple[Array, ...]] = saved([], "from scripts' hooks: victims, amounts, kinds, sources, owners")
    deferred_kills: list[Array] = saved([], "from scripts' hooks: handles")
    removals: list[Array] = saved([], "the handles of units that are about to be removed without dying")
    brief_stacks: list[tuple[str, Array, Array]] = saved([], "buffs that lapsed soon: name, holders and first ticks")
    visible: Array = saved(None, "one bit a tile for each team")
    explored: Array = saved(None)
    is_concealing: bool = saved(False, "there is no fog, but a cloak hid a unit when sight was last worked out")
    public_handles: Array | None = saved(None, "by birth; see `rts.sim.core.public_handles`")
    tags: list[str] = saved([""], "the names behind the `tag` column")
    events: EventBuffer = saved([], "what has happened since the last tick ended")
    past_events: EventBuffer = saved([], "what happened in the last tick")
    movement_asleep: bool = saved(False, "no body moved in the last tick, and none has reason to")
    last_activity: int = saved(0, "the tick of the latest damage, new unit or outside command")
    draws: int = saved(0, "how many random draws scripts have made")
    outcome: str | None = saved(None, "how the match ended")
    winner: str | None = saved(None)
    command_queue: list[StoredCommand] = saved([], "commands that wait for a later tick, the soonest first")


class World(State):
    """Saved state, the scene that it is a match of, and caches that follow from those two."""

    def __init__(self, scene: Scene, seed: int, tables: Mapping[str, Table], original: World | None = None) -> None:
        """The tables are empty, or else copies of those of an `original`, which is a world of the same scene."""
        self._journals = EventBuffer(), EventBuffer()
        super().__init__(**tables, events=self._journals[0], past_events=self._journals[1])
        self.scene = scene
        self.seed = seed
        self.columns = self.units.view(UnitColumns)  # as kernels take them
        self.catalog: Catalog = original.catalog if original else Catalog(scene)
        self.ability_catalog: AbilityCatalog = original.ability_catalog if original else AbilityCatalog(scene)
        self.tables = tables
        self.hooks = Hooks()
        self.lasting_columns: list[str] = []  # the units' columns that survive death
        self.humans: list[str] = []  # the seats that people play
        self.mission = MissionState()  # these two are saved in a section of their own
        self.waves = WaveState()
        self.commander_states: dict[int, CommanderState] = {}  # by player; saved with the commanders' behaviours
        self.threads: int = original.threads if original else min(usable_cores(), MOST_THREADS)
        self.fewest_for_threads = 2 * UNITS_A_THREAD
        self.is_dry_run = False  # the scripts are having a dry run
        self.terrain: Terrain = original.terrain.copy() if original else Terrain(scene.layout.open)
        self.obstacles: Array = original.obstacles.copy() if original else obstacles_of(scene)
        self.viewsheds = empty_viewsheds(self.obstacles)
        self.index = index_named(scene.keys.index)

        self.teams = list(dict.fromkeys(player.team for player in scene.players))
        self.team_of = np.array([*(self.teams.index(player.team) for player in scene.players), len(self.teams)])
        self.neutral = len(scene.players)
        if not original:
            self._seat_players()
        fogged = len(self.teams) if scene.keys.fog else 0
        self.visible = np.zeros((fogged, scene.layout.height, -(-scene.layout.width // 64)), np.int64)
        self.explored = self.visible.copy()
        # Scratch for working out lines of sight. See `rts.sim.vision.kernels.sight`.
        self.visible_sky = self.visible[: fogged if scene.keys.line_of_sight else 0].copy()
        self.beams = np.empty((2, scene.layout.width + 2, 2))
        self.public_handles = np.array([NOBODY], np.int64)
        self.taken_handles: dict[int, int] = {}  # `public_handles`, to look up; a birth fills it if it is empty

        # These are empty, or at rest, whenever a snapshot is taken.
        self.hits = AppendBuffer(HitRows)
        self.doomed: list[Array] = []
        self.is_erasing = False  # the units that are being removed are not dying
        self.in_tick = False
        self.thought_at = -1  # the latest tick whose brains have run
        self.errors: list[Exception] = []  # from users' code in this tick
        self.budget: Budget | None = None  # that of the commander who is thinking
        self.scoring: str | None = None  # the behaviour whose weight is being read
        self.think_cache: dict[object, Any] = {}  # what has been read meanwhile, while nothing can change

        self.on_command: Callable[[CommandRecord], object] | None = None
        self.command_delay = 0  # commands that are given between ticks are queued for this many ticks later
        self.send_command: Callable[[CommandRecord], CommandResult] | None = None  # if set, it gets them instead
        self.replaced_at: int | None = None  # the tick at which a reload made a new game of this one
        self.command_count = 0  # goes up with each command that is accepted
        self.fog_version = 0  # goes up whenever what the teams see may have changed
        self.position_version = 0  # and this, whenever a body may have moved
        self.shots = self.units.scratch(Shots)
        self.changes, self.row_scratch = self.units.scratch(Changes), self.units.scratch(RowScratch)
        self.economy_version = 0  # and this, whenever a production queue or a building site changes
        self.buff_timer_version = 0  # and this, whenever the time at which a buff ends or pulses changes
        self.cache: Cache = {}  # see `rts.engine.ecs.cache`
        self._scratch: dict[Hashable, Array] = {}
        if original:
            self._copy_fields(original)

    def _copy_fields(self, original: World) -> None:
        for name in self.saved_fields():
            value = getattr(original, name)
            if isinstance(value, (list, np.ndarray)):
                setattr(self, name, value.copy())
            elif not isinstance(value, Table):
                setattr(self, name, value)
        self._refill_journals()

    def _seat_players(self) -> None:
        self.players.add(len(self.team_of))
        for seat, player in enumerate(self.scene.players):
            stock = self.catalog.amounts_of(player)
            self.players.credits[seat] = stock[0]
            self.players.resources[seat] = stock[1:]

    @property
    def time(self) -> float:
        return self.tick / TICK_RATE

    @property
    def is_replaced(self) -> bool:
        """A reload has made a new game of this one. To play this one on all the same makes it a game of its own."""
        return self.replaced_at == self.tick and not self.in_tick

    @property
    def next_brain_tick(self) -> int:
        """The first tick whose brains will see what happens now."""
        return self.tick + (self.thought_at == self.tick)

    def bring_in_abilities(self) -> None:
        """From now on the match `uses_abilities`, so the systems that need them wake."""
        if not self.uses_abilities:
            self.uses_abilities = True
            self.wake_systems()

    def wake_systems(self) -> None:
        """Those that are dormant look again for work. See `rts.sim.core.dormancy`."""
        self.units.invalidate()

    def threads_for(self, units: int) -> int:
        """How many threads should share some work on so many units."""
        return 1 if units < self.fewest_for_threads else min(self.threads, units // UNITS_A_THREAD)

    def rebuild_caches(self) -> None:
        """Make everything that is not saved agree with the state, after that has been replaced."""
        self.units.reserve_slots(self.off_map.unit)
        buildings = self.units.having("half_extent")
        if self.terrain.static_walkable is not self.scene.layout.open:  # trees had fallen
            self.obstacles[:] = obstacles_of(self.scene)
        self.terrain = Terrain(self.scene.layout.open)
        self.clear_stumps(self.stumps.position)
        self.terrain.stamp_footprints(self.units.position[buildings], self.units.half_extent[buildings], +1)
        self._refill_journals()
        self._forget_the_old_state()

    def return_to(self, original: World) -> bool:
        """Copy the fields of the world that this one was forked from. Where a new fork is quicker, return False."""
        tables = [(table, original.tables[name]) for name, table in self.tables.items()]
        if self.terrain.version != original.terrain.version or not all(starmap(Table.can_copy_from, tables)):
            return False
        for table, other in tables:
            table.copy_from(other)
        self._copy_fields(original)
        self._forget_the_old_state()
        return True

    def _forget_the_old_state(self) -> None:
        self.hits.size = 0
        self.doomed = []
        self.errors = []
        self.in_tick = False
        self.scoring = None
        self.thought_at = -1
        for state in self.commander_states.values():
            state.rebuild_caches()
        self.taken_handles.clear()
        self.units.invalidate()
        self.fog_version += 1
        self.economy_version += 1

    def _refill_journals(self) -> None:
        """Put the events, which may be lists or another world's, into this one's own buffers."""
        self.events, self.past_events = map(EventBuffer.refilled, self._journals, ([*self.events], [*self.past_events]))

    def clear_stumps(self, points: Array) -> None:
        """Make the caches of the ground agree that the trees at these points are gone."""
        columns, rows = self.scene.layout.trees_at(points)
        self.terrain.open_tiles(columns, rows)
        clear_tiles(self.obstacles, columns, rows)
        self.viewsheds.keys[:] = 0

    def scratch(self, name: Hashable, size: int) -> Array:
        """A buffer of whole numbers for a kernel to write to, reused from tick to tick."""
        buffer = self._scratch.get(name)
        if buffer is None or len(buffer) < size:
            buffer = self._scratch[name] = np.empty(2 * size, np.int64)
        return buffer
