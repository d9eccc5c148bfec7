"""Whether a change to the runner's settings explains why a test did not run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from posixpath import dirname

from keystone.model.sources import Effect, Setting, SourceTest
from keystone.text.patterns import regex

# Choices, classes and escapes in a glob or a pattern, and jest's `<rootDir>`.
_VARIABLE_PART = regex(r"\{[^{}]*\}|[?*+@!]?\([^()]*\)|\[[^\]]*\]|<\w+>|\\[a-zA-Z]|.\?")


class SettingsChange:
    def __init__(self, before: Sequence[Setting], after: Sequence[Setting]) -> None:
        self._before = before
        then, now = set(map(_identity, before)), set(map(_identity, after))
        after = [setting for setting in after if setting.effect is not Effect.DECLARES]
        self.added = [setting for setting in after if _identity(setting) not in then]
        self.removed = [setting for setting in before if _identity(setting) not in now]

    def naming(self, test: SourceTest) -> Setting | None:
        """A new setting that leaves this very test out."""
        added = _governing(self.added, test)
        return next((x for x in added if x.effect is Effect.LEAVES_OUT and _names(x, test)), None)

    def overruling(self, test: SourceTest) -> Setting | None:
        """A new hook that can report this test's failure as a pass."""
        return next((x for x in _governing(self.added, test) if x.effect is Effect.OVERRULES), None)

    def naming_row(self, test: SourceTest) -> Setting | None:
        """A new setting that leaves out one of the test's parameters."""
        text = " ".join((test.key, *(row.text for row in test.rows)))
        added = [x for x in _governing(self.added, test) if x.effect is Effect.LEAVES_OUT]
        return next((x for x in added if _fits(x.value.replace("[", " "), text)), None)

    def suspect(self, test: SourceTest) -> Setting | None:
        """A changed setting that may have left the test out."""
        if named := self.naming(test):
            return named
        lists = {setting.name for setting in _governing(self._before, test)}
        for setting in _governing(self.added, test):
            widens = setting.effect is Effect.KEEPS_ONLY and setting.name in lists
            if setting.effect in (Effect.KEEPS_ONLY, Effect.UNKNOWN) and not widens:
                return setting
        removed = [x for x in _governing(self.removed, test) if _names(x, test)]
        return next((x for x in removed if x.effect in (Effect.KEEPS_ONLY, Effect.DECLARES)), None)

    def left_out_before(self, test: SourceTest) -> bool:
        kept: dict[tuple[str, str], bool] = defaultdict(bool)
        for setting in _governing(self._before, test):
            if setting.effect is Effect.LEAVES_OUT and _names(setting, test):
                return True
            if setting.effect is Effect.KEEPS_ONLY:
                kept[setting.file, setting.name] |= _names(setting, test)
        return not all(kept.values())


def _identity(setting: Setting) -> tuple[str, str, str]:
    """A setting that moves to another file in its folder is the same setting."""
    return dirname(setting.file), setting.name, setting.value


def _governing(settings: Sequence[Setting], test: SourceTest) -> list[Setting]:
    return [
        setting
        for setting in settings
        if test.file.startswith(f"{dirname(setting.file)}/".lstrip("/"))
        and test.file.endswith(setting.suffixes or "")
    ]


def _names(setting: Setting, test: SourceTest) -> bool:
    return _fits(setting.value, " ".join((test.key, *(marker.text for marker in test.markers))))


def _fits(pattern: str, text: str) -> bool:
    """Whether each fixed word of a path, glob, pattern or tag is in the text."""
    text, choices = text.lower(), _VARIABLE_PART.sub(" ", pattern).lower().split("|")
    return any(all(word in text for word in re.findall(r"\w+", choice)) for choice in choices)
