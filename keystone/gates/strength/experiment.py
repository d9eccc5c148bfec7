"""The runs that show whether evidence notices broken code, cheapest first.

1. Control: the evidence passes in the copy, with nothing broken.
2. A sample of the mutants runs under all the evidence together.
3. Evidence that noticed none gets every other chance, alone, before it is called weak.
"""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.mutation.change import REACHES_OUT
from keystone.evidence.rollback import BROKEN, is_mentioned
from keystone.evidence.strength.claims import Attempt, Claim, Seen, seen_by
from keystone.evidence.strength.mutants import applied, sample
from keystone.evidence.strength.verdict import Loads, Measurement, Observed
from keystone.gates.strength.attempt import Evidence
from keystone.gates.strength.change import ProductChange
from keystone.gates.strength.workers import Setup, Workers, workers_for
from keystone.model.results import Status
from keystone.model.strength import Mutant
from keystone.project.executor import Executor
from keystone.project.scratch import Overlay

MUTANTS_FOR_A_COPY = 3  # fewer would not pay for its control run


class Experiment:
    def __init__(
        self, executor: Executor, evidence: Evidence, change: ProductChange, claims: Sequence[Claim]
    ) -> None:
        self._executor, self._evidence, self._change = executor, evidence, change
        self._claims = claims
        self._sample = sample(change.breakage.mutants)
        self._observed = {claim.id: Observed() for claim in claims}
        self._endless: set[Mutant] = set()

    def run(self) -> Measurement:
        with ExitStack() as stack:
            workers, sound = self._sound_copies(stack)
            tried = sum(1 for _ in self._try(workers, self._sample, sound)) if sound else 0
            for claim in sound:
                self._look_closer(workers, claim)
        unfinished = len(self._sample) - tried if sound else 0
        return Measurement(
            self._change.breakage, self._observed, frozenset(self._endless), unfinished
        )

    def _sound_copies(self, stack: ExitStack) -> tuple[Workers, list[Claim]]:
        """The first set-up in which all the evidence passes, and the claims that do so."""
        copies = min(_cores(), len(self._sample) // MUTANTS_FOR_A_COPY) or 1
        setups = (Setup(copies), Setup(), Setup(1, True), Setup(1, True, whole_suite=True))
        for setup in dict.fromkeys(setups):
            stack.close()
            self._executor.show("strength", "the linked tests, in a scratch copy")
            workers = stack.enter_context(workers_for(self._evidence, setup))
            attempts = workers.control(self._claims, self._executor.new_log("control"))
            answers = [seen_by(self._claims, each) for each in attempts if each]
            is_late = len(answers) < len(attempts)
            sound = [x for x in self._claims if all(a[x.id] is Seen.MISSED for a in answers)]
            if is_late or len(sound) == len(self._claims):
                break
        for claim in self._claims:
            self._observed[claim.id].cut_short = is_late
            self._observed[claim.id].fails_in_copy = not is_late and claim not in sound
        return workers, [] if is_late else sound

    def _try(
        self, workers: Workers, mutants: Sequence[Mutant], claims: Sequence[Claim]
    ) -> Generator[Mutant, None, None]:
        """Yields each mutant once its answers are recorded."""
        overlays = [partial(applied, each.edits, self._change.sources) for each in mutants]
        with closing(workers.attempts(overlays, claims)) as attempts:
            for number, mutant in enumerate(mutants, 1):
                place = f"{mutant.path}:{mutant.line}"
                self._executor.show("strength", f"mutant {number} of {len(mutants)}, {place}")
                if (attempt := next(attempts)) is None:
                    for claim in claims:
                        self._observed[claim.id].cut_short = True
                    return
                for name, seen in seen_by(claims, attempt).items():
                    self._observed[name].seen[mutant] = seen
                if attempt.timed_out:
                    self._endless.add(mutant)
                yield mutant

    def _look_closer(self, workers: Workers, claim: Claim) -> None:
        observed, breakage = self._observed[claim.id], self._change.breakage
        if observed.is_strong or observed.cut_short:
            return
        if breakage.tripwire:
            tripped = partial(applied, breakage.tripwire, self._change.sources)
            attempt = self._once(workers, tripped, claim)
            observed.reach = seen_by([claim], attempt)[claim.id] if attempt else None
        rest = [
            mutant
            for mutant in sorted(breakage.mutants, key=lambda each: each.role)
            if (mutant not in observed.seen or self._was_hidden(mutant, observed))
            and not (mutant.needs_reach and observed.reach is Seen.MISSED)
        ]
        with closing(self._try(workers, rest, [claim])) as tried:
            if any(observed.is_strong for _ in tried):
                return
        if observed.reach is not Seen.NOTICED:
            observed.loads = self._what_it_loads(workers, claim)

    def _was_hidden(self, mutant: Mutant, observed: Observed) -> bool:
        """Another claim's test may have ended the run first."""
        others = (each.seen.get(mutant) for each in self._observed.values())
        has_ended = mutant in self._endless or Seen.NOTICED in others
        return observed.seen[mutant] is Seen.UNKNOWN and has_ended

    def _what_it_loads(self, workers: Workers, claim: Claim) -> Loads:
        """Evidence that passes with all of the copy's code wrecked does not load that code."""
        wrecked: Mapping[str, bytes] = dict.fromkeys(self._change.code_files(), BROKEN)
        attempt = self._once(workers, lambda: wrecked, claim)
        if not attempt or seen_by([claim], attempt)[claim.id] is not Seen.MISSED:
            return Loads.THE_COPY
        if workers.setup.ignored_folders and not workers.setup.whole_suite:
            return Loads.OLD_BUILD
        sources = [Path(self._evidence.root, path).read_bytes() for path in claim.files]
        if claim.commands or not sources or any(map(REACHES_OUT.search, sources)):
            return Loads.ELSEWHERE
        if not is_mentioned(list(self._change.sources), sources):
            return Loads.THE_COPY
        # Either the test keeps to itself, or the whole suite loads an installed copy.
        ran = (test for _, run in self._evidence.suites for test in run.tests)
        passed = [test for test in ran if test.status is Status.PASSED]
        one_a_file = {(test.file, test.folder): test for test in passed}
        others = replace(claim, tests=tuple(one_a_file.values()))
        attempt = self._once(workers, lambda: wrecked, others)
        is_blind = attempt and seen_by([others], attempt)[claim.id] is Seen.MISSED
        return Loads.ELSEWHERE if is_blind else Loads.THE_COPY

    def _once(
        self, workers: Workers, overlay: Callable[[], Overlay], claim: Claim
    ) -> Attempt | None:
        self._executor.show("strength", f"a closer look at {claim.id}")
        [attempt] = workers.attempts([overlay], [claim])
        self._observed[claim.id].cut_short |= attempt is None
        return attempt


def _cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")  # macOS lacks it
    return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
