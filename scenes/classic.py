"""A whole opponent in four behaviours. Each says how much it wants to run, and the strongest does.

The drones are the player's workers, so this commander can also play any other scene that has a `base`.
"""

from rts import Behaviour, View, saved

DRONES_A_BASE = 5


def drone(me: View) -> str:
    """The name of what a base trains."""
    production = me.prefabs["base"].production
    assert production
    return production.trains[0]


def wants_a_base(me: View) -> bool:
    return me.count(drone(me)) >= DRONES_A_BASE * me.count("base")


class DoNothing(Behaviour):
    def get_weight(self, me: View) -> float:
        return 0.5

    def execute(self, me: View) -> None:
        pass


class BuildBase(Behaviour):
    def get_weight(self, me: View) -> float:
        return 1.0 if me.can_afford("base") and wants_a_base(me) else 0.0

    def execute(self, me: View) -> None:
        me.build("base", near=me.start)


class TrainDrone(Behaviour):
    def get_weight(self, me: View) -> float:
        return 1.0 if me.can_afford(drone(me)) and not wants_a_base(me) else 0.0

    def execute(self, me: View) -> None:
        me.train(drone(me))


class Strike(Behaviour):
    cooldown = 5.0
    step: int = 10  # a setting, which TOML can change
    strikes: int = saved(0)  # state, which goes into saves

    def get_weight(self, me: View) -> float:
        return 1.0 if len(me.workers) >= self.step * (self.strikes + 1) else 0.0

    def execute(self, me: View) -> None:
        me.workers[: len(me.workers) // 2].attack_move(me.enemy_start)
        self.strikes += 1
