"""The mutants of one changed source file. The same two versions give the same mutants."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from keystone.ecosystems.mutation.hunks import Difference, Hunk, ancestors, is_within
from keystone.ecosystems.mutation.operators import Break, breaks, callee
from keystone.ecosystems.sources.trees.nodes import last_line, line, part, text
from keystone.model.strength import Edit, Mutant, Role
from keystone.text.clean import one_line
from keystone.text.patterns import regex

_LOGGER = regex(r"(?i)(?:^|[._])(?:s?log|logger|logging|console|warnings|tracing)(?:\(\))?$")
_LOGS = regex(r"(?i)_?(?:log|debug|trace|warn|info|deprecat)\w{0,4}$")
_FAILS = regex(r"(?i)raise|throw|error|exception|panic|expect|assert")
_SENTENCE = regex(r"\w\W* \S+ \W*\w")


def mutants_of(file: Difference) -> list[Mutant]:
    """By line, and on each line the most telling first."""
    found = sorted(
        (each for node in file.nodes() for each in breaks(node, file)),
        key=lambda each: (line(each[1].node), _is_old(each[1].node, file), each[0]),
    )
    mutants = (_mutant(each, file) for _, each in found if _touches_change(each.node, file))
    tokens = defaultdict(list)
    for token in (node for node in file.nodes() if not node.child_count):
        numbers = range(line(token), last_line(token) + 1)
        for hunk in {file.hunk_at[number] for number in numbers if number in file.hunk_at}:
            tokens[hunk].append(token)
    undone = filter(None, (_undone(hunk, tokens[hunk], file) for hunk in file.hunks))
    return list({each.edits: each for each in (*mutants, *undone)}.values())


def tripwires(file: Difference) -> list[Edit]:
    """Edits that make each changed statement in a function fail before it starts."""
    tokens = (n for n in file.nodes() if not n.child_count and line(n) in file.new_lines)
    statements = dict.fromkeys(filter(None, (_statement_of(token, file) for token in tokens)))
    return [edit for statement in statements for edit in _tripwire(statement, file)]


def _mutant(found: Break, file: Difference) -> Mutant:
    node = found.node
    edit = Edit(file.path, node.start_byte, node.end_byte, found.code.encode())
    in_function = file.function_of(node) is not None
    # At the top of a file, a statement or a branch is mostly about what gets defined.
    is_shown = (in_function or not found.decides) and _is_worth_showing(node, file)
    return Mutant(
        file.path,
        line(node),
        found.change,
        (edit, *_original_as_comment(node, file)),
        Role.SHOWN if is_shown else Role.SPARE,
        one_line(file.quote(line(node))),
        # A test that expects a failure passes the tripwire, and notices only a lost failure.
        needs_reach=in_function and not found.decides,
    )


def _is_worth_showing(node: Node, file: Difference) -> bool:
    """Few people would write a test for a log line, a decorator or a message's wording."""
    syntax = file.syntax
    is_text = node.type in syntax.strings
    if line(node) not in file.hunk_at or (is_text and _SENTENCE.search(text(node))):
        return False
    for each in (*node.named_children[:1], node, *ancestors(node)):
        if each.type in syntax.functions or each.type in syntax.blocks:
            break
        receiver, name = callee(each) if each.type in syntax.calls else (None, "")
        if each.type in syntax.decorators or _LOGS.match(name) or _LOGGER.search(text(receiver)):
            return False
        if is_text and _FAILS.search(f"{each.type} {name}"):
            return False
    return True


def _original_as_comment(node: Node, file: Difference) -> Iterator[Edit]:
    """A test that only searches the source still finds its text, and so notices nothing."""
    first, last = line(node), min(last_line(node), len(file.lines))
    end = file.starts[last - 1] + len(file.lines[last - 1].rstrip())
    around = file.root.descendant_for_byte_range(end - 1, end + 1) or file.root
    is_text = any(
        re.search("string|jsx|heredoc|regex", x.type) for x in (around, *ancestors(around))
    )
    if end >= node.end_byte and not is_text and not file.source.endswith(b"\\", 0, end):
        original = b" ".join(each.strip() for each in file.lines[first - 1 : last])
        # Inside a comment that is open, the original's own `*/` would end it.
        if "comment" not in around.type:
            yield Edit(file.path, end, end, b"  %s %s" % (file.syntax.comment.encode(), original))


def _undone(hunk: Hunk, tokens: Sequence[Node], file: Difference) -> Mutant | None:
    """The base's lines in place of today's: a break that needs no operator.

    It takes no new name away from outside a function, which would be noticed by a test that does
    no more than mention the name.
    """
    if not (tokens if hunk.lines else hunk.old.strip()):
        return None
    outside = [token for token in tokens if not file.function_of(token)]
    names = (x.text or b"" for x in outside if x.type.endswith(("identifier", "constant")))
    if not all(name in file.words_before for name in names):
        return None
    result = file.source[: hunk.start] + hunk.old + file.source[hunk.end :]
    if file.syntax.parse(result).has_error or not file.syntax.compiles(result):
        return None
    edit = Edit(file.path, hunk.start, hunk.end, hunk.old)
    change, needs_reach = "the change was undone", bool(tokens) and not outside
    return Mutant(file.path, hunk.lines.start, change, (edit,), Role.UNDO, "", needs_reach)


def _statement_of(token: Node, file: Difference) -> Node | None:
    syntax = file.syntax
    for node in (token, *ancestors(token)):
        parent = node.parent
        if not parent or not node.is_named or node.type in syntax.blocks:
            continue
        is_body = parent.type in syntax.functions and node == part(parent, "body")
        if is_body or (parent.type in syntax.blocks and node != part(parent, "value")):
            return node if is_body or is_within(node, syntax.functions) else None
    return None


def _tripwire(node: Node, file: Difference) -> Iterator[Edit]:
    syntax, start = file.syntax, node.start_byte
    indent = file.source[file.starts[line(node) - 1] : start]
    if node.parent and node.parent.type in syntax.functions:
        opening, closing = syntax.expression_body
        yield Edit(file.path, start, start, opening.replace("{}", syntax.tripwire).encode())
        yield Edit(file.path, node.end_byte, node.end_byte, closing.encode())
    elif node.type not in syntax.clauses:
        gap = b"; " if indent.strip() else b"\n" + indent
        yield Edit(file.path, start, start, syntax.tripwire.encode() + gap)


def _touches_change(node: Node, file: Difference) -> bool:
    return any(number in file.new_lines for number in range(line(node), last_line(node) + 1))


def _is_old(node: Node, file: Difference) -> bool:
    """Whether this part of an edited line was there before."""
    hunk = file.hunk_at.get(line(node))
    whole = node if node.is_named else node.parent or node
    return hunk is not None and (whole.text or b"") in hunk.old
