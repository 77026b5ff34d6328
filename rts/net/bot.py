"""A commander that plays a seat from its own machine, so that nobody else runs its code.

To the match, a bot is a person. Its commander thinks in a private copy of the world, which is brought up to date
before each think. There its commands take effect at once, as it expects, and those that are accepted are sent to the
host. Orders that are still on their way are given in the copy first, so that it does not spend the same credits twice.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from rts.content.ai_config import CommanderReader
from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.importing import ScriptFile
from rts.content.placements import Placement
from rts.content.scene import Scene, with_fitted_commanders
from rts.match import state as match_state
from rts.match.game import Game
from rts.match.registry import BUILT_IN
from rts.match.setup import MatchWorld
from rts.match.storage.scene_codec import with_scripts
from rts.net import orders
from rts.net.peer import Peer
from rts.sim.core import commands
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.event_buffer import EventBuffer
from rts.sim.core.result import CommandResult

_OPTION = SourceLocation("--commander")


class Bot:
    """`commander` is as in a scene: a shipped name, a TOML file or `file.py:Name`. Call `think` before each tick."""

    def __init__(self, peer: Peer, commander: str) -> None:
        assert peer.game and peer.seat is not None
        self._peer = peer
        self._seat = peer.seat
        self._player = peer.game.players.index(peer.seat)
        scene = _with_commander(peer.game, self._player, commander)
        others = [seat.name for seat in scene.players if seat.name != self._seat]
        self._world = Game(MatchWorld(scene, peer.game.seed, others)).world
        self._commander = self._world.commanders[self._seat]
        self._events = EventBuffer()

    def think(self) -> None:
        """An error in the commander's code is raised as a ScriptError."""
        assert self._peer.game
        shared = self._peer.game.world
        if self._seat not in shared.humans:  # it is still catching up
            return
        self._events.extend(shared.past_events, 0)
        if not self._commander.cadence.is_due(shared.tick):
            return
        world = self._world
        self._copy(shared)
        for order in self._peer.pending:
            orders.carry_out(world, orders.as_record(world, self._player, order))
        self._commander.state.events = self._events
        self._events = EventBuffer()
        world.send_command = self._give
        self._commander.think()
        if world.errors:
            raise world.errors[0]

    def _copy(self, shared: MatchWorld) -> None:
        """Everything but the minds. A snapshot leaves alone the behaviours that it does not mention."""
        world = self._world
        state = match_state.capture(shared)
        own = world.players.snapshot()["columns"]
        columns = state["world"]["players"]["columns"]
        columns.update({name: values for name, values in own.items() if name.startswith("mind_")})
        match_state.restore(world, {"world": state["world"], "story": state["story"]}, lambda _: None)
        world.rebuild_caches()

    def _give(self, record: CommandRecord) -> CommandResult:
        world = self._world
        world.send_command = None
        try:
            return commands.submit(world, record) and self._peer.send_order(record)
        finally:
            world.send_command = self._give


class _WithoutScene(Diagnostics):
    """It lets pass any name of a kind that only the scene defines, such as a prefab's or a place's."""

    def excuses(self, name: object, known: Collection[str]) -> bool:
        return not known or super().excuses(name, known)


def check_commander(spec: str, scripts: list[ScriptFile]) -> None:
    """Raise a ContentError for any fault that can be found in the lobby, where only the scene's scripts are known."""
    diagnostics = _WithoutScene(names=defaultdict(tuple))
    CommanderReader(with_scripts(BUILT_IN, scripts, diagnostics), diagnostics).read(spec, Path.cwd(), _OPTION)
    diagnostics.raise_if_any()


def _with_commander(game: Game, player: int, spec: str) -> Scene:
    world = game.world
    scene = world.scene
    diagnostics = Diagnostics(map_size=(scene.layout.width, scene.layout.height))
    diagnostics.names = {
        "prefab": scene.prefabs,
        "research": scene.research,
        "prefab or research": {**scene.prefabs, **scene.research},
        "class": {word for prefab in scene.prefabs.values() for word in (prefab.name, *prefab.body.classes)},
        "player": game.players,
        "ability": scene.abilities,
        "buff": scene.buffs,
        "faction": scene.factions,
        "resource": scene.resources,
    }
    diagnostics.places.update(scene.places)
    config = CommanderReader(scene.registry, diagnostics).read(spec, Path.cwd(), _OPTION)
    diagnostics.raise_if_any()
    seat = replace(scene.players[player], commander=config)
    kinds = np.unique(world.units.kind[world.units.owner == player])
    owned = [Placement(prefab=world.catalog.names[kind], at=seat.start, player=seat.name) for kind in kinds]
    [seat] = with_fitted_commanders([seat], owned, scene)
    return replace(scene, players=(*scene.players[:player], seat, *scene.players[player + 1 :]))
