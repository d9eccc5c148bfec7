"""What files of many tasks share: `FILE#ID` picks the task that is the plan."""

import json
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.plans import Criterion, Plan
from keystone.plans.document import Document
from keystone.plans.formats import lists
from keystone.plans.prose import field_criteria
from keystone.text.clean import listed, one_line

Task = dict[str, Any]

MOST_CHOICES = 12
_FIELDS = ("acceptance_criteria", "acceptanceCriteria", "testStrategy")


def load_json(text: str, path: str, line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"{path}:{line + error.lineno - 1}: not valid JSON: {error.msg}."
        raise KeystoneError(cause, "Correct the JSON.") from error
    except (RecursionError, ValueError) as error:
        cause = f"{path} is nested too deeply, or holds a number too long to read."
        raise KeystoneError(cause, "Check that it is the right file.") from error


def task_plan(document: Document, format: str, tasks: Mapping[str, Task]) -> Plan:
    """The chosen task's plan. With no choice made it has no criteria, and lists the choices."""
    if not document.part:
        return Plan(document.path, format, (), tasks=tuple(tasks))
    task = tasks[chosen(document, list(tasks))]
    found = {name: _criteria(task.get(name), document.path) for name in _FIELDS}
    if isinstance(description := task.get("description"), str):
        found["description"] = list(lists.read(replace(document, text=description)).criteria)
    names = tuple(name for name, criteria in found.items() if criteria)
    criteria = tuple(replace(each, line=0) for name in names[:1] for each in found[name])
    title = one_line(str(task.get("title") or ""))
    return Plan(document.path, format, criteria, title, sections=names[:1], unread=names[1:])


def chosen(document: Document, ids: list[str]) -> str:
    """An id may leave out the `GROUP/` before it, where only one group has it."""
    wanted = document.part.casefold()
    found = [id for id in ids if wanted in (id.casefold(), id.casefold().rpartition("/")[2])]
    if len(found) == 1:
        return found[0]
    cause = f"{document.path} has {'more than one' if found else 'no'} task {document.part}."
    choices = listed(found or ids, MOST_CHOICES)
    raise KeystoneError(cause, f"Choose one with `{document.path}#ID`: {choices}.")


def _criteria(field: object, path: str) -> list[Criterion]:
    texts = field if isinstance(field, list) else [field]
    return [each for text in texts if isinstance(text, str) for each in field_criteria(text, path)]
