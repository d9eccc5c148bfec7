"""Finding criterion ids in a test's names and comments, as whole words in any case."""

import re
from collections.abc import Iterable

from keystone.text.patterns import regex
from keystone.text.words import WORD, words_of

_JOINERS = {"", "-", "_", ".", " ", "#", " #", ": "}
_DIGIT_AFTER_DOT = regex(r"\.\d")
# Numbers are everywhere in tests, so an id that is only a number needs a word to announce it.
_ANNOUNCERS = {"ac", "req", "requirement", "requirements", "criterion", "criteria"}

Key = tuple[str, ...]


class IdFinder:
    """Looks words up, so that its cost does not grow with the number of criteria."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids: dict[Key, tuple[str, int]] = {}
        for name in ids:
            words = WORD.findall(name)
            self._ids.setdefault(_key(words), (name, len(words)))
            self._ids.setdefault(_key(WORD.findall(name.lower())), (name, len(words)))  # `dod1`
        self._longest = max((size for _, size in self._ids.values()), default=0)
        self._starts = {key[0] for key in self._ids if key} | _ANNOUNCERS

    def ids_in(self, labels: str) -> set[str]:
        return {name for line in labels.split("\n") for name in self._in_line(line)}

    def _in_line(self, line: str) -> Iterable[str]:
        words = list(WORD.finditer(line))
        at = 0
        while at < len(words):
            size = 1
            if _key([words[at][0]])[0] in self._starts:
                name, size = self._starting_at(line, words, at)
                if name:
                    yield name
            at += size

    def _starting_at(self, line: str, words: list[re.Match[str]], at: int) -> tuple[str, int]:
        """The longest id, since `US-1.2` is not `US-1`; and how many words it takes."""
        for size in range(min(self._longest, len(words) - at), 0, -1):
            run = words[at : at + size]
            gaps = (line[a.end() : b.start()] for a, b in zip(run, run[1:], strict=False))  # noqa: RUF007
            if not _JOINERS.issuperset(gaps) or _DIGIT_AFTER_DOT.match(line, run[-1].end()):
                continue
            key = _key(word[0] for word in run)
            before = words[at - 1][0].lower() if at else ""
            if key[0] in _ANNOUNCERS and key not in self._ids and key[1:] in self._ids:
                key, before = key[1:], key[0]  # written as one word: `AC3`
            name, most = self._ids.get(key, ("", 0))
            if size <= most and (not key[0].isdigit() or _is_meant(line, run, before)):
                return name, size
        return "", 1


def _key(words: Iterable[str]) -> Key:
    return tuple(part for word in words for part in words_of(word.lower()))


def _is_meant(line: str, run: list[re.Match[str]], before: str) -> bool:
    """Whether a bare number stands for a criterion."""
    start, end = run[0].start(), run[-1].end()
    if re.search(r"\d\.$", line[max(start - 2, 0) : start]):
        return False
    is_alone = not WORD.search(line[:start]) and line[end:].strip(" \"'*/.")[:1] in ("", ":")
    is_dotted = len(run) > 1 and (before in ("", "test") or _is_cited(line, start, end))
    return before in _ANNOUNCERS or is_alone or is_dotted


def _is_cited(line: str, start: int, end: int) -> bool:
    """`Requirements: 1.1, 2.3` and `joins words (1.2)`, but not `costs 1.2 times as much`."""
    announced = any(word.lower() in _ANNOUNCERS for word in WORD.findall(line[:start]))
    bracketed = line[start - 1 : start] + line[end : end + 1] in ("()", "[]", '""', "''")
    return announced or bracketed
