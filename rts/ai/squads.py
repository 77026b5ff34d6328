"""The scheduler of one commander's squads.

Squads decide one at a time. A squad's state is plain data that goes by behaviours' names, so it survives a reload, and
it is lent to a table of one row for the length of its decision.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rts.ai.curves import Scores
from rts.ai.scheduler import IDLE, Scheduler, mind_columns
from rts.api.squads import Squad
from rts.api.view import View
from rts.content.ai_config import AgentConfig
from rts.engine.ecs.table import Array, Table
from rts.sim.core.commander_state import SquadRecord
from rts.sim.core.world import World


class SquadScheduler(Scheduler):
    def __init__(self, world: World, config: AgentConfig, view: View) -> None:
        config = replace(config, parts=config.squad_parts)
        super().__init__(world, config, Table(mind_columns([config])))
        self._row = self.table.add(1)
        self._view = view
        self._for_squad = [part.setting("squad") for part in config.parts]
        self.squad = Squad(view, 0)
        """The one that is deciding."""
        self._record: SquadRecord

    def think(self) -> None:
        records = self._world.commander_states[self._view._player].squads
        for number, record in list(records.items()):
            if number in records and record["units"]:  # an earlier squad may have taken its units
                self.squad = Squad(self._view, number)
                self._record = record
                self._load(record)
                self.decide(self._row)
                self._store(record)

    def rows(self) -> Array:
        return self._row

    def handles(self, rows: Array) -> Array:
        return np.array([self.squad.number])

    @property
    def title(self) -> str:
        """The name of the squad that is deciding, even if it has just disbanded."""
        return f"squad {self.squad.number}, {self._record['name']}"

    def applies(self, index: int) -> bool:
        return self._for_squad[index] in ("", self._record["name"])

    def _load(self, record: SquadRecord) -> None:
        running = [IDLE] * len(self.channels)
        for index, name in enumerate(self.names):
            if name in record["running"]:
                running[self.channel_of[index]] = index
        self.table.mind_running[0] = running[0]
        if running[1:]:
            self.table["mind_channels"][self._row] = running[1:]
        self._ready_at()[:] = [record["ready_at"].get(name, 0.0) for name in self.names]
        self._idle_rows = None

    def _store(self, record: SquadRecord) -> None:
        record["running"] = [self.names[index] for index in self.running(self._row)[:, 0].tolist() if index != IDLE]
        ready_at = zip(self.names, self._ready_at().tolist(), strict=True)
        record["ready_at"] = {name: tick for name, tick in ready_at if tick > self._world.tick}

    def _ready_at(self) -> Array:
        side = self.table.side_tables["mind"]
        place = side.claim(self._row).item(0)
        return side.buffers["mind_ready_at"][place]

    def _worth_asking(self, rows: Array) -> Sequence[int]:
        return [index for index in self._everything if self.applies(index)]

    def _agents(self, rows: Array) -> Squad:
        return self.squad

    def _keys(self, rows: Array) -> tuple[int | Array, ...]:
        return self._view._player, self.squad.number

    def _call(self, index: int, method: str, rows: Array, agents: object) -> Scores:
        """Lend the behaviour this squad's saved values for the length of the call."""
        if not self.applies(index) or not self.squad:  # another channel may have ended it
            return 0.0
        behaviour = self.behaviours[index]
        if not (declared := behaviour.saved_fields()):
            return getattr(behaviour, method)(agents)
        fields = self._record["fields"].setdefault(self.names[index], {})
        for name, field in declared.items():
            vars(behaviour)[name] = fields[name] if name in fields else copy.deepcopy(field.default)
        try:
            return getattr(behaviour, method)(agents)
        finally:
            fields.update((name, vars(behaviour)[name]) for name in declared)
