"""Reading test_contract.md: links, scenarios, waivers and the controlled exception."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.plans import Contract, ContractRow, Criterion, Waiver
from keystone.plans.contract_tables import (
    is_link_table,
    link_columns,
    rows_in,
    unescaped,
    waiver_columns,
    waiver_in,
)
from keystone.plans.criterion import make_criterion
from keystone.plans.dialect import normalise
from keystone.plans.headings import Titles
from keystone.plans.ids import split_id
from keystone.plans.inline import CODE_SPAN, labelled, plain, split_at_code
from keystone.plans.markdown import (
    Block,
    Heading,
    Item,
    Paragraph,
    Table,
    last_line,
    parse_blocks,
    walk,
)
from keystone.plans.sections import headed, label_of
from keystone.plans.tables import cell_links
from keystone.text.clean import printable
from keystone.text.files import read_text
from keystone.text.patterns import regex

VERSION = 1

_VERSION_MARK = regex(r"(?mi)^[ \t]*<!-- *keystone-contract: *(\S{1,20}) *-->")
_SCENARIO = regex(
    r"(?i)(?:scenario|场景|シナリオ) ?((?:[a-z]{1,3}-?)?\d+(?:\.\d+)*[a-z]?)\b[ :：.—–-]*"
)
_WAIVERS = Titles(("waivers", "waiver", "waived tests"))
_EXCEPTION = Titles(("controlled exception",))
_NO_EXCEPTION = regex(r"(?i)\W*(?:no|none|not|false|n/?a|tbd)\b|\W*$|\[.*\]$")


class Layout(Struct):
    """What a contract says and on which lines, so that it can be edited in place."""

    rows: list[tuple[ContractRow, range]] = []
    scenarios: list[tuple[Criterion, range]] = []
    waivers: list[tuple[Waiver, range]] = []
    exceptions: list[tuple[str, range]] = []
    link_tables: list[Table] = []
    waiver_tables: list[Table] = []


def read_contract(root: Path, path: str) -> Contract:
    return parse_contract(read_text(root / path, path), path)


def parse_contract(text: str, path: str) -> Contract:
    layout = lay_out(normalise(text), path)
    return Contract(
        rows=tuple(dict.fromkeys(row for row, _ in layout.rows)),
        scenarios=tuple(scenario for scenario, _ in layout.scenarios),
        waivers=tuple(dict.fromkeys(waiver for waiver, _ in layout.waivers)),
        exception=next((reason for reason, _ in layout.exceptions), None),
    )


def lay_out(text: str, path: str) -> Layout:
    _check_version(text, path)
    blocks = parse_blocks(printable(text), path)
    layout = Layout(scenarios=list(_scenarios(blocks)))
    title = ""
    for block in blocks:
        if isinstance(block, Heading) or (isinstance(block, Paragraph) and _is_title(block)):
            title = block.text
        elif _WAIVERS.match(title) and _add_waivers(layout, block):
            continue
        elif isinstance(block, Paragraph | Item) and (found := _exception(block, title)):
            layout.exceptions.append(found)
        else:
            _add_links(layout, block)
    for waiver, lines in layout.waivers:
        if not waiver.reason:
            cause = f"{path}:{lines[0]}: this waiver gives no reason."
            raise KeystoneError(
                cause, "Write the reason after the test's name, or delete the line."
            )
    return layout


def _check_version(text: str, path: str) -> None:
    mark = _VERSION_MARK.search(text)
    if mark and mark[1] != str(VERSION):
        line = text.count("\n", 0, mark.start()) + 1
        cause = f"{path}:{line}: contract format {mark[1]}; this Keystone reads {VERSION}."
        raise KeystoneError(cause, "Upgrade Keystone.")


def _is_title(block: Paragraph) -> bool:
    label = label_of(block)
    return _WAIVERS.match(label) or (_EXCEPTION.match(label) and not labelled(block.text)[1])


def _lines(block: Block) -> range:
    return range(block.line, last_line(block) + 1)


def _scenarios(blocks: tuple[Block, ...]) -> Iterator[tuple[Criterion, range]]:
    for heading, section in headed(blocks):
        if found := _SCENARIO.match(section.title):
            # A table of links that follows the last scenario is not part of it.
            body = tuple(
                b for b in section.blocks if not (isinstance(b, Table) and link_columns(b))
            )
            scenario = make_criterion(section.title[found.end() :], heading.line, body)
            end = last_line(body[-1] if body else heading)
            yield replace(scenario, id=f"Scenario {found[1]}"), range(heading.line, end + 1)


def _add_links(layout: Layout, block: Block) -> None:
    for each in walk((block,)):
        if isinstance(each, Table) and (at := link_columns(each)):
            layout.link_tables.append(each)
            for row in each.rows:
                layout.rows += [
                    (found, range(row.line, row.line + 1)) for found in rows_in(row, at)
                ]
    if isinstance(block, Item):  # `- C3: `test_spaces``, or a criterion as a plan would have it
        id, rest = split_id(
            block.text.replace("**", "", 2) if block.text.startswith("**") else block.text
        )
        links = cell_links(rest) if re.match(r"(?:\w+: )?`", rest) else ()
        links += make_criterion(block.text, block.line, block.children).links
        layout.rows += [(ContractRow(id, link), _lines(block)) for link in links if id]


def _add_waivers(layout: Layout, block: Block) -> bool:
    """False if the block is not written as waivers are."""
    if isinstance(block, Table) and not is_link_table(block):
        at = waiver_columns(block)
        layout.waiver_tables.append(block)
        layout.waivers += [
            (waiver_in(row, at), range(row.line, row.line + 1))
            for row in block.rows
            if row.cells[at.test].strip("-–— ")
        ]
        return True
    if (
        isinstance(block, Item)
        and block.text.startswith("`")
        and (test := split_at_code(block.text)[0][1])
    ):
        reason = CODE_SPAN.sub("", block.text, count=1).lstrip(" :：—–-")
        layout.waivers.append((Waiver(test, unescaped(reason)), _lines(block)))
        return True
    return False


def _exception(block: Paragraph | Item, title: str) -> tuple[str, range] | None:
    """`Reason: ...` under its heading, or `Controlled exception: ...` anywhere."""
    key, value = labelled(block.text)
    if key == "reason" and value and _EXCEPTION.match(title):
        return unescaped(value), _lines(block)
    if key == "controlled exception" and not _NO_EXCEPTION.match(plain(value)):
        return unescaped(value), _lines(block)
    return None
