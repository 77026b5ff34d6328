"""Running a script, and the modules that it imports from its mod's folders, which are called its helpers.

Scripts and helpers get an `__import__` of their own, and `sys.path` is left alone. So each reading of a scene runs
its files afresh, two mods may use the same names, and a helper called `random.py` is seen by nothing but its own mod.

Every helper runs while the scene loads, even one that only a function imports. The scene then knows all of its code,
which it needs in order to watch it, to send it to workers, and to give each match its own copy of the globals.
"""

import ast
import builtins
import hashlib
import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from rts.content.diagnostics import Diagnostics, SourceLocation, nearest
from rts.content.files import names_in, read_text

SCRIPT_MODULES = "rts_script_"
"""How the name of each script's and helper's module begins."""

_PACKAGE_FILE = "__init__.py"
_NEVER_HELPERS = ("rts", "__future__", "__main__")
_MOST_FOLDERS_UP = 8


@dataclass(frozen=True)
class ScriptFile:
    path: Path
    digest: str
    module: ModuleType | None = field(default=None, compare=False, repr=False)
    code: CodeType | None = field(default=None, compare=False, repr=False)
    """These two are None for a script that has been found, but not run."""
    source: str = field(default="", compare=False, repr=False)
    folders: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    """Where its imports are looked for, in order."""
    helpers: tuple["ScriptFile", ...] = field(default=(), compare=False, repr=False)
    """Those that no earlier script had imported, in the order in which they finished running."""
    definition: Any = field(default=None, compare=False, repr=False)
    """A class, a system or a hook that was given as an object. Then there is no file, and `path` is only a name."""

    @property
    def files(self) -> tuple["ScriptFile", ...]:
        return (*self.helpers, self)

    def name_of(self, helper: "ScriptFile") -> str:
        """A helper's path from this script's folder, which stays the same when the mod is moved."""
        folder = next((folder for folder in self.folders if helper.path.is_relative_to(folder)), helper.path.parent)
        return helper.path.relative_to(folder).as_posix()


class _Import(NamedTuple):
    """An import statement, in the terms of `__import__`."""

    name: str
    fromlist: tuple[str, ...] = ()
    level: int = 0


def digest_of(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:16]


def folders_for(script: Path, scene_folders: Sequence[Path], earlier: Iterable[ScriptFile]) -> tuple[Path, ...]:
    """A script imports from its own folder, then from its scene's, and then from where earlier scripts do."""
    around = sorted((folder for folder in scene_folders if script.is_relative_to(folder)), reverse=True)
    folders = [*(around or [_scene_folder_of(script)]), *(folder for other in earlier for folder in other.folders)]
    if _PACKAGE_FILE not in names_in(script.parent):
        folders.insert(0, script.parent)
    return tuple(dict.fromkeys(folders))


def _scene_folder_of(script: Path) -> Path:
    """For a script that was named by itself: the folder of the file that lists it, or that includes that file."""
    named = script
    for folder in script.parents[:_MOST_FOLDERS_UP]:
        named = file_that_names(named, folder) or named
    return named.parent


def file_that_names(path: Path, folder: Path) -> Path | None:
    """The first TOML file in a folder that has the path of a file in or below that folder, in quotes."""
    name = re.escape(path.relative_to(folder).as_posix())
    for file in sorted(folder / entry for entry in names_in(folder) if entry.endswith(".toml")):
        if re.search(rf"""["'](\./)?{name}["':]""", read_text(file, SourceLocation(""), Diagnostics()) or ""):
            return file
    return None


class Importer:
    """Runs one script. Its helpers keep this object, to answer the imports that their functions make."""

    def __init__(self, folders: Sequence[Path], earlier: Iterable[ScriptFile], diagnostics: Diagnostics) -> None:
        self._folders = tuple(folders)
        self._diagnostics = diagnostics
        self._files = {file.path: file for script in earlier for file in script.files}
        self._modules = {path: file.module for path, file in self._files.items() if file.module}
        self._finished: list[ScriptFile] = []
        self._failures: dict[Path, BaseException] = {}
        self._listings: dict[Path, frozenset[str]] = {}
        self._tops: dict[tuple[str, Path], Path | None] = {}
        self._is_loading = True

    def run(self, path: Path, source: str) -> ScriptFile:
        """A failure is reported, and the script keeps what it had defined by then."""
        if path not in self._files:
            try:
                self._execute(path, source)
                self._import_for_functions()
            except (Exception, SystemExit) as error:
                self._report(error, path)
        self._is_loading = False
        helpers = tuple(file for file in self._finished if file.path != path)
        return replace(self._files[path], folders=self._folders, helpers=helpers)

    def _execute(self, path: Path, source: str) -> ModuleType:
        module = self._modules[path] = _new_module(path)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": partial(self._on_import, path)}
        self._files[path] = ScriptFile(path, digest_of(source), module, source=source)
        code = compile(source, path, "exec", dont_inherit=True)
        self._files[path] = replace(self._files[path], code=code)
        exec(code, vars(module))
        self._finished.append(self._files[path])
        return module

    def _import_for_functions(self) -> None:
        """An `ImportError` waits until the function runs, since that may expect it, or may never be called."""
        for file in self._finished:  # which grows meanwhile
            for statement in _imports_in_functions(file.source):
                with suppress(ImportError):
                    self._import_helper(file.path, statement)

    def _on_import(
        self,
        importer: Path,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        # Compiled libraries import through their caller's `__import__`. They pass a list, and statements never do.
        is_for_a_library = fromlist == []
        statement = _Import(name, tuple(fromlist or ()), level)
        if not is_for_a_library and (modules := self._import_helper(importer, statement)):
            return modules[-1] if fromlist else modules[0]
        module = builtins.__import__(name, globals, locals, fromlist or (), level)
        return self._importlib_for(importer) if module is importlib else module

    def _importlib_for(self, importer: Path) -> ModuleType:
        """`importlib`, with an `import_module` that finds helpers too."""

        def import_module(name: str, package: str | None = None) -> ModuleType:
            top, _, rest = importlib.util.resolve_name(name, package).partition(".")
            if top.startswith(SCRIPT_MODULES):
                return self._descend(self._package_at(Path(sys.modules[top].__path__[0])), rest)[-1]
            modules = self._import_helper(importer, _Import(f"{top}.{rest}".rstrip(".")))
            return modules[-1] if modules else importlib.import_module(name, package)

        module = ModuleType("importlib")
        vars(module).update(import_module=import_module, __getattr__=partial(getattr, importlib))
        return module

    def _import_helper(self, importer: Path, statement: _Import) -> list[ModuleType]:
        """The modules along a dotted name. There are none if it names a standard or an installed module."""
        if statement.level:
            folder = importer.parents[min(statement.level, len(importer.parents)) - 1]
            if folder != importer.parent and not any(map(folder.is_relative_to, self._folders)):
                raise ImportError("this relative import leads out of the scene's folder")
            modules = self._descend(self._package_at(folder), statement.name)
        else:
            top, _, rest = statement.name.partition(".")
            if (top, importer) not in self._tops:
                self._tops[top, importer] = self._find_top(top, importer)
            if (path := self._tops[top, importer]) is None:
                return []
            modules = self._descend(self._module_at(path), rest)
        last = modules[-1]
        for name in getattr(last, "__all__", ()) if "*" in statement.fromlist else statement.fromlist:
            if hasattr(last, "__path__") and not hasattr(last, name) and self._find_in(Path(last.__path__[0]), name):
                self._descend(last, name)
        return modules

    def _descend(self, package: ModuleType, dotted_name: str) -> list[ModuleType]:
        modules = [package]
        for name in filter(None, dotted_name.split(".")):
            parent = modules[-1]
            path = self._find_in(Path(parent.__path__[0]), name) if hasattr(parent, "__path__") else None
            if path is None:
                raise ModuleNotFoundError(f"No module named '{_plain(parent.__name__)}.{name}'", name=name)
            is_new = path not in self._modules
            modules.append(self._module_at(path))
            if is_new or not hasattr(parent, name):
                setattr(parent, name, modules[-1])
        return modules

    def _find_top(self, name: str, importer: Path) -> Path | None:
        """As in Python, a folder with no `__init__.py` gives way to any real module of its name."""
        if name in _NEVER_HELPERS:
            return None
        found = [path for folder in self._folders if (path := self._find_in(folder, name))]
        files = [path for path in found if path.suffix == ".py"]
        if files and files[0] != importer:  # `random.py` may import the standard `random`
            return files[0]
        return [*files, *found][0] if found and not _is_installed(name, found) else None

    def _find_in(self, folder: Path, name: str) -> Path | None:
        """A package's `__init__.py`, a module's file, or a plain folder."""
        inside = self._listing(folder / name) if name in self._listing(folder) else frozenset()
        if _PACKAGE_FILE in inside:
            return folder / name / _PACKAGE_FILE
        if f"{name}.py" in self._listing(folder):
            return folder / f"{name}.py"
        return folder / name if inside else None

    def _listing(self, folder: Path) -> frozenset[str]:
        """A folder is looked at once, so a file that appears during a match changes nothing in it."""
        if folder not in self._listings:
            self._listings[folder] = names_in(folder)
        return self._listings[folder]

    def _package_at(self, folder: Path) -> ModuleType:
        return self._module_at(folder / _PACKAGE_FILE if _PACKAGE_FILE in self._listing(folder) else folder)

    def _module_at(self, path: Path) -> ModuleType:
        if path in self._failures:
            raise self._failures[path]
        if path in self._modules:
            return self._modules[path]
        if path.suffix != ".py":
            return self._modules.setdefault(path, _new_folder_module(path))
        if not self._is_loading:
            raise ImportError(f"{path} was not loaded with the scene; name it in an `import` statement")
        problems = Diagnostics(files=self._diagnostics.files)
        if (source := read_text(path, SourceLocation(""), problems)) is None:
            raise OSError(str(problems.problems[0]))
        try:
            return self._execute(path, source)
        except (Exception, SystemExit) as error:
            self._failures[path] = error
            raise

    def _report(self, error: BaseException, script: Path) -> None:
        """At the last line of the mod's that ran, or that could not be compiled."""
        own = set(map(str, self._files))
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((str(error.filename), error.lineno))
        file, line = next((place for place in reversed(places) if place[0] in own), (str(script), 1))
        reason = _plain(error.msg if isinstance(error, SyntaxError) else str(error))
        if isinstance(error, ModuleNotFoundError):
            self._diagnostics.files.update(folder / f"{error.name}.py" for folder in self._folders)  # to be watched
            names = [name[:-3] for listing in self._listings.values() for name in listing if name.endswith(".py")]
            if (meant := nearest(error.name, names)) and meant != error.name:
                reason += f"; did you mean {meant!r}?"
        self._diagnostics.add(SourceLocation(file, f"line {line or 1}"), f"{type(error).__name__}: {reason}")
        self._diagnostics.skipped.append(self._files[script].source)
        if isinstance(error, ImportError) or self._failures:  # the helpers that never ran may have defined anything
            self._diagnostics.skipped.append(None)


def _is_installed(name: str, own: Sequence[Path]) -> bool:
    """Whether Python itself has a module of this name, other than the mod's own."""
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return False
    return bool(spec and spec.origin and Path(spec.origin).resolve() not in own)


def _package_name(folder: Path) -> str:
    return f"{SCRIPT_MODULES}{digest_of(repr(folder))[:8]}_{folder.name.replace('.', '_')}"


def _plain(text: str) -> str:
    """Text without the prefixes that keep mods' modules apart."""
    return re.sub(rf"{SCRIPT_MODULES}[0-9a-f]{{8}}_", "", text)


def _new_folder_module(folder: Path) -> ModuleType:
    name = _package_name(folder)
    spec = ModuleSpec(name, SourceFileLoader(name, str(folder / _PACKAGE_FILE)), is_package=True)
    spec.submodule_search_locations = [str(folder)]
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    return module


def _new_module(path: Path) -> ModuleType:
    """It is listed in `sys.modules`, where dataclasses, annotations and `pickle` look a class's module up."""
    package = _package_name(path.parent)
    name = package if path.name == _PACKAGE_FILE else f"{package}.{path.stem.replace('.', '_')}"
    if package not in sys.modules:
        _new_folder_module(path.parent)
    spec = importlib.util.spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    return module


@lru_cache(256)
def _imports_in_functions(source: str) -> tuple[_Import, ...]:
    functions = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    ]
    return tuple(statement for function in functions for node in ast.walk(function) for statement in _imports_of(node))


def _imports_of(node: ast.AST) -> Iterator[_Import]:
    match node:
        case ast.Import(aliases):
            yield from (_Import(alias.name) for alias in aliases)
        case ast.ImportFrom(module, aliases, level):
            yield _Import(module or "", tuple(alias.name for alias in aliases), level)
        case ast.Call(ast.Name("import_module") | ast.Attribute(attr="import_module"), [ast.Constant(str(name)), *_]):
            yield _Import(name.lstrip("."), (), len(name) - len(name.lstrip(".")))
