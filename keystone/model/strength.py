"""Changed lines broken on purpose, and whether the tests noticed."""

from enum import IntEnum, auto

from msgspec import Struct


class ChangedFile(Struct, frozen=True):
    """A file of the product. None stands for a file that was not there, or is gone."""

    path: str
    before: bytes | None
    after: bytes | None


class Edit(Struct, frozen=True):
    path: str
    start: int  # byte offsets
    end: int
    text: bytes | None  # None removes the file


class Role(IntEnum):
    """Only a `SHOWN` mutant is listed if it survives.

    The others are for evidence that has noticed nothing else, and are tried in this order.
    """

    UNDO = auto()  # the base's version of some lines, or of the manifests
    DATA = auto()  # the base's version of files that are not code
    UNREAD = auto()  # likewise of code that we cannot mutate, so to notice it proves little
    SHOWN = auto()
    SPARE = auto()  # few would write a test for it: a log line, or a message's wording


class Mutant(Struct, frozen=True):
    path: str
    line: int
    change: str  # such as "`<=` became `<`"
    edits: tuple[Edit, ...]
    role: Role = Role.SHOWN
    quote: str = ""  # the line as it is
    needs_reach: bool = False  # of use only to evidence that runs a changed statement


class Breakage(Struct, frozen=True):
    """All the ways to break one change."""

    mutants: tuple[Mutant, ...] = ()
    tripwire: tuple[Edit, ...] = ()  # each changed statement in a function fails
    unread: tuple[str, ...] = ()  # changed code in a language that we cannot mutate

    @property
    def has_code(self) -> bool:
        return bool(self.tripwire) or any(each.role is Role.SHOWN for each in self.mutants)


class Survivor(Struct, frozen=True):
    path: str
    line: int
    change: str
    quote: str = ""  # the line


class Remark(Struct, frozen=True):
    """Something that holds of a criterion or a file, and why."""

    subject: str
    why: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.why}"


class Strength(Struct, frozen=True):
    """Part of a receipt. `mutants` counts those that compiled and ran."""

    mutants: int = 0
    killed: int = 0
    survivors: tuple[Survivor, ...] = ()
    not_measured: tuple[Remark, ...] = ()
    exempt: tuple[Remark, ...] = ()
    weak: tuple[Remark, ...] = ()
    strong: tuple[str, ...] = ()  # the criteria whose evidence noticed a mutant
