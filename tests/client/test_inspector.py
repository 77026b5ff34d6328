"""Why did it do that? The inspector and its overlays, in a real window."""

import numpy as np
import pytest
from client.scenes import camp
from worlds import match, walled

FICKLE = """
    import rts

    class Fidget(rts.UnitBehaviour):
        def get_weight(self, units):
            return rts.consider(hurt=1 - units.health_fraction)

        def execute(self, units):
            pass

    class Doze(Fidget):
        def get_weight(self, units):
            return 0.25
"""
THINKER = '[prefabs.thinker]\nextends = "walker"\nbrain = { behaviours = ["Fidget", "Doze"] }\n'
OVERLAYS = "Targets", "Ranges", "Flow"


def listeners(game):
    return sum(len(mind.listeners) for mind in (*game.world.brains, *game.world.commanders.values()))


def spots(player):
    return {spot.name: spot.rect for spot in player.app.screen.paint.spots}


def test_it_shows_a_units_scores_considerations_and_switches_and_closed_it_hears_nothing(sit):
    game = camp(("thinker", "blue", 18, 8), extra=THINKER, script=FICKLE)
    player, unit = sit(game, looks=True), game.units.of_type("thinker")
    player.click(unit)
    assert listeners(game) == 0
    player.click("Why?")
    player.wait(1)
    unit.damage(75)
    player.wait(1)
    inspector = player.app.screen.inspection.inspector
    assert [switch.winner for switch in inspector.switches] == ["Doze", "Fidget"]
    picture, places = player.screenshot()[::-1], spots(player)
    assert "consideration hurt" in places

    def bar(name):
        rect = places[f"behaviour {name}"]
        row = picture[int(rect.middle[1]), int(rect.left) + 127 : int(rect.left) + 231]
        return (row.max(axis=1) > 100).mean()

    # The one that is running has 0.05 for commitment.
    assert [bar("Fidget"), bar("Doze")] == pytest.approx([0.8, 0.25], abs=0.02)
    unit.kill()
    player.wait(0.2)
    assert player.app.screen.inspection.inspector is inspector
    player.press("F4")
    assert listeners(game) == 0 and "behaviour Doze" not in spots(player)


def test_an_enemys_mind_needs_the_reveal_which_ends_with_the_seat(sit):
    more = ("thinker", "red", 20, 8), ("thinker", "green", 18, 12), ("depot", "white", 56, 20)
    seats = '[players.green]\nteam = "blue"\n[players.white]\ncommander = "human"\n'
    game = camp(*more, red='commander = "normal"', extra=seats + THINKER, script=FICKLE)
    player = sit(game)
    player.press("F4")
    player.click((18, 12))
    assert "behaviour Doze" in spots(player)
    for subject in (19.9, 8), "commander red":
        player.click(subject)
        assert not any(name.startswith("behaviour") for name in spots(player)) and listeners(game) == 0
    player.click("Reveal enemy")
    assert "behaviour gather" in spots(player)
    player.press("TAB")
    assert listeners(game) == 0


def test_a_spectator_sees_every_commander(sit):
    game = camp(red='commander = "normal"', overrides={"players.blue.commander": {"behaviours": ["strike"]}})
    player = sit(game)
    player.press("F4")
    assert "behaviour gather" not in spots(player) and "Reveal enemy" not in spots(player)
    player.click("commander red")
    assert "behaviour gather" in spots(player)


def test_no_mind_and_no_overlay_changes_the_digest_or_the_matchs_fields(sit):
    def start():
        game = match('[players.red]\ncommander = "normal"', rows=walled(40, 24, (18, 0, 20, 18)), fog=True)
        game.spawn("ranger", 6, at=(12, 8), player="blue").attack_move((30, 8))
        game.spawn("scout", 5, at=(24, 18), player="red").attack_move((10, 8))
        return game

    watched, unwatched = start(), start()
    player = sit(watched)
    player.press("F4")
    for name in OVERLAYS:
        player.click(name)
    for name, subject in ("Threat", "ranger"), ("Strength", "scout"), ("Value", "ranger"):
        player.click(name)
        player.session.selection.select(watched.units.of_type(subject).handle)
        for _ in range(3):
            player.wait(0.5)
    unwatched.run(ticks=watched.tick)
    assert watched.tick == 90 and watched.digest() == unwatched.digest()
    fields = [list(game.world.terrain.ground(1)._fields) for game in (watched, unwatched)]
    assert fields[0] == fields[1] != []


def test_what_is_under_the_fog_changes_no_overlay(sit):
    def film(is_busy):
        game = camp(("rifle", "red", 11, 5), red='commander = "normal"')
        if is_busy:  # where the flow field runs, but off the walker's own way
            game.spawn("barracks", at=(36, 19), player="red")
            game.spawn("turret", at=(34, 3), player="red")
        own = game.spawn("rifle", at=(8, 5), player="blue") | game.spawn("walker", at=(18, 13), player="blue")
        own[1].move((50, 10))
        player = sit(game, looks=True)
        player.session.selection.select(own.handle)
        player.press("F4")
        player.wait(0.3)
        player.session.camera.zoom_by(0.45)
        pictures = []
        for name in (*OVERLAYS, "Threat", "Value"):
            player.click(name)
            pictures.append(player.screenshot())
        return pictures

    calm, busy = film(False), film(True)
    assert all(map(np.array_equal, calm, busy))
    assert len({picture[:420, :640].tobytes() for picture in calm}) == len(calm)


def test_the_flow_leads_round_a_wall_to_the_goal(sit):
    from rts.client.inspecting.flow import Flow

    game = match(rows=walled(20, 12, (10, 0, 11, 9)))
    field, flow = sit(game).session.field, Flow()
    points, ways = flow.arrows(field, np.array([2.5, 2.5]), 0.4, np.array([15.5, 2.5]), (0, 0, 20, 12), 1)
    way_at = {tuple(point): way for point, way in zip(points.tolist(), ways.tolist(), strict=True)}
    assert len(points) == 20 * 12 - 9
    assert [way_at[point] for point in ((9.5, 2.5), (19.5, 2.5), (15.5, 7.5))] == [[0, 1], [-1, 0], [0, -1]]
