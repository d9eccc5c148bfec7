"""What the mutants' runs amount to: strong, weak or not measured, and the survivors."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from keystone.evidence.strength.claims import Seen
from keystone.model.citations import Citation
from keystone.model.receipt import CriterionResult, Met
from keystone.model.strength import Breakage, Mutant, Remark, Role, Strength, Survivor
from keystone.model.verdict import Code, Finding, Reason
from keystone.text.clean import counted, listed

NO_CODE = "it has no code to break"
FAILS_IN_COPY = "its evidence fails in a scratch copy, with nothing broken"
STRENGTHEN = (
    "Make each test call the changed code and check the exact result, so that it fails when that"
    " code is wrong."
)

_BUDGET = "the time ran out; raise `[verify] strength_budget`"
_NO_MUTATOR = "there is no mutator for its language"
_KEEP = "Mark a criterion (keep) if it held before the change."


class Loads(Enum):
    """Which code a claim's evidence runs on."""

    THE_COPY = auto()  # or none at all
    OLD_BUILD = auto()
    ELSEWHERE = auto()


class Observed(Struct):
    """What the experiment saw of one claim."""

    fails_in_copy: bool = False
    seen: dict[Mutant, Seen] = {}
    reach: Seen | None = None  # of the tripwire, if it came to that
    loads: Loads = Loads.THE_COPY
    cut_short: bool = False  # by the budget

    @property
    def is_strong(self) -> bool:
        noticed = (mutant for mutant, seen in self.seen.items() if seen is Seen.NOTICED)
        return any(mutant.role is not Role.UNREAD for mutant in noticed)


class Measurement(Struct, frozen=True):
    """All that the judge needs."""

    breakage: Breakage = Breakage()
    claims: Mapping[str, Observed] = {}
    endless: frozenset[Mutant] = frozenset()  # ended at the time limit
    unfinished: int = 0  # mutants of the sample that the budget left no time for
    exempt: tuple[Remark, ...] = ()
    not_measured: tuple[Remark, ...] = ()
    suspects: tuple[Finding, ...] = ()


def judge_strength(measured: Measurement) -> tuple[Strength, list[Reason], tuple[Finding, ...]]:
    strength = _summary(measured)
    return strength, list(_reasons(strength)), (*measured.suspects, *_findings(strength))


def without_weak(
    criteria: Sequence[CriterionResult], strength: Strength | None
) -> tuple[CriterionResult, ...]:
    """A criterion whose evidence is weak is not met."""
    why = {each.subject: each.why for each in strength.weak} if strength else {}
    return tuple(
        replace(each, result=Met.NO_COVERAGE, evidence=f"{why[each.id]}: {each.evidence}")
        if each.id in why
        else each
        for each in criteria
    )


def _summary(measured: Measurement) -> Strength:
    killed, survivors = _tally(measured)
    verdicts = {name: _verdict(each) for name, each in measured.claims.items()}
    return Strength(
        mutants=len(killed) + len(survivors),
        killed=len(killed),
        survivors=tuple(Survivor(x.path, x.line, x.change, x.quote) for x in survivors),
        not_measured=(
            *measured.not_measured,
            *(Remark(name, why) for name, (weak, why) in verdicts.items() if why and not weak),
            *(Remark(path, _NO_MUTATOR) for path in measured.breakage.unread),
            *_left_out(measured, {*killed, *survivors}),
        ),
        exempt=measured.exempt,
        weak=tuple(Remark(name, why) for name, (weak, why) in verdicts.items() if weak),
        strong=tuple(name for name, (_, why) in verdicts.items() if not why),
    )


def _reasons(strength: Strength) -> Iterator[Reason]:
    if stuck := tuple(each.subject for each in strength.not_measured if each.why == FAILS_IN_COPY):
        detail = f"could not measure the strength of {listed(stuck)}: {FAILS_IN_COPY}"
        fix = (
            "Read the control log beside the suite's. The tests may be using an old build or an"
            " installed copy; have the test command build what it needs."
        )
        yield Reason(Code.RUN_INCOMPLETE, detail, fix, stuck)
    if strength.weak:
        detail = listed([str(each) for each in strength.weak])
        subjects = tuple(each.subject for each in strength.weak)
        yield Reason(Code.WEAK_EVIDENCE, detail, f"{STRENGTHEN} {_KEEP}", subjects)


def _findings(strength: Strength) -> Iterator[Finding]:
    """One for each line."""
    first = {(each.path, each.line): each for each in reversed(strength.survivors)}
    for each in reversed(first.values()):
        cited = Citation(each.path, (each.line, each.line), quote=each.quote)
        yield Finding("survivor", f"{each.change}, and no test noticed", cited.where, cited)


def _verdict(claim: Observed) -> tuple[bool, str]:
    """Whether it is weak, and why; with no reason it is strong, else it was not measured."""
    if claim.is_strong:
        return False, ""
    if why := _doubt(claim):
        return False, why
    if claim.loads is Loads.OLD_BUILD:
        return True, "its evidence runs build output that the test command does not rebuild"
    if claim.reach is Seen.MISSED:
        return True, "its evidence passes even when every changed statement raises an error"
    missed = [m for m, seen in claim.seen.items() if seen is Seen.MISSED and m.role is Role.SHOWN]
    if missed:
        return True, f"its evidence noticed no mutant of the changed lines, of {len(missed)} tried"
    return False, "no mutant of the changed lines could be run"


def _doubt(claim: Observed) -> str:
    if claim.fails_in_copy:
        return FAILS_IN_COPY
    if claim.cut_short:
        return _BUDGET
    if claim.loads is Loads.ELSEWHERE:
        return "its evidence runs code outside the scratch copy"
    for mutant, seen in claim.seen.items():
        if mutant.role in (Role.DATA, Role.UNREAD) and seen is not Seen.MISSED:
            return f"its evidence depends on {mutant.path}, which cannot be mutated"
    return ""


def _tally(measured: Measurement) -> tuple[list[Mutant], list[Mutant]]:
    """A survivor is one that all the evidence which we could follow ran on, and passed."""
    followed = [each for each in measured.claims.values() if each.loads is not Loads.ELSEWHERE]
    answers: dict[Mutant, list[Seen]] = {}
    for claim in followed:
        for mutant, seen in claim.seen.items():
            answers.setdefault(mutant, []).append(seen)
    real = [each for each in measured.breakage.mutants if each.role is not Role.UNREAD]
    real = [each for each in real if each in answers]
    killed = [each for each in real if Seen.NOTICED in answers[each] or each in measured.endless]
    asked = sum(not claim.fails_in_copy for claim in followed)
    missed = (each for each in real if answers[each] == [Seen.MISSED] * asked)
    return killed, [each for each in missed if each.role is Role.SHOWN and each not in killed]


def _left_out(measured: Measurement, counted_in: set[Mutant]) -> Sequence[Remark]:
    if measured.unfinished:
        return [Remark(counted(measured.unfinished, "mutant"), _BUDGET)]
    tried = {(x.path, x.line) for claim in measured.claims.values() for x in claim.seen}
    shown = {(x.path, x.line) for x in measured.breakage.mutants if x.role is Role.SHOWN}
    if counted_in and (rest := len(shown - tried)):
        return [Remark(counted(rest, "changed line"), "a large change is sampled")]
    return []
