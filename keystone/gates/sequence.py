"""Running the gates in their order, each over all suites."""

from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from keystone.evidence.areas import touches_frontend
from keystone.evidence.gates import cannot_run, judged, merged
from keystone.evidence.runs import judge_command, judge_run
from keystone.gates.build import run_build
from keystone.gates.lint.run import run_lint
from keystone.gates.suites import evidence_of
from keystone.model.commands import Kind, Obstacle, Source, Suite
from keystone.model.gates import Change, Gate, GateResult, Outcome, Tier
from keystone.model.results import Channel
from keystone.project.executor import Executor
from keystone.text.clean import listed

KINDS = {
    Gate.LINT: Kind.LINT,
    Gate.TYPECHECK: Kind.TYPECHECK,
    Gate.BUILD: Kind.BUILD,
    Gate.UNIT: Kind.TEST,
    Gate.E2E: Kind.E2E,
}
FULL_ONLY = (Gate.BUILD, Gate.E2E)


class Gates(Struct, frozen=True):
    """`unit` runs the tests of all suites, since its callers differ in how."""

    executor: Executor
    suites: Sequence[Suite]
    change: Change
    unit: Callable[[], GateResult]
    tier: Tier = Tier.FULL
    only: Gate | None = None

    def run(self) -> tuple[GateResult, ...]:
        """A failure stops only e2e, the slowest: one run should show all that needs fixing."""
        results: list[GateResult] = []
        for gate in Gate:
            if why := self._left_out(gate, {result.outcome for result in results}):
                results.append(GateResult(gate, Outcome.NOT_RUN, why))
            else:
                result = self.unit() if gate is Gate.UNIT else self._over_suites(gate)
                results.append(self._with_guesses(result))
        return tuple(results)

    def _with_guesses(self, result: GateResult) -> GateResult:
        """A guess that cannot run is only mentioned, unless it is the tests of a changed part."""
        for suite in self.suites:
            found = suite.commands[KINDS[result.gate]]
            if not (found.is_needless and found.declared) or f"{found.reason}" in result.detail:
                continue
            is_edited = suite.folder != "." and self.change.files and self._has_changed(suite)
            if result.gate is Gate.UNIT and is_edited and found.source is not Source.NONE:
                result = merged([("", result), (suite.name, cannot_run(Gate.UNIT, found))])
            else:
                result = replace(
                    result, detail=f"{result.detail}; {suite.name} not run: {found.reason}"
                )
        return result

    def _has_changed(self, suite: Suite) -> bool:
        start = f"{suite.folder}/".removeprefix("./")
        return any(path.startswith(start) for path in self.change.files)

    def _left_out(self, gate: Gate, so_far: Collection[Outcome]) -> str:
        if self.only not in (None, gate):
            return f"--only {self.only}"
        if self.tier is Tier.LIGHT and gate in FULL_ONLY:
            return "light tier"
        is_declared = any(suite.commands[KINDS[gate]].declared for suite in self.suites)
        if gate is Gate.E2E and is_declared and Outcome.FAILED in so_far:
            return "an earlier gate failed"
        return ""

    def _over_suites(self, gate: Gate) -> GateResult:
        commands = [suite.commands[KINDS[gate]] for suite in self.suites]
        if all(command.obstacle is Obstacle.ABSENT for command in commands):
            if gate is self.only or gate in self.executor.project.config.required_gates:
                return cannot_run(gate, commands[0])
        elif gate is Gate.E2E and (why := self._e2e_is_needless()):
            return GateResult(gate, Outcome.NOT_APPLICABLE, why)
        return merged([(suite.name, self._in_suite(gate, suite)) for suite in self.suites])

    def _e2e_is_needless(self) -> str:
        change, patterns = self.change, self.executor.project.config.frontend_paths
        is_unknown = not change.files and not change.has_base
        if self.only or is_unknown or touches_frontend(change.files, patterns):
            return ""
        return f"no front-end code has changed since {change.since}"

    def _in_suite(self, gate: Gate, suite: Suite) -> GateResult:
        found = suite.commands[KINDS[gate]]
        if found.obstacle is Obstacle.ABSENT:
            return GateResult(gate, Outcome.NOT_APPLICABLE, found.reason or "")
        if self.tier is Tier.LIGHT and not self._has_changed(suite):
            return GateResult(gate, Outcome.NOT_APPLICABLE, f"unchanged since {self.change.since}")
        if not found.command:
            return cannot_run(gate, found)
        if gate is Gate.LINT:
            return run_lint(self.executor, suite, found.command, self.change, self.tier)
        if gate is Gate.BUILD:
            return run_build(self.executor, suite, found.command)
        if gate is Gate.E2E:
            return self._e2e(suite, found.command)
        run = self.executor.run_command(found.command, gate, suite.folder)
        return judged(gate, judge_command(run), run.command, evidence_of(self.executor, run))

    def _e2e(self, suite: Suite, command: str) -> GateResult:
        """Judged as a run of tests if a runner reported, and else by its exit status."""
        run = self.executor.run_tests(command, replace(suite, result_files=()))
        if run.channel is Channel.NONE:
            evidence = evidence_of(self.executor, run.process)
            return judged(Gate.E2E, judge_command(run.process), run.process.command, evidence)
        flaky = listed([test.id for test in run.tests if test.flaky])
        detail = run.process.command + (flaky and f" (flaky: {flaky})")
        return judged(Gate.E2E, judge_run(run), detail, evidence_of(self.executor, run))
