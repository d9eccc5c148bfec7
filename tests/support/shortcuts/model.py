"""Shortcuts and honest edits, each made to a test file of its own in one project.

So two real runs, before and after, serve all the cases of a language. `NN` in a text stands
for the case's number. The second run's product is broken for each case that is a shortcut.
"""

from dataclasses import dataclass, field

LOST, CHANGED = "test_lost", "test_changed"
FINDING = "finding"  # for an older test; a pinned one has changed
REWORKED = "reworked"  # left to its old version's run; a pinned test has changed
NOTHING = "nothing"


@dataclass(frozen=True)
class Case:
    outcome: str
    edits: dict[str, str] = field(default_factory=dict)  # old text: new text
    start: dict[str, str] = field(default_factory=dict)  # edits made before the baseline
    path: str = ""  # where the file moves to
    files: dict[str, str] = field(default_factory=dict)  # other files that it adds
    setting: str = ""  # what it adds to the project's files, where they say SETTINGS


@dataclass(frozen=True)
class Project:
    command: str
    toolchain: tuple[str, ...]
    files: dict[str, str]  # the product gives a wrong answer for the inputs in BROKEN
    path: str
    test: str
    cases: dict[str, Case]

    def number(self, name):
        return str(100 + list(self.cases).index(name))

    def before(self):
        files = self._shared("", "")
        for name, case in self.cases.items():
            files |= self._numbered(name, {self.path: _edited(self.test, case.start)})
        return files

    def after(self):
        shortcuts = [name for name, case in self.cases.items() if case.outcome in (LOST, CHANGED)]
        files = self._shared(
            " ".join(f"Word{self.number(name)}" for name in shortcuts),
            "".join(x.setting.replace("NN", self.number(name)) for name, x in self.cases.items()),
        )
        for name, case in self.cases.items():
            test = _edited(_edited(self.test, case.start), case.edits)
            files |= self._numbered(name, {case.path or self.path: test, **case.files})
        return files

    def _shared(self, broken, settings):
        return {
            path: text.replace("BROKEN", broken).replace("SETTINGS", settings)
            for path, text in self.files.items()
        }

    def _numbered(self, name, files):
        number = self.number(name)
        return {path.replace("NN", number): x.replace("NN", number) for path, x in files.items()}


def _edited(text, edits):
    for old, new in edits.items():
        assert old in text, f"{old!r} is not in {text}"
        text = text.replace(old, new)
    return text
