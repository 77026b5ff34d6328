"""The rules that `maze` adds to its data: interest, the score, tougher creeps for more defenders, and healing."""

from rts import ByLevel, Effect, Event, Hits, Scenario, Script, Units, on, on_spawn, saved

HORDE = "horde"
TOUGHER_FOR_EACH_ALLY = 0.8  # every defender is paid each wave's reward, but they share the bounties and the ground


def defenders(game: Scenario) -> list[str]:
    return [player for player in game.players if player != HORDE]


@on_spawn
def toughen(game: Scenario, units: Units) -> None:
    """Difficulty has already changed the creeps' numbers and the bosses' health. Others' health goes half as far."""
    creeps = units.owned_by(HORDE).having("health")
    if creeps:
        creeps.strengthen({"health.max": 1 + TOUGHER_FOR_EACH_ALLY * (len(defenders(game)) - 1)})
        (creeps - creeps.of_class("boss")).strengthen({"health.max": (1 + game.difficulty) / 2})


class Mend(Effect):
    """Heals a share of the target's full health, so that shamans matter as much in late waves as in early ones."""

    mend: ByLevel = 0.0

    def apply(self, game: Scenario, hits: Hits) -> None:
        hits.targets.heal(hits.value(self.mend) * hits.targets.max_health)


class Maze(Script):
    interest: float = 0.05  # of a defender's credits, paid whenever a wave is cleared
    most_interest: int = 40

    score: int = saved(0)

    def start(self, game: Scenario) -> None:
        game.say("Hold out for 30 waves. Make the way long with walls, and turn some of them into towers.")
        game.counter("Interest", f"{self.interest:.0%}, up to {self.most_interest}", icon="credits")
        self.add_points(game, 0)

    @on("died")
    def score_kills(self, game: Scenario, event: Event) -> None:
        """A kill is worth more while several waves are out, which rewards calling them early."""
        self.add_points(game, 10 * len(event) * max(len(game.waves.open), 1))

    @on("wave_cleared")
    def end_wave(self, game: Scenario, event: Event) -> None:
        for player in defenders(game):
            if earned := min(int(game.view(player).credits * self.interest), self.most_interest):
                game.add_credits(player, earned)
                game.say(f"Interest for {player}: {earned} credits")
        self.add_points(game, 5 * (game.lives or 0))
        if not game.waves.open and not game.waves.upcoming:
            game.win(defenders(game)[0])

    def add_points(self, game: Scenario, points: int) -> None:
        self.score += points
        game.counter("Score", self.score, icon="star")
