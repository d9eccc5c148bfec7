"""Telling a linter's new problems from the old ones, wherever those have moved."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from keystone.model.gates import Problem
from keystone.text.patterns import regex

SIMILAR = 0.7  # how alike two lines must be, from 0 to 1, for one to pass as an edit of the other
MAX_COMPARED = 200  # characters of a line

_NUMBER = regex(r"\b\d+\b")


def new_problems(now: Sequence[Problem], before: Sequence[Problem]) -> list[Problem]:
    """Each old problem excuses one of today's: in place, in another file, or on an edited line."""
    left, spare = list(now), list(before)
    left, spare = _paired(left, spare, lambda p: (p.file, _kind(p), _code(p)))
    left, spare = _paired(left, spare, lambda p: (_kind(p), _code(p)))
    return _paired(left, spare, _kind, _is_edit)[0]


def _paired(
    now: list[Problem],
    before: list[Problem],
    key: Callable[[Problem], Hashable],
    fits: Callable[[Problem, Problem], bool] = lambda new, old: True,
) -> tuple[list[Problem], list[Problem]]:
    """What is left of both sides once those with the same key that fit have been paired off."""
    spare = defaultdict(list)
    for old in before:
        spare[key(old)].append(old)
    left = []
    for new in now:
        candidates = spare[key(new)]
        if partner := next((old for old in candidates if fits(new, old)), None):
            candidates.remove(partner)
        else:
            left.append(new)
    return left, [old for candidates in spare.values() for old in candidates]


def _kind(problem: Problem) -> str:
    """Messages quote lengths, line numbers and the file's name, which all change with a move."""
    return _NUMBER.sub("#", problem.message.replace(problem.file, ""))


def _code(problem: Problem) -> str:
    return "".join(problem.source.split())


def _is_edit(new: Problem, old: Problem) -> bool:
    shorter, longer = sorted((_code(new)[:MAX_COMPARED], _code(old)[:MAX_COMPARED]), key=len)
    if shorter and shorter in longer:  # a formatter split the line, or joined it to the next
        return True
    return SequenceMatcher(None, shorter, longer, autojunk=False).ratio() >= SIMILAR
