"""Task Master's tasks.json. Subtask 2 of task 7 is `7.2`; among several tags, task 7 is `TAG/7`."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from keystone.model.plans import Plan
from keystone.plans.document import Document
from keystone.plans.formats.tasks import Task, chosen, load_json, task_plan
from keystone.text.patterns import regex

_SIGN = regex(r'"(?:testStrategy|subtasks)"\s*:')
_STORIES = regex(r'(?i)"acceptance_?criteria"\s*:')  # as a whole, such a file is a prd.json


def read(document: Document) -> Plan | None:
    text = document.text
    if not (text.lstrip().startswith("{") and _SIGN.search(text)):
        return None
    if not document.part and _STORIES.search(text):
        return None
    data = load_json(text, document.path)
    tags = {"": data} if "tasks" in data else data
    lists = {tag: each.get("tasks") for tag, each in tags.items() if isinstance(each, dict)}
    tops = {
        id: task
        for tag, members in lists.items()
        for id, task in _named(members, f"{tag}/" if len(lists) > 1 else "")
    }
    subtasks = {id: dict(_named(task.get("subtasks"), f"{id}.")) for id, task in tops.items()}
    tasks = tops | {id: task for each in subtasks.values() for id, task in each.items()}
    plan = task_plan(document, "task-master", tasks)
    below = subtasks.get(chosen(document, list(tasks)), {}) if document.part else {}
    unread = (f"#{id}" for id, task in below.items() if task.get("testStrategy"))
    return replace(plan, unread=(*plan.unread, *unread))


def _named(members: Any, prefix: str) -> Iterator[tuple[str, Task]]:
    for task in members if isinstance(members, list) else ():
        if isinstance(task, dict) and "id" in task:
            yield prefix + str(task["id"]).rpartition(".")[2], task
