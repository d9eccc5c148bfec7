"""What decorators and `pytestmark` say about a test."""

import ast

from keystone.ecosystems.python.source import syntax
from keystone.ecosystems.python.source.scanner import Scanner
from keystone.ecosystems.sources.protocol import Code, Scope, snippet
from keystone.model.sources import Snippet

_TABLES = {"parametrize", "expand"}
_ALWAYS = {"skip", "expectedFailure"}
_SKIPS_WHEN = {"skipif": True, "skipIf": True, "xfail": True, "skipUnless": False}


class Marks:
    def __init__(self, lines: list[str], assigned: dict[str, ast.expr]) -> None:
        self._lines = lines
        self._assigned = assigned  # so that `@slow` and `parametrize("x", CASES)` can be read

    def apply(self, scope: Scope, marks: list[ast.expr]) -> Scope:
        for mark in map(self._resolved, marks):
            if syntax.last_name(mark) in _TABLES and isinstance(mark, ast.Call):
                table = self._table(mark)
                scope = scope.over(table)
                if not table.rows and not table.shape:
                    scope = scope.skipped(syntax.written(mark, self._lines))
            elif self._selects(mark):
                text = syntax.written(mark, self._lines)
                scope = scope.labelled(text).marked(self._marker(mark))
                scope = scope.skipped(text if _always_skips(mark) else "")
        return scope

    def is_code(self, mark: ast.expr) -> bool:
        """Whether it changes what the test does, as `mock.patch` does and a tag does not."""
        mark = self._resolved(mark)
        return syntax.last_name(mark) not in _TABLES and not self._selects(mark)

    def _resolved(self, node: ast.expr) -> ast.expr:
        return self._assigned.get(node.id, node) if isinstance(node, ast.Name) else node

    def _selects(self, mark: ast.expr) -> bool:
        *owners, name = syntax.dotted(mark).split(".")
        is_tag = "mark" in owners and name != "usefixtures"
        return is_tag or name in ("tag", "xfail", *_ALWAYS) or "skip" in name.lower()

    def _marker(self, mark: ast.expr) -> Snippet:
        """A reworded reason leaves it the same marker."""
        shapes = map(Scanner(self._lines).shape, _conditions(mark))
        return snippet(syntax.written(mark, self._lines), syntax.last_name(mark) + "".join(shapes))

    def _table(self, mark: ast.Call) -> Code:
        scanner = Scanner(self._lines)
        given = [word.value for word in mark.keywords if word.arg == "argvalues"] or mark.args[-1:]
        for table in (part for whole in given for part in self._parts(whole)):
            if not isinstance(table, ast.List | ast.Tuple | ast.Set):
                scanner.code.shape += scanner.shape(table)  # computed, so its rows are unknown
                continue
            for row in table.elts:
                cells, marks = _cells(row)
                if not any(map(_always_skips, marks)):
                    shape = ",".join(map(scanner.shape, cells))
                    scanner.code.rows.append(snippet(syntax.written(row, self._lines), shape))
        return scanner.code

    def _parts(self, table: ast.expr) -> list[ast.expr]:
        if isinstance(table, ast.BinOp) and isinstance(table.op, ast.Add):
            return self._parts(table.left) + self._parts(table.right)
        return [self._resolved(table)]


def listed(node: ast.expr) -> list[ast.expr]:
    """For the places where pytest takes either one thing or a list of them."""
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def _cells(row: ast.expr) -> tuple[list[ast.expr], list[ast.expr]]:
    """A row's values and its marks."""
    if isinstance(row, ast.Call) and syntax.last_name(row) == "param":
        return row.args, [
            x for word in row.keywords if word.arg == "marks" for x in listed(word.value)
        ]
    return listed(row), []


def _conditions(mark: ast.expr) -> list[ast.expr]:
    if not isinstance(mark, ast.Call):
        return []
    return mark.args[:1] + [word.value for word in mark.keywords if word.arg == "condition"]


def _always_skips(mark: ast.expr) -> bool:
    name, conditions = syntax.last_name(mark), _conditions(mark)
    if name not in _SKIPS_WHEN:
        return name in _ALWAYS
    if not conditions:
        return True
    is_text = isinstance(conditions[0], ast.Constant) and isinstance(conditions[0].value, str)
    return not is_text and syntax.truth(conditions[0]) is _SKIPS_WHEN[name]
