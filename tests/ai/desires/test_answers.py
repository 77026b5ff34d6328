import pytest
from worlds import match

import rts

MAGE = """
[abilities.zap]
target = "unit"
range = 6
effects = [{ damage = 1 }]
[prefabs.mage]
extends = "walker"
caster.abilities = ["zap"]
brain.behaviours = ["Mine"]
"""


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("use_zap(self, c): return c.desire.fill(0)", "use_zap gave None"),
        ("use_zap(self, c): return c.desire[:0]", r"shape \(0,\)"),
        ("harass(self, c): pass", "harass gave None"),
    ],
)
def test_a_method_that_gives_no_desire_is_blamed_at_its_own_line(method, message):
    script = f"from rts.ai import desires\nclass Mine(desires.UseAbilities):\n    def {method}"
    game = match(MAGE, script=script)
    game.spawn("mage", at=(10, 20), player="blue"), game.spawn("walker", at=(13, 20), player="red")
    with pytest.raises(rts.ScriptError, match=rf"script\.py, line 3, .*{message}"):
        game.run(ticks=2)
