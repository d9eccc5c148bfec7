"""A run of the gates as a step summary and annotations."""

from keystone.evidence.memos import memo_line
from keystone.model.gates import GateReport
from keystone.reports.annotations import (
    Annotation,
    failure_annotations,
    finding_annotations,
    reason_annotations,
)
from keystone.reports.gate import WORDS, headline, notes
from keystone.reports.markup import bullets, table
from keystone.reports.phrases import finding_lines


def gate_markdown(report: GateReport) -> str:
    rows = [(each.gate, WORDS[each.outcome], each.detail) for each in report.gates]
    remarks = [f"{label}: {text}" for label, text in notes(report)]
    remarks += (f"finding: {line}" for line in finding_lines(report.findings))
    memo = memo_line(report)
    sections = (
        [f"## Keystone gate: {headline(report)}"],
        table(("Gate", "Result", "Detail"), rows),
        bullets(remarks),
        [f"`{memo}`"] if memo else [],
    )
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def gate_annotations(report: GateReport) -> list[Annotation]:
    """The deciding reason comes first, since GitHub shows only the first few."""
    reasons = reason_annotations(report.reasons)
    failures = [each for run in report.runs for each in failure_annotations(run.tests, run.errors)]
    problems = [
        Annotation("error", "New lint problem", problem.message, problem.file, problem.line)
        for result in report.gates
        for problem in result.problems
    ]
    return [*reasons[:1], *failures, *problems, *reasons[1:], *finding_annotations(report.findings)]
