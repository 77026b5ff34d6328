"""How fast the window draws, at 1280x720. Run `xvfb-run -a -s "-screen 0 1280x720x24" python benchmarks/frames.py`.

Frames a second: a skirmish of 300 units that fight in view, at real speed, with fog, HUD and recording.
Our own time: the CPU time of this thread for a frame of 10,000 fighting units, with the ticks left out: all in
view from afar, and then as many as fit at the widest zoom that shows sprites.
A software renderer works in the same thread, so for that figure the calls that draw or copy pixels are left out too.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, quantiles
from typing import Any
from unittest.mock import patch

import rts
from rts.client.gl_context import open_window

SIZE, SECONDS, FRAMES = (1280, 720), 8.0, 120
WIDEST_SPRITES = 13.5  # pixels a tile
MIX = {"ranger": 0.5, "brawler": 0.3, "tank": 0.14, "artillery": 0.03, "medic": 0.03}
TOUGH = {f"prefabs.{name}.health.max": 5000 for name in MIX}  # so that the armies stay as large while they are timed
PIXEL_CALLS = "glDrawArraysInstanced", "glBlitFramebuffer", "glClear"


def fight(count: int, overrides: dict[str, Any], middle: tuple[float, float], gap: float) -> rts.Game:
    game = rts.load("skirmish", 1, TOUGH | overrides)
    for name, side in ("blue", -1), ("red", +1):
        for prefab, share in MIX.items():
            at = middle[0] + side * gap, middle[1]
            game.spawn(prefab, round(count / 2 * share), at=at, player=name).attack_move(middle)
    game.run(4)
    return game


@contextmanager
def shown(window: Any, game: rts.Game, middle: tuple[float, float], zoom: float) -> Iterator[Any]:
    from rts.client.window import GameWindow

    app = GameWindow(window, game)
    session = app.screen.session
    session.camera.zoom_by(zoom / session.camera.zoom)
    session.camera.look_at(middle)
    for _ in range(5):
        app.frame(0.05)
    yield app
    app.leave()


def frames_a_second(window: Any) -> str:
    game, lengths = fight(300, {}, (44, 44), 5), [0.0]
    with shown(window, game, (44, 44), 32) as app:
        app.screen.key("F2")
        first, last = game.time, time.perf_counter()
        while sum(lengths) < SECONDS:
            window.dispatch_events()
            app.frame(lengths[-1])
            lengths.append(-last + (last := time.perf_counter()))
    rates = f"{1 / median(lengths):.0f} frames a second, and {1 / quantiles(lengths, n=20)[-1]:.0f} in the slowest 5%"
    return f"{len(game.units.having('navigation'))} units: {rates}, at {(game.time - first) / sum(lengths):.2f}x"


def own_time(window: Any, zoom: float) -> str:
    from pyglet import gl

    left_out = 0.0

    def uncounted(call: Any) -> Any:
        def timed(*arguments: Any) -> None:
            nonlocal left_out
            started = time.thread_time()
            call(*arguments)
            left_out += time.thread_time() - started

        return timed

    plain = {"map": {"size": [256, 128], "starts": [[8, 8], [248, 120]]}, "fog": False}
    game, between, after = fight(10_000, plain, (128, 64), 36), [], []
    with (
        patch.multiple(gl, **{name: uncounted(getattr(gl, name)) for name in PIXEL_CALLS}),
        shown(window, game, (128, 64), zoom) as app,
    ):
        game.step = uncounted(game.step)
        for _ in range(FRAMES):
            tick, started = game.tick, time.thread_time() - left_out
            app.screen.update(1 / 60)
            app.screen.draw()
            (between if game.tick == tick else after).append(1000 * (time.thread_time() - left_out - started))
            window.flip()
    figures = f"{median(between):.1f} ms between ticks, and {median(after):.1f} ms with a new tick to take in"
    mean = (sum(between) + sum(after)) / FRAMES
    return f"{len(game.units.having('navigation')):,} units: {mean:.1f} ms of our own a frame at 60 a second; {figures}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}
        opened = open_window(SIZE)
        print(opened.context.get_info().get_renderer())
        print(frames_a_second(opened))
        print("From afar,", own_time(opened, 0))
        print("As sprites,", own_time(opened, WIDEST_SPRITES))
        opened.close()
