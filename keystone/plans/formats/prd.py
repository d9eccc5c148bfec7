"""prd.json: user stories, each with a list of acceptance criteria."""

import re
from typing import Any

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.plans import Criterion, Plan
from keystone.plans.criterion import make_criterion
from keystone.plans.document import Document
from keystone.plans.formats.tasks import chosen, load_json
from keystone.plans.ids import distinct
from keystone.text.clean import one_line, printable
from keystone.text.patterns import regex

_JSON = regex(r'\s*(?:\{\s*"|\[\s*\{)')
_CRITERIA_KEYS = ("acceptancecriteria", "acceptance", "criteria")
_TEXT_KEYS = ("text", "description", "criterion", "criteria", "title")
_FIX = 'Give each story an "acceptanceCriteria" list of strings.'


def read(document: Document) -> Plan | None:
    if not (document.path.lower().endswith(".json") or _JSON.match(document.text)):
        return None
    data = load_json(document.text, document.path)
    try:
        stories = _stories(data)
    except RecursionError as error:
        cause = f"{document.path} is nested too deeply."
        raise KeystoneError(cause, "Check that it is the right file.") from error
    names = [_name(story.get("id")) for story in stories]
    names = names if all(names) else distinct(names)
    wanted = chosen(document, names) if document.part else None
    criteria = [
        replace(_criterion(written, name, document.path), id=f"{name}.{number}")
        for name, story in zip(names, stories, strict=True)
        if wanted in (None, name)
        for number, written in enumerate(_written_criteria(story), 1)
    ]
    top = _fields(data)
    title, status = top.get("project") or top.get("title") or top.get("name"), top.get("status")
    return Plan(
        document.path,
        "prd.json",
        tuple(criteria),
        one_line(title) if isinstance(title, str) else "",
        one_line(status).lower() if isinstance(status, str) else None,
    )


def _name(id: Any) -> str:
    return one_line(str(id)) if isinstance(id, str | int | float) else ""


def _fields(value: Any) -> dict[str, Any]:
    """An object's members, with camelCase and snake_case keys made one."""
    items = value.items() if isinstance(value, dict) else ()
    return {re.sub("[-_ ]", "", key).lower(): member for key, member in items}


def _stories(value: Any) -> list[dict[str, Any]]:
    """Every object that has criteria, whatever the list that holds it is called."""
    fields = _fields(value)
    key = next((key for key in _CRITERIA_KEYS if key in fields), None)
    members = value if isinstance(value, list) else [v for k, v in fields.items() if k != key]
    return [
        *([fields] if key else []),
        *(story for member in members for story in _stories(member)),
    ]


def _written_criteria(story: dict[str, Any]) -> list[Any]:
    written = next(story[key] for key in _CRITERIA_KEYS if key in story)
    if isinstance(written, dict):
        return [
            e for group in written.values() for e in (group if isinstance(group, list) else [group])
        ]
    return written if isinstance(written, list) else [written] if written else []


def _criterion(written: Any, story: str, path: str) -> Criterion:
    fields = _fields(written)
    steps = " ".join(f"{key} {fields[key]}" for key in ("given", "when", "then") if key in fields)
    text = next((fields[key] for key in _TEXT_KEYS if key in fields), steps or written)
    if not isinstance(text, str):
        raise KeystoneError(f"{path}: a criterion of story {story} is not text.", _FIX)
    return make_criterion(printable(text), 0)
