"""Light is the rule, and anything that it might miss escalates to full. Nothing de-escalates."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from keystone.evidence.areas import first_critical
from keystone.evidence.memos import is_red, standing_memo
from keystone.gates.affected.protocol import DoubtError, Selection
from keystone.gates.affected.select import select_tests
from keystone.gates.change import change_since
from keystone.gates.memos import settings_digest
from keystone.gates.project import Project
from keystone.model.commands import Suite
from keystone.model.gates import Change, Memo, Tier
from keystone.vcs.fingerprint import commit_fingerprint
from keystone.vcs.history import head


@dataclass(frozen=True)
class Scope:
    tier: Tier
    escalation: str = ""
    selections: dict[str, Selection] = field(default_factory=dict)  # by the suite's name
    since: str = ""


def light_unless_escalated(
    project: Project, suites: Sequence[Suite], change: Change, memos: Sequence[Memo]
) -> Scope:
    commit = head(project.root)
    if not commit or not change.commit:
        return Scope(Tier.FULL, "there is no commit to compare with")
    tree = commit_fingerprint(project.root, commit, project.omissions()) if memos else ""
    if change.commit == commit and change.files and is_red(memos, tree):
        return Scope(Tier.FULL, "the last gate on HEAD was not green")
    if change.commit != commit and standing_memo(
        memos, tree, settings_digest(project.config, suites)
    ):
        # What is committed has been gated, so this step is only what has been edited since.
        step = change_since(project, commit, "HEAD")
        change = step if step.files else change
    if not change.files:
        return Scope(Tier.FULL, f"nothing has changed since {change.since}, so all is checked")
    if critical := first_critical(change.files, project.config.critical_paths):
        return Scope(Tier.FULL, critical)
    try:
        selections = select_tests(project.root, suites, change.files, change.commit or commit)
    except DoubtError as doubt:
        return Scope(Tier.FULL, str(doubt))
    return Scope(Tier.LIGHT, "", selections, change.since)
