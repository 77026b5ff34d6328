"""The scripts' part of the tick: clear the spent waves, run each script, and note who has waves to come."""

from collections.abc import Callable

import numpy as np

from rts.api.scenario import Scenario
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import SLOT_BITS
from rts.modes.scripts import replies, wait_conditions
from rts.modes.scripts.runner import Runner
from rts.modes.waves import breaching
from rts.modes.waves.runner import DataWaves
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import World
from rts.sim.waves import wave_members, waves

DATA_WAVES = "[[waves]]"
ONE_WAVE = 3 * TICK_RATE
"""A script's spawns are one wave for as long as they come less than this many ticks apart."""
LONGEST_WAVE = 30 * TICK_RATE
"""A steady trickle is cut into waves of this length."""


class ScriptHost:
    def __init__(self, world: World) -> None:
        self._world = world
        self.game = Scenario(world)
        mission = world.scene.mission
        self._wave_scripts = [DataWaves()] if mission.waves else []
        self._data = [Runner(DATA_WAVES, script, self.game) for script in self._wave_scripts]
        self._own = [Runner(part.name, part.make(), self.game) for part in mission.scripts]
        self.runners = self._data + self._own
        self.data_waves = next(iter(self._wave_scripts), None)

    def set(self) -> None:
        """Before the first tick, see who defends, and which sides are there only for scripts to fill."""
        world = self._world
        seats = self._world.scene.players
        attackers = {wave.player for wave in world.scene.mission.waves}
        placed = set(world.units.owner.tolist())
        ranks = [(s.name not in attackers, s.is_human, bool(s.commander), n in placed) for n, s in enumerate(seats)]
        world.waves.defender = ranks.index(max(ranks)) if ranks else -1
        world.waves.scripted = [n for n in self.attackers() if n not in placed and seats[n].name not in attackers]

    def attackers(self) -> list[int]:
        """The players that have no commander, and that are against the defender."""
        world = self._world
        defending = world.team_of[world.waves.defender]
        return [n for n, seat in enumerate(world.scene.players) if not seat.commander and world.team_of[n] != defending]

    def run(self, besides: Callable[[], object] = bool) -> None:
        """`besides` is called with the scripts' steps, so that what it makes them spawn counts as a wave too."""
        world = self._world
        if world.waves.unnamed:
            self._close_unnamed()
        waves.clear_finished_waves(world)
        for runner in self._data:
            runner.run()
        births = world.units.births
        for runner in self._own:
            runner.run()
        if world.mission.replies or world.mission.choices:
            replies.run_replies(world, self._own)
        besides()
        if world.units.births > births:
            self._count_as_waves(births)
        if world.waves.open_waves and world.tick % TICK_RATE == 0 and not world.is_dry_run:
            self._open_ways()

    def reloaded(self) -> None:
        """Fit what was saved to scripts that have been edited. A `ValueError` says why it does not fit."""
        for runner in self.runners:
            runner.reloaded()
        replies.fit_to_reload(self._world, self._own)

    def wake(self) -> None:
        """After a dry run, have the data waves work their times out afresh."""
        for runner in self._data:
            runner.reloaded()

    def has_more_for(self, team: int) -> bool:
        """Whether a team has waves out or to come, or is a script's to fill and that waits for more than a defeat."""
        world = self._world
        for wave in world.waves.open_waves.values():
            if world.team_of.item(wave["player"]) == team:
                return True
        if team in _teams_to_come(world, self):
            return True
        if not any(world.team_of.item(player) == team for player in world.waves.scripted):
            return False
        if replies.awaits_player(world):
            return True
        waits = (wait for runner in self._own for thread in runner.threads for wait in thread)
        if not all(wait_conditions.is_for_defeat(wait, world) for wait in waits):
            return True
        return bool(self._own and world.events.of_kind("wave_cleared"))  # a handler is yet to hear

    def is_counting_down(self) -> bool:
        """Whether a wave is to come at a set time."""
        return bool((upcoming := self._world.waves.upcoming) and (upcoming["time"] or 0) > self._world.time)

    def _count_as_waves(self, births: int) -> None:
        world = self._world
        units = self._world.units
        rows = units.spawn_order[units.handle[units.spawn_order] >> SLOT_BITS >= births]
        rows = rows[units.navigation_speed[rows] > 0]
        for player in np.intersect1d(units.owner[rows], self.attackers()).tolist():
            world.waves.scripted = sorted({*world.waves.scripted, player})
            unnamed = world.waves.unnamed
            if not len(theirs := rows[(units.owner[rows] == player) & (units.wave[rows] == 0)]):
                continue
            if player not in unnamed:
                unnamed[player] = waves.begin_wave(world, SCENARIO, player, "", "", units.position[theirs[0]])
            waves.enlist(world, SCENARIO, units.handle[theirs], unnamed[player])

    def _open_ways(self) -> None:
        """Scripts' waves break through buildings too. The data waves see to their own."""
        world = self._world
        steered = [number for script in self._wave_scripts for number in script.live]
        if len(world.waves.open_waves) > len(steered):
            rows = wave_members.members(world)
            breaching.open_ways(world, rows[~np.isin(world.units.wave[rows], steered)])

    def _close_unnamed(self) -> None:
        world = self._world
        for player, number in list(world.waves.unnamed.items()):
            wave = world.waves.open_waves.get(number)
            is_over = wave is None or world.tick >= min(wave["tick"] + ONE_WAVE, wave["began"] + LONGEST_WAVE)
            if is_over or not len(wave_members.members(world, number)):
                del world.waves.unnamed[player]
                if wave:
                    waves.close_wave(world, SCENARIO, number)


@cached("units.version")
def _teams_to_come(world: World, host: ScriptHost) -> set[int]:
    return {team for script in host._wave_scripts for team in script.teams_to_come(host.game)}
