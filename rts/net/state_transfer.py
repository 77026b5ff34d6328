"""What the host sends in bulk: the match's state to a guest who joins or is out of step, and the replay at the end."""

from contextlib import suppress
from pathlib import Path

from rts.api.errors import ScriptError
from rts.match.game import Game
from rts.match.storage import saves
from rts.net import limits, states
from rts.net import messages as m
from rts.net.roster import Member
from rts.net.states import State

_STATES_KEPT = 8


class StateTransfer:
    def __init__(self, game: Game) -> None:
        self._setup = saves.setup_of(game.world)
        self._checkpoints: dict[int, State] = {}
        self._replay = b""

    def pack(self, game: Game) -> bytes:
        """It raises a ScriptError while a script holds something that cannot be saved."""
        return states.pack(State.of(game), self._setup)

    def checkpoint(self, game: Game) -> str | None:
        """Keep the present state for repairs, and return its digest. There is none while it cannot be saved."""
        try:
            state = State.of(game)
        except ScriptError:
            return None
        self._checkpoints[game.tick] = state
        if len(self._checkpoints) > _STATES_KEPT:
            del self._checkpoints[min(self._checkpoints)]
        return state.digest

    def repair(self, member: Member, tick: int, game: Game) -> None:
        """Send the state at that tick or, if it is no longer kept, the present one."""
        assert member.link
        if not member.repaired_at < tick <= game.tick:
            raise m.ProtocolError("a request for a repair that it cannot need")
        try:
            state = self._checkpoints.get(tick) or State.of(game)
        except ScriptError:  # the guest is waiting for a state, so it gets the newest that there is
            if not self._checkpoints or max(self._checkpoints) < tick:
                raise m.ProtocolError("a request for a repair that it cannot need") from None
            state = self._checkpoints[max(self._checkpoints)]
        member.repaired_at = tick
        member.owes_report = True
        member.has_whole_replay = False
        member.link.send(states.pack(state, self._setup))

    def keep_replay(self, path: Path | None) -> None:
        with suppress(OSError):
            if path and path.stat().st_size <= limits.MAX_BYTES_FROM_HOST:
                self._replay = path.read_bytes()

    def send_replay(self, member: Member) -> None:
        """One who has missed a part gets the host's replay. An empty packet says that none is coming."""
        assert member.link
        member.link.send(b"" if member.has_whole_replay else self._replay)
