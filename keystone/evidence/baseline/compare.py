"""The one rule that compares today's tests with a baseline, whether sealed or read from git."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from keystone.evidence.baseline import edits
from keystone.evidence.baseline.assertions import Helpers
from keystone.evidence.baseline.changes import Changes
from keystone.evidence.baseline.losses import Losses, new_markers
from keystone.evidence.baseline.pairing import Pairing
from keystone.evidence.baseline.results import BaselineResults, CurrentResults
from keystone.evidence.baseline.settings import SettingsChange
from keystone.evidence.baseline.unread import unread_alarms
from keystone.evidence.baseline.wording import Alarm, settings_findings, worded
from keystone.model.baseline import Baseline, Comparison, Pin
from keystone.model.plans import Waiver
from keystone.model.results import Status, SuiteRun
from keystone.model.sources import Setting, SourceTest, TestFile
from keystone.model.verdict import Code


def compare(
    baseline: Baseline,
    files: Sequence[TestFile],
    settings: Sequence[Setting],
    runs: Sequence[SuiteRun],
    pins: Sequence[Pin] = (),
    waivers: Sequence[Waiver] = (),
) -> Comparison:
    change = SettingsChange(baseline.settings, settings)
    comparison = worded(list(_Judge(baseline, files, change, runs, pins).alarms()), waivers)
    findings = comparison.findings + settings_findings(change.added, change.removed)
    return replace(comparison, findings=findings)


class _Judge:
    def __init__(
        self,
        baseline: Baseline,
        files: Sequence[TestFile],
        settings: SettingsChange,
        runs: Sequence[SuiteRun],
        pins: Sequence[Pin],
    ) -> None:
        self._baseline, self._pins = baseline, pins
        self._earlier = [test for file in baseline.files for test in file.tests]
        self._older_keys = {test.key for test in self._earlier}
        self._later = [test for file in files for test in file.tests]
        self._unparsed = {file.path for file in files if file.unparsed}
        self._then, self._now = Helpers(baseline.files), Helpers(files, baseline.files)
        self._before, self._current = BaselineResults(baseline), CurrentResults(runs, files)
        pinned = {pin.test.key for pin in pins}
        self._pairs = Pairing(self._earlier, self._later, self._may_replace, pinned)
        self._losses = Losses(
            self._before, self._current, settings, self._then, self._now, self._pairs.gained
        )
        self._changes = Changes(baseline.files, files, settings, self._pairs.gained)

    def alarms(self) -> Iterator[Alarm]:
        pinned = {alarm.test.key: alarm for alarm in self._pinned()}
        yield from pinned.values()
        for old in self._earlier:
            if old.key not in pinned and (alarm := self._older(old, self._pairs.of(old))):
                yield replace(alarm, ids=tuple(self._before.having(Status.PASSED, old.key)))
        unseen = {file.path for file in self._baseline.files if file.unparsed}
        for new in self._pairs.added:
            if not (new.skip or new.key in pinned or new.file in unseen or self._now.asserts(new)):
                yield self._without_assertions(new)
        if self._current.completed:
            yield from self._without_sources()

    def _without_assertions(self, new: SourceTest) -> Alarm:
        """A new test that asserts nothing may override an inherited one that did."""
        keys = {self._baseline.sources.get(result.id) for result in self._current.ran(new)}
        for old in self._earlier if keys - {None} else ():
            if old.key in keys and old.name == new.name and self._then.asserts(old):
                now = f"{new.key} overrides it, and asserts nothing"
                return Alarm(Code.TEST_CHANGED, old, edits.emptying(old).was, now, new)
        return Alarm("asserts_nothing", new, "is new, and asserts nothing", "", new)

    def _may_replace(self, old: SourceTest, new: SourceTest) -> bool:
        return not new.skip and (self._now.asserts(new) or not self._then.asserts(old))

    def _pinned(self) -> Iterator[Alarm]:
        tests = {pin.test: pin.criterion for pin in self._pins}
        # An older test that is still in its place is no pinned test's new name.
        older = self._older_keys - {test.key for test in tests}
        later = [test for test in self._later if test.key not in older]
        pairs = Pairing(list(tests), later, self._may_replace)
        for old, criterion in tests.items():
            new, was = pairs.of(old), f"was pinned for {criterion}"
            if lost := self._loss(old, new, known_to_run=True):
                yield Alarm(Code.TEST_LOST, old, was, lost, new)
            elif new and (edit := self._changes.of_pinned(old, new)):
                was += edit.was and f" and {edit.was}"
                yield Alarm(Code.TEST_CHANGED, old, was, edit.now, new)
            elif new and old.key not in self._older_keys and (edit := edits.loosening(old, new)):
                yield Alarm("assertions_changed", old, was, edit.now, new)
            elif not new and old.file in self._unparsed and self._current.completed:
                now = "its file cannot be parsed, so it cannot be shown to be unchanged"
                yield Alarm(Code.TEST_CHANGED, old, was, now)

    def _older(self, old: SourceTest, new: SourceTest | None) -> Alarm | None:
        passed = bool(self._before.having(Status.PASSED, old.key)) and not old.skip
        failed = bool(self._before.having(Status.FAILED, old.key))
        presumed = not self._before.knows(old) and not old.skip
        lost = self._loss(old, new, passed or failed) if passed or failed or presumed else ""
        if lost and (passed or presumed):
            was = "passed at the baseline" if passed else "was a test at the base"
            return Alarm(Code.TEST_LOST, old, was, lost, new)
        if lost:
            return Alarm("failing_test_removed", old, "failed at the baseline", lost, new)
        if new is None and old.file in self._unparsed:
            return Alarm("test_unread", old, "was a test", "its file cannot be parsed")
        return None if new is None or new.skip else self._edited(old, new)

    def _loss(self, old: SourceTest, new: SourceTest | None, known_to_run: bool) -> str:
        if not self._current.completed:
            return ""
        if new is None:
            return "" if old.file in self._unparsed else self._losses.of_missing(old, known_to_run)
        return self._losses.of(old, new, known_to_run)

    def _edited(self, old: SourceTest, new: SourceTest) -> Alarm | None:
        if not old.skip and (edit := self._changes.of_older(old, new)):
            return Alarm(Code.TEST_CHANGED, old, edit.was or "is an older test", edit.now, new)
        if edit := self._changes.weakening(old, new):
            now = edit.now if new.name == old.name else f"as {new.name}, {edit.now}"
            return Alarm("assertions_changed", old, edit.was or "is an older test", now, new)
        if self._pairs.is_guess(old):
            now = f"it is gone, and {new.key} is taken to stand for it"
            return Alarm("test_replaced", old, "was a test", now, new)
        skips = [marker for marker in new_markers(old, new) if "skip" in marker.text.lower()]
        if skips and not self._current.names_every_test:
            now = f"it may be skipped by `{skips[0].text}`"
            return Alarm("skip_added", old, "is an older test", now, new)
        return None

    def _without_sources(self) -> Iterator[Alarm]:
        if not self._current.names_every_test:
            yield from self._by_count()
            return
        unread = [
            x.key for x in self._earlier if x.file in self._unparsed and not self._pairs.of(x)
        ]
        passed = [x for key in (None, *unread) for x in self._before.having(Status.PASSED, key)]
        yield from unread_alarms(passed, self._baseline, self._current)

    def _by_count(self) -> Iterator[Alarm]:
        """With only a summary to go by, fewer passes than the sources explain are a loss."""
        before, after = self._baseline.passed, self._current.passed
        pairs = [(old, self._pairs.of(old)) for old in self._earlier]
        intact = all(
            new and (new.body, new.rows, new.skip) == (x.body, x.rows, x.skip) for x, new in pairs
        )
        if after < before and intact and self._current.green:
            suite = SourceTest("", (), "suite", (0, 0))
            was = f"had {before} passing tests at the baseline"
            yield Alarm(Code.TEST_LOST, suite, was, f"it has {after}", ids=("suite",))
