"""A hero's part of the HUD: ability buttons, buffs, talents, the bar of a cast, and the portraits."""

import math
from functools import partial

import numpy as np
from PIL import Image, ImageDraw

from rts.api.units import Units
from rts.client.control.card import Action
from rts.client.control.keys import Keys
from rts.client.control.player_controller import PlayerController
from rts.client.control.powers import Power, buff_glyph, title_of
from rts.client.hud import messages, theme, widgets
from rts.client.hud.painter import Painter, Tip
from rts.client.hud.space import Space
from rts.client.hud.theme import Ink, Rect
from rts.client.keymap import label
from rts.client.session import Session
from rts.sim.core import public_handles

_SWEEP_STEPS = 32
_PULSE = 2.0  # seconds; an aura renews its buff before that runs out, so there is nothing to count down
_BUFF = 28
_PORTRAIT = 52
_MOST_PORTRAITS = 5


def ability(paint: Painter, cell: Rect, session: Session, keys: Keys, action: Action, power: Power) -> None:
    red, green, blue = session.field.visuals.magic[power.kind].tolist()
    is_lit = bool(power.level and (action.answer or power.definition.is_passive))
    widgets.tile(paint, cell, is_on=action.is_on, is_enabled=is_lit)
    paint.sheen(cell.inset(2), (red, green, blue, 90 if is_lit else 20))
    ink = (red, green, blue) if is_lit else (red // 2, green // 2, blue // 2) if power.level else theme.EDGE
    paint.glyph(cell.inset(8)._replace(bottom=cell.bottom + 10), power.glyph, ink)
    if power.cooling:
        steps = min(math.ceil(_SWEEP_STEPS * power.cooling / max(power.facts.cooldown, 1e-9)), _SWEEP_STEPS)
        paint.picture(cell.inset(1), ("sweep", steps), partial(_sweep, steps / _SWEEP_STEPS))
        paint.text(f"{math.ceil(power.cooling)}", *cell.middle, size=20, bold=True, align="centre", shadow=True)
    if power.facts.mana:
        paint.fill(Rect(cell.right - 27, cell.bottom + 9, 25, 12), (*theme.SHADE, 190))
        paint.text(
            f"{power.facts.mana:.0f}",
            cell.right - 2,
            cell.bottom + 15,
            theme.MANA,
            11,
            bold=True,
            align="right",
            shadow=True,
        )
    pitch = (cell.width - 6) / power.definition.levels
    for level in range(power.definition.levels):
        pip = Rect(cell.left + 4 + level * pitch, cell.bottom + 3, max(pitch - 2, 1), 4)
        paint.fill(pip, theme.GOLD if level < power.level else theme.SHADE)
    key = label(action.key)
    paint.text(
        key, cell.left + 4, cell.top - 9, theme.GOLD if action.answer else theme.FAINT, 12, bold=True, shadow=True
    )
    heading = f"{action.title} ({key})", theme.GOLD
    rank = f"Level {power.level} of {power.definition.levels}" if power.level else "Not learnt yet"
    learning = "" if power.learning is None else power.learning.reason or f"Ctrl+{key} learns the next level."
    refusal = action.answer.reason if power.level and not power.definition.is_passive else ""
    tip: Tip = [heading, (power.price, theme.MANA), (action.note, theme.TEXT), (power.figures, theme.CYAN)]
    tip = [*tip, (f"{rank}. {learning}", theme.FAINT), (refusal, theme.BAD)]
    switch = None
    if power.definition.autocast is not None and session.controller:
        switch = partial(session.controller.switch_autocast, power.name)
        state = "on" if power.autocasts else "off"
        tip = [*tip, (f"Autocast is {state}. Right click, or Shift+{key}, to switch it.", theme.FAINT)]
        ink = theme.GOLD if power.autocasts else theme.FAINT
        paint.text("auto", cell.right - 3, cell.top - 8, ink, 10, bold=True, align="right", shadow=True)
    paint.spot(cell, action.title, partial(keys.perform, action), tip, switch)
    if power.learning and session.controller:
        _plus(paint, plus := Rect(cell.right - 19, cell.top - 19, 20, 20))
        paint.spot(plus, f"learn {power.name}", partial(session.controller.learn, power.name), tip)


def buffs(paint: Painter, room: Rect, session: Session, unit: Units) -> None:
    """A row from the left, with those that run out first."""
    timed = sorted(
        ((float(unit.buff_left(name)[0]), name) for name in unit.buffs), key=lambda pair: pair[0] == math.inf
    )
    for index, (left, name) in enumerate(timed[: int(room.width // (_BUFF + theme.GAP))]):
        buff = session.game.buffs[name]
        cell = Rect(room.left + index * (_BUFF + theme.GAP), room.bottom, _BUFF, _BUFF)
        ink: Ink = theme.BAD if buff.harmful else theme.GOOD if left < math.inf else theme.FAINT
        paint.fill(cell, theme.PANEL)
        paint.outline(cell, ink)
        paint.glyph(cell.inset(4), buff_glyph(buff), ink)
        is_timed = left < math.inf and (buff.seconds or left > _PULSE)
        stacks = int(unit.stacks(name)[0])
        seconds = math.ceil(left) if is_timed else 0
        if seconds:
            paint.text(f"{seconds}", cell.right, cell.bottom + 6, size=11, bold=True, align="right", shadow=True)
        if stacks > 1:
            paint.text(f"x{stacks}", cell.left + 1, cell.top - 6, theme.GOLD, 10, bold=True, shadow=True)
        tip = [
            (title_of(name, buff), ink),
            (buff.description, theme.TEXT),
            (f"{seconds} s left" if seconds else "", theme.FAINT),
        ]
        paint.spot(cell, f"buff {name}", tip=tip)


def hero_portraits(paint: Painter, card: Rect, session: Session, keys: Keys) -> None:
    if session.controller and session.game.world.uses_abilities:
        _portraits(paint, card, session, session.controller, keys)


def hero_prompts(paint: Painter, space: Space, session: Session) -> None:
    """The talents to choose from, the bar of a cast, and the wait for a hero that is all that the player has."""
    controller = session.controller
    fallen = session.game.fallen
    if not (controller and session.game.world.uses_abilities):
        return
    selected = controller.units
    _talents(paint, space, session, selected.having("hero")[:1])
    _cast_bar(paint, space, session, selected[selected.casting])
    waiting = np.flatnonzero(fallen.owner == controller.view.name)
    if len(waiting) and not controller.view.units:
        catalog = session.game.world.catalog
        next_back = waiting[fallen.back_in[waiting].argmin()]
        title = catalog.title(catalog.kind(str(fallen.prefab[next_back])))
        messages.along_bottom(
            paint, space, f"{title} is back in {math.ceil(fallen.back_in[next_back])} s", theme.GOLD, 20
        )


def _portraits(paint: Painter, card: Rect, session: Session, controller: PlayerController, keys: Keys) -> None:
    """The player's heroes, above the card, in an order that a death does not change."""
    heroes = controller.view.units.having("hero")
    fallen = session.game.fallen
    visuals = session.field.visuals
    waits = {int(fallen.handle[n]): n for n in np.flatnonzero(fallen.owner == controller.view.name).tolist()}
    handles = public_handles.oldest_first(session.game.world, [*heroes.handle.tolist(), *waits])[:_MOST_PORTRAITS]
    for index, handle in enumerate(handles):
        left = card.right - (len(handles) - index) * (_PORTRAIT + theme.GAP)
        cell = Rect(left, card.top + 5, _PORTRAIT, _PORTRAIT + 12)
        hero = heroes[heroes.handle == handle]
        catalog = session.game.world.catalog
        kind = catalog.kind(str(hero.prefab[0] if hero else fallen.prefab[waits[handle]]))
        widgets.tile(paint, cell, is_on=handle in session.selection.handles, is_enabled=bool(hero))
        face = Rect(cell.left + 4, cell.bottom + 16, _PORTRAIT - 8, _PORTRAIT - 8)
        paint.icon(face, visuals.art[kind], int(visuals.colour[session.seat or 0]), theme.WHITE if hero else theme.EDGE)
        if hero:
            gauge = Rect(cell.left + 2, cell.bottom + 8, _PORTRAIT - 4, 7)
            health = float(hero.health_fraction[0])
            widgets.bar(paint, gauge, health, theme.health_ink(health))
            widgets.bar(paint, gauge._replace(bottom=cell.bottom + 2), hero.mana_fraction[0], theme.MANA)
            paint.text(f"{hero.level[0]}", cell.left + 4, cell.top - 9, theme.GOLD, 12, bold=True, shadow=True)
            if any(hero.check_learn(name) for name in (hero.abilities if hero.skill_points[0] else ())):
                _plus(paint, Rect(cell.right - 15, cell.top - 15, 16, 16))
            note = "A second click has the camera follow it."
        else:
            seconds = math.ceil(fallen.back_in[waits[handle]])
            paint.text(f"{seconds}", *cell.middle, theme.BAD, 24, bold=True, align="centre", shadow=True)
            note = f"{catalog.title(kind)} is back in {seconds} s"
        tip = [(keys.tip(catalog.title(kind), "hero"), theme.GOLD), (note, theme.TEXT)]
        paint.spot(cell, f"hero {index}", partial(keys.hero, handle), tip)


def _cast_bar(paint: Painter, space: Space, session: Session, casters: Units) -> None:
    visible_units = session.field.visible_units
    world = session.game.world
    for row in visible_units.rows_of(casters.handle[:1]):
        if not (rect := space.along_bottom(220, 20)):
            return
        widgets.bar(paint, rect, visible_units.progress[row], (60, 140, 190))
        title = world.ability_catalog.title(int(casters.get("caster", "ability")[0]))
        paint.text(title, *rect.middle, size=13, bold=True, align="centre", shadow=True, room=rect.width)


def _talents(paint: Painter, space: Space, session: Session, hero: Units) -> None:
    """Paint the first tier of talents that is open to choose from."""
    settings = session.game.prefabs[hero.prefab[0]].hero if hero else None
    tiers = settings.talents if settings else []
    for names in [tier for tier in tiers if all(map(hero.check_learn, tier))][:1]:
        height = 30 * len(names) + 26
        place = space.lowest(space.area.right - 160, 160, height) or space.along_bottom(160, height)
        if not place:
            return
        right = place.right
        bottom = place.bottom
        for index, name in enumerate(reversed(names)):
            buff = session.game.buffs[name]
            rect = Rect(right - 160, bottom + 30 * index, 160, 26)
            tip = [(title_of(name, buff), theme.GOLD), (buff.description, theme.TEXT)]
            widgets.button(paint, rect, title_of(name, buff), partial(hero.choose_talent, name), tip)
        widgets.label(paint, "Choose a talent", right - 80, bottom + 30 * len(names) + 13, theme.GOLD, 13)


def _plus(paint: Painter, rect: Rect) -> None:
    paint.fill(rect, theme.WHITE if rect.contains(paint.pointer) else theme.GOLD)
    paint.outline(rect, theme.SHADE)
    paint.glyph(rect.inset(3), "cross", theme.SHADE)


def _sweep(share: float, width: int, height: int) -> Image.Image:
    """Paint a cooldown as a shadow that sweeps round like a clock's hand."""
    picture = Image.new("RGBa", (2 * width, 2 * height))
    ImageDraw.Draw(picture).pieslice((-width, -height, 3 * width, 3 * height), 270 - 360 * share, 270, (0, 0, 0, 175))
    return picture.reduce(2)
