"""The inspector's overlays: targets, ranges, flow and influence.

Targets and ranges are those of the selection, or with none, of whatever is in view. No line ends under the fog.
"""

import math

import numpy as np

from rts.api.influence import InfluenceMap
from rts.client.battlefield.visible_units import bodies_in
from rts.client.inspecting import overlays
from rts.client.inspecting.flow import Flow
from rts.client.inspecting.inspection import Inspection
from rts.client.render.overlay import WHITE, Overlay
from rts.engine.ecs.table import Array
from rts.sim.core import public_handles
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.movement.modes import MOVING

_ARROW_PIXELS = 34  # from one to the next, at least


class Layers:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._session = inspection.session
        self._flow = Flow()
        self._influence: tuple[object, InfluenceMap | None] = None, None
        self.has_flow = False

    @property
    def influence(self) -> InfluenceMap | None:
        """The chosen influence map, which is refreshed every few ticks."""
        inspection = self._inspection
        game = self._session.game
        wanted = inspection.influence, inspection.eyes, game.tick // SLOW_TICK_PERIOD
        if wanted != self._influence[0]:
            view = game.view(game.players[inspection.eyes])
            self._influence = wanted, view.influence(inspection.influence) if inspection.influence else None
        return self._influence[1]

    def draw(self, overlay: Overlay) -> None:
        inspection = self._inspection
        session = self._session
        visible_units = session.field.visible_units
        area = session.camera.visible
        if inspection.influence and (influence := self.influence):
            overlays.draw_influence(overlay, influence, inspection.influence)
        if inspection.unit is not None and len(session.selection.handles) > 1:  # which of them it is
            at = visible_units.position[visible_units.rows_of(np.array([inspection.unit]))]
            overlay.arrows(at - (0, 2.2), at - (0, 0.8), WHITE)
        if not inspection.layers:
            return
        chosen = session.selection.rows
        places = chosen if len(chosen) else bodies_in(visible_units, session.field.visuals, area[:2], area[2:])
        units = session.game.world.units
        rows = public_handles.rows_of(
            session.game.world, visible_units.handle[places[~visible_units.remembered[places]]]
        )
        confided = rows[inspection.may_see(units.owner[rows])]
        if "flow" in inspection.layers:
            self._draw_flow(overlay, confided if len(chosen) else confided[:0])
        if "ranges" in inspection.layers:
            overlays.draw_ranges(overlay, session.game.world, rows)
        if "targets" in inspection.layers:
            overlays.draw_targets(overlay, session.game.world, confided, visible_units)

    def _draw_flow(self, overlay: Overlay, rows: Array) -> None:
        """Draw the flow field towards the goal of the first unit that is moving."""
        session = self._session
        units = self._session.game.world.units
        rows = rows[(units.navigation_move_state[rows] == MOVING) & ~units.flying[rows]]
        self.has_flow = bool(len(rows))
        for row in rows[:1]:
            step = math.ceil(_ARROW_PIXELS / session.camera.zoom - 0.1)
            walk = units.position[row], units.radius[row], units.navigation_via[row]
            points, directions = self._flow.arrows(session.field, *walk, session.camera.visible, step)
            overlay.arrows(points - 0.3 * step * directions, points + 0.3 * step * directions, WHITE)
