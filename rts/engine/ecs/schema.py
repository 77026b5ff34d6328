"""Field declarations.

A class declares each of its fields once. A *setting* comes from a TOML file and is checked when it loads.
A *saved* field is state: it goes into the snapshot and the digest. The stats, the checks of a loaded save, the
fog filter and the reference docs are all made from the same declarations.
"""

import copy
import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, get_args, get_origin

from rts.engine.ecs.frozen import fix_attributes
from rts.engine.ecs.handles import NOBODY

REQUIRED: Any = object()
_IMMUTABLE = frozenset((bool, int, float, str, type(None)))


Audience = Literal["everyone", "team", "scenario"]
"""Who may read a unit's field: everyone who sees the unit, its own team, or only a scenario."""


@dataclass(frozen=True)
class Stat:
    """The rules of a setting that buffs, research and levels can change. They keep it within its limits."""

    never_zero: bool = False
    """Changes leave at least a hundredth of it, as they do of a setting that must be `above` 0."""
    is_cached: bool = False
    """Caches are worked out from it, so a change drops them."""
    pool: str | None = None
    """A column of which this is the maximum. It starts full, and keeps its share when the maximum changes."""


@dataclass(frozen=True)
class Field:
    default: Any
    doc: str = ""
    is_saved: bool = False
    above: float | None = None
    least: float | None = None
    most: float | None = None
    indexes: str | None = None
    stat: Stat | None = None
    visible: Audience = "everyone"
    survives_death: bool | None = None
    survives_morph: bool = True
    tracked: bool = False
    bits: int = 64
    per_resource: bool = False
    is_handle: bool = False
    hint: Any = None

    def __post_init__(self) -> None:
        if self.visible not in get_args(Audience):
            raise ValueError(f"visible should be 'everyone', 'team' or 'scenario', not {self.visible!r}")


def setting(
    default: Any = REQUIRED,
    doc: str = "",
    *,
    above: float | None = None,
    least: float | None = 0,
    most: float | None = None,
    stat: bool | Stat = False,
    visible: Audience = "everyone",
    tracked: bool = False,
) -> Any:
    """Declare a setting with a description and limits. A plain `name: type = default` has neither.

    For a component's number, `stat` lets buffs, research and levels change it, `visible` says who may read it, and
    `tracked` puts it into replays.
    """
    return Field(
        default,
        doc,
        above=above,
        least=least if above is None else None,
        most=most,
        stat=Stat() if stat is True else stat or None,
        visible=visible,
        tracked=tracked,
    )


def saved(
    default: Any,
    doc: str = "",
    *,
    least: float | None = None,
    most: float | None = None,
    indexes: str | None = None,
    visible: Audience = "team",
    survives_death: bool | None = None,
    survives_morph: bool = True,
    bits: Literal[8, 16, 32, 64] = 64,
    per_resource: bool = False,
    tracked: bool = False,
) -> Any:
    """Declare state, which goes into saves and the digest. The keywords are for a field that is a column.

    A save is refused if it holds a value outside `least` and `most`. `indexes` names a list, such as "prefabs" or
    "players", in which the value is a place; add `least=-1` if -1 stands for none. `survives_death` says whether a hero
    comes back with the value that it died with: by default a script's fields do, and the built-in ones do not.
    With `survives_morph=False`, a unit that becomes another prefab starts afresh even if both have the component.
    `bits` stores a whole number that is always small in less room. `per_resource` gives the column a last axis, with a
    place for each of the scene's resources, credits first.
    """
    return Field(
        default,
        doc,
        is_saved=True,
        least=least,
        most=most,
        indexes=indexes,
        visible=visible,
        survives_death=survives_death,
        survives_morph=survives_morph,
        bits=bits,
        per_resource=per_resource,
        tracked=tracked,
    )


def saved_handle(doc: str = "", *, visible: Audience = "team") -> Any:
    """Declare a column that holds a unit's handle, or `NOBODY`. The API shows the public handle in its place."""
    return Field(NOBODY, doc, is_saved=True, visible=visible, is_handle=True)


def is_built_in(cls: type) -> bool:
    """Whether a class is the game's own, and not a script's."""
    return cls.__module__.startswith("rts.")


def _is_immutable(value: object) -> bool:
    return all(map(_is_immutable, value)) if type(value) is tuple else type(value) in _IMMUTABLE


def _copy_of(default: object) -> object:
    """A deep copy. Most are of an empty dict or a flat list, for which `deepcopy` takes long."""
    if type(default) is dict and not default:
        return {}
    if type(default) is list and all(map(_is_immutable, default)):
        return default.copy()
    return copy.deepcopy(default)


class Schema:
    """A class whose annotated attributes are its fields.

    Where those become columns, `class Hero(Schema, sparse=True)` keeps them in a side table, so that they take up room
    only for the entities that use them. A subclass of a sparse class is sparse too.
    """

    declared: ClassVar[dict[str, Field]] = {}
    _is_sparse: ClassVar[bool] = False
    _declared_settings: ClassVar[dict[str, Field]] = {}
    _declared_state: ClassVar[dict[str, Field]] = {}
    _declared_defaults: ClassVar[dict[str, object]] = {}
    _mutable_defaults: ClassVar[list[str]] = []

    def __init_subclass__(cls, sparse: bool = False) -> None:
        if sparse:
            cls._is_sparse = True
        fields = {name: f for base in reversed(cls.__mro__) for name, f in vars(base).get("declared", {}).items()}
        hints = inspect.get_annotations(cls, eval_str=True)
        for name in {**hints, **vars(cls)}:
            value = vars(cls).get(name, REQUIRED)
            hint = hints.get(name)
            if name.startswith("__") or hint is ClassVar or get_origin(hint) is ClassVar:
                continue
            if isinstance(value, Field):
                fields[name] = replace(value, hint=hint or type(value.default))
                setattr(cls, name, value.default)
            elif name in fields:
                fields[name] = replace(fields[name], default=value)
            elif hint is not None:
                fields[name] = Field(value, hint=hint)
        cls._declare_fields(fields)

    @classmethod
    def _declare_fields(cls, fields: dict[str, Field]) -> None:
        """Give the class its fields, in place of those that it had."""
        cls.declared = fields
        cls._declared_settings = {name: field for name, field in fields.items() if not field.is_saved}
        cls._declared_state = {name: field for name, field in fields.items() if field.is_saved}
        cls._declared_defaults = {name: field.default for name, field in fields.items()}
        cls._mutable_defaults = [name for name, field in fields.items() if not _is_immutable(field.default)]

    def __init__(self, **values: object) -> None:
        for name in values:
            if name not in self.declared:
                raise TypeError(f"{type(self).__name__} has no field {name!r}")
        attributes = vars(self)
        attributes.update(self._declared_defaults)
        attributes.update(values)
        for name in self._mutable_defaults:
            if name not in values:
                attributes[name] = _copy_of(attributes[name])

    @classmethod
    def settings(cls) -> Mapping[str, Field]:
        return cls._declared_settings

    @classmethod
    def saved_fields(cls) -> Mapping[str, Field]:
        return cls._declared_state

    def validate(self) -> Iterator[tuple[str, str]]:
        """Yield (key, message) for settings that are each valid, but do not fit together."""
        return iter(())

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.declared)
        return f"{type(self).__name__}({values})"


class Definition(Schema):
    """Settings that never change once they are loaded, at any depth. So they can be handed to anyone."""

    def __init__(self, **values: object) -> None:
        super().__init__(**values)
        fix_attributes(self)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is a definition, so its {name!r} cannot be removed")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is a definition, so its {name!r} cannot be changed")


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
