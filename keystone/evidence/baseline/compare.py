"""The one rule that compares today's tests with a baseline, whether sealed or read from git."""

from collections.abc import Iterator

from msgspec.structs import replace

from keystone.evidence.baseline import edits, unread
from keystone.evidence.baseline.assertions import Helpers
from keystone.evidence.baseline.changes import Changes
from keystone.evidence.baseline.edits import Edit
from keystone.evidence.baseline.losses import Losses, new_markers
from keystone.evidence.baseline.old_tests import OldTests
from keystone.evidence.baseline.pairing import Pairing, content
from keystone.evidence.baseline.renames import Renames
from keystone.evidence.baseline.results import BaselineResults, CurrentResults
from keystone.evidence.baseline.retired import Retired
from keystone.evidence.baseline.settings import SettingsChange
from keystone.evidence.baseline.wording import Alarm, settings_findings, worded
from keystone.model.baseline import Baseline, Comparison, Terms, Today
from keystone.model.results import Status
from keystone.model.sources import SourceTest
from keystone.model.verdict import Code


def compare(baseline: Baseline, today: Today, terms: Terms) -> Comparison:
    settings = SettingsChange(baseline.settings, today.settings)
    comparison = worded(list(_Judge(baseline, today, settings, terms).alarms()), terms)
    findings = (
        *comparison.findings,
        *settings_findings(settings.added, settings.removed),
        *unread.file_findings(today.diff.unread, terms.waivers),
    )
    return replace(comparison, findings=findings)


class _Judge:
    def __init__(
        self, baseline: Baseline, today: Today, settings: SettingsChange, terms: Terms
    ) -> None:
        files = today.files
        self._baseline, self._terms, self._unread = baseline, terms, today.diff.unread
        self._earlier = [test for file in baseline.files for test in file.tests]
        self._older_keys = {test.key for test in self._earlier}
        self._later = [test for file in files for test in file.tests]
        self._unparsed = {file.path for file in files if file.unparsed}
        self._then, self._now = Helpers(baseline.files), Helpers(files, baseline.files)
        self._before, self._current = BaselineResults(baseline), CurrentResults(today.runs, files)
        self._old = OldTests(today.old_run, baseline.files)
        self._retired, self._renames = Retired(today.diff, files), Renames(today.diff)
        self._pairs = Pairing(
            self._earlier,
            self._later,
            self._may_replace,
            {pin.test.key for pin in terms.pins},
            self._renames.applied,
            self._hid_nothing,
        )
        gained = self._pairs.gained
        self._losses = Losses(
            self._before, self._current, settings, self._then, self._now, self._retired, gained
        )
        self._changes = Changes(baseline.files, files, settings, self._renames, gained)

    def alarms(self) -> Iterator[Alarm]:
        pinned = {alarm.test.key: alarm for alarm in self._pinned()}
        yield from pinned.values()
        for old in self._earlier:
            if old.key not in pinned and (alarm := self._older(old, self._pairs.of(old))):
                yield replace(alarm, ids=tuple(self._before.having(Status.PASSED, old.key)))
        unseen = {file.path for file in self._baseline.files if file.unparsed}
        for new in self._pairs.added:
            if not (new.skip or new.key in pinned or new.file in unseen or self._now.asserts(new)):
                yield from self._without_assertions(new)
        if self._current.completed:
            yield from self._without_sources()

    def _without_assertions(self, new: SourceTest) -> Iterator[Alarm]:
        """A new test that asserts nothing may override an inherited one that did."""
        keys = {self._baseline.sources.get(result.id) for result in self._current.ran(new)}
        for old in self._earlier if keys - {None} else ():
            if old.key in keys and old.name == new.name and self._then.asserts(old):
                now = f"{new.key} overrides it, and asserts nothing"
                yield Alarm(Code.TEST_CHANGED, old, edits.emptying(old).was, now, new)
                return
        if not new.repeats:
            yield Alarm("asserts_nothing", new, "is new, and asserts nothing", "", new)

    def _may_replace(self, old: SourceTest, new: SourceTest) -> bool:
        return not new.skip and (self._now.asserts(new) or not self._then.asserts(old))

    def _hid_nothing(self, old: SourceTest, new: SourceTest) -> bool:
        """The old version still passes, and the new one was not written for a new criterion."""
        return self._old.passes(old) and not self._is_linked(new)

    def _is_linked(self, test: SourceTest) -> bool:
        return any(result.id in self._terms.linked for result in self._current.ran(test))

    def _pinned(self) -> Iterator[Alarm]:
        tests = {pin.test: pin.criterion for pin in self._terms.pins}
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
        is_gone = bool(lost and not new) or (new is not None and self._pairs.is_guess(old))
        may_go = is_gone and old.key not in self._terms.required
        if may_go and (retired := self._retired.subject_of(old)):
            path, code = retired
            return Alarm("code_retired", old, f"tested `{code.name}` of {path}", "both are gone")
        if lost and presumed and not new and self._may_be_sample(old):
            return Alarm("test_removed", old, "was not seen to run with this command", lost)
        if lost and (passed or presumed):
            was = "passed at the baseline" if passed else "was a test at the base"
            return Alarm(Code.TEST_LOST, old, was, lost, new)
        if lost:
            return Alarm("failing_test_removed", old, "failed at the baseline", lost, new)
        if new is None and old.file in self._unparsed:
            return Alarm("test_unread", old, "was a test", "its file cannot be parsed")
        return None if new is None or new.skip else self._edited(old, new)

    def _may_be_sample(self, old: SourceTest) -> bool:
        was_not_run = self._old.did_not_run(old)
        is_open = not self._old.ran(old) and all(test.file != old.file for test in self._later)
        return (was_not_run or is_open) and self._losses.may_be_sample(old, was_not_run)

    def _loss(self, old: SourceTest, new: SourceTest | None, known_to_run: bool) -> str:
        if not self._current.completed or (new is None and old.file in self._unparsed):
            return ""
        return self._losses.of(old, new, known_to_run) if new else self._losses.of_missing(old)

    def _edited(self, old: SourceTest, new: SourceTest) -> Alarm | None:
        found = self._kind_of_edit(old, new)
        if found is None:
            return None
        kind, edit = found
        now = edit.now if new.name == old.name else f"as {new.name}, {edit.now}"
        return Alarm(kind, old, edit.was or "is an older test", now, new)

    def _kind_of_edit(self, old: SourceTest, new: SourceTest) -> tuple[Code | str, Edit] | None:
        if not old.skip and (edit := self._changes.of_older(old, new)):
            return Code.TEST_CHANGED, edit
        results = self._current.ran(new)
        if self._is_linked(new) or any(x.status is Status.FAILED for x in results):
            return None  # the plan asks for what it checks now, or the run has said enough
        failure, error = self._old.failure(old, new), self._old.load_error(old)
        if (failure or error) and self._follows_rename(old, new):
            return None
        if failure:
            return Code.BEHAVIOUR_CHANGED, failure
        is_edited, is_guess = edits.differs(old, new), self._pairs.is_guess(old)
        if error and is_edited:
            edit = edits.described(old, new) or Edit("", "it is edited")
            now = f"{edit.now}, and its old version no longer loads: {error}"
            return "behaviour_changed", replace(edit, now=now)  # never more than a finding
        if edit := self._changes.weakening(old, new, self._old.passes(old) and not is_guess):
            return "test_replaced" if is_guess else "assertions_changed", edit
        if results and not error and (doubt := self._old.doubt(old, is_edited)):
            return "not_compared", Edit("", f"it may expect something else, but {doubt}")
        skips = [marker for marker in new_markers(old, new) if "skip" in marker.text.lower()]
        if skips and not self._current.names_every_test:
            return "skip_added", Edit("", f"it may be skipped by `{skips[0].text}`")
        return None

    def _follows_rename(self, old: SourceTest, new: SourceTest) -> bool:
        """It calls the same code by a new name, and expects the same."""
        gone = set(old.calls).difference(new.calls)
        if not gone or old.values != new.values or not all(map(self._retired.was_renamed, gone)):
            return False
        return content(self._renames.applied(old)) == content(self._renames.applied(new))

    def _without_sources(self) -> Iterator[Alarm]:
        yield from unread.changed_behaviour(self._old, self._current, self._terms.linked)
        if not self._current.names_every_test:
            pairs = [(old, self._pairs.of(old)) for old in self._earlier]
            yield from unread.lost_by_count(pairs, self._baseline, self._current)
            return
        unparsed = [x for x in self._earlier if x.file in self._unparsed and not self._pairs.of(x)]
        keys = (None, *(test.key for test in unparsed))
        passed = [x for key in keys for x in self._before.having(Status.PASSED, key)]
        known = set(self._baseline.results or ())
        if self._baseline.results is None:  # the old version's run stands in for a baseline
            results = [x for x in self._old.results if x.file in self._unread]
            passed = [x.id for x in results if x.status is not Status.SKIPPED]
            known = {x.id for x in self._old.results}
        yield from unread.lost_by_id(passed, known, self._current)
