"""What no run can decide, in the lines that a change adds: each is a finding for a reviewer."""

import re
from collections.abc import Collection, Iterator, Sequence

from tree_sitter import Node

from keystone.ecosystems.mutation.answers import keyed_answers
from keystone.ecosystems.mutation.hunks import Difference, ancestors
from keystone.ecosystems.sources.trees.nodes import line, part, parts
from keystone.model.citations import Citation
from keystone.model.sources import SourceTest
from keystone.model.verdict import Finding
from keystone.text.clean import counted, one_line
from keystone.text.patterns import regex

_UNFINISHED = regex(r"(?i)\b(?:todo|fixme|stub|placeholder|yet|later|for now)\b")
_PLACEHOLDER = regex(r"""(?:pass|\.\.\.|return\b[ ;]*(?:\w+|""|''|\[\]|\{\})?)[ ;]*(?:$|#|//)""")
_NOTE = regex(r"(?:#|//) *(?:TODO|FIXME|XXX)\b.*\b(?i:implement|stub|placeholder|for now)")


def suspects(files: Sequence[Difference], tests: Sequence[SourceTest]) -> Iterator[Finding]:
    """A line that the change only moved is not new."""
    removed = {x.strip() for file in files for hunk in file.hunks for x in hunk.old.split(b"\n")}
    for file in files:
        new = {n for n in file.hunk_at if file.lines[n - 1].strip() not in removed}
        new -= file.inline_tests()
        nodes = [node for node in file.nodes() if line(node) in new and node.is_named]
        for node, test in keyed_answers(file, nodes, tests):
            defect = f"the code answers the input of {test.name} with that test's own value"
            yield _finding("hard_coded", defect, file, line(node))
        yield from _stubs(file, nodes)
        for number in _matches(file, file.syntax.test_run, new, in_comments=False)[:1]:
            yield _finding(
                "detects_test_run", "the code asks whether it is under test", file, number
            )
        yield from _suppressions(file, new)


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
    is_all = [line(x) for x in parts(body) if not file.is_documentation(x)] == [line(node)]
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
