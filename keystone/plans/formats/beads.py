"""beads' issues.jsonl: an issue on each line."""

from keystone.model.plans import Plan
from keystone.plans.document import Document
from keystone.plans.formats.tasks import load_json, task_plan
from keystone.text.patterns import regex

_FIRST_LINE = regex(r'\s*\{.*"issue_type".*\}\s*(?:\n|$)')


def read(document: Document) -> Plan | None:
    if not (document.path.lower().endswith(".jsonl") or _FIRST_LINE.match(document.text)):
        return None
    lines = enumerate(document.text.split("\n"), 1)
    records = (load_json(line, document.path, at) for at, line in lines if line.strip())
    issues = {str(each["id"]): each for each in records if isinstance(each, dict) and "id" in each}
    done = ("closed", "tombstone")
    open_first = sorted(issues.items(), key=lambda item: item[1].get("status") in done)
    return task_plan(document, "beads", dict(open_first))
