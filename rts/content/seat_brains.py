"""A seat's `brain`, which its units get in place of their own. It is what `rts duel --brains` compares."""

from collections.abc import Mapping
from pathlib import Path

from rts.content.ai_config import AgentConfig, CommanderReader, read_agent_values
from rts.content.diagnostics import Diagnostics, SourceLocation, unknown
from rts.content.objects import PLAIN_BRAIN
from rts.content.prefabs import Prefab
from rts.content.registry import ClassRegistry, Registry
from rts.content.toml_types import TomlTable

OWN = "own"
NONE = "none"


class BrainReader(CommanderReader):
    """Reads one brain: a prefab's name, behaviours such as `engage,kite`, a TOML file, `file.py:Name`, or a table."""

    def __init__(self, registry: Registry, diagnostics: Diagnostics, prefabs: Mapping[str, Prefab]) -> None:
        super().__init__(registry, diagnostics)
        self._prefabs = prefabs

    @property
    def _classes(self) -> ClassRegistry:
        return self._registry.brains

    def read(self, spec: object, folder: Path, location: SourceLocation) -> AgentConfig | None:
        return None if spec in (None, OWN) else super().read(spec, folder, location)

    def _named(self, spec: str, location: SourceLocation) -> TomlTable | None:
        if spec in self._prefabs:
            brain = self._prefabs[spec].brain or AgentConfig((), 0.0)
            listed = {part.name: dict(part.settings) for part in brain.parts if part.is_listed}
            return {"behaviours": list(listed), "think_every": brain.think_every, **listed, **brain.tables}
        names = [] if spec == NONE else [name.strip() for name in spec.split(",")]
        for name in names:
            if name not in self._classes.named:
                self._diagnostics.add(location, unknown("brain", name, [*self._prefabs, *self._classes.named, NONE]))
                return None
        return read_agent_values({"behaviours": names}, {}, self._classes, location, self._diagnostics)

    def _default_values(self, location: SourceLocation) -> TomlTable:
        return {"behaviours": [PLAIN_BRAIN]}
