"""A script runs beside the scene's waves. Each step returns what to wait for, and the method to go on with."""

from rts import Event, Scenario, Script, Wait, on, saved, when_cleared


class Story(Script):
    kills: int = saved(0)  # state, which outlasts a save and a reload

    def start(self, game: Scenario) -> Wait:
        game.objective("keep", "Keep the barracks standing")
        return when_cleared("keep", then=self.fallen)

    @on("died")
    def count(self, game: Scenario, event: Event) -> None:
        self.kills += int((event.owner == "horde").sum())

    def fallen(self, game: Scenario) -> None:
        game.objective("keep", state="failed")
        game.say(f"The barracks has fallen, after {self.kills} kills.")
        game.lose("blue")
