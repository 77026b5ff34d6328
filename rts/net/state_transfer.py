"""What the host sends in bulk: the match's state to a guest who joins or is out of step, and the replay at the end."""

from contextlib import suppress
from pathlib import Path

from rts.match.game import Game
from rts.match.storage import saves
from rts.net import limits, states
from rts.net import messages as m
from rts.net.roster import Member


class StateTransfer:
    def __init__(self, game: Game) -> None:
        self._setup = saves.setup_of(game.world)
        self._replay = b""

    def pack(self, game: Game) -> bytes:
        """It raises a ScriptError while a script holds something that cannot be saved."""
        return states.pack(game, self._setup)

    def repair(self, member: Member, tick: int, game: Game) -> None:
        """Send the present state to a guest whose digest differed at that tick. It raises what `pack` does."""
        assert member.link
        if not member.repaired_at < tick <= game.tick:
            raise m.ProtocolError("a request for a repair that it cannot need")
        member.link.send(self.pack(game))
        member.repaired_at = tick
        member.owes_report = True
        member.has_whole_replay = False

    def keep_replay(self, path: Path | None) -> None:
        with suppress(OSError):
            if path and path.stat().st_size <= limits.MAX_BYTES_FROM_HOST:
                self._replay = path.read_bytes()

    def send_replay(self, member: Member) -> None:
        """One who has missed a part gets the host's replay. An empty packet says that none is coming."""
        assert member.link
        member.link.send(b"" if member.has_whole_replay else self._replay)
