"""Light is the rule, and anything that it might miss escalates to full. Nothing de-escalates."""

from collections.abc import Sequence

from msgspec import Struct

from keystone.ecosystems.affected.protocol import DoubtError, Selection
from keystone.evidence.areas import first_critical
from keystone.evidence.memos import has_failing_tests, standing_memo
from keystone.gates.affected import select_tests
from keystone.gates.change import change_since
from keystone.gates.memos import settings_digest
from keystone.model.commands import Suite
from keystone.model.gates import Change, Memo, Tier
from keystone.project.project import Project
from keystone.vcs.fingerprint import commit_fingerprint
from keystone.vcs.history import head


class Scope(Struct, frozen=True):
    tier: Tier
    escalation: str = ""
    selections: dict[str, Selection] = {}  # by the suite's name
    since: str = ""


def light_unless_escalated(
    project: Project, suites: Sequence[Suite], change: Change, memos: Sequence[Memo]
) -> Scope:
    change = _ungated_part(project, suites, change, memos)
    if not change.commit:
        return Scope(Tier.FULL, "there is no commit to compare with")
    if not change.files:
        return Scope(Tier.FULL, f"nothing has changed since {change.since}, so all is checked")
    if critical := first_critical(change.files, project.config.critical_paths):
        return Scope(Tier.FULL, critical)
    if memos and has_failing_tests(memos, _tree_of(project, change.commit)):
        return Scope(Tier.FULL, f"tests were failing already at {change.since}")
    try:
        selections = select_tests(project.root, suites, change.files, change.commit)
    except DoubtError as doubt:
        return Scope(Tier.FULL, str(doubt))
    return Scope(Tier.LIGHT, "", selections, change.since)


def _ungated_part(
    project: Project, suites: Sequence[Suite], change: Change, memos: Sequence[Memo]
) -> Change:
    """Once HEAD has a green memo, the next step is only what has been edited since."""
    commit = head(project.root)
    if not memos or not commit or commit == change.commit:
        return change
    if not standing_memo(memos, _tree_of(project, commit), settings_digest(project.config, suites)):
        return change
    step = change_since(project, commit, "HEAD")
    return step if step.files else change


def _tree_of(project: Project, commit: str) -> str:
    return commit_fingerprint(project.root, commit, project.omissions())
