"""Running counts over the events of one period. `Tally.add` is the hot loop of a retro."""

from array import array
from collections import Counter, defaultdict

from msgspec import Struct, field

from keystone.model.retro import SHORTCUTS, BlockFigures
from keystone.store.event_line import Line

MAX_NAMES = 20_000  # in each count; past that, the rarer half is forgotten

# The day's ordinal, skill, decision, verify_result and next_skill.
Kind = tuple[int, str, str, str | None, str | None]


class BlockTally(Struct):
    count: int = 0
    loops: int = 0
    judged: int = 0
    passed_first_try: int = 0
    seconds_until_done: "array[int]" = field(default_factory=lambda: array("Q"))
    most_loops: list[BlockFigures] = []
    latest: list[BlockFigures] = []


class Tally:
    def __init__(self) -> None:
        self.kinds: Counter[Kind] = Counter()
        self.reasons: Counter[tuple[str, str | None, str]] = Counter()  # `result_of` keys, code
        self.shortcuts: Counter[str] = Counter()
        self.failed_tests: Counter[str] = Counter()
        self.flaky_tests: Counter[str] = Counter()
        self.unproven: Counter[str] = Counter()
        self.waived_tests: Counter[str] = Counter()
        self.exceptions = self.amendments = self.reclassified = 0
        self.coverage: defaultdict[int, array[float]] = defaultdict(lambda: array("d"))  # by day
        self.test_seconds: defaultdict[int, array[float]] = defaultdict(lambda: array("d"))
        self.job_endings: list[Line] = []
        # `blocks.Tracker` fills these two in.
        self.blocks = BlockTally()
        self.stage_seconds: defaultdict[str, array[int]] = defaultdict(lambda: array("Q"))

    def add(self, lines: list[Line]) -> None:
        kinds = [
            (line.ts.toordinal(), line.skill, line.decision, line.verify_result, line.next_skill)
            for line in lines
        ]
        self.kinds.update(kinds)
        remarkable = []
        for line in lines:
            if (line.test_seconds is not None or line.coverage is not None) and _compares(line):
                day = line.ts.toordinal()
                if line.coverage is not None:
                    self.coverage[day].append(line.coverage)
                if line.test_seconds is not None:
                    self.test_seconds[day].append(line.test_seconds)
            if line.reasons or line.failed_tests or line.flaky_tests or line.unproven:
                remarkable.append(line)
            if line.test or line.exception or line.amendment or line.reclassified:
                self._add_departure(line)
            if line.job_steps is not None:
                self.job_endings.append(line)
        self._add_names(remarkable)

    def _add_departure(self, line: Line) -> None:
        self.exceptions += bool(line.exception)
        self.amendments += line.amendment
        self.reclassified += line.reclassified and line.skill == "diagnose"
        if line.test and line.skill == "waive":
            _count(self.waived_tests, [line.test])

    def _add_names(self, lines: list[Line]) -> None:
        # Counting a batch's names in one call is several times faster than a call for each event.
        self.reasons.update(
            (line.decision, line.verify_result, line.reasons[0])
            for line in lines
            if line.reasons and line.skill == "verify"
        )
        self.shortcuts.update(code for line in lines for code in line.reasons if code in SHORTCUTS)
        _count(self.failed_tests, [test for line in lines for test in line.failed_tests])
        _count(self.flaky_tests, [test for line in lines for test in line.flaky_tests])
        _count(self.unproven, [criterion for line in lines for criterion in line.unproven])


def _compares(line: Line) -> bool:
    """Only a passing run of the whole suite compares with the next: others may stop early."""
    if line.skill == "verify":
        return line.decision == "verify-pass" or line.verify_result == "pass"
    return line.decision == "gate-verified" and line.tier == "full"


def _count(counts: Counter[str], names: list[str]) -> None:
    counts.update(names)
    if len(counts) > MAX_NAMES:
        kept = sorted(counts, key=counts.__getitem__)[-MAX_NAMES // 2 :]
        commonest = {name: counts[name] for name in kept}
        counts.clear()
        counts.update(commonest)
