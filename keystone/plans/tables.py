"""Tables of criteria, and the columns that plans and contracts share."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from keystone.model.plans import Criterion, Link, LinkKind
from keystone.plans.criterion import make_criterion
from keystone.plans.ids import split_id
from keystone.plans.inline import CODE_SPAN, code_spans, plain
from keystone.plans.links import links_in, names_in
from keystone.plans.markdown import Row, Table
from keystone.text.patterns import regex

ID = regex(
    r"(?:(?:ac|criterion|criteria|req|scenario) ?)?(?:id|#|no\.?|ref)$|ac$|番号|编号|序号|編號"
)
TEST = regex(
    r"(?:automated |covering |linked )?tests?(?:\(s\))?(?: (?:name|function|id)s?)?$"
    r"|テスト(?:名|関数)?$|测试(?:函数|名称)?$"
)
RUN = regex(r"run$")
_TEXT = regex(
    r".*(?:criteri|description|requirement|condition|behaviou?r|基準|条件|内容|标准|描述|標準)"
)
_STEPS = regex(r"given|when|then|expected|scenario|target|threshold|期待|预期")
_RESULT = regex(
    r"status|result|verdict|met|pass|done|verified|evidence|notes?$|結果|状態|结果|状态|判定"
)
_VERDICT = regex(
    r"(?i)\W*(?:pass(?:ed)?|fail(?:ed)?|met|implemented|verified|合格|通过)\b|[✅✓✔❌]"
)
_LINK_START = regex(r"(?i)(?:<br ?/?>|[,;])\s*(?=(?:run|test|cite)[:：])")


def column(table: Table, *patterns: re.Pattern[str]) -> int | None:
    """The first column whose header matches, trying each pattern in turn."""
    return next((at for pattern in patterns for at in columns(table, pattern)), None)


def columns(table: Table, pattern: re.Pattern[str]) -> list[int]:
    return [at for at, name in enumerate(table.header) if pattern.match(plain(name).casefold())]


def cell(row: Row, at: int | None) -> str:
    return "" if at is None else row.cells[at]


def is_self_awarded(table: Table) -> bool:
    return any(
        _VERDICT.match(plain(row.cells[at])) for at in columns(table, _RESULT) for row in table.rows
    )


def cell_links(text: str) -> tuple[Link, ...]:
    """Tests' names, and `run:` or `cite:` values."""
    if code_spans(text) and (labelled := _labelled_parts(text)):
        return tuple(link for part in labelled for link in _part_links(part))
    return _part_links(text)


def _labelled_parts(text: str) -> list[str]:
    """The cell cut before each label that stands outside a code span."""
    masked = CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)
    cuts = [0, *(end for found in _LINK_START.finditer(masked) for end in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[0::2], cuts[1::2], strict=True)]


def _part_links(text: str) -> tuple[Link, ...]:
    links = links_in(text)
    return tuple(Link(LinkKind.TEST, name) for name in names_in(text)) if links is None else links


def table_criteria(table: Table) -> Iterator[Criterion]:
    id_at, test_at, run_at = column(table, ID), column(table, TEST), column(table, RUN)
    if id_at is None and len(table.header) > 1 and all(_is_id(row.cells[0]) for row in table.rows):
        id_at = 0
    aside = {id_at, run_at, *columns(table, _RESULT)}
    wording = {*columns(table, _TEXT), *columns(table, _STEPS)} - aside
    others = [at for at in range(len(table.header)) if at not in aside]
    text_at = sorted(wording) or [at for at in others if at != test_at][:1] or others[:1]
    for row in table.rows:
        words = "; ".join(row.cells[at] for at in text_at if row.cells[at])
        criterion = make_criterion(words, row.line)
        links = _row_links(cell(row, test_at), cell(row, run_at))
        yield replace(criterion, id=_id_in(cell(row, id_at)) or criterion.id, links=links)


def _id_in(text: str) -> str:
    """A row's number is no more an id than a numbered list's is."""
    written = plain(text).strip("`.")
    return "" if written.isdigit() else split_id(f"{written}:")[0] or written


def _is_id(text: str) -> bool:
    id, rest = split_id(plain(text) + ":")
    return (bool(id) and not rest) or text.isdigit()


def _row_links(tests: str, command: str) -> tuple[Link, ...]:
    """In a plan, a Test column often says how to test; only code there names a test."""
    named = cell_links(tests) if "`" in tests or re.fullmatch(r"\w+_\w+", tests) else ()
    return (*named, *(links_in(f"run: {command}") or () if "`" in command else ()))
