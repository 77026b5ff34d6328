"""Writing a replay while its match is played.

Each record is handed to the operating system as soon as it is whole, so a crash loses only the last few seconds.
"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rts.api.errors import ScriptError
from rts.content.outputs import FileError, writing
from rts.engine.constants import TICK_RATE
from rts.engine.ecs import snapshot
from rts.engine.ecs.plain_data import Snapshot
from rts.match.frame import Frame, frame_of, match_info_of
from rts.match.replay import code_hash, track
from rts.match.replay.fog_track import FogWriter
from rts.match.replay.hud_track import HudWriter
from rts.match.replay.item_track import ItemWriter
from rts.match.state import fingerprints
from rts.match.storage import container, saves
from rts.sim.core import public_handles
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.event_buffer import EventBuffer
from rts.sim.waves import lives

if TYPE_CHECKING:
    from rts.match.game import Game

HEAD = b"HEAD"
SPAN = b"SPAN"
CHUNK = b"TRAK"
SNAPSHOT = b"SNAP"
END = b"DONE"
FRAME_EVERY = 2 * SLOW_TICK_PERIOD
CHUNK_EVERY = 10 * TICK_RATE
CHECK_EVERY = 30 * TICK_RATE
SNAPSHOT_EVERY = 60 * TICK_RATE
_CHUNK_ROWS = 120_000  # a large battle's chunks are shorter, so that seeking stays quick


class Recorder:
    """Records a game from now until `close`, which leaving a `with` block calls.

    If the disk fails, the match goes on unrecorded, and `close` raises the error.
    """

    def __init__(self, game: "Game", path: Path, *, force: bool = False) -> None:
        self.path = path
        self.error: FileError | None = None
        self._stale_events: int
        container.create(path, container.REPLAY, self._open_segment(game), force=force)
        with writing(path):
            self._file = path.open("ab", buffering=0)
        self._attach()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def after_tick(self) -> None:
        world = self._game.world
        if world.past_events.entries:
            self._events.extend(world.past_events, self._stale_events)
            self._stale_events = 0
        if world.mission.objectives != self._objectives:
            self._note_objectives()
        if self._lives is not None and lives.left(world) != self._lives:
            self._note_lives()
        self._hud.note(world)
        self._items.note(world)
        if world.tick % FRAME_EVERY == 1:  # the teams have just looked round
            self._add_frame()
            self._rows += len(world.units)
            if world.tick % CHECK_EVERY == 1 and world.tick > 1:
                self._flush(self._snapshot())
            elif (world.tick % CHUNK_EVERY == 1 and world.tick > 1) or self._rows >= _CHUNK_ROWS:
                self._flush(None)

    def close(self) -> None:
        if self._game.recorder is self:
            self._close_segment()
            self._file.close()
            if self.error:
                raise self.error

    def switch_game(self, game: "Game") -> None:
        """Start a new segment, for the game that a reload or a jump has made of this one."""
        self._close_segment()
        self._write(self._open_segment(game))
        self._attach()

    def _open_segment(self, game: "Game") -> bytes:
        world = game.world
        match_info = match_info_of(game.world)
        self._game = game
        speeds = [prefab.attack.projectile_speed if prefab.attack else 0.0 for prefab in world.catalog.prefabs]
        seen = vars(match_info) | {
            key: [item._asdict() for item in getattr(match_info, key)] for key in ("seats", "kinds")
        }
        del seen["art"]  # the setup has it
        head = {
            "rules": code_hash.fingerprint(),
            "setup": saves.setup_of(world),
            "backdrop": seen | {"resources": list(match_info.resources)},
            "shot_speeds": speeds,
        }
        self._frames: list[Frame] = [frame_of(world)]
        self._events = EventBuffer()
        self._commands: list[dict[str, object]] = []
        self._rows = 0
        self._fog = FogWriter(world)
        self._hud = HudWriter(world)
        self._items = ItemWriter(world)
        self._objective_changes: list[list[object]] = []
        self._note_objectives()
        self._lives_changes: list[list[int]] = []
        self._note_lives()
        self._stale_events = len(world.events)  # from before the recording began
        return container.pack(HEAD, head) + _snapshot_records(game.snapshot(), SNAPSHOT)

    def _attach(self) -> None:
        self._flush(None)  # so that there is something to play, however soon a crash comes
        self._game.recorder = self
        self._game.world.on_command = self._note_command

    def _close_segment(self) -> None:
        game = self._game
        game.recorder = game.world.on_command = None
        if game.world.in_tick:  # it was interrupted, so the present state is no tick's
            self._flush(None)
            return
        if not self._frames or self._frames[-1].tick < game.tick:
            self._add_frame()
        self._note_objectives()
        self._note_lives()
        self._hud.note(game.world)
        self._items.note(game.world)
        self._events.extend(game.world.events, self._stale_events)  # what commands have done since the last tick
        self._flush(None)
        if state := self._snapshot():
            self._write(_snapshot_records(state, END))

    def _add_frame(self) -> None:
        self._frames.append(frame_of(self._game.world, with_missiles=False))
        self._fog.add_frame(self._game.world)

    def _note_objectives(self) -> None:
        world = self._game.world
        self._objectives = {name: dict(objective) for name, objective in world.mission.objectives.items()}
        listed = [[name, objective["text"], objective["state"]] for name, objective in self._objectives.items()]
        self._objective_changes.append([world.tick, listed])

    def _note_lives(self) -> None:
        world = self._game.world
        self._lives = lives.left(world)
        if self._lives is not None:
            self._lives_changes.append([world.tick, self._lives])

    def _snapshot(self) -> Snapshot | None:
        """A script whose state cannot be saved costs the replay its snapshots, and not its track."""
        with suppress(ScriptError):
            return self._game.snapshot()
        return None

    def _note_command(self, record: CommandRecord) -> None:
        """A queued command is noted when it is given, and not again when it takes effect."""
        self._commands.append({"given": self._game.tick, "record": snapshot.freeze(record.stored())})

    def _flush(self, state: dict[str, object] | None) -> None:
        """Write the frames in hand and, given a snapshot, a check on it. The last frame also opens the next chunk."""
        frames = self._frames
        world = self._game.world
        span = {"first": frames[0].tick, "last": frames[-1].tick, "commands": self._commands}
        is_kept = world.tick % SNAPSHOT_EVERY == 1  # a snapshot that is kept whole is its own check
        span["check"] = fingerprints(state) if state and not is_kept else None
        chunk: Snapshot = track.pack(frames, self._events) | {
            "fog": self._fog.finish_chunk(),
            "objectives": self._objective_changes,
            "lives": self._lives_changes,
            "hud": self._hud.finish_chunk(),
            "items": self._items.finish_chunk(),
        }
        chunk["events"] = [public_handles.in_event(world, alike) for alike in chunk["events"]]
        records = container.pack(CHUNK, chunk) + container.pack(SPAN, span)
        if state and is_kept:
            records += _snapshot_records(state, SNAPSHOT)
        self._write(records)
        self._frames, self._events, self._commands = frames[-1:], self._events.refilled([]), []
        self._objective_changes = self._objective_changes[-1:]
        self._lives_changes = self._lives_changes[-1:]
        self._rows = 0

    def _write(self, records: bytes) -> None:
        try:
            with writing(self.path):
                while records and not self.error:
                    records = records[self._file.write(records) :]
        except FileError as error:
            self.error = error


def _snapshot_records(state: Snapshot, tag: bytes) -> bytes:
    """A snapshot, and after it a small record that says of when, so that opening a replay need not unpack it."""
    summary = {key: state["world"][key] for key in ("tick", "outcome", "winner")}
    return container.pack(b"STAT", state) + container.pack(tag, summary)
