"""pytest's options, and the hooks and fixtures in a `conftest.py`."""

import ast
import configparser
import shlex
from collections.abc import Iterator, Mapping

from keystone.ecosystems.python.source import fakes, syntax
from keystone.ecosystems.python.source.scanner import Scanner
from keystone.ecosystems.python.source.syntax import Function
from keystone.ecosystems.python.source.wrappers import overrules
from keystone.ecosystems.sources.protocol import digest
from keystone.ecosystems.sources.settings.options import Choice, in_options
from keystone.model.sources import Effect
from keystone.text.toml import load_toml

_LISTS = {
    "testpaths": Effect.KEEPS_ONLY,
    "python_files": Effect.KEEPS_ONLY,
    "python_functions": Effect.KEEPS_ONLY,
    "python_classes": Effect.UNKNOWN,
    "norecursedirs": Effect.LEAVES_OUT,
}
_CHOOSING_HOOKS = ("pytest_collect", "pytest_ignore", "pytest_pycollect", "pytest_itemcollected")
_REPORTING_HOOKS = ("pytest_runtest", "pytest_pyfunc_call", "pytest_report_teststatus")


def in_toml(source: str) -> Iterator[Choice]:
    document = load_toml(source)
    tool = document.get("tool")
    table = (tool if isinstance(tool, dict) else document).get("pytest")
    if isinstance(table, dict):
        inner = table.get("ini_options")
        yield from _in_table(inner if isinstance(inner, dict) else table)


def in_ini(source: str) -> Iterator[Choice]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(source)
    except configparser.Error:
        return
    for section in filter(parser.has_section, ("pytest", "tool:pytest")):
        yield from _in_table(parser[section])


def _in_table(table: Mapping[str, object]) -> Iterator[Choice]:
    for name, value in table.items():
        text = shlex.join(map(str, value)) if isinstance(value, list) else str(value)
        if name == "addopts":
            yield from in_options(text)
        elif name in _LISTS:
            yield from ((name, word.strip("'"), _LISTS[name]) for word in text.split())


def in_conftest(source: str) -> Iterator[Choice]:
    module, _ = syntax.parse(source)
    lines = source.split("\n")
    for node in ast.walk(module):
        if isinstance(node, Function):
            scanner = Scanner(lines)
            shape = scanner.block(node.body)
            skips = bool(scanner.code.skip or scanner.code.markers)
            automatic = "autouse" in "".join(map(scanner.shape, node.decorator_list))
            if node.name.startswith(_CHOOSING_HOOKS + _REPORTING_HOOKS) or (skips and automatic):
                yield f"def {node.name}", f"({digest(shape)})", Effect.UNKNOWN
            if node.name.startswith("pytest_") and overrules(node):
                yield f"def {node.name}", "(…)", Effect.OVERRULES
            for name in sorted(fakes.patched(ast.walk(node), ())) if automatic else ():
                yield f"def {node.name}", f"(patches {name})", Effect.ALTERS
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr):
            yield from _ignored(node)


def _ignored(statement: ast.stmt) -> Iterator[Choice]:
    nodes = list(ast.walk(statement))
    if any(isinstance(x, ast.Name) and x.id.startswith("collect_ignore") for x in nodes):
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield "collect_ignore", node.value, Effect.LEAVES_OUT
