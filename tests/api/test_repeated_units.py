"""An effect's targets and casters have an entry for each hit, so they can repeat a unit."""

import numpy as np
import pytest
from worlds import check_invariants, match

import rts

SCRIPT = """
import poking
from rts import ByLevel, Component, Effect, saved

class Mark(Component):
    heat: float = saved(0.0)

class Probe(Effect):
    probe: ByLevel = 1.0
    def apply(self, game, hits): poking.probe(hits)
"""
SCENE = """
[prefabs.witch]
extends = "walker"
caster = { abilities = ["nova"] }

[prefabs.victim]
extends = "rifle"
mark = {}
attack = { damage = 0 }
caster = { abilities = ["nova", "headlong"], mana = 100, regen = 0 }

[buffs.branded]
stacks = 3

[abilities.nova]
target = "point"
range = 30
effects = [{ delay = 0.1, then = [{ area = 4, then = [{ probe = 1 }] }] }]
"""


@pytest.fixture
def land(monkeypatch):
    """Have some witches land one effect on five victims, and call a function with its hits."""

    def land(probe, witches=3, meanwhile=lambda casters: None):
        calls = []
        monkeypatch.setattr("poking.probe", lambda hits: calls.append(probe(hits)), raising=False)
        game = match(SCENE, script=SCRIPT)
        casters = game.spawn("witch", witches, at=(12, 20), player="blue")
        victims = game.spawn("victim", 5, at=(20, 20), player="red")
        victims.add_mana(-100)
        victims.set_stance("passive")
        casters.cast("nova", (20, 20))
        game.step()
        meanwhile(casters)
        game.run(ticks=3)
        assert len(calls) == 1
        check_invariants(game)
        return game, victims

    return land


def test_every_reading_is_that_of_each_entrys_own_unit(land):
    def probe(hits):
        each, once = hits.targets, hits.targets.distinct
        assert (len(each), len(once)) == (200, 5)  # more entries than the units' table has room for
        places = np.array([once.handle.tolist().index(handle) for handle in each.handle])
        readings = {
            name: lambda units, name=name: getattr(units, name)
            for name in dir(rts.Units)
            if name[0] != "_" and name != "center" and isinstance(getattr(once, name), np.ndarray)
        }
        assert len(readings) > 40
        readings["enemies"] = lambda units: units.enemies_within(9).count()
        readings["allies"] = lambda units: units.allies_within(1).count()
        readings["neighbours"] = lambda units: units.neighbours(7).count()
        readings["weakest"] = lambda units: units.weakest_enemy(9).handle
        readings["area"] = lambda units: units.best_area(9, 1).hits
        readings["spells"] = lambda units: np.bincount(units.spells.unit, units.spells.facts.range)
        for name, read in readings.items():
            assert np.array_equal(read(each), read(once)[places]), name
        assert len(each.within(once[0], 0)) == 40 and len(each.closest_to((0, 0), 9)) == 5

    land(probe, witches=40)


def test_amounts_add_up(land):
    def probe(hits):
        hits.targets.damage(4)
        hits.targets.heal(1)
        hits.targets.add_mana(7)
        hits.targets.strengthen({"attack.range": 2})

    _, victims = land(probe)
    assert (victims.health == 100 - 3 * 3).all() and (victims.mana == 3 * 7).all()
    assert (victims.attack_range == 5 * 2**3).all()


def test_of_anything_else_a_unit_takes_its_last_entrys(land):
    def probe(hits):
        numbers = np.arange(len(hits))
        hits.targets.set("mark", "heat", numbers)
        hits.targets.move(np.column_stack((numbers + 10, np.full(len(hits), 30))))
        hits.targets.move((5, 5), queue=True)

    game, victims = land(probe)
    assert victims.get("mark", "heat").tolist() == [10, 11, 12, 13, 14]
    assert victims.destination[:, 0].tolist() == [20, 21, 22, 23, 24]
    assert len(game.world.queued) == 5


def test_credit_stays_with_its_own_caster_when_another_has_died(land):
    expected = []

    def probe(hits):
        assert hits.has_caster.tolist() == [False] * 5 + [True] * 10 and len(hits.casters) == 10
        hits.targets.add_buff("branded", source=hits.casters)
        expected.extend([0] * 5 + hits.casters._table_handles.tolist())

    game, _ = land(probe, meanwhile=lambda casters: casters[0].kill())
    assert sorted(game.world.buffs.source) == expected


def test_hits_cannot_land_after_their_call(land):
    kept = []
    land(kept.append)
    with pytest.raises(RuntimeError, match="these hits are over"):
        kept[0].damage(1)
