"""The person's settings, in a TOML file of their config folder. Importing this needs no display.

Only what the person changes is written, so their comments, and whatever could not be understood, stay in the file.
"""

import os
import re
from itertools import count
from pathlib import Path

import platformdirs
import tomlkit

from rts.client.keymap import BINDABLE, USUAL, Keymap
from rts.content import outputs
from rts.content.diagnostics import Diagnostics, SourceLocation, unknown
from rts.content.files import read_toml
from rts.content.validation import INVALID, read_values
from rts.engine.ecs.schema import Schema, setting

_KEPT = "The usual settings stand in for those that could not be read. Nothing in the file is lost."


class Settings(Schema):
    volume: int = setting(60, "in percent", most=100)
    hints: bool = setting(True, "in a match's first minutes")
    edge_scroll: bool = setting(True, "the pointer scrolls the map at the window's edge")
    full_screen: bool = setting(False)
    scale: int = setting(0, "of the panels and the text, in percent; 0 follows the window's size", most=300)

    def __init__(self) -> None:
        self.path = platformdirs.user_config_path("rts-sandbox", appauthor=False) / "settings.toml"
        diagnostics = Diagnostics()
        place = SourceLocation(str(self.path))
        raw = (read_toml(self.path, place, diagnostics) if os.path.lexists(self.path) else None) or {}
        values = read_values(Settings, raw, place, diagnostics, ["keys"])
        super().__init__(**{name: value for name, value in values.items() if value is not INVALID})
        self.keymap = Keymap(_keys(raw.get("keys", {}), place / "keys", diagnostics))
        self.awaited: str | None = None
        """The action that gets the next key to be pressed."""
        self.problems = [*map(str, diagnostics.problems), _KEPT] if diagnostics.problems else []
        self.news = self.problems[-3:]
        """What the person has yet to be told."""

    def change(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self._write({name: value}, {})

    def bind(self, key: str) -> None:
        """Give a key to the action that awaits one. Esc leaves it as it was."""
        action = self.awaited
        self.awaited = None
        if action and key in BINDABLE:
            moved = self.keymap.bind(action, key)
            self.news += [f"{title(other)} is now on {self.keymap.labels[other]}" for other in moved]
            self._write({}, {name: self.keymap.keys[name] for name in (action, *moved)})
        elif key != "ESCAPE":
            self.news.append("That key cannot be bound. Choose a letter, a sign or a function key.")

    def restore_keys(self) -> None:
        self.keymap = Keymap({})
        self._write({"keys": {}}, {})

    def _write(self, values: dict[str, object], keys: dict[str, str]) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            document = self._document()
            document.update(values)
            if keys:
                document.setdefault("keys", {}).update(keys)
            outputs.write(self.path, outputs.OWN_FILE, tomlkit.dumps(document).encode())
        except OSError as error:
            self.news.append(f"The setting lasts only until you quit: {error.strerror} ({self.path})")
        except outputs.FileError as error:
            self.news.append(f"The setting lasts only until you quit: {error}")

    def _document(self) -> tomlkit.TOMLDocument:
        """The file as it is now. One that cannot be edited is moved aside, and the settings in use start a new one."""
        if not self.path.exists():
            return tomlkit.document()
        try:
            text = self.path.read_bytes().decode("utf-8-sig")
            document = tomlkit.parse(re.sub(r"\r(?!\n)", "\n", text))  # as in loading, a bare return ends a line
            if isinstance(document.get("keys", {}), dict):
                return document
        except (ValueError, tomlkit.exceptions.TOMLKitError):
            pass
        names = (self.path.with_name(f"settings-damaged-{number}.toml") for number in count(1))
        aside: Path = self.path.rename(next(name for name in names if not name.exists()))
        self.news.append(f"The damaged settings are kept in {aside}")
        return self._changed_settings()

    def _changed_settings(self) -> tomlkit.TOMLDocument:
        document = tomlkit.document()
        for name, field in self.declared.items():
            if getattr(self, name) != field.default:
                document[name] = getattr(self, name)
        if keys := {action: key for action, key in self.keymap.keys.items() if key != USUAL[action]}:
            document["keys"] = keys
        return document


def title(action: str) -> str:
    return action.replace("_", " ").capitalize()


def _keys(table: object, place: SourceLocation, diagnostics: Diagnostics) -> dict[str, str]:
    sound = {}
    for action, key in table.items() if diagnostics.is_table(table, place) and isinstance(table, dict) else ():
        if action not in USUAL:
            diagnostics.add(place / action, unknown("action", action, USUAL))
        elif str(key).upper() not in BINDABLE:
            diagnostics.add(place / action, unknown("key", str(key).upper(), BINDABLE))
        else:
            sound[action] = key.upper()
    return sound
