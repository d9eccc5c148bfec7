"""Whether a citation still points at what it quotes."""

import re

from keystone.model.citations import CheckedCitation, Citation, Standing


def check_citation(citation: Citation, text: str | None) -> CheckedCitation:
    """Check against the file's text today, or None if the file is gone. Nothing is re-pointed.

    Only line endings and trailing white space are ignored. Without a quote, all that can be
    checked is that the lines exist and that the symbol is still in the file.
    """
    if text is None:
        return CheckedCitation(citation, Standing.GONE)
    lines = _lines(text.removesuffix("\n").removesuffix("\r"))
    first, last = citation.lines or (1, len(lines))
    quote = "\n".join(_lines(citation.quote)).strip("\n")
    if not quote:
        name = re.split(r"[.:#]", (citation.symbol or "").removesuffix("()"))[-1]
        is_there = 1 <= first <= last <= len(lines) and name in text
        return CheckedCitation(citation, Standing.HOLDS if is_there else Standing.GONE)
    if quote in "\n".join(lines[max(first - 1, 0) : last + _overhang(citation, quote)]):
        return CheckedCitation(citation, Standing.HOLDS)
    whole = "\n".join(lines)
    if quote not in whole:
        return CheckedCitation(citation, Standing.GONE)
    return CheckedCitation(citation, Standing.DRIFTED, whole.count("\n", 0, whole.index(quote)) + 1)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in re.split(r"\r\n|\r|\n", text)]


def _overhang(citation: Citation, quote: str) -> int:
    """A single line number may give just the start of a longer quote."""
    return quote.count("\n") if citation.lines and citation.lines[0] == citation.lines[1] else 0
