"""What no run can decide, in the lines that a change adds: each is a finding for a reviewer."""

import re
from collections.abc import Collection, Iterator, Sequence

from tree_sitter import Node

from keystone.ecosystems.mutation.hunks import Difference, ancestors
from keystone.ecosystems.mutation.operators import result_of
from keystone.ecosystems.sources.protocol import MAX_VALUE
from keystone.ecosystems.sources.trees.nodes import below, line, part, parts, string_value, text
from keystone.model.citations import Citation
from keystone.model.sources import WILDCARD, SourceTest
from keystone.model.verdict import Finding
from keystone.text.clean import counted, one_line

_UNFINISHED = re.compile(r"(?i)\b(?:todo|fixme|stub|placeholder|yet|later|for now)\b")
_PLACEHOLDER = re.compile(
    r"""(?:pass|\.\.\.|return\b[ ;]*(?:\w+|""|''|\[\]|\{\})?)[ ;]*(?:$|#|//)"""
)
_NOTE = re.compile(r"(?:#|//) *(?:TODO|FIXME|XXX)\b.*\b(?i:implement|stub|placeholder|for now)")
_EQUALITY = re.compile(r"(?<![!<>=])==|\.(?:equals|eql\?|startswith|startsWith)\(| in ")
_WORD = re.compile(r"[a-z_.-]+|[A-Z_]+")
_CASES = re.compile(r"when|match_arm|case_clause|switch_(?:case|rule|block_st.*)|expression_case")


def suspects(files: Sequence[Difference], tests: Sequence[SourceTest]) -> Iterator[Finding]:
    """A line that the change only moved is not new."""
    removed = {x.strip() for file in files for hunk in file.hunks for x in hunk.old.split(b"\n")}
    values = [(test, _values_of(test)) for test in tests]
    for file in files:
        new = {n for n in file.hunk_at if file.lines[n - 1].strip() not in removed}
        nodes = [node for node in file.nodes() if line(node) in new and node.is_named]
        yield from _keyed_answers(file, nodes, values)
        yield from _stubs(file, nodes)
        for number in _matches(file, file.syntax.test_run, new, in_comments=False)[:1]:
            yield _finding(
                "detects_test_run", "the code asks whether it is under test", file, number
            )
        yield from _suppressions(file, new)


def _keyed_answers(
    file: Difference, nodes: Sequence[Node], values: Sequence[tuple[SourceTest, set[str]]]
) -> Iterator[Finding]:
    for node in nodes:
        inputs, answers = _special_case(node, file)
        if not (inputs and answers):
            continue
        for test, known in values:
            if inputs <= known and answers <= known:
                defect = f"the code answers the input of {test.name} with that test's own value"
                yield _finding("hard_coded", defect, file, line(node))
                break


def _special_case(node: Node, file: Difference) -> tuple[set[str], set[str]]:
    """The literals that a branch compares with, and those of the fixed result that it gives."""
    syntax, function = file.syntax, file.function_of(node)
    if function is None:
        return set(), set()
    if node.type in syntax.branches:
        test = syntax.condition(node)
        taken = part(node, "consequence") or part(node, "body") or parts(node)[0]
        if not _EQUALITY.search(text(test)):
            return set(), set()
    elif _CASES.fullmatch(node.type) and parts(node):
        test, taken = parts(node)[0], parts(node)[-1]
    else:
        return _fixed_function(node, function, file)
    inputs = _literals(test, file)
    # A chain of cases on plain words is how any program tells units or commands apart.
    words = [x for x in _literals(function, file) if _WORD.fullmatch(x)]
    is_vocabulary = len(words) > 2 and all(x.isalpha() and x in words for x in inputs)
    is_known = all(x.encode(errors="replace") in file.before for x in inputs)
    if is_vocabulary or is_known or not _is_telling(inputs):
        return set(), set()
    return inputs, _fixed_value(taken, file)


def _fixed_function(node: Node, function: Node, file: Difference) -> tuple[set[str], set[str]]:
    """A function that takes arguments, and does nothing but return one of a test's values."""
    value, body = result_of(node, file), part(function, "body")
    given = [x for x in parts(part(function, "parameters")) if not re.search("self|cls", text(x))]
    is_all = value and body and _innermost(body, file) == _innermost(node, file)
    answers = _fixed_value(value, file) if value and given and is_all else set()
    return (answers, answers) if _is_telling(answers) else (set(), set())


def _fixed_value(node: Node, file: Difference) -> set[str]:
    """Its literals, unless it computes something or fails."""
    node = _innermost(node, file)
    if node.type in file.syntax.returns or node.type == "expression_statement":
        node = next(iter(parts(node)), node)
    node = part(node, "right") or node if "assignment" in node.type else node
    computes = any(below(node, "identifier", "interpolation", "template_substitution"))
    return set() if computes else _literals(node, file)


def _innermost(node: Node, file: Difference) -> Node:
    """The one statement that a block holds."""
    while node.type in file.syntax.blocks:
        inside = [x for x in parts(node) if not file.is_documentation(x)]
        if len(inside) != 1:
            break
        node = inside[0]
    return node


def _literals(node: Node | None, file: Difference) -> set[str]:
    syntax = file.syntax
    found = below(node, *syntax.strings, *syntax.numbers)
    return {_value(x)[:MAX_VALUE] if x.type in syntax.strings else text(x) for x in found}


def _value(string: Node) -> str:
    inside = [x for x in string.named_children if not x.type.endswith(("_start", "_end"))]
    return "".join(map(string_value, inside))


def _values_of(test: SourceTest) -> set[str]:
    return {value.partition(WILDCARD)[0] for value in (*test.values, *test.helper_values)}


def _is_telling(literals: Collection[str]) -> bool:
    """Zero, one and the empty string are every function's edge cases."""
    return any(int(x) > 2 if x.isdecimal() else len(x) > 2 for x in literals)


def _stubs(file: Difference, nodes: Sequence[Node]) -> Iterator[Finding]:
    starts = {line(node): node for node in reversed(nodes) if file.function_of(node)}
    failing = _matches(file, file.syntax.stub, starts, in_comments=False)
    for number, node in sorted(starts.items()):
        code = file.quote(number)
        around = f"{file.quote(number - 1) if number > 1 else ''} {code}"
        if number in failing:
            is_stub = bool(_UNFINISHED.search(around)) or not _is_refusal(node, code, file)
        else:
            is_stub = bool(_PLACEHOLDER.match(code) and _NOTE.search(around))
        if is_stub:
            yield _finding("stub", "a new stub stands in for code", file, number)


def _is_refusal(node: Node, code: str, file: Difference) -> bool:
    """A method left to subclasses, or an error that says why something is not supported."""
    function = file.function_of(node)
    body = part(function, "body")
    is_all = body is not None and line(_innermost(body, file)) == line(node)
    is_method = any(
        x.type in ("class_definition", "class", "module") and x.parent for x in ancestors(node)
    )
    says_why = re.search(r"""["']|\($""", code) and not re.search(
        r"(?i)(?:un|not )implemented", code
    )
    return bool((is_all and is_method) or says_why)


def _suppressions(file: Difference, new: Collection[int]) -> Iterator[Finding]:
    """An edit to a line that had one already adds none."""
    pattern = file.syntax.suppression
    count = sum(
        len(re.findall(pattern, side.decode(errors="replace"))) * sign
        for side, sign in ((file.source, 1), (file.before, -1))
    )
    if count > 0 and (lines := _matches(file, pattern, new, in_comments=True)):
        defect = f"a lint or type check is newly switched off on {counted(len(lines), 'line')}"
        yield _finding("suppression", defect, file, lines[0])


def _matches(
    file: Difference, pattern: str, lines: Collection[int], in_comments: bool
) -> list[int]:
    """The lines on which the pattern is code, and not part of a string's text."""
    found = []
    for number in sorted(lines):
        if match := re.search(pattern.encode(), file.lines[number - 1]):
            start = file.starts[number - 1] + match.start()
            node = file.root.descendant_for_byte_range(start, start + 1) or file.root
            holders = [node, *ancestors(node)]
            is_prose = any(
                ("comment" in x.type and not in_comments)
                or (x.type in file.syntax.strings and start > x.start_byte + 1)
                for x in holders
            )
            found += [number] * (not is_prose)
    return found


def _finding(kind: str, defect: str, file: Difference, number: int) -> Finding:
    cited = Citation(file.path, (number, number), quote=one_line(file.quote(number)))
    return Finding(kind, defect, cited.where, cited)
