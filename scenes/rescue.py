"""A mission as a script. Each step returns what to wait for, and the method to go on with."""

from typing import Any

from rts import Behaviour, Scenario, Script, Spot, View, after, first_of, on, saved, when, when_cleared, when_entered


class Rescue(Script):
    prisoners: int = 4  # a setting: try --set options.Rescue.prisoners=8
    pursuits: int = saved(0)  # state, which goes into saves

    def start(self, game: Scenario) -> Any:
        game.objective("free", "Destroy the stockade's guard, in the north-east")
        game.ping("stockade")
        return [
            when_entered("ford", 5, then=self.ambush),
            when_cleared("guard", then=self.free),
            when_cleared(game.units.owned_by("blue"), then=self.fail),
        ]

    def ambush(self, game: Scenario) -> None:
        game.say("Ambush! They were waiting in the trees.", at=(36, 21))
        game.spawn("brawler", 3, at=(36, 22), player="raiders").attack_move("ford")

    def free(self, game: Scenario) -> Any:
        game.spawn("worker", self.prisoners, at="stockade", player="blue", tag="prisoner")
        game.objective("free", state="done")
        game.objective("home", f"Bring the prisoners back to the camp: {self.prisoners} alive")
        game.ping("stockade", look=True)
        game.waves.expect(10, {"scout": 2}, name="Pursuit", places=["hills"])
        return [
            after(10, then=self.pursue),
            first_of(when(self.are_home, then=self.succeed), when_cleared("prisoner", then=self.fail)),
        ]

    def pursue(self, game: Scenario) -> Any:
        self.pursuits += 1
        pack = game.spawn("scout", 1 + self.pursuits, at="hills", player="raiders", tag="pursuit")
        pack.attack_move("camp")
        if self.pursuits < 3:
            return first_of(when_cleared("pursuit"), after(25), then=self.pursue)
        return None

    @on("died")
    def mourn(self, game: Scenario, event: Any) -> None:
        if "worker" in event.prefab:
            game.objective("home", f"Bring the prisoners back to the camp: {len(game.units.tagged('prisoner'))} alive")

    def are_home(self, game: Scenario) -> bool:
        prisoners = game.units.tagged("prisoner")
        return bool(prisoners) and prisoners.distance_to("camp").max() < 6

    def succeed(self, game: Scenario) -> None:
        game.objective("home", state="done")
        game.win("blue")

    def fail(self, game: Scenario) -> None:
        game.objective("home" if "home" in game.objectives else "free", state="failed")
        game.lose("blue")


class FollowOrders(Behaviour):
    """Plays the mission when there is no window."""

    stockade: Spot = (60.0, 7.0)

    def get_weight(self, me: View) -> float:
        return float(bool(me.units.idle))

    def execute(self, me: View) -> None:
        if me.workers:
            me.workers.idle.move(me.start)
            me.army.idle.attack_move(me.start)
        else:
            me.army.idle.attack_move(self.stockade, together=True)
