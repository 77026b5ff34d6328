"""Deploying, hiding and casting in a fight. It goes by components, so it knows no unit by name."""

from rts import Behaviour, View, consider, saved, setting
from rts.ai.commanders.army_queries import at_command, near


class UseAbilities(Behaviour):
    """Deploy what can, switch toggles on and cast instant abilities while enemies are in reach. Hide the badly hurt."""

    hides_below: float = setting(0.3, "the share of its health at which a unit that can hide does so", most=1)
    every: float = setting(2.0, "seconds between rounds")
    may_wait = True
    may_rest = True

    is_active: bool = saved(False, "some units are deployed or hidden")
    acts_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.6 * consider(due=me.time >= self.acts_at and bool(self.is_active or (me.enemies and me.army)))

    def execute(self, me: View) -> None:
        self.acts_at = me.time + self.every
        is_deployed = self._deploy(me)
        army = me.army
        hidden = army.doing("cast")
        hidden[hidden.cloaked & (hidden.health_fraction > 0.85)].stop()
        fighting = army[army.target.armed & at_command(army)]
        self.is_active = is_deployed or bool(hidden or fighting)
        for name, ability in fighting.abilities.items():
            if ability.target != "none" or ability.autocast or ability.is_passive:
                continue
            able = fighting[fighting.can_cast(name)]
            if ability.toggle:  # it may root them, which would be fatal against an enemy that closes in
                able[~able.is_on(name) & (able.target.attack_range > able.attack_range - 1)].toggle(name, True)
            elif ability.instant:
                able[able.since_hit > 3].cast(name)
            elif ability.channel and not me.enemies.having("detector"):
                able[(able.health_fraction < self.hides_below) & (able.since_hit < 1)].cast(name)

    def _deploy(self, me: View) -> bool:
        """Change between forms that cost nothing, of which one cannot move. It is true if any stands deployed."""
        is_deployed = False
        enemies = me.enemies
        targets = enemies.position[~enemies.flying]
        for name in dict.fromkeys(me.units.prefab.tolist()):
            prefab = me.prefabs[name]
            for other in getattr(prefab.parts.get("morph"), "free", ())[:1]:
                form = me.prefabs[other]
                is_one_fixed = bool(prefab.navigation) != bool(form.navigation)
                if not (prefab.attack and form.attack and is_one_fixed) or prefab.building:
                    continue
                units = me.units.of_type(name)
                units = units[~units.morphing]
                gun = form.attack if prefab.navigation else prefab.attack
                is_useful = near(units.position, targets, gun.range + (0 if prefab.navigation else 2))
                if prefab.navigation:
                    is_pressed = near(units.position, enemies.position[enemies.armed], gun.min_range + 5)
                    units = units[is_useful & ~is_pressed & at_command(units)]
                    units.stop()
                    units.upgrade(other)
                else:
                    units[~is_useful].upgrade(other)
                is_deployed |= bool(units)
        return is_deployed
