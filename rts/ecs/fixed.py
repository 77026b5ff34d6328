"""Containers that refuse to change, for settings. A change to one would be state that no save holds."""

from typing import Any, NoReturn

import numpy as np

_CHANGES = (
    "__setitem__", "__delitem__", "__iadd__", "__imul__", "__ior__", "__iand__", "__isub__", "__ixor__", "add",
    "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove", "reverse", "setdefault", "sort",
    "update",
)  # fmt: skip


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("a save would lose this change; to keep state here, declare it in the class as `name = saved(...)`")


_FIXED = {
    kind: type(kind.__name__, (kind,), {name: _refuse for name in _CHANGES if hasattr(kind, name)})
    for kind in (list, dict, set)
}


def is_fixed(value: Any) -> bool:
    return type(value) in _FIXED.values() or (type(value) is np.ndarray and not value.flags.writeable)


def fixed(value: Any) -> Any:
    """An equal value that cannot be changed in place, at any depth."""
    if isinstance(value, np.ndarray):
        return np.broadcast_to(value, value.shape)
    if type(value) is dict:
        return _FIXED[dict]({key: fixed(item) for key, item in value.items()})
    return _FIXED[type(value)](map(fixed, value)) if type(value) in _FIXED else value
