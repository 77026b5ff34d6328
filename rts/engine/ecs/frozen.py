"""Containers that refuse to change, for settings. Every player and every fork shares those, and no save holds them."""

from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np

_CHANGES = (
    "__setitem__", "__delitem__", "__iadd__", "__imul__", "__ior__", "__iand__", "__isub__", "__ixor__", "add",
    "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove", "reverse", "setdefault", "sort",
    "update",
)  # fmt: skip

_CONTAINERS = (list, dict, set, tuple, np.ndarray)


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError(
        "settings cannot be changed, as a save would lose that; "
        "change a copy, or declare state in the class as `name = saved(...)`"
    )


def _fixed_type(kind: type) -> type:
    """A copy of one of its values, made by `copy` or by `pickle`, is of the plain type again."""
    refusals = {name: _refuse for name in _CHANGES if hasattr(kind, name)}
    return type(kind.__name__, (kind,), {**refusals, "__slots__": (), "__reduce__": lambda self: (kind, (kind(self),))})


_FIXED = {kind: _fixed_type(kind) for kind in (list, dict, set)}


def is_fixed(value: object) -> bool:
    return type(value) in _FIXED.values() or (type(value) is np.ndarray and not value.flags.writeable)


def fixed(value: Any) -> Any:
    """An equal value that cannot be changed in place, at any depth."""
    if isinstance(value, np.ndarray):
        return np.broadcast_to(value, value.shape)
    if type(value) is dict:
        return _FIXED[dict]({key: fixed(item) for key, item in value.items()})
    if type(value) is tuple:
        return tuple(map(fixed, value))
    return _FIXED[type(value)](map(fixed, value)) if type(value) in _FIXED else value


def fix_attributes(owner: object, names: Iterable[str] | None = None) -> None:
    """Replace each of an object's attributes, or each of those named, with its `fixed` form."""
    attributes = vars(owner)
    for name in attributes if names is None else names:
        if isinstance(attributes[name], _CONTAINERS):
            attributes[name] = fixed(attributes[name])
