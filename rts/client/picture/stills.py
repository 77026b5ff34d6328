"""One moment of a live match or of a replay, as one team sees it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

import numpy as np
from PIL import Image

from rts.api import arguments, influence
from rts.api.selection import Selection
from rts.client.battlefield import defences
from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.battlefield.visible_units import FogArrays, VisibleUnits, bodies_of, missiles_over, visible_to
from rts.client.inspecting import overlays as layers
from rts.client.picture import stamping
from rts.client.picture.backdrop import backdrop, wash
from rts.client.picture.framing import framed
from rts.client.render import Bodies, Overlay
from rts.client.render.bodies import LEAST_DOT, SPRITE_ZOOM, bars, dots, sprite_layers
from rts.client.render.overlay import YELLOW
from rts.client.render.rows import Mark, View, rows, tint_of
from rts.content.tile_map import TileMap
from rts.engine.constants import TICK_RATE
from rts.match.frame import Frame, MatchInfo, frame_of, match_info_of
from rts.match.game import Game, OverlayName
from rts.match.replay.replay import Replay
from rts.sim.core import public_handles
from rts.sim.core.world import NO_ROWS
from rts.sim.vision.fog_filter import sees

Size = int | tuple[int, int]
Area = Sequence[float] | Selection | None

_LEAST_SPRITE = 6.0  # pixels in radius; from afar, a smaller body is a plain mark
_SHOT = 2.0  # pixels in radius


class Moment(NamedTuple):
    match_info: MatchInfo
    frame: Frame
    team: int | None
    fog: FogArrays


def of_game(game: Game, player: str | None, size: Size, area: Area, overlays: Iterable[str] | str) -> Image.Image:
    world = game.world
    names = [overlays] if isinstance(overlays, str) else overlays
    wanted = [arguments.one_of(name, get_args(OverlayName), "overlay") for name in names]
    if isinstance(area, Selection):
        arguments.require_same_game(world, area)
    match_info = match_info_of(world)
    view = framed(match_info.tiles.shape[::-1], size, area)
    team = None
    fog = None
    if player is not None:
        me = game.view(player)
        team = match_info.seats[arguments.player(world, player)].team
        fog = (me.visible, me.explored) if match_info.fog else None
    moment = Moment(match_info, frame_of(world), team, fog)
    visuals = PrefabVisuals(match_info)
    shown = visible_to(team, moment.frame, visuals)
    return _painted(moment, visuals, shown, view, _overlay(game, wanted, team, shown, view))


def of_replay(replay: Replay, tick: int, player: str | None, size: Size, area: Area) -> Image.Image:
    match_info = replay.match_info_at(tick)
    view = framed(match_info.tiles.shape[::-1], size, area)
    team = None
    fog = None
    if player is not None:
        teams = {seat.name: seat.team for seat in match_info.seats}
        team = teams[arguments.one_of(player, teams, "player")]
        fog = replay.fog(tick, team) if match_info.fog else None
    moment = Moment(match_info, replay.frame(tick), team, fog)
    visuals = PrefabVisuals(match_info)
    return _painted(moment, visuals, visible_to(team, moment.frame, visuals), view, Overlay())


def _overlay(game: Game, wanted: list[str], team: int | None, shown: VisibleUnits, view: View) -> Overlay:
    """A player is shown only its own team's targets."""
    world = game.world
    overlay = Overlay()
    if not wanted:
        return overlay
    maps = [kind for kind in get_args(influence.Kind) if kind in wanted]
    if len(maps) > 1:
        raise ValueError(f"a picture shows one influence map, so choose between {' and '.join(maps)}")
    for kind in maps:
        if team is None:
            raise ValueError(f"{kind} is as one side sees it, so name a player: render({game.players[0]!r}, ...)")
        layers.draw_influence(overlay, influence.influence(world, team, kind), kind)
    units = public_handles.rows_of(world, shown.handle[view.shows(shown.position, 0.0) & ~shown.remembered])
    if "ranges" in wanted:
        layers.draw_ranges(overlay, world, units)
    if "targets" in wanted:
        layers.draw_targets(overlay, world, units if team is None else units[world.units.team[units] == team], shown)
    return overlay


def _painted(moment: Moment, visuals: PrefabVisuals, shown: VisibleUnits, view: View, overlay: Overlay) -> Image.Image:
    match_info, frame, team, fog = moment
    stumps = frame.stumps.position[sees(team, frame.stumps.seen_by)]
    layout = TileMap(match_info.tiles, heights=match_info.heights).with_stumps(stumps)
    picture = backdrop(layout, match_info.art, fog, view)
    if overlay.wash:
        wash(picture, *overlay.wash, view)

    bodies = bodies_of(shown, visuals, team, NO_ROWS)
    bodies = bodies.moved(opacity=defences.opacities(shown, frame.tick / TICK_RATE)).within(view)
    is_sprite = (bodies.radius >= _LEAST_SPRITE * view.pixel) | (view.pixel <= 1 / SPRITE_ZOOM)
    detailed = _some(bodies, is_sprite)
    stamping.sprites(picture, np.concatenate(sprite_layers(detailed)), visuals.own, view)
    stamping.dots(picture, dots(_some(bodies, ~is_sprite), view, LEAST_DOT), view)

    shots = missiles_over(fog and fog[0], frame.missiles).position
    stamping.dots(picture, rows(shots, size=_SHOT * view.pixel, kind=Mark.DOT, tint=tint_of(YELLOW, 1)), view)
    stamping.lines(picture, np.concatenate((overlay.circle_marks(view), overlay.arrow_marks(view))), view)
    stamping.bars(picture, bars(detailed, view), view)
    return picture


def _some(bodies: Bodies, mask: np.ndarray) -> Bodies:
    return bodies.moved(**{name: column[mask] for name, column in vars(bodies).items()})
