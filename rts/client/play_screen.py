"""The screen of a match that is being played."""

from functools import partial
from string import digits

from rts.client.control import hints, maze_overlay, order_overlay
from rts.client.control.keys import Keys
from rts.client.control.powers import title_of
from rts.client.hud import buttons, hero_match, heroes, inventory, messages, mission_panel, team_panel, theme, widgets
from rts.client.hud.economy_panel import BaseLabels, Queues
from rts.client.hud.match_dialogs import MenuCallbacks, dialog
from rts.client.hud.painter import Painter
from rts.client.hud.scoreboard import HeroMatch
from rts.client.hud.script_panel import ScriptPanel
from rts.client.hud.selection import selection
from rts.client.hud.shop import ShopPanel
from rts.client.hud.space import Space, overlap
from rts.client.hud.theme import Rect
from rts.client.hud.top_bar import top_bar
from rts.client.input_state import Button, InputState, Pixel
from rts.client.inspecting.inspection import Inspection
from rts.client.inspecting.layers import Layers
from rts.client.inspecting.panel import panel
from rts.client.match_screen import MatchScreen
from rts.client.render import Overlay
from rts.client.sandbox.toolbar import Toolbar
from rts.client.saves.save_manager import SaveManager
from rts.client.session import Session
from rts.match.game import Game
from rts.match.replay.hud_track import hud_of
from rts.sim.economy import building_placement


class PlayScreen(MatchScreen[Session]):
    def __init__(
        self,
        game: Game,
        size: tuple[int, int],
        input_state: InputState,
        paint: Painter,
        save_manager: SaveManager,
        callbacks: MenuCallbacks,
    ) -> None:
        session = self._new_session(game, save_manager, (size[0], size[1] - theme.TOP_BAR))
        super().__init__(session, size, input_state, paint)
        self._keys = Keys(self.session, input_state)
        self._callbacks = callbacks
        self.inspection = Inspection(self.session)
        self._layers = Layers(self.inspection)
        self._inspector_rect = Rect(0, 0, 0, 0)
        self._script_panel = ScriptPanel(self.session)
        self._base_labels = BaseLabels(self.session)
        self._shop = ShopPanel(self.session, self._keys.shopping)
        self._hero_match = HeroMatch(self.session)
        self._queues = Queues(self.session)
        self._gift_dialog = team_panel.GiftDialog(self.session)
        self._keys.bindings |= {
            "quick_save": partial(save_manager.save, "quick"),
            "quick_load": self._quick_load,
            "inspector": self.inspection.toggle,
        }
        self.toolbar = Toolbar(self.session, self._keys)
        if save_manager.bookmark:
            self.session.restore(save_manager.bookmark)
        self._hint: tuple[object, str] = None, ""  # and the moment that it was chosen for

    def key(self, name: str) -> None:
        if self.session.dialog == "wave" and name == "ENTER":
            self.session.jump()
        elif self.session.dialog == "wave" and name in (*digits, "BACKSPACE"):
            self.session.type_wave(name)
        elif not self.toolbar.key(name):
            self._keys.press(name)
        self.session.refresh()

    def update(self, seconds: float) -> None:
        self.toolbar.update(seconds)
        self.inspection.update()
        super().update(seconds)
        self.inspection.update()  # an edit may have brought another game

    def press(self, at: Pixel, button: Button) -> None:
        if not self.toolbar.press(at, button, on_ground=not self.paint.spot_at(at)):
            super().press(at, button)

    def drag(self, at: Pixel, by: Pixel) -> None:
        self.toolbar.drag(at)
        super().drag(at, by)

    def release(self, at: Pixel, button: Button) -> None:
        if button == "left":
            self.toolbar.release()
        super().release(at, button)

    def scroll(self, at: Pixel, notches: float) -> None:
        if self.inspection.is_open and self._inspector_rect.contains(at):
            self.inspection.scrolled -= 2 * notches
        else:
            super().scroll(at, notches)

    def _new_session(self, game: Game, save_manager: SaveManager, viewport: tuple[int, int]) -> Session:
        return Session(game, save_manager, viewport, theme.CONSOLE)

    def _quick_load(self) -> None:
        session = self.session
        if path := session.save_manager.latest_quick_save():
            self._callbacks.load(path)
        elif session.save_manager.save_folder.saves():
            session.offer_saves()
        else:
            session.notices.post(
                f"This scene has no save yet. {self.input_state.labels['quick_save']} makes one.", "refusal"
            )

    def _panels(self, space: Space) -> None:
        """Panels that have a fixed place are painted first. The others fit round them, in order of importance."""
        session = self.session
        paint = self.paint
        layout = self.layout
        top_bar(paint, layout.top_bar, session, self._keys, is_inspecting=self.inspection.is_open)
        if self.toolbar.tool:
            left_panel = right_panel = self.toolbar.tool.place(layout.console)
        else:
            left_panel = selection(paint, layout.selection, session, self.input_state)
            right_panel = buttons.card(paint, layout, session, self._keys)
            inventory.inventory(paint, layout, session, self._keys)
        buttons.shortcuts(paint, layout, session, self._keys, left_panel.top)
        heroes.hero_portraits(paint, right_panel, session, self._keys)
        floor = max(spot.rect.top for spot in paint.spots if spot.rect.top < layout.top_bar.bottom)
        area = self.toolbar.draw(paint, layout) if self.toolbar.is_allowed else layout.battlefield
        if self.inspection.is_open:
            above_shortcuts = area._replace(bottom=floor, height=area.top - floor)
            self._inspector_rect = panel(paint, above_shortcuts, self.inspection, self._layers)
            space.take(self._inspector_rect)
            area = area._replace(width=self._inspector_rect.left - area.left)
        space.take(*self._docked())
        mission_panel.mission(paint, area, space, session, self._keys)
        self._shop.draw(paint, layout, space)
        self._hero_match.update()
        hero_match.team_portraits(paint, space, self._hero_match, self._keys)
        self._prompt(space)
        team_panel.team_buttons(paint, space, session, self._keys)
        self._script_panel.draw(paint, space, area.left + 6, hud_of(session.game.world))
        self._queues.draw(paint, space, layout.selection.left)
        heroes.hero_prompts(paint, space, session)
        if session.hot_reload.fault and (rect := space.along_bottom(260, 26)):
            widgets.button(paint, rect, "The last edit has an error", session.show_fault, is_on=True)
        hero_match.death_recap(paint, space, self._hero_match)
        hero_match.kill_feed(paint, space, self._hero_match)
        self._advise(space)
        self._keys.shows_scoreboard &= bool(self._hero_match.teams)
        if self._keys.shows_scoreboard:
            space.take(hero_match.open_scoreboard(paint, layout, self._hero_match))

    def _docked(self) -> list[Rect]:
        """The panels painted so far, and the buttons that lie on the battlefield beside them."""
        panels = [spot.rect for spot in self.paint.spots if spot.name == "panel"]
        loose = [spot.rect for spot in self.paint.spots if not any(overlap(spot.rect, rect) for rect in panels)]
        return panels + loose

    def _prompt(self, space: Space) -> None:
        controller = self.session.controller
        if controller and controller.is_pinging:
            messages.along_top(self.paint, space, "Ping: click the map or the minimap. Esc cancels.", theme.TEXT, 13)
        elif controller and controller.wants_point:
            name = controller.casting
            verb = (controller.aiming or "build").capitalize()
            verb = title_of(name, self.session.game.abilities[name]) if name else verb
            where = "its target" if name else "where, or drag a row" if controller.placing else "where"
            prompt = f"{verb}: click {where}. Shift queues, and Esc cancels."
            messages.along_top(self.paint, space, prompt, theme.TEXT, 13)

    def _over_the_minimap(self) -> None:
        mission_panel.entrances(self.paint, self.session)

    def _advise(self, space: Space) -> None:
        controller = self.session.controller
        settings = self.input_state.settings
        if controller and settings.hints and not self.toolbar.is_allowed:
            if (
                moment := (int(controller.view.time), controller, self.session.selection.handles[:1].tolist())
            ) != self._hint[0]:
                self._hint = moment, hints.hint(controller, self.session.game.world.catalog, self.input_state.labels)
            if self._hint[1]:
                widgets.hint(self.paint, space, self._hint[1], partial(settings.change, "hints", False))

    def _dialog(self) -> None:
        if self.session.dialog == "gift":
            self._gift_dialog.draw(self.paint, self.layout)
        else:
            dialog(self.paint, self.layout, self.session, self._callbacks, self.input_state.labels, self._hero_match)

    def _overlay(self, pointer: Pixel | None) -> Overlay:
        """The player's orders, aim and building ghost. If the ghost cannot be placed, a label says why."""
        overlay = Overlay()
        session = self.session
        if self.inspection.is_open:
            self._layers.draw(overlay)
        self._base_labels.draw(self.paint)
        inventory.on_the_ground(self.paint, session)
        team_panel.pings(self.paint, session)
        self.toolbar.preview(self.paint, overlay, pointer)
        controller = session.controller
        world = session.game.world
        field = session.field
        if controller and field.team is not None:
            order_overlay.draw_plans(overlay, world, controller, field.visuals, field.team)
            if controller.casting and pointer and controller.casting in controller.units.abilities:
                order_overlay.draw_aim(overlay, controller, field, controller.casting, session.camera.to_world(pointer))
            if controller.placing and pointer and not controller.row:
                point = session.camera.to_world(pointer)
                if not (
                    answer := order_overlay.draw_ghost(
                        overlay, world, controller, field.visuals, controller.placing, point
                    )
                ):
                    half = widgets.label_size(answer.reason, 13)[0] / 2
                    x = min(max(pointer[0], half), self.layout.window.right - half)
                    y = min(pointer[1] + 40, self.layout.battlefield.top - 14)
                    widgets.label(self.paint, answer.reason, x, y, theme.BAD, 13)
        self._draw_maze(overlay, pointer)
        return overlay

    def _draw_maze(self, overlay: Overlay, pointer: Pixel | None) -> None:
        """The row that is being dragged and, in a mazing scene, the waves' routes with and without the ghosts."""
        session = self.session
        world = session.game.world
        controller = session.controller
        if not world.scene.keys.mazing and not (controller and controller.row):
            return
        if session.seat is None:
            plan = building_placement.true_grid(world, world.waves.defender)
        else:
            plan = building_placement.known_grid(world, session.seat)
        with_ghosts = None
        if controller and pointer:
            point = session.camera.to_world(pointer)
            if row := controller.row:
                visuals = session.field.visuals
                with_ghosts = maze_overlay.draw_row(overlay, world, plan, visuals, row.name, row.centres(point))
            elif controller.placing:
                with_ghosts = maze_overlay.open_with_ghost(world, plan, controller.placing, point)
        if world.scene.keys.mazing:
            maze_overlay.draw_routes(overlay, world, plan, with_ghosts)
