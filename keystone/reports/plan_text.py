"""A plan and its gaps, as text and as JSON."""

import shlex
from collections.abc import Sequence

from keystone.model.outcomes import Gap
from keystone.model.plans import Criterion, Plan
from keystone.text.clean import counted, listed, one_line

_TAGS = ("keep", "manual", "minor", "later")


def plan_text(plan: Plan, criteria: Sequence[Criterion]) -> str:
    status = f", {plan.status}" if plan.status else ""
    lines = [
        f"{plan.path} ({plan.format}{status}): {counted(len(criteria), 'criterion', 'criteria')}"
    ]
    for each in criteria:
        tags = "".join(f" ({tag})" for tag in _TAGS if getattr(each, tag))
        lines.append(f"  {each.id}: {each.text}{tags}")
        lines += [f"      {link.kind}: {one_line(link.target)}" for link in each.links]
    return "\n".join((*lines, *section_lines(plan)))


def section_lines(plan: Plan) -> list[str]:
    """Where the criteria were read, and where else there may be some."""
    named = (("read", plan.sections), ("not read", plan.unread))
    return [f"{label}: {listed(names, 6)}" for label, names in named if names]


def plan_document(plan: Plan | None, criteria: Sequence[Criterion]) -> dict[str, object]:
    return {
        "criteria": [
            {
                "id": each.id,
                "text": each.text,
                "tags": [tag for tag in _TAGS if getattr(each, tag)],
                "links": [{"kind": link.kind, "target": link.target} for link in each.links],
            }
            for each in criteria
        ],
        "status": plan.status if plan else None,
        "path": plan.path if plan else None,
        "format": plan.format if plan else None,
        "sections": plan.sections if plan else (),
        "unread_sections": plan.unread if plan else (),
    }


def gaps_text(gaps: Sequence[Gap]) -> str:
    if not gaps:
        return "Every criterion is linked to evidence."
    lines = ["These criteria lack evidence. To accept a suggestion, run its line."]
    for gap in gaps:
        commands = [shlex.join(["keystone", "plan", "link", gap.id, x]) for x in gap.suggestions]
        lines.append(one_line(f"{gap.id}: {gap.text}"))
        lines += [
            f"  {line}" for line in commands or [f"no likely test; write one, marked {gap.id}"]
        ]
    return "\n".join(lines)
