"""Keys mean the same on any layout: for real on X11, and with the inputs of Windows and macOS imitated."""

from types import SimpleNamespace

import pytest
from client.player import RealPlayer
from client.scenes import camp

# For each layout, the X11 keycode of the key that a person would press for each name.
X11_KEYS = {
    "us": {"A": 38, "Z": 52, "M": 58, "Q": 24, "PERIOD": 60, "COMMA": 59, "EQUAL": 21, "MINUS": 20},
    "gb": {"A": 38, "Z": 52, "M": 58, "Q": 24, "PERIOD": 60, "COMMA": 59, "EQUAL": 21, "MINUS": 20},
    "de": {"A": 38, "Z": 29, "M": 58, "Q": 24, "PERIOD": 60, "COMMA": 59, "EQUAL": 35, "MINUS": 61},
    "fr": {"A": 24, "Z": 25, "M": 47, "Q": 38, "PERIOD": 59, "COMMA": 58, "EQUAL": 21, "MINUS": 20},
    "ru": {"A": 38, "Z": 52, "M": 58, "Q": 24, "PERIOD": 61, "COMMA": 59, "EQUAL": 21, "MINUS": 20},
    "gr": {"A": 38, "Z": 52, "M": 58, "Q": 24, "PERIOD": 60, "COMMA": 59, "EQUAL": 21, "MINUS": 20},
    "us(dvorak)": {"A": 38, "Z": 61, "M": 58, "Q": 53, "PERIOD": 26, "COMMA": 25, "EQUAL": 35, "MINUS": 48},
}
TOP_ROW = {"GRAVE": 49, **dict(zip("1234567890", range(10, 20), strict=True))}


def names_of_presses(player, keycodes, hold=""):
    from rts.client.desktop.x11 import X11

    symbols = []

    def note(symbol, modifiers):
        symbols.append(symbol)
        return True

    player.window.push_handlers(on_key_press=note)
    player.press(*map(str, keycodes), hold=hold)
    player.window.pop_handlers()
    return [name for name in map(X11().key_name, symbols) if name not in ("LSHIFT", "INSERT")]


@pytest.mark.parametrize("layout", X11_KEYS)
def test_a_real_key_has_one_name_with_shift_and_without(sit, xdotool, keyboard_layout, layout):
    player, keys = sit(None, RealPlayer), X11_KEYS[layout] | TOP_ROW
    keyboard_layout(layout)
    for hold in "", "shift":
        assert names_of_presses(player, keys.values(), hold) == list(keys)


def test_the_active_one_of_two_layouts_counts(sit, xdotool, keyboard_layout):
    player = sit(None, RealPlayer)
    keyboard_layout("fr,ru")
    # The same key twice. xdotool switches to the layout that has the Cyrillic keysym.
    assert names_of_presses(player, [24, "0x6ca"]) == ["A", "Q"]


@pytest.mark.parametrize("layout", ["fr", "ru"])
def test_groups_and_orders_work_on_a_real_layout(sit, xdotool, keyboard_layout, layout):
    game = camp(("tank", "blue", 20, 8))
    me, player = game.view("blue"), sit(game, RealPlayer)
    keyboard_layout(layout)
    one, seven = str(TOP_ROW["1"]), str(TOP_ROW["7"])
    player.press("F2")
    player.press(one, hold="ctrl")
    player.click(me.buildings)
    player.press(seven, hold="ctrl")
    player.press(one, str(X11_KEYS[layout]["A"]))
    player.click((26, 12))
    assert player.selected == set(me.army.handle) and list(me.army.order) == ["attack_move"]
    player.press(seven)
    assert player.selected == set(me.buildings.handle)


@pytest.mark.parametrize(
    ("sign", "virtual_key", "scan_code", "name"),
    [
        ("`", 0xC0, 0x29, "GRAVE"),  # US
        ("=", 0xBB, 0x0D, "EQUAL"),
        ("+", 0xBB, 0x1B, "EQUAL"),  # German
        ("-", 0xBD, 0x35, "MINUS"),
        (None, 0xDC, 0x29, "GRAVE"),  # its dead ^
        (";", 0xBE, 0x33, "PERIOD"),  # French
        (",", 0xBC, 0x32, "COMMA"),
        (")", 0xDB, 0x0C, "MINUS"),
        (None, 0xDE, 0x29, "GRAVE"),  # its ²
        ("'", 0xC0, 0x28, "APOSTROPHE"),  # UK
        (None, 0xBE, 0x34, "PERIOD"),  # Russian
        (None, 0xC0, 0x29, "GRAVE"),
    ],
)
def test_a_sign_on_windows(display, sign, virtual_key, scan_code, name):
    from pyglet.window import key

    from rts.client.desktop.windows import Windows

    user32 = SimpleNamespace(
        VkKeyScanW=lambda character: {sign: virtual_key}[chr(character)],
        MapVirtualKeyW=lambda code, kind: {(virtual_key, 0): scan_code}[code, kind],
    )
    assert Windows(user32).key_name(ord(sign) if sign else key.user_key(virtual_key)) == name


def test_other_keys_on_windows_keep_their_names(display):
    from pyglet.window import key

    from rts.client.desktop.windows import Windows

    windows = Windows(SimpleNamespace(MapVirtualKeyW=lambda code, kind: 0x20))
    symbols = key.A, key._1, key.NUM_ADD, key.SPACE, key.F5
    assert [windows.key_name(symbol) for symbol in symbols] == ["A", "1", "EQUAL", "SPACE", "F5"]
    mute = key.user_key(0xAD)  # which has the scan code of D
    assert windows.key_name(mute) != "D"


@pytest.mark.parametrize(
    ("code", "plain", "shifted", "with_command", "symbol", "name"),
    [
        (0x12, "&", "1", "&", ord("&"), "1"),  # French
        (0x13, "é", "2", "é", None, "2"),
        (0x0C, "a", "A", "a", ord("a"), "A"),
        (0x2B, ";", ".", ";", ord(";"), "PERIOD"),
        (0x0A, "@", "#", "@", ord("@"), "GRAVE"),
        (0x1A, "7", "/", "7", ord("/"), "7"),  # German
        (0x1E, "+", "*", "+", ord("+"), "EQUAL"),
        (0x14, "3", "£", "3", None, "3"),  # UK
        (0x03, "\u0430", "\u0410", "f", None, "F"),  # Russian
        (0x0C, ";", ":", "q", ord(";"), "Q"),  # Greek
        (0x0C, "", "", "", ord("a"), "A"),  # where macOS does not say what a key types
        (0x03, "", "", "", None, "F"),
        (0x31, " ", " ", " ", ord(" "), "SPACE"),
        (0x5D, "¥", "|", "¥", None, None),  # Japanese
    ],
)
def test_a_key_on_macos(display, code, plain, shifted, with_command, symbol, name):
    from rts.client.desktop.macos import MacOS

    typed = {0: plain, 1 << 17: shifted, 1 << 20: with_command}
    cocoa = SimpleNamespace(key_code=lambda: code, characters=typed.get)
    assert MacOS(cocoa).key_name(symbol) == name
