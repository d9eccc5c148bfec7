"""Markdown as a sequence of blocks, forgiving the ways in which people stray from CommonMark."""

import re
from collections.abc import Iterator

from markdown_it.token import Token
from msgspec import Struct
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.plans.dialect import MAX_DEPTH, tidy, tokenize
from keystone.plans.inline import CODE_SPAN
from keystone.text.patterns import regex

MAX_LINES = 100_000
MAX_COLUMNS = 50


class Heading(Struct, frozen=True):
    text: str
    line: int
    level: int


class Paragraph(Struct, frozen=True):
    text: str
    line: int
    indented: bool = False  # as CommonMark sets off code


class Fence(Struct, frozen=True):
    text: str
    line: int
    language: str
    closed: bool


class Item(Struct, frozen=True):
    """A list item: its first paragraph, without the checkbox, and whatever is nested in it."""

    text: str
    line: int
    indent: int = 0
    number: str = ""
    checkbox: bool = False
    children: tuple["Block", ...] = ()


class Row(Struct, frozen=True):
    cells: tuple[str, ...]
    line: int


class Table(Struct, frozen=True):
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    line: int


Block = Heading | Paragraph | Fence | Item | Table

_RULE = regex(r"[|: \t]*-[-|: \t]*")
_DATA_ROW = regex(r"\| *[A-Za-z]{1,4}-?\d+ *\|.*`")
_BARE_PIPE = regex(r"(?<!\\)\|")
_CHECKBOX = regex(r"(?:\\?\[[ xX~/✓✔-]?\\?\](?!\()|[☐☑☒✅⬜✓✔]\ufe0f?)\s*")


def parse_blocks(text: str, path: str) -> tuple[Block, ...]:
    """The blocks of a text with `\\n` line ends. Their text is still Markdown; lines start at 1."""
    if text.count("\n") > MAX_LINES:
        cause = f"{path} is longer than the limit of {MAX_LINES:,} lines."
        raise KeystoneError(cause, "Check that it is the right file, or split it.")
    source = tidy(text)
    return _Reader(tokenize(source), source.split("\n"), path).blocks(depth=0)


def walk(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """Every block, nested ones included, in the order of the text."""
    for block in blocks:
        yield block
        if isinstance(block, Item):
            yield from walk(block.children)


def last_line(block: Block) -> int:
    if isinstance(block, Table):
        return block.rows[-1].line if block.rows else block.line + any(block.header)
    if isinstance(block, Item) and block.children:
        return last_line(block.children[-1])
    return block.line + block.text.count("\n") + (isinstance(block, Fence) and block.closed)


def written_text(block: Block) -> str:
    if isinstance(block, Table):
        return " ".join(cell for row in block.rows for cell in row.cells)
    return block.text


class _Reader:
    def __init__(self, tokens: list[Token], lines: list[str], path: str) -> None:
        self.tokens = iter(tokens)
        self.lines = lines
        self.path = path

    def blocks(self, depth: int) -> tuple[Block, ...]:
        """The blocks up to the end of the current list item, or of the text."""
        found: list[Block] = []
        for token in self.tokens:
            if token.type == "list_item_close":
                break
            if depth > MAX_DEPTH or token.level > 2 * MAX_DEPTH + 1:
                cause = f"{self.path}:{_line(token)}: nested more than {MAX_DEPTH} levels deep."
                raise KeystoneError(cause, "Flatten the list or quotation.")
            if block := self._block(token, depth):
                found.append(block)
        return _nest_by_indent(found)

    def _block(self, token: Token, depth: int) -> Block | None:
        match token.type:
            case "heading_open":
                return Heading(next(self.tokens).content, _line(token), int(token.tag[1]))
            case "paragraph_open":
                text = next(self.tokens).content
                if all(line.lstrip().startswith("|") for line in text.split("\n")):
                    return _table(text.split("\n"), _line(token))
                written = self.lines[_line(token) - 1]
                return Paragraph(
                    text, _line(token), not depth and written.startswith(("    ", "\t"))
                )
            case "fence":
                first, end = token.map or (0, 0)
                closed = end - first - 1 > len(token.content.splitlines()) or depth > 0
                return Fence(token.content, first + 1, token.info.strip().lower(), closed)
            case "list_item_open":
                return self._item(token, depth)
            case "table_open":
                first, end = token.map or (0, 0)
                return _table(self.lines[first:end], first + 1)
        return None

    def _item(self, token: Token, depth: int) -> Item:
        line = _line(token)
        children = self.blocks(depth + 1)
        text = ""
        if children and isinstance(children[0], Paragraph | Heading):
            text, children = children[0].text, children[1:]
        box = _CHECKBOX.match(text)
        written = self.lines[line - 1].expandtabs(4)
        indent = len(written) - len(written.lstrip(" >"))
        return Item(
            text[box.end() :] if box else text, line, indent, token.info, bool(box), children
        )


def _table(lines: list[str], first: int) -> Table:
    """Rows typed without a header make a table too, whose column names are empty."""
    lines = [line.lstrip("> \t") for line in lines]
    has_header = len(lines) > 1 and _RULE.fullmatch(lines[1]) and not _DATA_ROW.match(lines[0])
    header = _cells(lines[0], MAX_COLUMNS) if has_header else ()
    typed = [
        (_cells(line, len(header)), number)
        for number, line in enumerate(lines, first)
        if not (has_header and number == first) and not _RULE.fullmatch(line)
    ]
    header = header or ("",) * max((len(cells) for cells, _ in typed), default=1)
    blanks = ("",) * len(header)
    rows = (Row((cells + blanks)[: len(header)], number) for cells, number in typed if any(cells))
    return Table(header, tuple(rows), first)


def _cells(line: str, expected: int) -> tuple[str, ...]:
    """Where there are too many cells, a pipe in code or within a word was meant as a pipe."""
    cells = _split_row(line)
    if len(cells) > expected:
        cells = _split_row(CODE_SPAN.sub(lambda span: _BARE_PIPE.sub(r"\\|", span[0]), line))
    if len(cells) > expected > 0:
        unspaced = _split_row(re.sub(r"(?<=[^\s\\|])\|(?=[^\s|])", r"\\|", line))
        cells = unspaced if len(unspaced) == expected else cells
    return cells[:MAX_COLUMNS]


def _split_row(line: str) -> tuple[str, ...]:
    cells = _BARE_PIPE.split(line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return tuple(cell.replace("\\|", "|").strip() for cell in cells)


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _nest_by_indent(blocks: list[Block]) -> tuple[Block, ...]:
    """CommonMark wants three spaces under `1.`; people type two, and mean the same."""
    groups: list[tuple[Block, list[Block]]] = []
    for block in blocks:
        above = groups[-1][0] if groups else None
        if (
            isinstance(above, Item)
            and isinstance(block, Item)
            and above.number
            and not block.number
            and block.indent > above.indent
        ):
            groups[-1][1].append(block)
        else:
            groups.append((block, []))
    return tuple(
        replace(block, children=(*block.children, *nested))
        if nested and isinstance(block, Item)
        else block
        for block, nested in groups
    )
