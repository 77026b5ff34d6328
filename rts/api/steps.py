"""Naming a step of a script, so that what is to call it can be saved."""

import inspect

from rts.content.diagnostics import quote


class HasSteps:
    """`Script` is one."""


def method_name(method: object, role: str, *, was_called: bool = False) -> str:
    """`was_called` says that `method` looks like what a step returns."""
    script = getattr(method, "__self__", None)
    name = getattr(method, "__name__", "")
    if inspect.ismethod(method) and isinstance(script, HasSteps) and getattr(script, name, None) == method:
        return name
    what = "a lambda" if name == "<lambda>" else quote(method)
    advice = "; leave out the brackets after its name" if was_called else ""
    raise TypeError(f"{role} should be a method of the script, such as self.rest: {what} cannot be saved{advice}")
