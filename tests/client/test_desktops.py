"""Scaled screens, and the ways of Windows and macOS, whose inputs are imitated in a real window."""

import signal
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest
from client.scenes import camp
from PIL import Image
from worlds import match

import rts
from rts.client.gl_context import explain, fitting_size
from rts.client.hud.theme import LEAST_SIZE, Rect, scale_for

MENU = """
from rts.client.gl_context import open_window

window = open_window()
from rts.client.window import GameWindow

app = GameWindow(window, None)
app.window.dispatch_events()
app.frame(0.0)
(quit,) = (spot.rect for spot in app.screen.paint.spots if spot.name == "Quit")
print(app.window._window, *app.window.get_framebuffer_size(), *quit.middle, flush=True)
app.run()
"""


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 1.75, 2, 3])
@pytest.mark.parametrize("screen", [(1366, 768), (1920, 1080), (2560, 1440), (3840, 2160)])
def test_the_window_fits_the_screen_and_the_hud_fits_the_window(screen, scale):
    width, height = size = fitting_size(screen, scale)
    assert width < screen[0] and (height + 80 * scale <= screen[1] or height == LEAST_SIZE[1])
    hud_scale = scale_for(size, 0, scale)
    assert round(width / hud_scale) >= LEAST_SIZE[0] and round(height / hud_scale) >= LEAST_SIZE[1]


def test_the_hud_follows_the_desktops_scale_and_the_setting_multiplies_it():
    assert [scale_for((2880, 1800), percent, 2) for percent in (0, 100, 125)] == [2, 2, 2.5]


@pytest.mark.parametrize(("dpi", "scale", "size"), [("119.8", 1.25, (1728, 1075)), ("144", 1.5, (1728, 1050))])
def test_on_a_real_scaled_screen_the_window_fits_and_a_click_lands(xdotool, screen_dpi, dpi, scale, size):
    screen_dpi(dpi)
    with subprocess.Popen([sys.executable, "-c", MENU], stdout=subprocess.PIPE, text=True) as menu:
        try:
            window, *numbers = menu.stdout.readline().split()
            width, height, x, y = map(float, numbers)
            assert (width, height) == size
            xdotool(
                "mousemove", "--window", window, str(round(x * scale)), str(round(height - y * scale)), "click", "1"
            )
            assert menu.wait(30) == 0
        finally:
            menu.kill()


def test_the_wheel_zooms_about_the_pointer_on_a_scaled_desktop(sit, monkeypatch):
    """Windows gives the wheel's place in the screen's pixels, whatever pyglet does to the other events."""
    import pyglet

    player = sit(camp())
    monkeypatch.setattr(player.window, "_dpi", 144)
    player.resize(1536, 960)
    try:
        assert pyglet.options.dpi_scaling == "platform" and player.session.camera.viewport[0] == LEAST_SIZE[0]
        x, y = player.pixel((20, 12))
        zoom = player.session.camera.zoom
        player.send("on_mouse_scroll", 1.5 * x, 1.5 * y, 0, 2)
        assert player.session.camera.zoom > zoom and player.pixel((20, 12)) == pytest.approx((x, y))
    finally:
        player.resize(*LEAST_SIZE)


def test_at_5k_a_page_that_stays_the_same_makes_no_picture_again(sit, monkeypatch):
    from pyglet import gl

    from rts.client.render.quads import viewport

    player, uploads = sit(None), []
    player.click("Scenes")
    screen, upload = player.app.screen, gl.glTexSubImage2D
    screen.resize((2048, 1152))
    with viewport(0, 0, 5120, 2880):
        for _ in range(20):  # it makes one preview a frame
            screen.update(0.0)
            screen.draw()
        monkeypatch.setattr(gl, "glTexSubImage2D", lambda *arguments: uploads.append(upload(*arguments)))
        for _ in range(3):
            screen.update(0.0)
            screen.draw()
    assert len(uploads) == 0


def test_a_picture_wider_than_the_first_sheet_is_drawn_whole_and_spoils_no_other(window):
    from rts.client.hud.painter import Painter
    from rts.client.render.textures import Surface

    def red_then_blue(width, height):
        picture = Image.new("RGB", (width, height), "red")
        picture.paste("blue", (2500, 0, width, height))
        return picture

    window.switch_to()
    surface, paint = Surface(3000, 20), Painter()
    with surface.drawing():
        for _ in range(2):
            paint.begin((3000, 20), None)
            paint.fill(Rect(0, 10, 100, 10), (0, 255, 0))
            paint.picture(Rect(0, 0, 3000, 10), "wide", red_then_blue)
            paint.flush()
            rgb = surface.pixels()[:, :, 2::-1]
            assert rgb[[15, 5, 5], [50, 2499, 2500]].tolist() == [[0, 255, 0], [255, 0, 0], [0, 0, 255]]


@pytest.fixture
def mac(display):
    """macOS, with an AppKit that knows of no key event and keeps what it is to call before it ends the process."""
    from rts.client.desktop.macos import MacOS

    observers = []
    cocoa = SimpleNamespace(key_code=lambda: None, before_termination=observers.append)
    return SimpleNamespace(system=MacOS(cocoa), observers=observers)


def test_on_macos_ctrl_click_orders_and_cmd_click_selects_the_kind(sit, mac):
    from pyglet.window import key, mouse

    game = camp()
    me, player = game.view("blue"), sit(game, system=mac.system)
    player.click(me.workers[0], hold="command")
    assert player.selected == set(me.workers.handle)
    player.send("on_mouse_press", *player.pixel((20, 12)), mouse.LEFT, key.MOD_CTRL)
    player.send("on_mouse_release", *player.pixel((20, 12)), mouse.LEFT, 0)
    assert list(me.workers.order) == ["move", "move"] and player.selected == set(me.workers.handle)


def test_on_macos_ctrl_learns_and_cmd_only_sets_groups(sit, mac):
    game = match('[players.blue]\ncommander = "human"\nstart = [14, 10]\n', size=(40, 24))
    hero = game.spawn("pyromancer", at=(12, 9), player="blue")
    player = sit(game, system=mac.system)
    player.wait(0.05)
    digest = game.digest()
    player.send("on_key_press", None, 0)
    player.send("on_key_release", None, 0)
    player.press("Q", "W", "H", "1", hold="command")
    assert game.digest() == digest and list(player.session.selection.members("1")) == list(hero.handle)
    player.press("Q", hold="ctrl")
    assert game.digest() != digest


def test_on_macos_a_key_let_go_under_cmd_does_not_scroll_for_ever(sit, mac):
    from pyglet.window import key

    player = sit(camp(), system=mac.system)
    player.send("on_key_press", key.RIGHT, 0)
    player.press("LCOMMAND")
    before = player.session.camera.centre.tolist()
    player.wait(0.2)
    assert player.session.camera.centre.tolist() == before


def test_on_macos_cmd_q_saves_and_finishes_the_replay_before_the_process_ends(mac, data, monkeypatch):
    import pyglet

    from rts.client.gl_context import open_window
    from rts.client.window import GameWindow

    game, said = camp(), []
    app = GameWindow(open_window(LEAST_SIZE), game, system=mac.system)

    def terminate(interval):
        app.frame(0.1)
        (observer,) = mac.observers
        observer()
        (save,), (replay,) = data.glob("saves/*/left-*.save"), data.glob("replays/*")
        assert rts.load(save).tick == game.tick > 0 and rts.Replay(replay).fault is None and said

    monkeypatch.setattr(pyglet.app, "run", terminate)
    app.run(lambda: said.append("farewell"))


class CocoaAlternateEventLoop:
    """Like pyglet's loop for Apple Silicon: a timer polls the clock, from C, which ignores exceptions."""

    def __init__(self, on_poll=None):
        self.has_exit, self.polls, self.on_poll = False, 0, on_poll

    def run(self, interval):
        import pyglet

        self.interval = interval
        while not self.has_exit and self.polls < 10:
            self.polls += 1
            with suppress(BaseException):
                if self.on_poll:
                    self.on_poll()
                pyglet.clock.tick()

    def exit(self):
        self.has_exit = True


def run_on_apple_silicon(window, loop, frame, close=None):
    import pyglet

    from rts.client.desktop.loop import EventLoop

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pyglet.app, "event_loop", loop)
        EventLoop(window, frame, close).run()


def test_on_apple_silicon_there_is_one_poll_for_each_frame(window):
    loop, frames = CocoaAlternateEventLoop(), []
    run_on_apple_silicon(window, loop, frames.append)
    assert (loop.interval, len(frames)) == (1 / 60, loop.polls)


def test_on_apple_silicon_an_error_in_a_frame_or_a_handler_ends_the_loop(window, monkeypatch):
    loop = CocoaAlternateEventLoop()
    with pytest.raises(ZeroDivisionError):
        run_on_apple_silicon(window, loop, lambda seconds: 1 / 0)
    assert loop.polls == 1

    loop = CocoaAlternateEventLoop(lambda: window.dispatch_event("on_text", "a"))
    monkeypatch.setattr(window, "_allow_dispatch_event", True)
    monkeypatch.setattr(window, "on_text", int, raising=False)
    with pytest.raises(ValueError, match="invalid literal"):
        run_on_apple_silicon(window, loop, lambda seconds: None)
    assert loop.polls == 1


def test_ctrl_c_lets_the_frame_end_and_then_closes(window):
    steps, handler = [], signal.getsignal(signal.SIGINT)

    def frame(seconds):
        signal.raise_signal(signal.SIGINT)
        steps.append("frame ended")

    with pytest.raises(KeyboardInterrupt):
        run_on_apple_silicon(window, CocoaAlternateEventLoop(), frame, lambda: steps.append("closed"))
    assert steps == ["frame ended", "closed"] and signal.getsignal(signal.SIGINT) is handler


def test_opening_a_window_leaves_ctrl_c_to_python(display, monkeypatch):
    import pyglet

    from rts.client.gl_context import open_window

    handler, real = signal.getsignal(signal.SIGINT), pyglet.window.Window

    def window_as_on_macos(*arguments, **options):
        signal.signal(signal.SIGINT, lambda *_: None)
        return real(*arguments, **options)

    monkeypatch.setattr("pyglet.window.Window", window_as_on_macos)
    open_window((64, 64), visible=False).close()
    assert signal.getsignal(signal.SIGINT) is handler


def test_slow_trackpad_scrolls_add_up(sit):
    player = sit(camp())
    player.press("F4")
    screen = player.app.screen
    for _ in range(10):
        screen.scroll(screen._inspector_rect.middle, -0.1)
    assert screen.inspection.scrolled == pytest.approx(2)


@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_a_failure_to_open_names_its_own_cause_and_advises_for_the_system(system):
    no_opengl = explain(type("NoSuchConfigException", (Exception,), {})(), system)
    assert no_opengl.startswith("OpenGL 3.3 is not available") and ("apt" in no_opengl) == (system == "linux")
    no_library = explain(ImportError('Library "GL" not found.'), system)
    assert 'Library "GL" not found' in no_library and ("apt" in no_library) == (system == "linux")
    other = explain(IndexError("no screen\nis attached"), system)
    assert other == "The window could not be opened (IndexError: no screen is attached)"
