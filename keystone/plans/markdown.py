"""Markdown as a sequence of blocks, forgiving the ways in which people stray from CommonMark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it.token import Token

from keystone.errors import KeystoneError
from keystone.plans.dialect import MAX_DEPTH, tidy, tokenize

MAX_LINES = 100_000


@dataclass(frozen=True)
class Heading:
    text: str
    line: int
    level: int


@dataclass(frozen=True)
class Paragraph:
    text: str
    line: int


@dataclass(frozen=True)
class Fence:
    text: str
    line: int
    language: str
    closed: bool


@dataclass(frozen=True)
class Item:
    """A list item: its first paragraph, without the checkbox, and whatever is nested in it."""

    text: str
    line: int
    indent: int = 0
    number: str = ""
    checkbox: bool = False
    children: tuple["Block", ...] = ()


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    line: int


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    line: int


Block = Heading | Paragraph | Fence | Item | Table

_CHECKBOX = re.compile(r"(?:\\?\[[ xX~/✓✔-]?\\?\](?!\()|[☐☑☒✅⬜✓✔]\ufe0f?)\s*")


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
                return Paragraph(next(self.tokens).content, _line(token))
            case "fence":
                first, end = token.map or (0, 0)
                closed = end - first - 1 > len(token.content.splitlines()) or depth > 0
                return Fence(token.content, first + 1, token.info.strip().lower(), closed)
            case "list_item_open":
                return self._item(token, depth)
            case "table_open":
                return self._table()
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

    def _table(self) -> Table:
        rows: list[Row] = []
        cells: list[str] = []
        for token in self.tokens:
            if token.type == "table_close":
                break
            if token.type == "tr_open":
                line, cells = _line(token), []
            elif token.type == "inline":
                cells.append(token.content)
            elif token.type == "tr_close":
                rows.append(Row(tuple(cells), line))
        return Table(rows[0].cells, tuple(rows[1:]), rows[0].line)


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
