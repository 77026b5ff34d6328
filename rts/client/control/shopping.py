"""One player's dealings in items: which hero they are for, what the shop has open, and what its buttons do."""

from rts.api.items import Belonging
from rts.api.units import Units
from rts.client.control.notices import Notices
from rts.client.control.player_controller import PlayerController
from rts.sim.core.result import CommandResult


class Shopping:
    """It outlasts a controller, so each call names the one that is in use."""

    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self.is_open = False
        self.shown: str | None = None
        """The item whose details the shop has open."""

    def toggle(self) -> None:
        self.is_open = not self.is_open

    def show(self, item: str) -> None:
        self.is_open = True
        self.shown = item

    def buy(self, hero: Units, item: str) -> None:
        """What is bought from afar is sent for at once, if the courier is alive."""
        self.shown = item
        if self.report(hero.buy(item)):
            hero.call_courier()

    def use_slot(self, controller: PlayerController, slot: int) -> None:
        """Cast the active of the item in a slot, or begin to aim it."""
        hero = customer(controller)
        held = None if hero is None else carried_in(hero.belongings, slot)
        if hero is None or held is None:
            return
        active = controller.view.items[held.name].active
        if not hero:
            self.report(CommandResult("A fallen hero cannot use its items"))
        elif active is None or active not in controller.units.abilities:
            self.report(hero.use_item(held.name))
        elif self._notices.report_result(hero.check_cast(active)):
            controller.choose_ability(active)

    def report(self, answer: CommandResult) -> bool:
        if self._notices.report_result(answer):
            self._notices.sounds.append("order")
        return bool(answer)


def customer(controller: PlayerController) -> Units | None:
    """The first selected unit that can carry items, or else a fallen hero, whose selection shows nobody."""
    units = controller.units
    if bearers := units[units.item_slots > 0]:
        return bearers[:1]
    return None if units else next(iter(controller.view.fallen_heroes), None)


def carried_in(belongings: list[Belonging], slot: int) -> Belonging | None:
    return next((one for one in belongings if one.slot == slot and one.where == "carried"), None)
