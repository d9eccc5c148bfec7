"""What an agent that edited code has left to do when no plan is under way."""

from collections.abc import Sequence

from keystone.evidence.areas import is_prose
from keystone.evidence.memos import standing_memo
from keystone.gates.memos import settings_digest
from keystone.model.gates import Memo, Outcome, Verdict
from keystone.model.results import Channel, CommandRun, SuiteRun
from keystone.project.project import Project
from keystone.stages.freshness import latest_receipt, stale_pass
from keystone.store.blocks import load_block
from keystone.store.history import load_history
from keystone.text.clean import listed, one_line

# A green run that names no test, so that only the sources are compared.
_GREEN = SuiteRun(CommandRun("", 0, 0, ""), channel=Channel.CONSOLE)


def remaining_checks(project: Project, start: str | None, edited: Sequence[str]) -> str | None:
    """The reason and the command, for the agent to read. `start` is the commit that it began at."""
    documents = project.omissions().documents
    code = [path for path in edited if not is_prose(path) and path not in documents]
    problem = _problem(project, start, code) if code else ""
    if not problem:
        return None
    command = f"keystone gate --base {start[:12]}" if start else "keystone gate"
    return (
        f"Keystone: you edited {listed(code)}, and {problem}.\n"
        f"Run `{command}`, and fix what your change broke. Older failures do not hold you.\n"
        "If you need a person, say what for. Do not report the work as done."
    )


def _problem(project: Project, start: str | None, edited: Sequence[str]) -> str:
    if project.state and not stale_pass(project, latest_receipt(project, load_block(project.root))):
        return ""  # it took a block from plan to review within the turn
    history, tree = load_history(project.root), project.fingerprint()
    settings = settings_digest(project.config)
    gates = [memo for memo in history if memo.tree == tree and not memo.only]
    if not gates or gates[-1].settings != settings:
        return "no gate has checked the files as they are now"
    last = gates[-1]
    if last.verdict is Verdict.VERIFIED and not standing_memo(history, tree, settings):
        return "a check has failed since the last green gate"
    if last.verdict is Verdict.NOT_VERIFIED and not (last.failed_at_base and last.base == start):
        return f"the gate failed: {_failures(last)}"
    # A gate that cannot run needs a person, and the agent has seen why.
    is_compared = last.compared and last.base == start
    return "" if is_compared or not start else _lost_test(project, start, edited)


def _failures(memo: Memo) -> str:
    gates = [gate.value for gate, outcome, _ in memo.gates if outcome is Outcome.FAILED]
    return one_line(listed(memo.failed_tests or gates), 300)


def _lost_test(project: Project, start: str, edited: Sequence[str]) -> str:
    """From the sources alone. That may be wrong, so a gate with `--base` has the last word."""
    from keystone.ecosystems.sources.read import may_hold_tests
    from keystone.ecosystems.sources.settings.read import may_hold_settings

    if not any(may_hold_tests(path) or may_hold_settings(path) for path in edited):
        return ""
    from keystone.evidence.baseline.compare import compare
    from keystone.gates.baseline import baseline_at, current_settings, current_tests
    from keystone.model.baseline import Terms, Today

    files = current_tests(project.root)
    baseline = baseline_at(project.root, start, files)
    today = Today(files, (_GREEN,), current_settings(project.root))
    reasons = compare(baseline, today, Terms()).reasons
    detail = one_line(reasons[0].detail, 300).removesuffix(".") if reasons else ""
    return detail and f"a test may be lost: {detail}"
