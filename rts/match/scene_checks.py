"""The checks of a scene that need the whole of it. They run whenever its file is read, and never on a save."""

from rts.ai.monsters.validation import hopeless_casts
from rts.content.diagnostics import Diagnostics
from rts.content.library import Library
from rts.content.prefabs import Definitions
from rts.content.scene import Scene
from rts.modes.waves.composition import prefabs_of


def check_scene(scene: Scene, library: Library, diagnostics: Diagnostics) -> None:
    check_prefabs(scene, library, diagnostics)
    _check_waves(scene, diagnostics)


def check_prefabs(defined: Definitions | Scene, library: Library, diagnostics: Diagnostics) -> None:
    """A prefab with no health is passed over, as it may be there only to lend its brain."""
    for name, location in library.leaves().items():
        if (prefab := defined.prefabs.get(name)) and prefab.health:
            for message in hopeless_casts(prefab.brain, prefab, defined):
                diagnostics.add(location / "brain", message)


def _check_waves(scene: Scene, diagnostics: Diagnostics) -> None:
    for number, wave in enumerate(scene.mission.waves):
        for index, group in enumerate(wave.groups):
            for name in prefabs_of(group):
                for message in hopeless_casts(group.brain, scene.prefabs[name], scene):
                    diagnostics.add(scene.location_of("waves", number, "groups", index, "brain"), message)
