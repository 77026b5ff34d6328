"""A whole match as one packet, for a guest who starts, comes back or is repaired. It is checked as a save is.

A packet names its scripts and never holds them. They run only if the guest has its own copies, byte for byte.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rts.api.errors import ScriptError
from rts.content.importing import ScriptFile
from rts.content.outputs import FileError
from rts.content.scene import Scene
from rts.engine.ecs.plain_data import Stored
from rts.match import state as match_state
from rts.match.game import Game
from rts.match.loading import restored, resume
from rts.match.storage import container, scripts
from rts.match.storage.scripts import StoredScript
from rts.net.limits import MAX_STATE_BYTES
from rts.net.link import NetworkError

TAG = b"STAT"
SOURCE = Path("the host's match")
"""What errors name in place of a file."""


def digest(game: Game, is_last: bool) -> str | None:
    """What the machines compare before a turn. There is none while a script holds something that cannot be saved."""
    with suppress(ScriptError):
        return game.digest() if is_last else match_state.quick_digest(game.world)
    return None


def pack(game: Game, setup: Stored) -> bytes:
    """It raises a ScriptError while a script holds something that cannot be saved."""
    return container.pack(TAG, {"setup": {**setup, "humans": game.world.humans}, "snapshot": game.snapshot()})


def unpack(packet: bytes, own_scripts: list[ScriptFile], scene: Scene | None) -> Game:
    """A guest who has the scene already gives it, so that it is not read again."""
    with container.corrupt_on_error(SOURCE):
        content = container.unpack(packet, MAX_STATE_BYTES)
        setup = content["setup"]
        if scene:
            return restored(scene, setup["seed"], list(setup["humans"]), content["snapshot"])
        require_scripts(setup["scene"]["scripts"], own_scripts)
        return resume(setup, content["snapshot"], SOURCE, own_scripts)


def require_scripts(needed: Sequence[StoredScript], own_scripts: list[ScriptFile]) -> list[ScriptFile]:
    """This machine's copies of the host's scripts. A NetworkError says which it lacks. None of them is run."""
    try:
        found = scripts.locate(needed, own_scripts, SOURCE)
        changed = scripts.changed_files(needed, found)
    except FileError:
        have = {script.digest for script in own_scripts}
        names = [entry["name"] for entry in needed if not entry["shipped"] and entry["digest"] not in have]
        raise NetworkError(
            f"The host's scene needs {', '.join(names or [entry['name'] for entry in needed])}, and joining runs no "
            "code from the host. Get your own copy, and put it in your mods folder or name it with --scene or --script."
        ) from None
    if changed:
        raise NetworkError(f"Your copy of {', '.join(changed)} is not the same as the host's.")
    return found
