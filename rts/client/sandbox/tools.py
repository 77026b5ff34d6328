"""The tools for places, for who plays which side, and for saving the scene."""

import math
from functools import partial
from itertools import count
from pathlib import Path

from rts.api.errors import ScriptError
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.render.overlay import YELLOW, Overlay
from rts.client.sandbox.tool import ROW, Bench, Name, Tool, line
from rts.client.saves.save_folder import scenes_folder, shortened
from rts.content.diagnostics import ContentError
from rts.content.validation import Point
from rts.engine.ecs.table import Array
from rts.match.reloading import change_seats
from rts.match.sandbox import edits
from rts.match.sandbox.writing import save_scene

_REACH = 1.0  # tiles within which a click picks a place up
_ENDINGS = {"units": "when one side is left", "buildings": "when one side has buildings", "none": "never, or by script"}


class Places(Tool):
    note = "Type a name, and click. Drag a place to move it."
    panel_size = 560, theme.CONSOLE
    uses_ground = True

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.name = Name(self._free_name)
        self._held: tuple[str, Point] | None = None

    def panel(self, paint: Painter, room: Rect) -> None:
        self.name.draw(paint, line(paint, room, 0, "Name"))
        columns = max(int((room.width - 210) // 150), 1)
        for index, name in enumerate(
            self.pages.in_view(paint, line(paint, room, 2, ""), list(self.session.game.places), 4 * columns)
        ):
            rect = Rect(room.left + 210 + index // 4 * 150, room.top - ROW - index % 4 * (ROW + 4), 116, ROW)
            widgets.button(paint, rect, name, partial(self.session.camera.look_at, self.session.game.places[name]))
            cross = rect._replace(left=rect.right + 2, width=ROW)
            paint.glyph(cross.inset(4), "cancel")
            paint.spot(cross, f"remove {name}", partial(self.bench.change, edits.remove_place, name))

    def types(self, key: str) -> bool:
        return self.name.types(key)

    def preview(self, overlay: Overlay, point: Array | None) -> None:
        if self._held:
            overlay.circles(self._held[1], _REACH, YELLOW, bold=True)

    def stroke(self, point: Array, *, is_first: bool) -> None:
        near = (name for name, at in self.session.game.places.items() if math.dist(at, point) <= _REACH)
        name = self._held[0] if self._held and not is_first else self.name.typed or next(near, str(self.name))
        self._held = name, (round(2 * float(point[0])) / 2, round(2 * float(point[1])) / 2)

    def release(self) -> None:
        held = self._held
        self._held = None
        if held and self.bench.change(edits.set_place, *held):
            self.name.typed = ""

    def _free_name(self) -> str:
        return next(name for number in count(1) if (name := f"place_{number}") not in self.session.game.places)


class Sides(Tool):
    note = "The sides that you do not play are left to their commanders."
    panel_size = 540, theme.CONSOLE

    def panel(self, paint: Painter, room: Rect) -> None:
        session = self.session
        seats = [*range(len(session.game.players)), None]
        columns = max(-(-len(seats) // 3), 3)
        step = min(room.width // columns, 170)
        for index, seat in enumerate(seats):
            rect = Rect(room.left + index % columns * step, room.top - 34 - index // columns * 40, step - 6, 34)
            label = "Watch, with no fog" if seat is None else f"Play {session.game.players[seat]}"
            widgets.button(paint, rect, label, partial(self._take, seat), is_on=seat == session.seat)
            if seat is not None:
                paint.fill(rect.inset(4)._replace(width=6), session.field.visuals.rgb(seat))

    def _take(self, seat: int | None) -> None:
        session = self.session
        try:
            session.switch_game(change_seats(session.game, [] if seat is None else [session.game.players[seat]]))
        except ScriptError as error:
            self.bench.refuse(error)
        else:
            session.set_local_player(seat)
            session.last_seat = seat


class Saving(Tool):
    note = "Units are saved where they stand now, unhurt. Reset first, to save the fight's start."
    panel_size = 780, 144

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.name = Name(self._free_name)
        scene = self.session.game.world.scene
        self.victory: str = (
            "units" if scene.keys.victory == "none" and not scene.mission.scripts else scene.keys.victory
        )
        self._in_the_way: Path | None = None

    def panel(self, paint: Painter, room: Rect) -> None:
        self.name.draw(paint, rect := line(paint, room, 0, "Name", 260))
        path = self._path(str(self.name))
        beside = rect.right + 12
        paint.text(f"in {shortened(path.parent)}", beside, rect.middle[1], theme.FAINT, 13, room=room.right - beside)
        choose = partial(setattr, self, "victory")
        widgets.stepper(
            paint, line(paint, room, 1, "Ends", 260), "ends", self.victory, list(_ENDINGS), choose, _ENDINGS.__getitem__
        )
        button = line(paint, room, 2, "", 260)
        if path == self._in_the_way:
            widgets.button(paint, button, "Replace it", partial(self._save, replace=True))
            words = f"{path.name} is there already."
            paint.text(words, beside, button.middle[1], theme.BAD, 13, room=room.right - beside)
        else:
            widgets.button(paint, button, "Save (Enter)", self._save, is_on=True)

    def types(self, key: str) -> bool:
        if key == "ENTER":
            self._save()
        return self.name.types(key)

    def _save(self, *, replace: bool = False) -> None:
        path = self._path(str(self.name))
        self._in_the_way = None
        try:
            save_scene(self.session.game, path, replace=replace, victory=self.victory)
        except FileExistsError:
            self._in_the_way = path
        except ContentError as error:
            self.bench.refuse(error)
        else:
            self.name.typed = path.stem
            self.session.save_manager.mention(path)
            self.session.notices.post(f"Saved as {shortened(path)}", "success")

    def _path(self, name: str) -> Path:
        """Beside the scene's own file, unless that is shipped."""
        scene = self.session.game.world.scene
        return (scene.file.resolve().parent if scene.is_users_file else scenes_folder()) / f"{name}.toml"

    def _free_name(self) -> str:
        return next(name for number in count(1) if not self._path(name := f"scene_{number}").exists())
