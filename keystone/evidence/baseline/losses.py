"""Why an earlier test no longer does its work. Each answer is a phrase, or empty if it does."""

import re
from posixpath import basename, dirname, splitext

from msgspec import Struct

from keystone.ecosystems.registry import language_of, pattern
from keystone.evidence.baseline.assertions import Helpers
from keystone.evidence.baseline.results import BaselineResults, CurrentResults
from keystone.evidence.baseline.retired import Retired
from keystone.evidence.baseline.settings import SettingsChange
from keystone.model.results import Status
from keystone.model.sources import Snippet, SourceTest
from keystone.text.clean import counted, listed
from keystone.text.patterns import regex

_OTHER_SUITE = regex(
    "e2e|end.to.end|integration|acceptance|bench|example|fixture|smoke|"
    + pattern(lambda each: each.test_code.slow_tests if each.test_code else "")
)
_SAMPLES = regex(r"(^|/)_*(fixtures?|samples?|examples?|data|resources|templates?)_*/")
_CONDITION = regex(r"^(if|unless|class) |build|cfg|__test__|importorskip")
_SKIP = regex("skip|xfail", re.IGNORECASE)
_QUOTED = regex(r"""(["'])(.+?)\1""")


class Losses(Struct, frozen=True):
    before: BaselineResults
    current: CurrentResults
    settings: SettingsChange
    then: Helpers
    now: Helpers
    retired: Retired
    gained: set[str]  # the features that new and edited tests have gained

    def of_missing(self, old: SourceTest) -> str:
        if (old.file, old.name) in self.current.unexplained:
            return ""  # it still runs, made by a macro or a factory
        return "it is deleted, or no longer a test"

    def may_be_sample(self, old: SourceTest, was_not_run: bool) -> bool:
        """Whether a missing test may only have looked like one: data for tests, or a helper."""
        if old.file in self.current.files or self.settings.suspect(old):
            return False
        if _SAMPLES.search(old.file):
            return dirname(old.file) not in self.current.folders
        language = language_of(old.file)
        if language and not (old.groups or re.search(language.loose_tests, basename(old.file))):
            return True
        return was_not_run and self.settings.left_out_before(old)

    def of(self, old: SourceTest, new: SourceTest, known_to_run: bool) -> str:
        if _is_inverted(old, new):
            return f"it is expected to fail, by `{new.inverted}`"
        if self.current.ran(new):
            return self._lost_cases(old, new)
        passed = self.before.having(Status.PASSED, old.key)
        if passed and all(map(self.current.has_run, passed)) and not new.skip:
            return ""  # its results now fit another test's title as well
        if new.skip:
            return f"it is switched off by `{new.skip}`"
        if not self.current.reported(new) and not self.current.names_every_test:
            setting = self.settings.naming(new)
            return f"it is left out by {setting.shown}" if setting else self._lost_rows(old, new)
        # A failing command may have stopped before it reached a later file.
        reached = self.current.green or new.file in self.current.files
        cause = self._cause(old, new, known_to_run)
        if cause is None and not (known_to_run and reached):
            return ""
        skipped = self.current.reported(new)
        said = skipped[0].message if skipped else ""
        cause = cause or (f"saying `{said}`" if said else "")
        return f"it {'is skipped' if skipped else 'is not selected'}{cause and ', '}{cause}"

    def _cause(self, old: SourceTest, new: SourceTest, known_to_run: bool) -> str | None:
        """What in the change may have stopped it. None when it may never have run."""
        skipped = bool(self.current.reported(new))
        if not skipped and not known_to_run and self._is_outside_suite(old):
            return None
        if not known_to_run and self._was_off(old, new):
            return None
        if markers := new_markers(old, new):
            return f"after `{markers[0].text}` was added"
        if old.rows and not new.rows and new.body == old.body:
            return "since it has no cases left"
        if skipped and not old.markers and not old.wrappers and new.wrappers:
            return f"after `{new.wrappers[0].text}` was added"
        helpers = self.now.skipping(new) - self.then.skipping(old)
        helpers |= {x for x in new.calls if skipped and x not in old.calls and _SKIP.search(x)}
        if helpers:
            return f"through `{min(helpers)}`"
        has_excuse = (
            bool(old.markers or self.then.skipping(old)) if skipped else _is_conditional(old)
        )
        if setting := self.settings.naming(new) if has_excuse else self.settings.suspect(new):
            return f"after a change to {setting.shown}"
        moved = new.file != old.file or (new.key != old.key and new.file in self.current.files)
        is_tagged_out = bool(old.markers) and new.file in self.current.files
        has_excuse |= is_tagged_out and new.groups == old.groups
        return f"as {new.key}" if moved and not skipped and not has_excuse else None

    def _was_off(self, old: SourceTest, new: SourceTest) -> bool:
        """Whether a marker that it had already is what keeps it from running here."""
        kept = [marker for marker in new.markers if marker in old.markers]
        skips = [x for x in self.current.reported(new) if x.status is Status.SKIPPED]
        reasons = {result.message.removeprefix("Skipped: ") for result in skips}
        quoted = {text for marker in kept for _, text in _QUOTED.findall(marker.text)}
        added = {text for x in new_markers(old, new) for _, text in _QUOTED.findall(x.text)}
        if reasons and reasons <= quoted - added:
            return True
        # Another test that the change did not touch is off under the same marker.
        return any(
            other is not new and not other.skip and self.before.has_as_is(other)
            for marker in kept
            for other in self.current.markers_without_runs.get(marker, ())
            if other.file != new.file or new.file in self.current.files
        )

    def _is_outside_suite(self, old: SourceTest) -> bool:
        """Whether the test belongs to a suite that this command was never meant to run."""
        if self.settings.left_out_before(old):
            return True
        if self.current.suffixes and splitext(old.file)[1] not in self.current.suffixes:
            return dirname(old.file) not in self.current.folders
        unvisited = dirname(old.file) not in self.current.folders
        return unvisited and _OTHER_SUITE.search(old.file) is not None

    def _lost_cases(self, old: SourceTest, new: SourceTest) -> str:
        passed = self.before.having(Status.PASSED, old.key)
        ran = self.current.ran(new)
        gone = [result_id for result_id in passed if not self.current.has_run(result_id)]
        if skipped := [result_id for result_id in gone if result_id in self.current.by_id]:
            return f"it skips {listed(skipped)}"
        if gone and len(ran) < len(passed) and not self._cases_moved(old, new):
            return self._lost_rows(old, new) or f"it no longer runs {listed(gone)}"
        lost = self._lost_rows(old, new) if new.rows or len(ran) < len(old.rows) else ""
        return lost or ("" if passed else self._cases_off(old, new))

    def _cases_off(self, old: SourceTest, new: SourceTest) -> str:
        """With no earlier results, only the change can show that a case used to run."""
        ran, reported = len(self.current.ran(new)), len(self.current.reported(new))
        markers = new_markers(old, new)
        if (
            ran < reported
            and markers
            and len(new.rows) <= len(old.rows)
            and not self._was_off(old, new)
        ):
            return f"some of its cases are skipped, after `{markers[0].text}` was added"
        setting = self.settings.naming_row(new) if reported < len(new.rows) else None
        return f"some of its cases are left out by {setting.shown}" if setting else ""

    def _lost_rows(self, old: SourceTest, new: SourceTest) -> str:
        if len(new.rows) >= len(old.rows) or self._cases_moved(old, new):
            return ""
        if not new.rows and new.body != old.body and not self.current.reported(new):
            return ""  # its table is computed now, and no result tells us its length
        gone = [f"`{row.text}`" for row in old.rows if row not in new.rows]
        fewer = counted(len(old.rows) - len(new.rows), "case")
        return f"it has {fewer} fewer, without {listed(gone, 2)}" if gone else ""

    def _cases_moved(self, old: SourceTest, new: SourceTest) -> bool:
        """Or were doubles, or went with their code."""
        gone = [row for row in old.rows if row not in new.rows]
        retired = (self.retired.named_in(row.text, old.file) for row in gone)
        if len(new.rows) < len(old.rows) and all(retired):
            return True
        rows = {f"row {row.digest}" for row in gone}
        values = {f"value {x}" for x in set(old.values).difference(new.values, new.helper_values)}
        if rows and rows <= self.gained:
            return True
        return values <= self.gained and (bool(values) or new.body != old.body)


def new_markers(old: SourceTest, new: SourceTest) -> list[Snippet]:
    return [marker for marker in new.markers if marker not in old.markers]


def _is_conditional(test: SourceTest) -> bool:
    return any(_CONDITION.search(marker.text) for marker in test.markers)


def _is_inverted(old: SourceTest, new: SourceTest) -> bool:
    """With its assertions gone, it is more likely a new way to expect the same error."""
    if not new.inverted or old.inverted:
        return False
    return not old.assertions or not set(old.assertions).isdisjoint(new.assertions)
