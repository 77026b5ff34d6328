"""Rules that the scene's keys cannot express: a score, and interest on what the defender has not spent."""

from rts import Event, Scenario, Script, on, saved


class Rules(Script):
    interest: float = 0.1  # a setting: try --set options.Rules.interest=0.5
    score: int = saved(0)  # state, which outlasts a save and a reload

    def start(self, game: Scenario) -> None:
        game.counter("Score", self.score, icon="star")  # the window keeps the best of a counter called Score

    @on("died")
    def count(self, game: Scenario, event: Event) -> None:
        self.score += 10 * len(event)
        game.counter("Score", self.score, icon="star")

    @on("wave_cleared")
    def pay_interest(self, game: Scenario, event: Event) -> None:
        game.add_credits("blue", int(game.view("blue").credits * self.interest))
