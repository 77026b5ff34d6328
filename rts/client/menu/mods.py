"""The menu's list of the mods that are in the mods folder. None is opened until it is chosen."""

from contextlib import suppress

from rts.client.hud import theme
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.menu.pages import FilesPage, Starts
from rts.client.saves.save_folder import Entry, shortened
from rts.content.packs import installed_mods, is_pack, mods_folder


class ModsPage(FilesPage):
    def __init__(self, starts: Starts) -> None:
        with suppress(OSError):  # so that there is a folder to put them in
            mods_folder().mkdir(parents=True, exist_ok=True)
        super().__init__(_entries(), lambda path: starts.scene(str(path), None, {}), "No mod is installed yet.")

    def draw(self, paint: Painter, room: Rect) -> None:
        where = f"Put a mod's zip file or folder in {shortened(mods_folder())}"
        warning = "A mod is a program, so play only those that you trust."
        paint.text(where, room.left, room.top - 10, theme.GOLD, room=room.width)
        paint.text(warning, room.left, room.top - 32, theme.FAINT, room=room.width)
        super().draw(paint, room._replace(height=room.height - 56))


def _entries() -> list[Entry]:
    entries = []
    for path in installed_mods():
        with suppress(OSError):
            title, kind = (path.stem, "zip file") if is_pack(path) else (path.name, "folder")
            entries.append(Entry(path.stat().st_mtime, path, title, kind))
    return entries
