"""A mission in steps. Each step returns what to wait for, and the method to go on with."""

from rts import Scenario, Script, Wait, when_cleared, when_entered


class Mission(Script):
    ambushers: int = 2  # a setting: try --set options.Mission.ambushers=5

    def start(self, game: Scenario) -> list[Wait]:
        game.objective("cross", "Cross the river at the ford")
        game.ping("ford")
        return [
            when_entered("ford", 3, then=self.ambush),
            when_cleared("outpost", then=self.succeed),
            when_cleared(game.units.owned_by("blue"), then=self.fail),
        ]

    def ambush(self, game: Scenario) -> None:
        game.objective("cross", state="done")
        game.objective("raze", "Destroy the outpost")
        game.say("They were waiting in the woods!", at="woods")
        game.spawn("brawler", self.ambushers, at="woods", player="rebels").attack_move("ford")
        game.choose("Call for help", {"tank": "Slow and tough.", "gunship": "Brawlers cannot hit it."}, self.reinforce)

    def reinforce(self, game: Scenario, option: str) -> None:
        game.spawn(option, at="landing", player="blue").attack_move("ford")

    def succeed(self, game: Scenario) -> None:
        game.objective("raze", "Destroy the outpost", state="done")
        game.win("blue")

    def fail(self, game: Scenario) -> None:
        game.lose("blue")
