"""Writes api.md from the code's signatures and docstrings. Run `python docs/make_api.py`."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import rts
from rts.engine.ecs.schema import Schema

HANDED_OUT = {
    "rts.api.sightings": ["Sightings", "Candidates"],
    "rts.api.known_structures": ["KnownStructures"],
    "rts.api.neighbours": ["Neighbours"],
    "rts.api.places": ["Choke", "Ramp"],
    "rts.api.planning": ["BuildResult"],
    "rts.sim.prediction.fights": ["Prediction"],
    "rts.api.areas": ["Areas"],
    "rts.api.influence": ["InfluenceMap"],
    "rts.api.scenario": ["Objective", "Random"],
    "rts.sim.core.result": ["CommandResult"],
    "rts.api.bases": ["Base"],
    "rts.api.team": ["Ping", "Gift"],
    "rts.ai.inspector": ["Inspector", "Decision"],
    "rts.match.replay.resimulate": ["Verdict"],
}
"""Classes that scripts are given, and so never import."""
ENVIRONMENTS = {
    "rts.envs.parallel": ["parallel_env", "UnitEnv"],
    "rts.envs.commander": ["commander_env", "CommanderEnv"],
    "rts.envs.vector": ["vector_env", "commander_vector_env", "UnitVectorEnv", "CommanderVectorEnv"],
}
INTRODUCTION = """# API reference

Generated from the code by `python docs/make_api.py`. [Python](python.md) shows how the parts fit together, and the
[reference](reference.md) has the keys of TOML files. `Where` is a point, a place's name or a selection."""


def api() -> str:
    exported = {name: getattr(rts, name) for name in sorted(rts.__all__)}
    functions = {name: value for name, value in exported.items() if inspect.isfunction(value)}
    classes = {name: value for name, value in exported.items() if is_a_class(value)}
    handed_out = {
        name: getattr(import_module(module), name)
        for module, names in HANDED_OUT.items()
        for name in names
        if name not in classes
    }
    documented = {*classes.values(), *handed_out.values()}
    parts = [INTRODUCTION, "## Functions in `rts`"]
    parts += [entry(name + signature(function), function.__doc__) for name, function in functions.items()]
    parts += ["## Classes in `rts`", *(section(name, cls, documented) for name, cls in classes.items())]
    parts += ["## Classes that are handed out", *(section(name, cls, documented) for name, cls in handed_out.items())]
    return "\n\n".join([*parts, *environments()]) + "\n"


def environments() -> list[str]:
    found = {name: getattr(import_module(module), name) for module, names in ENVIRONMENTS.items() for name in names}
    return [
        "## Environments in `rts.envs`",
        "[Learning](learning.md#options) has their options.",
        *(entry(name + signature(value), value.__doc__) for name, value in found.items() if inspect.isfunction(value)),
        *(section(name, value, set()) for name, value in found.items() if is_a_class(value)),
    ]


def is_a_class(value: object) -> bool:
    return inspect.isclass(value) and value.__module__.startswith("rts.")


def section(name: str, cls: type, documented: set[type]) -> str:
    """What a class inherits from one that has its own section is left to that section."""
    parents = [base for base in cls.__mro__[1:] if base in documented]
    inherited = {base for parent in parents for base in parent.__mro__} | {Schema}
    members: dict[str, str] = {}
    for base in reversed(cls.__mro__):
        if is_a_class(base) and base not in inherited:
            members |= dict(members_of(base))
    parts = [f"### {name}", summary(cls)]
    if parents:
        parts.append(f"It also has all that [{parents[0].__name__}](#{parents[0].__name__.lower()}) has.")
    return "\n\n".join(filter(None, [*parts, *(members[name] for name in sorted(members))]))


def summary(cls: type) -> str:
    return ast.get_docstring(definition(cls)) or ""


def members_of(cls: type) -> Iterator[tuple[str, str]]:
    """Each public name that the class itself defines, with its entry."""
    for name, doc in attributes(definition(cls)):
        if not name.startswith("_"):
            yield name, entry(name, doc)
    for name, value in vars(cls).items():
        if name.startswith("_"):
            continue
        if name in getattr(cls, "declared", {}):
            yield name, entry(name, cls.declared[name].doc)
        elif inspect.isfunction(value):
            yield name, entry(name + signature(value), value.__doc__)
        elif inspect.isdatadescriptor(value) and name not in getattr(cls, "_fields", ()):
            yield name, entry(name, value.__doc__)


def attributes(node: ast.ClassDef) -> Iterator[tuple[str, str]]:
    """Those that the class annotates or its `__init__` sets, each with the text that follows it."""
    starts = [part.body for part in node.body if isinstance(part, ast.FunctionDef) and part.name == "__init__"]
    for body in (node.body, *starts):
        for statement, following in zip(body, [*body[1:], None], strict=True):
            is_text = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
            doc = following.value.value if is_text else ""
            if body is node.body and isinstance(statement, ast.AnnAssign):
                yield ast.unparse(statement.target), doc
            elif isinstance(statement, ast.Assign | ast.AnnAssign):
                for target in ast.walk(statement):
                    if isinstance(target, ast.Attribute) and isinstance(target.ctx, ast.Store):
                        yield target.attr, doc


def signature(function: Any) -> str:
    """As the source has it, so that it reads the same on every version of Python."""
    node = definition(function)
    arguments = ast.unparse(node.args).removeprefix("self").removeprefix(", ").replace("=", " = ")
    return f"({arguments}) -> {ast.unparse(node.returns)}"


def definition(value: Any) -> Any:
    return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]


def entry(heading: str, doc: str | None) -> str:
    return f"- `{heading}`" + (f"<br>\n  {' '.join(doc.split())}" if doc else "")


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(api(), encoding="utf-8")
