"""Which Python files depend on which, read from their sources and erring toward more."""

import ast
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import PurePosixPath

from msgspec import Struct, field

from keystone.ecosystems.affected.protocol import DoubtError
from keystone.text.patterns import regex

_LOADS_BY_NAME = {"import_module", "__import__", "importorskip", "run_module", "resolve_name"}
_LOADS_ANYTHING = {
    *("walk_packages", "iter_modules", "spec_from_file_location", "SourceFileLoader", "run_path"),
    *("load_source", "exec_module"),
}
_MAY_LOAD = regex("|".join(sorted(_LOADS_BY_NAME | _LOADS_ANYTHING)))
_NAME_OR_PATH = regex(r"[\w./]+")
_EXAMPLE_IMPORT = regex(r"\bfrom +([\w.]+) +import +([\w, ]+)|\bimport +([\w., ]+)")
_LONGEST_REFERENCE = 200  # a longer string is prose or code, and only its imports count


class References(Struct):
    """Dotted names, as absolute as the file's place can make them."""

    imported: set[str] = field(default_factory=set)
    mentioned: set[str] = field(default_factory=set)  # in a string, as `patch` or `-m` take them
    computes_imports: bool = False


class ImportGraph:
    """Parses only the files that spell the name of a module that has been reached."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources
        self._words = cache(lambda path: frozenset(re.findall(r"\w+", sources[path])))
        self.references = cache(lambda path: _references(path, sources[path]))
        self._below: dict[str, list[str]] = defaultdict(list)
        for path in sources:
            for folder in PurePosixPath(path).parents:
                self._below[str(folder)].append(path)

    def reaching(self, paths: Iterable[str]) -> set[str]:
        """`paths`, and every file that would load one of them."""
        reached = set(paths)
        queue = sorted(reached)
        while queue:
            path = queue.pop()
            users = {*self.users(path, reached)}
            if PurePosixPath(path).name in ("__init__.py", "conftest.py"):
                users.update(self._below[str(PurePosixPath(path).parent)])
            queue += sorted(users - reached)
            reached |= users
        return reached

    def users(self, path: str, known: set[str], *, by_import: bool = False) -> Iterator[str]:
        """The files besides `known` that refer to the module in `path` directly."""
        imports, mentions = (
            _import_names(path) | self.names(path),
            set() if by_import else self.names(path),
        )
        last = module_parts(path)[-1:]
        for other, text in self._sources.items():
            if other not in known and last and last[0] in text and last[0] in self._words(other):
                found = self.references(other)
                if imports & found.imported or mentions & found.mentioned:
                    yield other

    def names(self, path: str) -> set[str]:
        """What a string may call the module: any name that begins at or above its package."""
        package, parts = self.package(path), module_parts(path)
        last = package.count("/") if package and "test" not in path else len(parts) - 1
        return {".".join(parts[start:]) for start in range(last + 1)}

    def computing_imports(self) -> list[str]:
        suspects = (path for path, text in self._sources.items() if _MAY_LOAD.search(text))
        return [path for path in suspects if self.references(path).computes_imports]

    def package(self, path: str) -> str | None:
        """The folder of the outermost package around a file."""
        folders = reversed(PurePosixPath(path).parents)
        return next((str(f) for f in folders if f"{f}/__init__.py" in self._sources), None)


def _import_names(path: str) -> set[str]:
    """Any folder may be on `sys.path`, but `import json` does not mean `app/json.py`."""
    parts = module_parts(path)
    starts = (at for at, part in enumerate(parts) if not at or part not in sys.stdlib_module_names)
    return {".".join(parts[start:]) for start in starts}


def module_parts(path: str) -> tuple[str, ...]:
    """`-m app` runs `app/__main__.py`, so that counts as the package."""
    parts = PurePosixPath(path).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("__init__", "__main__") else parts


def _references(path: str, text: str) -> References:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise DoubtError(f"{path} cannot be parsed, so its imports are unknown") from error
    folder = PurePosixPath(path).parts[:-1]
    found = References()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found.imported.update(*(_with_parents(alias.name) for alias in node.names))
        elif isinstance(node, ast.ImportFrom):
            origin = _absolute("." * node.level + (node.module or ""), folder)
            found.imported.update(*(_with_parents(f"{origin}.{a.name}") for a in node.names))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            for name in _names_in(node.value):
                found.mentioned |= _with_parents(_absolute(name, folder))
                if path.endswith("__init__.py"):  # `__all__` may name submodules
                    found.mentioned.add(_absolute(f".{name}", folder))
        elif isinstance(node, ast.Call):
            found.computes_imports |= _computes_import(node)
    return found


def _names_in(text: str) -> Iterator[str]:
    for origin, taken, plain in _EXAMPLE_IMPORT.findall(text) if "import " in text else ():
        yield from (f"{origin}.{name}" for name in re.findall(r"\w+", taken))
        yield from re.findall(r"[\w.]+", plain)
    if len(text) <= _LONGEST_REFERENCE and "\n" not in text:
        is_command = " " not in text or re.search(r"-m |\.py\b", text)
        for word in _NAME_OR_PATH.findall(text) if is_command else ():
            yield word.removeprefix("./").removesuffix(".py").replace("/", ".")


def _computes_import(call: ast.Call) -> bool:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    if name in _LOADS_BY_NAME:
        # A second argument can make the name relative, or add submodules to it.
        more = name in ("import_module", "__import__") and (call.args[1:] or call.keywords)
        return not (call.args and isinstance(call.args[0], ast.Constant)) or bool(more)
    return name in _LOADS_ANYTHING


def _absolute(name: str, folder: tuple[str, ...]) -> str:
    rest = name.lstrip(".")
    level = len(name) - len(rest)
    return ".".join((*folder[: len(folder) - level + 1], *filter(None, [rest]))) if level else name


def _with_parents(name: str) -> set[str]:
    parts = name.strip(".").split(".")
    return {".".join(parts[: end + 1]) for end in range(len(parts))}
