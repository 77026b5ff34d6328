"""Whatever loads from the settings file is still there after the next change."""

import pytest

from rts.client.settings import Settings

FORMS = {
    "table": '# mine\nvolume = 20\n[keys]\nhold = "Y"\n',
    "no last line end": '# mine\nvolume = 20\n[keys]\nhold = "Y"',
    "inline table": '# mine\nkeys = { hold = "Y" }\nvolume = 20',
    "dotted keys": '# mine\nkeys.hold = "Y"\nvolume = 20\nkeys.stop = "S"\n',
    "byte order mark": '\ufeff# mine\nvolume = 20\n[keys]\nhold = "Y"\n',
}


def write(content):
    path = Settings().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("form", FORMS)
def test_a_change_keeps_the_other_settings_and_the_comments(form, line_end):
    path = write(FORMS[form].replace("\n", line_end))
    settings = Settings()
    settings.change("hints", False)
    settings.awaited = "attack"
    settings.bind("Q")
    again = Settings()
    assert (again.volume, again.hints, again.keymap.keys["hold"], again.keymap.keys["attack"]) == (20, False, "Y", "Q")
    assert not settings.news and not again.problems
    assert b"# mine" in path.read_bytes() and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("form", FORMS)
def test_restoring_the_keys_keeps_the_other_settings(form):
    write(FORMS[form])
    Settings().restore_keys()
    again = Settings()
    assert (again.volume, again.keymap.keys["hold"], again.problems) == (20, "H", [])


def test_what_loaded_from_a_partly_damaged_file_is_kept():
    write("volume = 20\nkeys = 3\n")
    Settings().change("hints", False)
    assert (Settings().volume, Settings().hints) == (20, False)


def test_the_settings_in_use_survive_damage_while_the_game_runs():
    write(FORMS["table"])
    settings = Settings()
    write("volume = = 3")
    settings.change("scale", 150)
    again = Settings()
    assert (again.volume, again.scale, again.keymap.keys["hold"]) == (20, 150, "Y")
