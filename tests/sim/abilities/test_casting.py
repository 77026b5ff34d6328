import pytest
from worlds import match, run_until

import rts

MAGE = """
[prefabs.mage]
extends = "walker"
caster = { abilities = ["spell"], mana = 100 }

[abilities.spell]
"""
BOLT = 'target = "unit"\nrange = 4\nmana = 30\ncooldown = 2\ncast_time = 0.5\neffects = [{ damage = 20 }]\n'
CHANNEL = 'target = "unit"\nrange = 9\nchannel = 2\neach_pulse = [{ damage = 5 }]\non_finish = [{ damage = 50 }]\n'


def duel(ability, *places, **scene):
    game = match(MAGE + ability, **scene)
    mage = game.spawn("mage", at=(10, 10), player="blue")
    for place in places or [(13, 10)]:
        game.spawn("dummy", at=place, player="red")
    return game, mage, game.units.owned_by("red")


def test_a_caster_walks_into_range_stands_pays_and_waits():
    game, mage, foe = duel(BOLT, (20.8, 10))
    assert mage.cast("spell", foe)
    assert run_until(game, lambda: mage.casting[0], 3) == pytest.approx(2, abs=0.11)
    assert run_until(game, lambda: foe.health[0] == 80, 1) == pytest.approx(0.5)
    assert mage.idle and mage.mana[0] == 70 and mage.cooldown_left("spell")[0] == 1.95
    assert mage.cast("spell", foe).reason == "Spell is not ready"
    assert run_until(game, lambda: mage.can_cast("spell")[0], 3) == pytest.approx(1.95)


def test_every_refusal_has_its_reason():
    game, mage, foe = duel(BOLT + "starting_cooldown = 0.5")
    assert "not ready" in mage.check_cast("spell").reason
    game.run(seconds=0.5)
    assert "no target" in mage.cast("spell", mage).reason
    assert "no target" in mage.cast("spell", foe[:0]).reason
    assert "does not know" in mage.check_cast("vault").reason
    mage.add_mana(-71)
    assert "mana" in mage.check_cast("spell").reason
    mage.add_buff("silenced")
    assert "silenced" in mage.check_cast("spell").reason
    mage.add_ability("counter_spin")
    assert "by itself" in mage.cast("counter_spin").reason
    mage.remove_ability("counter_spin")
    assert mage.buffs == ["silenced"] and mage.idle
    with pytest.raises(TypeError, match="at a unit"):
        mage.cast("spell", (3, 3))


@pytest.mark.parametrize(
    ("state", "waiver", "health"),
    [
        ("magic_immune", "", 100),
        ("magic_immune", "pierces_immunity = true", 80),
        ("invulnerable", "pierces_immunity = true", 100),
        (None, "", 100),
        (None, "needs_sight = false", 80),
    ],
)
def test_a_target_has_to_be_seen_and_open_unless_that_is_waived(state, waiver, health):
    game, mage, foe = duel(BOLT.replace("range = 4", "range = 40") + waiver, (13 if state else 35, 10), fog=True)
    if state:
        foe.add_buff(state)
    assert bool(mage.cast("spell", foe)) == (health < 100)
    game.run(seconds=1)
    assert foe.health[0] == health


def test_a_stun_in_the_cast_time_costs_nothing_and_the_cast_is_tried_again():
    game, mage, foe = duel(BOLT)
    mage.cast("spell", foe)
    game.run(ticks=8)
    mage.add_buff("stunned")
    game.run(ticks=30)
    assert (foe.health[0], mage.mana[0]) == (100, 100)
    game.run(ticks=1)
    assert foe.health[0] == 80


@pytest.mark.parametrize(
    ("breach", "health"),
    [
        (lambda mage: None, 30),
        (lambda mage: mage.move((10, 20), queue=True), 30),
        (lambda mage: mage.add_buff("stunned", seconds=0.1), 90),
        (lambda mage: mage.add_buff("silenced", seconds=0.1), 90),
        (lambda mage: mage.knock_back((13, 10), 1), 90),
        (lambda mage: mage.stop(), 90),
    ],
)
def test_a_channel_pulses_until_it_ends_or_is_broken(breach, health):
    game, mage, foe = duel(CHANNEL)
    mage.cast("spell", foe)
    game.run(seconds=1.1)
    assert mage.channelling[0] and not mage.idle
    breach(mage)
    game.run(seconds=1.5)
    assert foe.health[0] == health and not mage.casting[0]


def test_two_units_stun_each_other():
    game, mage, _ = duel('target = "unit"\nrange = 9\ncast_time = 0.1\neffects = [{ buff = "stunned" }]')
    rival = game.spawn("mage", at=(10, 14), player="red")
    mage.cast("spell", rival)
    rival.cast("spell", mage)
    game.run(ticks=3)
    assert (mage | rival).stunned.all()


def test_a_brain_casts_on_the_march_which_then_goes_on():
    script = """
        from rts import UnitBehaviour

        class Zap(UnitBehaviour):
            def get_weight(self, units):
                return units.can_cast("spell", units.nearest_enemy) * 1.0

            def execute(self, units):
                units.cast("spell", units.nearest_enemy)
    """
    brain = '[prefabs.bot]\nextends = "mage"\nbrain = { behaviours = ["Zap"] }'
    game, _, foe = duel(BOLT.replace("30", "60") + brain, (20, 26), script=script)
    bot = game.spawn("bot", at=(10, 20), player="blue")
    bot.attack_move((30, 20))
    run_until(game, lambda: bot.idle, 12)
    assert foe.health[0] == 80 and bot.distance_to((30, 20))[0] < 0.1


@pytest.mark.parametrize(
    ("effect", "lost"),
    [
        ("area = 1.7", [10, 10, 0, 0, 0]),
        ("area = 9, most = 3", [10, 10, 10, 0, 0]),
        ("line = 8, width = 1", [10, 10, 0, 10, 0]),
        ("chain = 4, radius = 3, fade = 0.5", [10, 5, 1.25, 2.5, 0]),
        ("delay = 0.5", [10, 0, 0, 0, 0]),
        ("projectile = 6", [10, 0, 0, 0, 0]),
    ],
)
def test_effects_reach_whom_their_shapes_say(effect, lost):
    ability = f'target = "unit"\nrange = 9\neffects = [{{ {effect}, then = [{{ damage = 10 }}] }}]'
    game, mage, foes = duel(ability, (13, 10), (15, 10), (15.5, 12.2), (17, 10.5), (8, 10))
    mage.cast("spell", foes[0])
    ticks = 20 * run_until(game, lambda: foes.health[0] < 100, 1)
    assert (100 - foes.health).tolist() == lost and mage.health[0] == 100
    assert round(ticks) == (10 if effect.startswith(("delay", "projectile")) else 1)


def test_summons_stand_apart_and_expire():
    game, mage, _ = duel('target = "point"\nrange = 9\neffects = [{ summon = "walker", count = 3, seconds = 1 }]')
    mage.cast("spell", (10, 15))
    game.run(ticks=19)
    summoned = game.view("blue").units.of_type("walker")
    assert len({tuple(point) for point in summoned.within((10, 15), 1.5).position}) == 3
    game.step()
    assert not summoned


def test_a_dispel_takes_only_what_it_names_and_can():
    game, mage, _ = duel('effects = [{ dispel = "helpful" }]')
    for name in ("hasted", "slowed", "magic_immune", "enraged"):
        mage.add_buff(name)
    mage.cast("spell")
    game.step()
    assert mage.buffs == ["slowed", "magic_immune", "enraged"]


def test_a_channel_is_interrupted_and_mana_is_burnt():
    burn = '[abilities.burn]\ntarget = "unit"\nrange = 9\neffects = [{ mana = -30 }, { interrupt = true }]'
    game, mage, foe = duel(CHANNEL + burn)
    foe.add_ability("burn")
    mage.cast("spell", foe)
    game.run(ticks=12)
    foe.cast("burn", mage)
    game.run(seconds=2)
    assert (mage.mana[0], foe.health[0]) == (70, 95)


def test_a_scripts_effect_hands_some_hits_on_and_survives_a_save(tmp_path):
    script = """
        from rts.api.effects import Effect
        from rts.content.effects import ByLevel, Effects

        class Cull(Effect):
            cull: ByLevel = 0.0
            then: Effects = []

            def apply(self, game, hits):
                hits.run(self.then, hits.targets.health < hits.value(self.cull))
    """
    ability = "effects = [{ area = 9, then = [{ cull = 50, then = [{ delay = 1, then = [{ damage = 99 }] }] }] }]"
    game, mage, foes = duel(ability, (13, 10), (15, 10), script=script)
    foes.damage([10, 60])
    mage.cast("spell")
    game.step()
    game.save(tmp_path / "a.save")
    game = rts.load(tmp_path / "a.save", scene=game.world.scene.path)
    game.run(seconds=1)
    assert game.units.health.tolist() == [100, 90] and game.units.kills.tolist() == [1, 0]


def test_a_cast_under_the_fog_tells_the_enemy_nothing():
    game, mage, foe = duel("effects = [{ area = 4096, then = [{ damage = 1 }] }]", (35, 35), fog=True)
    mage.cast("spell")
    game.step()
    assert [event.name for event in game.view("blue").events.of_kind("cast", "burst")] == ["spell", "spell"]
    assert foe.health[0] == 99 and not list(game.view("red").events.of_kind("cast", "burst"))


def test_a_failing_effect_of_a_scripts_names_its_line():
    script = """
        from rts.api.effects import Effect

        class Fizzle(Effect):
            fizzle: bool = True

            def apply(self, game, hits):
                return 1 / 0
    """
    game, mage, _ = duel("effects = [{ fizzle = true }]", script=script)
    mage.cast("spell")
    with pytest.raises(RuntimeError, match="line 8, in Fizzle"):
        game.step()
    game.step()
