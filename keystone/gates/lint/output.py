"""Reading a linter's output as it prints it, so that a wrapper in front of it does no harm."""

import re
from collections.abc import Callable, Iterator

from keystone.ecosystems.registry import pattern
from keystone.model.gates import Problem
from keystone.text.clean import one_line, strip_ansi
from keystone.text.patterns import regex

MAX_LINE = 1000  # characters read of each line of output

# Gives the project's name for a printed path, or None when there is no such file.
Locate = Callable[[str], str | None]

# What a workspace's task runner puts before each line of a package's script.
_PACKAGE_PREFIX = regex(r"^\S+[ :]lint[\w:-]*: ")
_EXCERPT = regex(r"\s*\d* *[|│]")
_PLACED = (
    regex(r"::(?:error|warning) .*?\bfile=(?P<path>[^,]+),line=(?P<line>\d+).*?::(?P<text>.+)"),
    regex(r"(?P<path>.+?):\[?(?P<line>\d+)(?:[:,-]\d+){0,3}\]?(?::\s*|\s+)(?P<text>[^\d\s].*)"),
    regex(r"(?P<path>.+?)\((?P<line>\d+),\d+\): (?P<text>.+)"),
    regex(r"(?P<path>.+?): line (?P<line>\d+), col \d+, (?P<text>.+)"),
)
# The message stands on the line above.
_POINTER = regex(r"\s*(?:--> |[╭,][─-]\[)(?P<path>.+?):(?:cell \d+:)?(?P<line>\d+):\d+\]?")
# The file stands on a line of its own further up.
_ROW = regex(r"\s+(?P<line>\d+):\d+\s+(?P<text>.+)")
_UNFORMATTED = regex(
    r"(?:[Ww]ould reformat:? |\[warn\] |Diff in |--- |ERROR: )(?P<path>.+?)"
    r"(?::\d+:| at line \d+:|\t.*| Imports are incorrectly .*)?"
)
_ASIDE = regex(r"(?:note|help|info):|in [`']")
_WARNING = regex(r"warn(?:ing)?\b|⚠", re.I)
_CRASH = regex(
    rf"^(?:Segmentation fault|{pattern(lambda each: each.linting.crashes)})",
    re.M,
)


def has_crashed(output: str) -> bool:
    return _CRASH.search(strip_ansi(output)) is not None


def read_problems(output: str, locate: Locate) -> Iterator[Problem]:
    above, file = "", None
    for raw in strip_ansi(output).splitlines():
        line = _PACKAGE_PREFIX.sub("", raw[:MAX_LINE].rstrip())
        if not line or _EXCERPT.match(line):
            continue
        if found := _POINTER.fullmatch(line):
            yield from _problem(locate(found["path"]), found["line"], above)
        elif file and (found := _ROW.fullmatch(line)):
            yield from _problem(file, found["line"], found["text"])
        elif (found := _UNFORMATTED.fullmatch(line)) and (path := locate(found["path"])):
            yield Problem(path, None, "is not formatted")
        elif found := next(filter(None, (form.fullmatch(line) for form in _PLACED)), None):
            yield from _problem(_after_label(found["path"], locate), found["line"], found["text"])
        elif not line[0].isspace():
            file = locate(line.removesuffix(":"))
        above = line


def _after_label(text: str, locate: Locate) -> str | None:
    """A path may hold spaces, and may follow a label such as `vet:` or `[ERROR]`."""
    words = text.strip().split(" ")
    return next(filter(None, (locate(" ".join(words[at:])) for at in range(len(words))[:4])), None)


def _problem(file: str | None, line: str, text: str) -> Iterator[Problem]:
    message = one_line(text)
    if file and message and not _ASIDE.match(message):
        yield Problem(file, int(line), message, is_warning=bool(_WARNING.match(message)))
