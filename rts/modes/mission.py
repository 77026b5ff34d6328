"""A scene's mission: its waves, their director and difficulty, and the scripts that run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rts.api.errors import ScriptError
from rts.content.ai_config import AgentConfig, BehaviourSpec, build_agent, read_agent_values
from rts.content.diagnostics import Diagnostics, SourceLocation, unknown
from rts.content.registry import ClassRegistry, Registry
from rts.content.toml_types import TomlTable
from rts.content.validation import INVALID, build, read_value, read_values
from rts.engine.ecs.schema import Definition, Field, setting
from rts.modes.waves import parser
from rts.modes.waves.config import Wave
from rts.modes.waves.director import BEHAVIOURS
from rts.sim.core.world import World
from rts.sim.waves.waves import title

DIFFICULTIES = {"easy": 0.7, "normal": 1.0, "hard": 1.4}
AgentReader = Callable[[TomlTable, ClassRegistry, SourceLocation, Diagnostics], AgentConfig | None]


class MissionConfig(Definition):
    """More of a scene's top level."""

    difficulty: object = setting(
        "normal", 'a factor on waves\' counts and budgets, and on bosses\' health; "easy" is 0.7 and "hard" 1.4'
    )
    director: object = setting(False, "true for the stock director, or a table with the keys of a commander")
    options: dict[str, object] = setting({}, "`[options.Name]` has the settings of the `Script` of that name")


@dataclass(frozen=True)
class MissionDef:
    waves: tuple[Wave, ...]
    difficulty: float
    director: AgentConfig | None
    scripts: tuple[BehaviourSpec, ...]

    @property
    def brains(self) -> list[AgentConfig]:
        return [group.brain for wave in self.waves for group in wave.groups if group.brain]

    def refusal(self, world: World, key: int, number: int, error: Exception) -> ScriptError:
        location = f"waves[{key}]"
        name = title(number, self.waves[key].name)
        place = f"{world.scene.path}, in {location}"
        message = f"{place} at tick {world.tick}: {name} cannot spawn: {error}"
        return ScriptError(message, name=str(location), place=place)

    def as_data(self) -> dict[str, object]:
        return {
            "waves": parser.as_data(self.waves),
            "difficulty": self.difficulty,
            "director": self.director.as_data() if self.director else False,
            "options": {part.name: part.settings for part in self.scripts},
        }


def _read_agent(
    raw: object, known: ClassRegistry, location: SourceLocation, diagnostics: Diagnostics
) -> AgentConfig | None:
    if not diagnostics.is_table(raw, location):
        return None
    return build_agent(read_agent_values(raw, {}, known, location, diagnostics), known, location, diagnostics)


def read_mission(
    raw: Mapping[str, object],
    registry: Registry,
    location: SourceLocation,
    diagnostics: Diagnostics,
    stored_agent: AgentReader | None = None,
) -> MissionDef:
    """`raw` is a scene's top level or, with `stored_agent`, what `MissionDef.as_data` gave."""
    values = read_values(
        MissionConfig, {key: raw[key] for key in MissionConfig.declared if key in raw}, location, diagnostics
    )
    keys = MissionConfig(**{k: v for k, v in values.items() if v is not INVALID})
    read_agent = stored_agent or _read_agent
    director = None
    table = {} if keys.director is True else keys.director
    if table is not False and diagnostics.is_table(table, location / "director"):
        table = {"behaviours": list(BEHAVIOURS)} | table
        director = read_agent(table, registry.directors, location / "director", diagnostics)
    scripts = _scripts(keys.options, registry.plots, location / "options", diagnostics, is_stored=bool(stored_agent))
    reader = parser.WaveReader(
        diagnostics,
        lambda table, where: read_agent(table, registry.brains, where, diagnostics),
        _tags_in([raw.get("units"), raw.get("waves")]),
        knows_all_tags=not (registry.scripts or stored_agent),
    )
    waves = reader.waves(raw.get("waves", []), location / "waves")
    return MissionDef(waves, _difficulty(keys.difficulty, location / "difficulty", diagnostics), director, scripts)


def _difficulty(raw: object, location: SourceLocation, diagnostics: Diagnostics) -> float:
    if not isinstance(raw, str):
        return read_value(Field(None, hint=float, above=0, most=1000), raw, location, diagnostics)
    if raw not in DIFFICULTIES:
        diagnostics.add(location, f"{unknown('difficulty', raw, DIFFICULTIES)}, or give a factor")
    return DIFFICULTIES.get(raw, 1.0)


def _scripts(
    settings: Mapping[str, object],
    known: ClassRegistry,
    location: SourceLocation,
    diagnostics: Diagnostics,
    is_stored: bool,
) -> tuple[BehaviourSpec, ...]:
    """Every `Script` that no other extends, with its own options laid over those of the scripts that it extends.

    A stored setting that an edited script no longer has is dropped.
    """
    classes = known.named
    running = {name: cls for name, cls in classes.items() if not any(cls in c.__mro__[1:] for c in classes.values())}
    for name in () if is_stored else sorted(settings.keys() - classes.keys()):
        diagnostics.add_unknown(location / name, "Script", name, classes)
    specs = []
    for name, cls in running.items():
        values: dict[str, object] = {}
        for source in (source for base in reversed(cls.__mro__) for source in classes if classes[source] is base):
            table = settings.get(source, {})
            if diagnostics.is_table(table, location / source):
                table = {key: table[key] for key in table if key in cls.settings() or not is_stored}
                values |= read_values(cls, table, location / source, diagnostics)
        if build(cls, values, location / name, diagnostics):
            specs.append(BehaviourSpec(name, cls, values))
    return tuple(specs)


def _tags_in(raw: object) -> set[str]:
    """The tags that units, waves and groups are given, however faulty the tables are otherwise."""
    if isinstance(raw, list):
        return set().union(*map(_tags_in, raw))
    if not isinstance(raw, dict):
        return set()
    own = {raw["tag"]} if isinstance(raw.get("tag"), str) else {"boss"} if raw.get("boss") else set()
    return own | _tags_in(raw.get("groups"))
