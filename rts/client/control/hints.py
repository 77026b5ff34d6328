"""Advice for a match's first minutes: the first thing that a newcomer has yet to do, in any scene that has it."""

from collections.abc import Mapping

import numpy as np

from rts.client.control.player_controller import PlayerController
from rts.client.control.workers import only_builds
from rts.content.prefabs import Prefab
from rts.sim.core.catalog import Catalog

SECONDS = 300
_ENOUGH_WORKERS = 10
_ENOUGH_SOLDIERS = 8
_ENOUGH_WALLS = 4
_SUPPLY_IN_HAND = 3


def hint(controller: PlayerController, catalog: Catalog, keys: Mapping[str, str]) -> str:
    """It reads only the player's own view. `keys` are the keymap's labels."""
    me = controller.view
    if me.time >= SECONDS or not me.units:
        return ""
    if heroes := me.units.having("hero"):
        if not controller.units.having("hero"):
            return f"Select your hero by its portrait, at the right, or with the {keys['hero']} key. Twice follows it."
        if heroes.skill_points.any():
            return "You have a skill point. Click the + on an ability, at the bottom right, or press Ctrl and its key."
        if not me.workers:
            casting = "To cast, press an ability's key and click on its target."
            return f"Right-click to move or attack. {casting} With {keys['hero']}, the camera follows you."
    if me.lives is not None and any(only_builds(me.prefabs[name]) for name in set(me.workers.prefab)):
        return _tower_defence_hint(controller, keys)
    if not controller.has_selected:
        return f"Click something of yours, or drag a box round your units. {keys['help']} lists the controls."
    prefabs = {prefab.name: prefab for prefab in catalog.prefabs}
    owned = [catalog.prefabs[kind] for kind in np.unique(me.units.get("body", "kind"))]
    buildable = [prefabs[name] for prefab in owned if prefab.worker for name in prefab.worker.builds]
    buildable *= bool(me.credits or me.buildings)  # in a mission, a worker may be only someone to protect
    gatherers = me.workers[me.workers.get("worker", "capacity") > 0]

    def title(name: str) -> str:
        return catalog.title(catalog.kind(name)).lower()

    def gathers(prefab: Prefab) -> bool:
        return bool(prefab.worker and prefab.worker.capacity)

    def products(prefab: object, *, gathering: bool) -> list[str]:
        trains = part.trains if (part := getattr(prefab, "production", None)) else []
        return [name for name in trains if gathers(prefabs[name]) == gathering]

    def how_to_build(name: str) -> str:
        return f"select a worker, press {keys['build']}, choose the {title(name)} and click on open ground."

    homes = [prefab for prefab in owned if products(prefab, gathering=True)]
    camps = [prefab for prefab in owned if products(prefab, gathering=False)]
    stores = [prefab for prefab in buildable if prefab.supply and prefab.supply.provides and not prefab.production]
    if len(gatherers.idle) > 1 and me.fields:
        return f"Workers are idle. Press {keys['idle_worker']} to find one, and right-click on a crystal field."
    if stores and me.supply_cap - me.supply_used < _SUPPLY_IN_HAND and not me.buildings.unfinished:
        return f"Supply is running out: {how_to_build(stores[0].name)}"
    if homes and len(gatherers) < _ENOUGH_WORKERS and not me.units.of_type(homes[0].name).queue_length.any():
        return f"More workers earn more. Select your {title(homes[0].name)}, and click the button at the bottom right."
    if not camps and (sites := [prefab for prefab in buildable if products(prefab, gathering=False)]):
        return f"You will need an army: {how_to_build(sites[0].name)}"
    soldiers = [prefabs[name] for camp in camps for name in products(camp, gathering=False)]
    if not any(me.is_unlocked(soldier.name) for soldier in soldiers):
        needed = {name for soldier in soldiers if soldier.cost for name in soldier.cost.requires}
        if sites := [prefab for prefab in buildable if prefab.name in needed and me.is_unlocked(prefab.name)]:
            return "" if me.count(sites[0].name) else f"You will need an army: {how_to_build(sites[0].name)}"
    if camps and len(me.army) < _ENOUGH_SOLDIERS:
        return f"Train an army at your {title(camps[0].name)}. Shift trains five, and a right-click sets where they go."
    if me.army and not controller.has_attacked:
        return f"{keys['army']} selects your army. Press {keys['attack']} and click to attack; the minimap works too."
    return f"{keys['inspector']} shows why any of your units does what it does."


def _tower_defence_hint(controller: PlayerController, keys: Mapping[str, str]) -> str:
    me = controller.view
    if len(me.buildings) < _ENOUGH_WALLS:
        if not controller.units.having("worker"):
            return f"To build, select your builder: click it, or press the {keys['idle_worker']} key."
        return "Choose a building at the bottom right, and drag to build a row. The orange line is the creeps' way."
    if not me.buildings.armed.any():
        return "Nothing shoots yet. Build a tower by the orange line, or click a wall and upgrade it."
    return "Click a tower to upgrade or sell it. Point at the next wave's creeps, at the top left, to read about them."
