"""What the history of runs says about a tree."""

from collections.abc import Collection, Sequence
from itertools import takewhile

from keystone.model.gates import Gate, GateReport, Memo, Outcome, Tier, Verdict
from keystone.text.clean import listed

SHORT_ID = 7

KEEP_OR_NAME = "Commit it (`git add -f`), or name the file itself in .gitignore if that is meant."

_MARKS = {Outcome.PASSED: "t", Outcome.NOT_APPLICABLE: "n.a"}


def memo_line(report: GateReport) -> str | None:
    """Only a green run of a whole tier has one."""
    if report.verdict is not Verdict.VERIFIED or report.only:
        return None
    marks = {result.gate: _MARKS.get(result.outcome, "-") for result in report.gates}
    if marks[Gate.BUILD] == "n.a":  # the line has no such form for a build
        marks[Gate.BUILD] = "-"
    axes = " ".join(f"{gate}={mark}" for gate, mark in marks.items())
    return f"GATE {report.tree.removeprefix('sha256:')[:SHORT_ID]} tier={report.tier} {axes}"


def standing_memo(memos: Sequence[Memo], tree: str, settings: str) -> Memo | None:
    """The best memo that still speaks for a tree: a full one before a light one."""
    whole = [memo for memo in _green(memos, tree) if memo.settings == settings and not memo.only]
    return min(whole, key=lambda memo: memo.tier is not Tier.FULL, default=None)


def has_failing_tests(memos: Sequence[Memo], tree: str) -> bool:
    """Whether the unit gate failed the last time that it came to a verdict on this tree."""
    on_tree = (entry for memo in reversed(memos) if memo.tree == tree for entry in memo.gates)
    unit = (outcome for gate, outcome, _ in on_tree if gate is Gate.UNIT)
    decided = (outcome for outcome in unit if outcome in (Outcome.PASSED, Outcome.FAILED))
    return next(decided, None) is Outcome.FAILED


def failed_on(memos: Sequence[Memo], tree: str) -> set[str]:
    return {test for memo in memos if memo.tree == tree for test in memo.failed_tests}


def later_failure(memos: Sequence[Memo], run: str, created: str, trees: Collection[str]) -> str:
    """What has failed on the same tree since a verify, among the gates that it ran."""
    later = list(takewhile(lambda x: x.run != run and x.created >= created, reversed(memos)))
    own = (gate for memo in memos if memo.run == run for gate, _, _ in memo.gates)
    ran = {Gate.UNIT, *own}
    for memo in (each for each in later if each.tree in trees):
        if failed := [x for x, outcome, _ in memo.gates if outcome is Outcome.FAILED and x in ran]:
            named = f" ({listed(memo.failed_tests)})" if memo.failed_tests else ""
            return f"The {failed[0]} gate has failed on this tree since the latest verify{named}."
    return ""


def last_base(memos: Sequence[Memo]) -> str | None:
    """The commit that the latest gate measured its change from."""
    return next((memo.base for memo in reversed(memos) if memo.base), None)


def has_passed(memos: Sequence[Memo], tree: str) -> bool:
    return any(not memo.only for memo in _green(memos, tree))


def shortfall(memos: Sequence[Memo], tree: str, settings: str, subject: str) -> str:
    """Why no green full gate covers the tree, which is called `subject`; empty when one does."""
    standing = standing_memo(memos, tree, settings)
    if standing and standing.ignored:
        return f"The gate ran with {listed(standing.ignored)}, which git ignores. {KEEP_OR_NAME}"
    if standing:
        return "" if standing.tier is Tier.FULL else f"Only a light gate has run on {subject}."
    green = _green(memos, tree)
    if has_passed(memos, tree):
        return f"The gate on {subject} ran with other commands or settings than today's."
    if green:
        return f"Only the {green[0].only} gate has passed on {subject}, which is not a full gate."
    if red := [memo for memo in memos if memo.tree == tree]:
        return f"The last run on {subject} was {red[-1].verdict}."
    if any(not memo.only for memo in memos):
        return f"No gate has run on {subject}: the files have changed since the last one."
    return f"No gate has run on {subject}."


def _green(memos: Sequence[Memo], tree: str) -> list[Memo]:
    """The runs on a tree since the last one that was not green, latest first."""
    # Asking for one gate that the project lacks says nothing against a whole run.
    telling = (x for x in reversed(memos) if not (x.only and x.verdict is Verdict.INCONCLUSIVE))
    latest_first = (memo for memo in telling if memo.tree == tree)
    return list(takewhile(lambda memo: memo.verdict is Verdict.VERIFIED, latest_first))
