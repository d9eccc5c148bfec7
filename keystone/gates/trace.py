"""Writing a memo into the plan's `## Trace` section, leaving every other byte as it is."""

import re

from keystone.errors import KeystoneError
from keystone.evidence.memos import memo_line
from keystone.model.gates import GateReport
from keystone.plans.markdown import Heading, parse_blocks
from keystone.project.project import Project
from keystone.store import disk
from keystone.text.clean import one_line
from keystone.text.files import decode, encoding_of, read_bytes


def traced_plan(project: Project) -> str:
    """Asked before anything runs, so that a long run does not end in this error."""
    file = project.plan_file
    if not file or not file.lower().endswith((".md", ".markdown")):
        raise KeystoneError("--trace needs a plan in Markdown.", "Write plan.md, or drop --trace.")
    return file


def write_trace(project: Project, plan: str, report: GateReport) -> None:
    escalated = report.escalation and f"LOG full gate: {one_line(report.escalation)}"
    entries = [entry for entry in (escalated, memo_line(report)) if entry]
    with disk.locked(project.root):
        data = read_bytes(project.root / plan, plan)
        text = decode(data, plan)
        if entries and not (report.reused and entries[-1] in text.split("\n")):
            encoding = encoding_of(data)
            traced = _with_entries(data.decode(encoding), _end_of_trace(text, plan), entries)
            disk.replace_file(project.root / plan, traced.encode(encoding))


def _end_of_trace(text: str, plan: str) -> int | None:
    """How many lines come before the place for a new entry; None if there is no such section."""
    headings = [block for block in parse_blocks(text, plan) if isinstance(block, Heading)]
    trace = next((each for each in headings if each.text.strip().casefold() == "trace"), None)
    if trace is None:
        return None
    lines = text.split("\n")
    end = next((each.line - 1 for each in headings if each.line > trace.line), len(lines))
    return "\n".join(lines[:end]).rstrip().count("\n") + 1


def _with_entries(text: str, at: int | None, entries: list[str]) -> str:
    newline = next(iter(re.findall(r"\r\n?|\n", text)), "\n")
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
    before, after = "".join(lines[:at]), "" if at is None else "".join(lines[at:])
    if at is None:
        entries = ["", "## Trace", "", *entries]
    elif not lines[at - 1].startswith(("GATE ", "LOG ")):
        entries = ["", *entries]
    before += "" if before.endswith(("\n", "\r")) else newline
    return before + "".join(entry + newline for entry in entries) + after
