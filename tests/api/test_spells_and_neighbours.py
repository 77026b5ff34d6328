"""The batched questions give what the plain ones do."""

import numpy as np
import pytest
from worlds import match

HEROES = ["stormcaller", "pyromancer", "bulwark", "outrider", "oathkeeper", "thornbow"]


@pytest.fixture(params=range(2))
def brawl(request):
    game, rng = match(fog=True), np.random.default_rng(request.param)
    for player in ("blue", "red"):
        for prefab in (*HEROES, "rifle", "turret"):
            game.spawn(prefab, at=rng.uniform(3, 37, 2), player=player)
    heroes = game.units.having("hero")
    heroes.add_experience(rng.uniform(0, 5000, len(heroes)))
    heroes.add_mana(-rng.uniform(0, 250, len(heroes)))
    game.step()
    for buff in ("stunned", "silenced", "rooted", "hidden", "magic_immune", "mending_shield"):
        heroes[rng.integers(len(heroes), size=2)].add_buff(buff)
    heroes.cast("ground_slam")
    game.run(ticks=8)
    return heroes


def test_spells_are_what_can_be_cast_with_their_facts(brawl):
    spells = brawl.spells
    expected = {(int(unit), name) for name in brawl.abilities for unit in brawl.can_cast(name).nonzero()[0]}
    assert set(zip(spells.unit.tolist(), spells.name.tolist(), strict=True)) == expected and len(spells) == len(
        expected
    )
    for index, (unit, name) in enumerate(zip(spells.unit, spells.name, strict=True)):
        assert [fact[index] for fact in spells.facts] == [fact[unit] for fact in brawl.facts(name)]


def test_neighbours_are_the_seen_enemies_and_the_allies(brawl):
    def pairs(candidates):
        return set(zip(candidates.unit.tolist(), candidates.handle.tolist(), strict=True))

    near = brawl.neighbours(15)
    assert pairs(near[near.is_enemy]) == pairs(brawl.enemies_within(15))
    assert pairs(near[near.is_ally]) == pairs(brawl.allies_within(15)) | set(enumerate(brawl.handle.tolist()))
