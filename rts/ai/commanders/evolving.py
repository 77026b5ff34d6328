"""Morphing an army's units into stronger ones."""

from rts import PrefabName, TechTree, Units, View, setting
from rts.ai.commanders.army_queries import near, on_beat
from rts.ai.commanders.forces import is_soldier
from rts.ai.commanders.purchases import lacks_other_resource
from rts.ai.commanders.tech import Saver


class Evolve(Saver):
    """Morph some of each kind of soldier into what it can become, while no enemy is near them."""

    into: dict[PrefabName, PrefabName] = setting({}, "each morph and what it is made of; default: all of its faction's")
    one_in: float = setting(3.0, "it morphs one in this many", least=1)
    clearance: float = setting(14.0, "how far from enemies a unit has to be, since it is helpless meanwhile")
    weight = 0.6

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        prefabs = tree.all_prefabs
        found = {new: old for new, old in tree.morphs.items() if is_soldier(prefabs[new]) and is_soldier(prefabs[old])}
        return {"into": self.into or found}

    def get_weight(self, me: View) -> float:
        return super().get_weight(me) if self.into and on_beat(me) else 0.0

    def wish(self, me: View) -> str | None:
        for new, old in sorted(self.into.items(), key=lambda pair: me.count(pair[0])):
            has_too_few = (me.count(new) + 1) * self.one_in <= me.count(new) + me.count(old) - me.pending(new)
            if has_too_few and me.is_unlocked(new) and not lacks_other_resource(me, new) and self._ready(me, new):
                return new
        return None

    def buy(self, me: View, name: str) -> object:
        return self._ready(me, name).closest_to(me.start).upgrade(name)

    def _ready(self, me: View, name: str) -> Units:
        units = me.army.of_type(self.into[name])
        return units[~units.morphing & ~near(units.position, me.enemies.position, self.clearance)]
