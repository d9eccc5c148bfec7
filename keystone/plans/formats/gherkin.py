"""Gherkin features, read by Cucumber's own parser. An outline is one criterion."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.plans import Criterion, Plan
from keystone.plans.criterion import split_tags
from keystone.plans.document import Document
from keystone.plans.ids import split_id
from keystone.text.clean import one_line
from keystone.text.patterns import regex

_OPENING = regex(r"(?:[ \t]*(?:[#@].*)?\n)*[ \t]*Feature:")


def read(document: Document) -> Plan | None:
    path = document.path.lower()
    if not (
        path.endswith(".feature") or (not path.endswith(".md") and _OPENING.match(document.text))
    ):
        return None
    if document.part:
        cause = f"{document.path} is a Gherkin feature, which is read whole."
        raise KeystoneError(cause, f"Leave out `#{document.part}` and `--section`.")
    feature = _parse(document).get("feature") or {"name": "", "children": [], "tags": []}
    criteria = list(_scenarios(feature, _tags(feature)))
    # A tag that several scenarios share names a ticket, not a scenario.
    counts = Counter(criterion.id for criterion in criteria)
    criteria = [each if counts[each.id] == 1 else replace(each, id="") for each in criteria]
    status = next(
        (tag for tag in _tags(feature) if tag in ("approved", "implemented", "draft")), None
    )
    return Plan(document.path, "gherkin", tuple(criteria), feature["name"], status)


def _parse(document: Document) -> Any:
    from gherkin.errors import CompositeParserException, ParserError
    from gherkin.parser import Parser
    from gherkin.token_scanner import TokenScanner

    try:
        return Parser().parse(TokenScanner(document.text + "\n"))
    except ParserError as error:
        first = error.errors[0] if isinstance(error, CompositeParserException) else error
        line, _, cause = re.sub(r"^\((\d+):\d+\): ", r"\1 ", str(first)).partition(" ")
        cause = f"{document.path}:{line}: not valid Gherkin: {one_line(cause)}"
        raise KeystoneError(cause, "Correct that line.") from error


def _tags(node: Any) -> list[str]:
    return [tag["name"].removeprefix("@") for tag in node["tags"]]


def _scenarios(parent: Any, inherited: list[str]) -> Iterator[Criterion]:
    for child in parent["children"]:
        if rule := child.get("rule"):
            yield from _scenarios(rule, inherited + _tags(rule))
        elif scenario := child.get("scenario"):
            yield _criterion(scenario, inherited)


def _criterion(scenario: Any, inherited: list[str]) -> Criterion:
    id, name = split_id(scenario["name"])
    name, tags = split_tags(name)
    tags.update(tag.lower() for tag in inherited + _tags(scenario))
    tagged = (tag for tag in _tags(scenario) if split_id(tag) == (tag, ""))
    parts = [name]
    for step in scenario["steps"]:
        rows = step.get("dataTable", {}).get("rows", [])
        parts += [
            step["keyword"] + step["text"],
            step.get("docString", {}).get("content", ""),
            *map(_row, rows),
        ]
    parts += [_row(row) for examples in scenario["examples"] for row in examples["tableBody"]]
    return Criterion(
        id=id or next(tagged, ""),
        text=" ".join("; ".join(filter(None, parts)).split()),
        line=scenario["location"]["line"],
        keep="keep" in tags,
        manual="manual" in tags,
        minor="minor" in tags,
        later="later" in tags,
    )


def _row(row: Any) -> str:
    return ", ".join(cell["value"] for cell in row["cells"])
