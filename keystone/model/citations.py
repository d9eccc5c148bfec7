"""Pointers into code that a reader, or a later run, can check."""

from enum import StrEnum

from msgspec import Struct


class Citation(Struct, frozen=True):
    path: str
    lines: tuple[int, int] | None = None
    symbol: str | None = None
    quote: str = ""
    # The absence form: the above is the nearest anchor, and these say what was sought and how.
    absent: str | None = None
    search: str | None = None

    @property
    def where(self) -> str:
        if self.lines is None:
            return self.path
        first, last = self.lines
        return f"{self.path}:{first}" if first == last else f"{self.path}:{first}-{last}"


class Standing(StrEnum):
    HOLDS = "holds"
    DRIFTED = "drifted"
    GONE = "gone"


class CheckedCitation(Struct, frozen=True):
    citation: Citation
    standing: Standing
    found_at: int | None = None  # the line that a drifted quote starts on today
