"""Running the window, for the commands that open one."""

from __future__ import annotations

import signal
from collections.abc import Callable
from typing import TYPE_CHECKING

from rts.cli.common import say, user_errors

if TYPE_CHECKING:
    from rts.client.gl_context import BaseWindow
    from rts.client.network.connection import Connection
    from rts.match.game import Game
    from rts.match.replay.replay import Replay


def show(
    window: BaseWindow,
    first: Game | Replay | None,
    again: Callable[[], Game] | None = None,
    *,
    connection: Connection | None = None,
) -> None:
    """However it ends, say where the saves and the replays went."""
    from rts.client.window import GameWindow

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that logging out finishes the recording too
    with user_errors():
        app = GameWindow(window, first, again)
        if connection:
            app.app.connect(lambda: connection)

    def farewell() -> None:
        for line in (*app.settings.problems, *app.app.save_manager.report()):
            say(line)

    with user_errors():
        app.run(farewell)
