"""Users' classes as bytes, for worker processes and for `pickle`. No save or replay ever holds these.

Plain `pickle` writes only where a class can be imported from, and a notebook's classes cannot be imported. So they go
by value, with the globals that they use as those are now.
"""

import base64
import io
import pickle
import sys
import sysconfig
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import cloudpickle

from rts.content.importing import SCRIPT_MODULES
from rts.content.objects import Code, name_of
from rts.engine.ecs import schema

_lock = threading.Lock()  # cloudpickle's list of the modules that go by value is global
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if value is schema.REQUIRED:
            return _required, ()
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented and len(reduced[1]) > 2:
            # cloudpickle gives each class a random id, by which loading finds the original and overwrites its methods.
            # Without one, a copy is a class of its own, and equal classes give equal bytes.
            make, (*arguments, _, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced


def _required() -> object:
    return schema.REQUIRED


def dumps(value: object, code: Iterable[Code]) -> str:
    """`code` is the classes, systems and hooks in the value. If one cannot be pickled, `PicklingError` names it."""
    code = list(code)
    with _lock, ExitStack() as stack:
        for name in set(_own_modules(code)) - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        try:
            return _dumps(value)
        except Exception as error:  # a user's object may raise anything
            culprit = next((name_of(one) for one in code if not _can_be_pickled(one)), "a value")
            raise pickle.PicklingError(
                f"{culprit} cannot be sent to another process: {error}. That goes with all the globals that it uses, "
                "so make such a thing inside the method that needs it, or import it from another module"
            ) from error


def loads(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


def _dumps(value: object) -> str:
    stream = io.BytesIO()
    _Pickler(stream).dump(value)
    return base64.b64encode(stream.getvalue()).decode()


def _can_be_pickled(value: object) -> bool:
    try:
        _dumps(value)
    except Exception:
        return False
    return True


def _own_modules(code: list[Code]) -> Iterator[str]:
    """The user's modules that define these. Another process may be unable to import one, or may find it edited."""
    for one in code:
        for part in one.__mro__ if isinstance(one, type) else [one.run]:
            name = str(getattr(part, "__module__", ""))
            file = getattr(sys.modules.get(name), "__file__", None)
            if (
                file
                and not name.startswith("rts.")
                and (name.startswith(SCRIPT_MODULES) or not file.startswith(_INSTALLED))
            ):
                yield name
