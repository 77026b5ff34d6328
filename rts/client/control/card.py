"""The command card: the actions that the selection offers, and a letter for each. Buttons and keys both use it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from string import ascii_uppercase
from typing import cast

import numpy as np

from rts.api.units import Units
from rts.client.control import cargo
from rts.client.control.orders import Verb
from rts.client.control.player_controller import BATCH, PlayerController
from rts.client.control.powers import Power, title_of
from rts.client.control.workers import only_builds
from rts.client.keymap import ACTIONS, IN_MATCH, Keymap
from rts.sim.core.body import Look
from rts.sim.core.catalog import Catalog
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.stats import Research
from rts.sim.economy.accounts import Cost
from rts.sim.heroes.heroes import talent_in_build
from rts.sim.morphing import upgrades
from rts.sim.movement.navigation import STANCES, Stance
from rts.sim.targeting.components import PREFERENCES

SLOTS = 24

_STANCE_CAPTIONS = {"aggressive": "Chase", "defensive": "Guard"}
_STANCE_NOTES = {
    "auto": "Each unit's own brain decides when to fight.",
    "aggressive": "They chase whatever they see.",
    "defensive": "They chase a short way, and walk back.",
    "hold": "They shoot what is in range, and never chase.",
    "passive": "They do not start a fight.",
}
_TARGETING_NOTES = {
    "first": "It shoots the enemy that has the least way left to go.",
    "last": "It shoots the enemy that has the most way left to go.",
    "strongest": "It shoots the enemy that has the most health.",
    "nearest": "It shoots the nearest enemy.",
}


@dataclass(frozen=True)
class Action:
    """`do` is told whether shift is down. `picture` is a glyph's name, or the number of a prefab or of research.

    Until `actions` has given out the keys, an order's `key` is its name in the keymap.
    """

    title: str
    picture: str | int
    key: str
    do: Callable[[bool], object]
    note: str = ""
    answer: CommandResult = YES
    caption: str = ""
    is_on: bool = False
    power: Power | None = None
    cost: Cost | None = None
    """What the prefab in its picture costs here, if that is not the usual."""


def actions(controller: PlayerController, catalog: Catalog, keymap: Keymap) -> list[Action]:
    """At most `SLOTS`, each with a key of its own. A longer list is cut into pages."""
    if not (units := controller.units):
        return []
    prefabs = [catalog.prefabs[kind] for kind in np.unique(units.get("body", "kind"))]
    builds = _distinct(prefab.worker.builds for prefab in prefabs if prefab.worker)
    if controller.browsing or controller.placing:
        back = Action("Back", "cancel", "ESCAPE", lambda _: controller.cancel_mode())
        offered = [*(_building(controller, catalog, name) for name in builds), back]
    else:
        if builds and all(map(only_builds, prefabs)):
            offered = [_building(controller, catalog, name) for name in builds]
            offered.append(Action("Stop", "stop", "stop", lambda _: units.stop(), "Drop every order."))
        else:
            offered = _orders(controller, units.finished, bool(builds)) + _targeting(units.finished)
        offered += _cargo(controller, units)
        offered += _upgrades(controller, catalog, units.finished) + _sale(controller, units)
        offered += _production(controller, catalog, units)  # last, so that Cancel never appears under the pointer
        offered += _abilities(controller, units) + _talents(controller, units)
    if len(offered) <= SLOTS:
        return _lettered(offered, keymap)
    start = controller.page % -(-len(offered) // (SLOTS - 1)) * (SLOTS - 1)
    more = Action("More", "move", "PAGEDOWN", lambda _: controller.turn_page(), caption="More")
    return [*_lettered(offered[start : start + SLOTS - 1], keymap), more]


def _orders(controller: PlayerController, units: Units, can_build: bool) -> list[Action]:
    movers = units[units.speed > 0]
    if not movers and units.can_move.any():
        return _deployed_orders(controller, units)
    workers = units.having("worker")
    attack = _aimed(controller, "attack", "Attack an enemy, or go to a point and fight on the way.")
    stop = Action("Stop", "stop", "stop", lambda _: units.stop(), "Drop every order.")
    if not movers:
        return [attack, stop] if units.armed.any() else []
    stances = list(STANCES)
    marching = controller.marching
    stance = stances[list(STANCES.values()).index(movers.get("navigation", "posture")[0])]
    following = cast(Stance, stances[(stances.index(stance) + 1) % len(stances)])
    formation = marching.formation or "loose"
    offered = [
        _aimed(controller, "move", "Go to a point without fighting, or follow a friend."),
        stop,
        Action(
            "Hold", "hold", "hold", lambda shift: units.hold(queue=shift), "Stand firm, and shoot what is in range."
        ),
        _aimed(controller, "patrol", "Go there and back for ever, fighting on the way."),
        attack,
        Action(
            f"Stance: {stance}",
            "stance",
            "stance",
            lambda _: movers.set_stance(following),
            f"{_STANCE_NOTES.get(stance, '')} Press for {following}.",
            caption=_STANCE_CAPTIONS.get(stance, stance.capitalize()),
        ),
        Action(
            f"Formation: {formation}",
            formation,
            "formation",
            lambda _: controller.next_formation(),
            "The shape that a group takes where you send it: loose, line, box or wedge.",
            caption=formation.capitalize(),
        ),
        Action(
            "March together",
            "together",
            "together",
            lambda _: controller.toggle_together(),
            "A group that you send keeps to its slowest member's pace.",
            caption="On" if marching.together else "Off",
            is_on=marching.together,
        ),
    ]
    if len(units) == 1 and units.is_hero.any():
        offered = [action for action in offered if action.key not in ("formation", "together")]
    if workers.get("worker", "capacity").any():
        offered.append(_aimed(controller, "gather", "Dig resources from a field."))
    if workers:
        offered.append(_aimed(controller, "repair", "Mend a building, or help to put it up."))
    if can_build:
        offered.append(
            Action("Build", "build", "build", lambda _: controller.set_mode(browsing=True), "Choose a building.")
        )
    return offered


def _deployed_orders(controller: PlayerController, units: Units) -> list[Action]:
    return [
        _aimed(controller, "move", "Pack up, and go to a point."),
        Action("Stop", "stop", "stop", lambda _: units.stop(), "Drop every order."),
        _aimed(controller, "attack", "Attack an enemy in range, or pack up and fight on the way to a point."),
    ]


def _cargo(controller: PlayerController, units: Units) -> list[Action]:
    """Boarding is offered only while the player has something to board."""
    offered = []
    if carriers := cargo.carriers_among(units):
        where = "Go to a point, and let everyone out." if carriers.speed.any() else "Send everyone out, to a point."
        unload = _aimed(controller, "unload", f"{where} Click the carrier itself to unload on the spot.")
        offered.append(_aimed(controller, "load", "Have a walker get in. A right click on it does the same."))
        offered.append(replace(unload, answer=carriers.check_unload()))
    elif cargo.walkers_among(units) and cargo.carriers_among(controller.view.units):
        offered.append(_aimed(controller, "board", "Get into a transport or a garrison. A right click does the same."))
    return [replace(action, key="") for action in offered]


def _targeting(units: Units) -> list[Action]:
    """Towers have no stance, so this takes that order's key."""
    if not (towers := units[units.targeting != ""]):
        return []
    present = str(towers.targeting[0])
    following = PREFERENCES[(PREFERENCES.index(present) + 1) % len(PREFERENCES)]
    return [
        Action(
            f"Target: {present}",
            "target",
            "" if (units.speed > 0).any() else "stance",
            lambda _: towers.set_targeting(following),
            f"{_TARGETING_NOTES[present]} Press for {following}.",
            caption="Strong" if present == "strongest" else present.capitalize(),
        )
    ]


def _production(controller: PlayerController, catalog: Catalog, units: Units) -> list[Action]:
    producers = units.finished.having("production")
    prefabs = [catalog.prefabs[kind] for kind in np.unique(producers.get("body", "kind")).tolist()]
    parts = [prefab.production for prefab in prefabs if prefab.production]
    names = _distinct(part.trains + part.researches for part in parts)
    offered = [_product(controller, catalog, name, producers) for name in names]
    if any(part.trains for part in parts):
        offered.append(_aimed(controller, "rally", "Where new units go. Workers sent to a field gather there."))
    if units.unfinished or units.morphing.any() or producers.queue_length.any():
        title = "Cancel the upgrade" if units.morphing.any() else "Cancel the last in the queue"
        title = "Cancel construction" if units.unfinished else title
        note = "Its price comes back, less for any damage." if units.unfinished else "Its whole price comes back."
        offered.append(Action(title, "cancel", "cancel", lambda _: controller.cancel_work(), note))
    return offered


def _upgrades(controller: PlayerController, catalog: Catalog, units: Units) -> list[Action]:
    offered = []
    kinds = np.unique(units.get("body", "kind")).tolist()
    for name in units.upgrades:
        new = catalog.kind(name)
        terms = upgrades.terms(catalog, next(old for old in kinds if name in upgrades.choices(catalog, old)), new)
        resources = dict(zip(catalog.resources, terms.price.tolist(), strict=True))
        cost = Cost(credits=resources.pop("credits"), resources=resources, supply=terms.supply, time=terms.seconds)
        action = _item(catalog, name, partial(controller.upgrade, name), units.check_upgrade(name))
        title = f"Become {action.title}" if terms.is_free else f"Upgrade to {action.title}"
        note = f"{action.note} The price is for each one." if len(units) > 1 and not terms.is_free else action.note
        offered.append(replace(action, title=title, key=action.key or action.title[:1], note=note.strip(), cost=cost))
    return offered


def _sale(controller: PlayerController, units: Units) -> list[Action]:
    if not units.check_sell():
        return []
    value = units.sell_value
    amounts = [f"{round(amount, 1):g} {name.replace('_', ' ')}" for name, amount in value.items() if amount]
    note = f"You get {' and '.join(amounts) or 'nothing'} back."
    return [Action("Sell", "credits", "sell", lambda _: controller.sell(), note, caption=f"+{int(value['credits'])}")]


def _abilities(controller: PlayerController, units: Units) -> list[Action]:
    """An action for each ability. If the ability is not learnt yet, its button learns it."""
    offered = []
    in_slots = {controller.view.items[name].active for name in units[units.item_slots > 0][:1].items}
    for name, definition in units.abilities.items():
        if name in in_slots:
            continue
        power = Power.of(units, name, definition)
        is_new = not power.level and power.learning is not None
        answer = cast(CommandResult, power.learning) if is_new else units.check_cast(name)
        is_switched_on = bool(units.is_on(name).any())
        answer = YES if is_switched_on else answer
        do = partial(_unshifted, controller.learn if is_new else controller.choose_ability, name)
        title = title_of(name, definition)
        key = definition.hotkey
        is_on = controller.casting == name or is_switched_on
        offered.append(Action(title, power.glyph, key, do, definition.description, answer, is_on=is_on, power=power))
    return offered


def _talents(controller: PlayerController, units: Units) -> list[Action]:
    """One button, which lists a lone hero's talents, and takes the one that its build has for the next tier."""
    settings = controller.view.prefabs[units.prefab[0]].hero if len(units) == 1 else None
    if not settings or not settings.talents:
        return []
    buffs = controller.view.buffs
    chosen = units.get("hero", "chosen")[0].tolist()
    lines = []
    for tier, names in enumerate(settings.talents):
        names = [list(buffs)[chosen[tier]]] if chosen[tier] >= 0 else names
        level = (tier + 1) * settings.talent_every
        lines.append(f"Level {level}: {' or '.join(title_of(name, buffs[name]) for name in names)}.")
    tier = chosen.index(-1) if -1 in chosen[: len(settings.talents)] else len(settings.talents) - 1
    talent = talent_in_build(settings, tier)
    answer = units.check_learn(talent)
    note = " ".join(lines) + (f" Press for {title_of(talent, buffs[talent])}." if answer else "")
    return [
        Action("Talents", "star", "N", lambda _: units.choose_talent(talent), note, answer, "Talents", bool(answer))
    ]


def _unshifted(do: Callable[[str], object], name: str, _: bool) -> None:
    do(name)


def _aimed(controller: PlayerController, verb: Verb, note: str) -> Action:
    return Action(
        verb.capitalize(), verb, verb, lambda _: controller.set_mode(aiming=verb), note, is_on=controller.aiming == verb
    )


def _building(controller: PlayerController, catalog: Catalog, name: str) -> Action:
    action = _item(catalog, name, lambda _: controller.set_mode(placing=name), controller.view.can_build(name))
    return replace(action, is_on=controller.placing == name)


def _product(controller: PlayerController, catalog: Catalog, name: str, producers: Units) -> Action:
    answer = controller.view.can_train(name, at=producers)
    action = _item(catalog, name, lambda shift: controller.train(name, many=shift), answer)
    is_unit = not catalog.is_research(catalog.item(name))
    return replace(action, note=f"{action.note} Shift trains {BATCH}.".strip()) if is_unit else action


def _item(catalog: Catalog, name: str, do: Callable[[bool], object], answer: CommandResult) -> Action:
    item = catalog.item(name)
    look = look_of(catalog, item)
    return Action(catalog.title(item), item, look.hotkey if look else "", do, look.description if look else "", answer)


def look_of(catalog: Catalog, item: int) -> Look | Research | None:
    """What holds an item's `description` and `hotkey`, if anything does."""
    return catalog.research[item - len(catalog.prefabs)] if catalog.is_research(item) else catalog.prefabs[item].look


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))


def _lettered(offered: list[Action], keymap: Keymap) -> list[Action]:
    """Orders have their keys, and the first item to ask for a letter that is left gets it. The rest get a free one,
    from their titles if they can."""
    keys = [
        keymap.keys.get(action.key, action.key) if isinstance(action.picture, str) and not action.power else ""
        for action in offered
    ]
    taken = {*keys, *(keymap.keys[action] for action in IN_MATCH if action not in ACTIONS["card"])}
    free = [letter for letter in ascii_uppercase if letter not in taken]
    for index, action in enumerate(offered):
        if not keys[index] and action.key.upper() in free:
            keys[index] = free.pop(free.index(action.key.upper()))
    for index, action in enumerate(offered):
        if not keys[index] and free:
            keys[index] = next(letter for letter in (*action.title.upper(), *free) if letter in free)
            free.remove(keys[index])
    return [replace(action, key=key) for action, key in zip(offered, keys, strict=True)]
