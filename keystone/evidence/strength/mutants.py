"""Which mutants to run, and the files that one makes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from keystone.model.strength import Edit, Mutant, Role
from keystone.text.digest import digest

MOST_MUTANTS = 20
FEW_MUTANTS = 6  # up to this many, a line may have more than one
MOST_ON_A_LINE = 3


def sample(mutants: Sequence[Mutant]) -> list[Mutant]:
    """Each changed line's most telling mutant, and more of them in a small change."""
    lines = defaultdict(list)
    for mutant in mutants:
        if mutant.role is Role.SHOWN:
            lines[mutant.path, mutant.line].append(mutant)
    # By the line's text, so that an edit elsewhere leaves the choice as it was.
    spread = sorted(lines.values(), key=lambda each: digest(each[0].path, each[0].quote))
    turns = [each[turn] for turn in range(MOST_ON_A_LINE) for each in spread if turn < len(each)]
    return turns[: min(max(len(spread), FEW_MUTANTS), MOST_MUTANTS)]


def applied(edits: Iterable[Edit], files: Mapping[str, bytes | None]) -> dict[str, bytes | None]:
    """The new content of the files that the edits touch. Edits do not overlap."""
    result: dict[str, bytes | None] = {}
    for edit in sorted(edits, key=lambda each: (each.start, each.end))[::-1]:
        old = result.get(edit.path, files.get(edit.path)) or b""
        is_removal = edit.text is None
        result[edit.path] = (
            None if is_removal else old[: edit.start] + (edit.text or b"") + old[edit.end :]
        )
    return result
