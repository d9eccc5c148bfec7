"""`verify --prove`: whether each criterion's evidence fails without the change.

The linked tests run against the base's code in a scratch copy, and each answer is checked. A
failure counts only if the same copy passes with today's code. A pass counts only if breaking the
copy's code is noticed, since otherwise the run may be loading the working tree's.
"""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from posixpath import basename

from msgspec import Struct

from keystone.ecosystems.registry import language_of
from keystone.ecosystems.sources.read import is_test_file
from keystone.ecosystems.sources.settings.read import may_hold_settings
from keystone.evidence.criteria import OtherEvidence, assess
from keystone.evidence.linking import Linker, Past
from keystone.evidence.pinning import is_red
from keystone.evidence.rollback import BROKEN, is_in_test_folder, is_mentioned, without_change
from keystone.model.plans import Criterion, LinkKind
from keystone.model.receipt import CriterionResult, Met, Proof
from keystone.model.sources import TestFile
from keystone.project.copies import runnable_copy
from keystone.project.executor import Executor
from keystone.project.scratch import Overlay
from keystone.stages import checks
from keystone.stages.verify.inputs import Inputs
from keystone.vcs.changes import changed_files
from keystone.vcs.git import top_level
from keystone.vcs.history import checked_out, files_at

_NO_COMMIT = "there is no commit to compare with"
_NO_CHANGE = "nothing differs from HEAD; say where the work began, with `--base`"
_NO_ANSWER = "its evidence did not run against the base's code"
_COPY_FAILS = "its evidence fails in a scratch copy even with the change"
_NOT_LOADED = "the scratch run does not load the scratch copy's code"


class _Outcome(Struct, frozen=True):
    red: frozenset[str]
    unloaded: frozenset[str]  # red only because a file did not load
    green: frozenset[str]
    faults: int  # failures and errors anywhere in the run


def prove(
    inputs: Inputs,
    executor: Executor,
    files: Sequence[TestFile],
    past: Past,
    results: Sequence[CriterionResult],
) -> Mapping[str, Proof | str]:
    """A proof for each criterion that is met, or why there is none."""
    met = {each.id for each in results if each.result is Met.PASS and each.executed}
    criteria = [each for each in inputs.agreement.criteria if each.id in met]
    base, top = inputs.start or executor.watch.commit, top_level(inputs.project.root)
    documents = inputs.project.omissions(inputs.binding.plan).documents
    if not (base and top and criteria):
        return dict.fromkeys(met, _NO_COMMIT)
    if not inputs.start and set(changed_files(inputs.project.root, base)) <= set(documents):
        return dict.fromkeys(met, _NO_CHANGE)
    return _Experiment(inputs, executor, files, past, top, base).answers(criteria)


class _Experiment:
    def __init__(
        self,
        inputs: Inputs,
        executor: Executor,
        sources: Sequence[TestFile],
        past: Past,
        top: Path,
        base: str,
    ) -> None:
        self._sources, self._linker = (
            sources,
            partial(Linker, inputs.agreement.criteria, sources, past),
        )
        self._inputs, self._executor, self._top = inputs, executor, top
        root = inputs.project.root
        tests = {os.path.relpath(root / file.path, top) for file in sources if file.tests}
        self._without_change = _without_change(top, base, tests)

    def answers(self, criteria: Sequence[Criterion]) -> dict[str, Proof | str]:
        """A proof for each criterion, or why there is none."""
        found: dict[str, Proof | str] = dict.fromkeys((each.id for each in criteria), _NO_ANSWER)
        before = self._run(self._without_change, criteria)
        if red := [each for each in criteria if each.id in before.red]:
            control = self._run({}, red)
            found |= dict.fromkeys(before.red, _COPY_FAILS)
            found |= dict.fromkeys(control.green, Proof.PROVEN)
            found |= dict.fromkeys(control.green & before.unloaded, Proof.CANNOT_LOAD)
        green = [each for each in criteria if each.id in before.green]
        doubtful = [each for each in green if not each.keep]
        is_loaded = not doubtful or self._loads_the_copy(doubtful, before)
        return found | {c.id: Proof.PASSES_EITHER_WAY if is_loaded else _NOT_LOADED for c in green}

    def _loads_the_copy(self, criteria: Sequence[Criterion], before: _Outcome) -> bool:
        code = [path for path in self._without_change if language_of(path)]
        tests = {self._inputs.project.root / file.path for file in self._sources}
        has_commands = any(x.kind is LinkKind.RUN for each in criteria for x in each.links)
        if code and not (has_commands or is_mentioned(code, [x.read_bytes() for x in tests])):
            return True  # no test names the changed code, wherever it might be loaded from
        if before.faults or not code:
            return True  # the base's code made a difference already, or there is none to load
        broken = self._run(self._without_change | dict.fromkeys(code, BROKEN), criteria)
        return broken.faults > 0 or len(broken.green) < len(criteria)

    def _run(self, overlay: Overlay, criteria: Sequence[Criterion]) -> _Outcome:
        inputs, executor = self._inputs, self._executor
        names = checks.test_names(self._linker(), criteria)
        root = inputs.project.root
        changes = {os.path.relpath(self._top / path, root): new for path, new in overlay.items()}
        with (
            runnable_copy(root, inputs.suites, changes) as copy,
            executor.in_copy(copy.root, copy.env),
        ):
            runs = checks.run_suites(executor, inputs.suites, survey=True, names=names)
            commands = checks.run_linked_commands(executor, criteria)
        tests = [test for run in runs for test in run.tests]
        errors = [error for run in runs for error in run.errors]
        linker = self._linker(tests)
        links = [(each, linker.links(each)) for each in criteria]
        other = OtherEvidence(commands)
        red = frozenset(c.id for c, linked in links if is_red(c, linked, errors, commands))
        return _Outcome(
            red,
            red - {c.id for c, linked in links if is_red(c, linked, (), commands)},
            frozenset(c.id for c, linked in links if assess(c, linked, other).result is Met.PASS),
            len(errors) + sum(run.counts.failed for run in runs),
        )


def _without_change(top: Path, base: str, tests: set[str]) -> dict[str, bytes | None]:
    """The changed files that are not the tests' own, as the base had them."""
    at_base = files_at(top, base)
    paths = [
        path
        for path in changed_files(top, base)
        if not (is_in_test_folder(path) or is_test_file(path if path in tests else basename(path)))
        and not (top / path).is_dir()
        and (path in at_base or not may_hold_settings(path))  # the first tests bring their settings
    ]
    blobs = checked_out(top, base, paths)
    now = {path: (top / path).read_bytes() for path in paths if (top / path).is_file()}
    return {path: without_change(path, blobs.get(path), now.get(path), at_base) for path in paths}
