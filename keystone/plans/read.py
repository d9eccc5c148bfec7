"""Reading a plan or a spec, whichever tool wrote it."""

from pathlib import Path

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.plans import Plan
from keystone.plans.dialect import normalise
from keystone.plans.document import Document
from keystone.plans.formats.registry import DATA_FORMATS, MARKDOWN_FORMATS
from keystone.plans.ids import with_ids
from keystone.plans.jira import as_markdown, is_jira
from keystone.plans.locate import split_name
from keystone.plans.placeholders import is_unfilled
from keystone.plans.unread import with_sections
from keystone.text.clean import printable
from keystone.text.files import read_text
from keystone.text.patterns import regex

MAX_CRITERIA = 20_000

_APPROVED = regex(r"\W*(?:approved|implemented|承認済み?|実装済み?|已批准|已实现)(?![\w?])")
_RESERVATION = regex(r"\b(?:not|pending|draft|superseded|withdrawn|revoked|rejected)\b")


def read_plan(root: Path, name: str, headings: tuple[str, ...] = ()) -> Plan:
    """`name` is `FILE` or `FILE#PART`; `headings` are further titles that announce criteria."""
    path, part = split_name(root, name)
    return parse_plan(read_text(root / path, path), path, headings, part)


def parse_plan(text: str, path: str, headings: tuple[str, ...] = (), part: str = "") -> Plan:
    document = Document(printable(normalise(text).replace("\f", " ")), path, headings, part)
    plan = next((plan for read in DATA_FORMATS if (plan := read(document))), None)
    plan = replace(plan or _markdown_plan(document), path=f"{path}#{part}" if part else path)
    if len(plan.criteria) > MAX_CRITERIA:
        cause = f"{path} has more than the limit of {MAX_CRITERIA:,} criteria."
        raise KeystoneError(cause, "Split it into smaller plans.")
    if is_unfilled(plan):
        return replace(plan, criteria=(), unfilled=True)
    return replace(plan, criteria=with_ids(plan.criteria))


def _markdown_plan(document: Document) -> Plan:
    if is_jira(document.text, document.path):
        document = replace(document, text=as_markdown(document.text))
    plan = next(plan for read in MARKDOWN_FORMATS if (plan := read(document)))
    return plan if plan.sections else with_sections(plan, document)


def is_approved(status: str | None) -> bool:
    """`approved` or `implemented`, with any date or name after it but no reservation."""
    words = (status or "").lower()
    return bool(_APPROVED.match(words)) and not _RESERVATION.search(words)
