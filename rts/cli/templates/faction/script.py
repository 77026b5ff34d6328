"""The faction's own rule. A component is a table that any prefab can have, and a system gives it a meaning."""

from rts import Component, Scenario, saved, system


class Plunder(Component):
    credits: float = 5.0  # for each kill
    kills_paid: int = saved(0)


@system(every=1)
def pay_plunder(game: Scenario) -> None:
    for player in game.players:
        raiders = game.units.owned_by(player).having(Plunder)
        new_kills = raiders.kills - raiders.get(Plunder, "kills_paid")
        if new_kills.any():
            game.add_credits(player, (new_kills * raiders.get(Plunder, "credits")).sum())
            raiders.set(Plunder, "kills_paid", raiders.kills)
