"""Who is in a wave, and how a wave ends."""

import pytest
from worlds import match, write_scene

import rts

FLAG = '[[units]]\nprefab = "dummy"\nplayer = "blue"\nat = [38, 38]\n'
NEST = '[[units]]\nprefab = "depot"\nplayer = "red"\nat = [10, 10]\ntag = "nest"\n'
POWERS = """
[buffs.split]
on_death = [{ summon = "walker", count = 2 }]

[buffs.split_later]
on_death = [{ delay = 2, then = [{ summon = "walker", count = 2 }] }]

[buffs.brood]
triggers = [{ when = "damaged", effects = [{ summon = "walker", count = 2, on = "caster" }] }]
"""


def tables(group, wave="", source="[4, 20]"):
    keys = f'player = "red"\nfrom = {source}\nto = [30, 20]\nreward = 50\ngroups = [{{ prefab = "walker", {group} }}]'
    return f"{FLAG}{POWERS}\n[[waves]]\n{keys}\n{wave}\n"


def told(game, seconds):
    events = []
    for _ in range(seconds * 20):
        game.step()
        events += [event.text for event in game.events.of_kind("wave_cleared", "wave_skipped")]
    return events


def test_a_unit_that_changes_owner_leaves_its_wave_and_makes_room_under_the_cap():
    game = match(tables("count = 5", "most_alive = 3"))
    game.run(1)
    converts = game.waves.units()[:2]
    converts.give_to("blue")
    assert (len(game.waves.units()), game.waves.left) == (1, 3)
    game.run(2)
    assert game.waves.units().owner.tolist() == ["red"] * 3


def test_a_jump_spares_units_that_changed_owner():
    game = match(tables("count = 2", "repeat = 3"))
    game.run(1)
    game.waves.units()[:1].give_to("blue")
    assert len(rts.jump_to_wave(game, 3).units.owned_by("blue").of_type("walker")) == 1


def test_the_number_left_counts_those_to_come_and_never_rises():
    game = match(tables("count = 6", "stagger = 0.5"))
    counts = []
    for _ in range(5):
        game.run(0.4)
        counts.append(game.waves.left)
        game.waves.units()[:1].kill()
    assert counts[0] == 6 and counts == sorted(counts, reverse=True) and counts[-1] < 6


def test_what_a_member_summons_joins_its_wave_and_marches():
    game = match(tables('buffs = ["brood"]'))
    bystander = game.spawn("walker", at=(4, 4), player="red")
    bystander.add_buff("brood")
    game.run(1)
    game.units.owned_by("red").damage(1)
    game.run(15)
    assert (len(game.units.owned_by("red")), len(game.waves.units(1))) == (6, 3)
    assert game.waves.units().distance_to((30, 20)).max() < 3


@pytest.mark.parametrize("buff", ["split", "split_later"])
def test_what_a_member_leaves_when_it_dies_keeps_the_wave_open(buff, tmp_path):
    game = match(tables(f'buffs = ["{buff}"]'))
    game.run(1)
    game.waves.units().kill()
    game.save(tmp_path / "split.save")
    game = rts.load(tmp_path / "split.save")
    assert (told(game, 3), len(game.waves.units(1))) == ([], 2)
    game.waves.units().kill()
    assert (told(game, 1), game.view("blue").credits) == (["Wave 1 is cleared"], 50)


def test_waves_that_a_jump_passes_over_leave_nothing_behind():
    game = rts.jump_to_wave(match(tables('buffs = ["split"]', "repeat = 3")), 3)
    game.run(1)
    assert len(game.units.owned_by("red")) == 1


@pytest.mark.parametrize(
    ("group", "wave", "news"),
    [("count = 4, delay = 3", "", "is skipped"), ("count = 4", "stagger = 2", "is skipped from here on")],
)
def test_a_wave_that_loses_its_spawner_after_it_starts_is_neither_cleared_nor_paid(group, wave, news):
    game = match(NEST + tables(group, wave, '"nest"') + tables("count = 1").split(POWERS)[1])
    game.run(1)
    game.units.tagged("nest").kill()
    events = told(game, 3)
    game.waves.units(1).kill()
    assert events + told(game, 1) == [f"Wave 1 {news}: it has nowhere left to come from"]
    assert (game.view("blue").credits, game.waves.open) == (0, [2])


def test_the_preview_counts_shields():
    scene = write_scene(tables('count = 3, buffs = ["ward"]') + "[buffs.ward]\nshield = 25")
    assert rts.waves(scene).rows[0].health == 3 * (100 + 25)


@pytest.mark.parametrize(("period", "waves"), [(4, [120, 240, 360]), (9999, [])])
def test_the_preview_tells_of_a_loop_once_and_leaves_one_that_brings_no_wave(period, waves):
    script = f"""
        import rts

        class Loop(rts.Script):
            turns: int = rts.saved(0)

            def start(self, game):
                if self.turns and self.turns % {period} == 0:
                    game.spawn("walker", at=(4, 4), player="red")
                self.turns += 1
                assert self.turns < 40
                return rts.when_entered((20, 20), 3, self.start)
    """
    preview = rts.waves(write_scene(FLAG, script=script), 3)
    assert [row.seconds for row in preview.rows][:1] == waves[:1] and len(preview.rows) == len(waves)
    assert preview.assumed == [(30, "a unit at [20, 20]")]
