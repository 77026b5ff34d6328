"""A scene's abilities, buffs and effects, numbered. Each table is made when it is first needed."""

from functools import cached_property
from typing import Any

import numpy as np

from rts.content.diagnostics import unknown
from rts.content.effects import parts_of
from rts.content.scene import Scene
from rts.engine.ecs.cache import Cache, cached
from rts.engine.ecs.table import Array


class AbilityCatalog:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.abilities = list(scene.abilities.values())
        self.ability_names = list(scene.abilities)
        self.first_item = len(scene.buffs)  # an item is a buff too, and is numbered on from the rest
        self.buffs = [*scene.buffs.values(), *scene.items.values()]
        self.buff_names = [*scene.buffs, *(f"items.{name}" for name in scene.items)]
        self._abilities = {name: number for number, name in enumerate(scene.abilities)}
        self._buffs = {name: number for number, name in enumerate(scene.buffs)}
        self.cache: Cache = {}

    def ability(self, name: str) -> int:
        if name not in self._abilities:
            raise ValueError(unknown("ability", name, self._abilities))
        return self._abilities[name]

    def buff(self, name: str) -> int:
        if name not in self._buffs:
            raise ValueError(unknown("buff", name, self._buffs))
        return self._buffs[name]

    def title(self, ability: int) -> str:
        return self.abilities[ability].title or self.ability_names[ability].replace("_", " ").capitalize()

    @cached()
    def buffs_with(self, setting: str) -> Array:
        """By buff: whether it has this setting."""
        return np.array([bool(getattr(buff, setting)) for buff in self.buffs], bool)

    @cached_property
    def parts(self) -> list[Any]:
        """Every definition that a table may have to refer to."""
        return [part for _, part in self._named_parts]

    def number_of(self, part: object) -> int:
        return self._numbers[id(part)]

    def home_of(self, part: object) -> str:
        """The name of the ability, buff or prefab that an effect belongs to."""
        return self._named_parts[self.number_of(part)][0]

    @cached_property
    def removals(self) -> dict[str, object]:
        """The `on_remove` of each buff that has one."""
        return {name: buff.removal() for name, buff in zip(self.buff_names, self.buffs, strict=True) if buff.on_remove}

    @cached_property
    def _named_parts(self) -> list[tuple[str, object]]:
        scene = self._scene
        weapons = [(name, prefab.attack) for name, prefab in scene.prefabs.items() if prefab.attack]
        homes = (*scene.abilities.items(), *scene.buffs.items(), *weapons, *scene.items.items())
        parts = [(name, part) for name, home in homes for _, part in parts_of(home)]
        return [*parts, *self.removals.items()]

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {id(part): number for number, part in enumerate(self.parts)}
