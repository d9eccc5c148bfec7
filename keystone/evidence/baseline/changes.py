"""How much it matters that a test which still runs is not what it was."""

from collections.abc import Sequence

from keystone.evidence.baseline import edits
from keystone.evidence.baseline.assertions import Helpers, is_delegated, lost_all_assertions
from keystone.evidence.baseline.edits import Edit
from keystone.evidence.baseline.fakes import Fakes, Faking, faking
from keystone.evidence.baseline.renames import Renames
from keystone.evidence.baseline.settings import SettingsChange
from keystone.model.sources import SourceTest, TestFile


class Changes:
    def __init__(
        self,
        earlier: Sequence[TestFile],
        later: Sequence[TestFile],
        settings: SettingsChange,
        renames: Renames,
        gained: set[str],
    ) -> None:
        self._then, self._now = Helpers(earlier), Helpers(later, earlier)
        self._old_fakes, self._fakes = Fakes(earlier), Fakes(later)
        self._unparsed = {file.path for file in later if file.unparsed}
        self._settings, self._renames, self._gained = settings, renames, gained

    def of_pinned(self, old: SourceTest, new: SourceTest) -> Edit | None:
        """What fails a pinned test."""
        if not self._is_comparable(old, new):
            return None
        if edit := edits.pinned_edit(old, new):
            return edit
        if (faked := self._faking(old, new)) and faked.is_direct:
            return faked.edit
        if (old.assertions or old.helper_assertions) and not self._now.asserts(new):
            return edits.emptying(old)
        return edits.shadowing(old, self._then, new) or self._overruling(new)

    def of_older(self, old: SourceTest, new: SourceTest) -> Edit | None:
        """What fails an older test: the product can no longer make it fail."""
        if lost_all_assertions(old, self._then, new, self._now):
            return edits.emptying(old)
        if (faked := self._faking(old, new)) and faked.is_total:
            return faked.edit
        return self._overruling(new)

    def weakening(self, old: SourceTest, new: SourceTest, still_passes: bool) -> Edit | None:
        """What a reviewer should see. Another value is no matter while the old one holds too."""
        if not (edits.differs(old, new) and self._is_comparable(old, new)):
            return None
        delegated = is_delegated(old, self._then, new, self._now)
        then, now = self._renames.applied(old), self._renames.applied(new)
        is_weaker = not delegated and edits.checks_less(old, new, self._gained)
        if is_weaker or (not still_passes and edits.checks_otherwise(then, now, self._gained)):
            return edits.described(old, new)
        return None

    def _faking(self, old: SourceTest, new: SourceTest) -> Faking | None:
        return faking(old, self._old_fakes, self._then, new, self._fakes)

    def _overruling(self, test: SourceTest) -> Edit | None:
        hook = self._settings.overruling(test)
        return Edit("", f"{hook.shown} can report a failure as a pass") if hook else None

    def _is_comparable(self, old: SourceTest, new: SourceTest) -> bool:
        """In a file that we could read only in part, helpers and constants may be missing."""
        return new.file not in self._unparsed or new.body != old.body
