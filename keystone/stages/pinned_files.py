"""Pins for evidence that is no readable test: a `run:` line's script, or a test in any language."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from posixpath import basename, splitext

from keystone.ecosystems.commands.expand import everything_started, expand, steps_of
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.registry import is_test_file, language_of
from keystone.ecosystems.sources.read import parse_tests
from keystone.evidence.linking import Past, TestLink
from keystone.evidence.rollback import is_in_test_folder
from keystone.model.baseline import Comparison
from keystone.model.block import PinnedFile
from keystone.model.plans import Criterion, Link, LinkKind, Waiver
from keystone.model.verdict import Code, Finding, Reason
from keystone.text.clean import listed
from keystone.text.digest import digest
from keystone.text.patterns import regex
from keystone.vcs.files import project_files

_NAMED_AS_A_TEST = regex(r"(?:^|[._-])(?:tests?|spec|check|smoke|verify|e2e)[._-]", re.I)
_WORD = regex(r"[\w./+-]+")
_PROSE = (".md", ".txt", ".rst")
_FIX = (
    "Restore it. If the change is right, run `keystone test-first` again, which records a waiver."
)


def pin_files(
    root: Path, criteria: Sequence[Criterion], links: Mapping[str, Sequence[TestLink]], past: Past
) -> tuple[PinnedFile, ...]:
    files, written = set(project_files(root)), past.changed or ()
    older = {test.body for test in past.baseline_tests}  # the baseline holds these already
    pins = []
    for criterion in criteria:
        commands = [link.target for link in criterion.links if link.kind is LinkKind.RUN]
        held = [
            (path, command)
            for command in commands
            for path in _named_by(root, command, files)
            if _is_test(path) or (path in written and _may_be_a_check(root, path))
        ]
        unread = _unread(root, links[criterion.id], files, files.intersection(written))
        for path, command in dict.fromkeys((*held, *((path, "") for path in unread))):
            parts = tuple(part for part in _parts(root, path) if part not in older)
            pins.append(PinnedFile(criterion.id, path, parts, command))
        pins += [PinnedFile(criterion.id, f"`{x}`", _recipe(root, x), x) for x in commands]
    return tuple(pin for pin in pins if pin.parts)


def edited_pins(
    root: Path, pins: Sequence[PinnedFile], criteria: Sequence[Criterion]
) -> list[PinnedFile]:
    """A pin lapses with the criterion, or with the `run:` line, that it was for."""
    links = {each.id: each.links for each in criteria}
    return [
        pin
        for pin in pins
        if pin.criterion in links
        and (not pin.command or Link(LinkKind.RUN, pin.command) in links[pin.criterion])
        and not {*pin.parts}
        <= {*(_recipe(root, pin.command) if pin.is_recipe else _parts(root, pin.path))}
    ]


def compare_files(
    root: Path, pins: Sequence[PinnedFile], criteria: Sequence[Criterion], waivers: Sequence[Waiver]
) -> Comparison:
    """Where a file may hold other tests or the product too, a person has to judge the edit."""
    waived = {waiver.test for waiver in waivers}
    edited = [pin for pin in edited_pins(root, pins, criteria) if pin.path not in waived]
    called = (pin.path for pin in edited if pin.command and not pin.is_recipe)
    scripts = tuple(dict.fromkeys(filter(_is_test, called)))
    detail = f"{listed(scripts)}, which a `run:` line calls, has changed since test-first"
    defect = "it holds the evidence for {}, and has changed since test-first"
    return Comparison(
        (Reason(Code.TEST_CHANGED, detail, _FIX, scripts),) if scripts else (),
        tuple(
            Finding("pinned_file_changed", defect.format(pin.criterion), pin.path)
            for pin in edited
            if pin.path not in scripts
        ),
    )


def _named_by(root: Path, command: str, files: Collection[str]) -> Iterator[str]:
    """The files that the command names, or any task or script that it starts."""
    by_stem = {splitext(path)[0]: path for path in files if language_of(path)}
    for step in everything_started(command, Folder(root, root)):
        for word in (*step.simple.words, *_WORD.findall(step.simple.text)):
            if (path := step.folder.shown(word)) in files:
                yield path
            elif "." in word and (module := step.folder.shown(word.replace(".", "/"))) in by_stem:
                yield by_stem[module]


def _recipe(root: Path, command: str) -> tuple[str, ...]:
    """A digest of what the Make targets and package scripts in a command stand for, if any."""
    folder = Folder(root, root)
    steps = expand(command, folder)
    words = (word for step in steps for word in step.simple.text.split())
    return () if steps == tuple(steps_of(command, folder)) else (digest(*words),)


def _may_be_a_check(root: Path, path: str) -> bool:
    """Of the files written with the tests, code may as well be the product's first stub."""
    is_named_so = _NAMED_AS_A_TEST.search(basename(path))
    return bool(not language_of(path) or is_named_so or b"assert" in (root / path).read_bytes())


def _is_test(path: str) -> bool:
    is_named_so = not language_of(path) and bool(_NAMED_AS_A_TEST.search(basename(path)))
    return is_test_file(path) or is_in_test_folder(path) or is_named_so


def _unread(
    root: Path, links: Sequence[TestLink], files: Collection[str], written: Collection[str]
) -> Iterator[str]:
    """The files of linked tests that ran with no source that we know. Not a doctest's module."""
    for test in (test for link in links if not link.sources for test in link.results):
        if test.file and test.file in files:
            found = [test.file]
        else:
            name, code = test.name.encode(), (x for x in sorted(written) if not x.endswith(_PROSE))
            found = [path for path in code if name in (root / path).read_bytes()]
        yield from (path for path in found if not language_of(path) or is_test_file(path))


def _parts(root: Path, path: str) -> list[str]:
    """A digest of each test in the file, or else one of its words."""
    try:
        data = (root / path).read_bytes()
    except OSError:
        return []
    tests = parse_tests(path, data, None).tests if language_of(path) else ()
    return [test.body for test in tests] or [digest(*data.split())]
