"""Making text from tests and users safe to show and to store."""

from keystone.text.patterns import regex

_ESCAPE = regex(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])",
)
# Control characters but tab and newline, direction overrides, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = regex(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def strip_ansi(text: str) -> str:
    return _ESCAPE.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Text that cannot steer a terminal, and that JSON and XML can hold."""
    return _UNPRINTABLE.sub("\ufffd", strip_ansi(text).replace("\r\n", "\n"))


def one_line(text: str, limit: int = 200) -> str:
    """Printable text on a single line of at most `limit` characters."""
    line = printable(" ".join(strip_ansi(text[: limit * 20]).split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 test`, `2 tests`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def listed(items: list[str] | tuple[str, ...], most: int = 3) -> str:
    """`a, b, c and 2 more`."""
    rest = len(items) - most
    return ", ".join(items[:most]) + (f" and {rest} more" if rest > 0 else "")
