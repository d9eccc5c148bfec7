"""Reading citations as people write them: a path, lines, a symbol and a quote."""

import re

from keystone.model.citations import Citation
from keystone.plans.inline import split_at_code
from keystone.text.patterns import regex

_PATH = (
    r"(?:[\w.@~/()\[\]+-]{0,300}[\w\])]\.[A-Za-z]\w{0,9}"
    r"|(?:[\w.-]{1,99}/){0,20}(?:[A-Z][a-z]{1,20}file|LICENSE|README|\.[a-z]\w{1,30}))"
)
_LINES = r"(?:(?::L?|#L|,? \(?(?:lines? |L))(?P<first>\d{1,9})(?: ?[-–] ?L?(?P<last>\d{1,9}))?)"
_PLACE = regex(
    rf"(?<![\w.@~/:+-])(?![(\[])(?P<path>{_PATH})(?![\w/]|\.\w)(?:::(?P<symbol>[\w.:]+))?{_LINES}?"
)
_LINES_ALONE = regex(_LINES)
_QUOTED = regex(r'(?<!\\)"((?:[^"\\]|\\.){1,2000})"|“([^“”]+)”|「([^「」]+)」')
_SYMBOL = regex(r"[\w.:#$]+(?:\(\))?")
_BARE_SYMBOL = regex(r"\(([\w.:#$]+(?:\(\))?)\)|\b(?:in|symbol:?) ([\w.:#$]*\w(?:\(\))?)")
_CONNECTIVE = regex(r"\([^()]*\)|\b(?:in|lines?|symbol|quote|L?\d+)\b|[^\w\s]")
_LINK = regex(r"\[([^\[\]]{1,300})\]\([^()\s]{1,300}\)")


def parse_citation(markdown: str) -> Citation | None:
    """The one citation of a `cite:` line. All that follows the place describes it."""
    pieces = _pieces(markdown)
    for at, (kind, text) in enumerate(pieces):
        if place := (_PLACE.search(text) if kind == "prose" else _PLACE.fullmatch(text)):
            return _citation(
                place, [("prose", text[place.end() :]), *pieces[at + 1 :]], declared=True
            )
    if len(pieces) > 1 and pieces[1][0] == "code" and not pieces[0][1].strip():
        spaced = re.fullmatch(rf"(?P<path>.+?)(?P<symbol>){_LINES}", pieces[1][1])
        return _citation(spaced, pieces[2:], declared=True) if spaced else None
    return None


def find_citations(markdown: str) -> tuple[Citation, ...]:
    """The citations in free text. Only what follows a place closely is taken to describe it."""
    found: list[tuple[re.Match[str], list[tuple[str, str]]]] = []
    pieces = _pieces(markdown)
    for at, (kind, text) in enumerate(pieces):
        start = 0
        for place in _places(kind, text, pieces[at + 1][1] if kind == "code" else ""):
            if found:
                found[-1][1].append(("prose", text[start : place.start()]))
            found.append((place, []))
            start = place.end()
        if found and start < len(text):
            found[-1][1].append((kind, text[start:]))
    return tuple(_citation(place, _up_to_commentary(rest), declared=False) for place, rest in found)


def _places(kind: str, text: str, after: str) -> list[re.Match[str]]:
    """`os.path` is no file: a name is a path if it comes with lines or a folder."""
    matches = _PLACE.finditer(text) if kind == "prose" else [_PLACE.fullmatch(text)]
    return [
        place
        for place in matches
        if place
        and kind != "quote"
        and (place["first"] or _LINES_ALONE.match(after) or re.search(r"/.*\.", place["path"]))
    ]


def _up_to_commentary(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    for at, (kind, text) in enumerate(pieces):
        if kind == "prose" and len(_CONNECTIVE.sub(" ", text).split()) > 1:
            return pieces[: at + 1]
        if kind == "code" and _LINES_ALONE.fullmatch(text):  # another place in the same file
            return pieces[:at]
    return pieces


def _pieces(markdown: str) -> list[tuple[str, str]]:
    """The text cut into `prose`, `code` and `quote`. A quote may itself hold backticks."""
    pieces: list[tuple[str, str]] = []
    rest = _LINK.sub(r"\1", markdown)
    start = 0
    for found in re.finditer(rf"(?<!`)(`{{1,9}})(?!`).+?(?<!`)\1(?!`)|{_QUOTED.pattern}", rest):
        pieces.append(("prose", rest[start : found.start()]))
        start = found.end()
        if found[1]:
            pieces.append(("code", split_at_code(found[0])[0][1]))
        else:
            pieces.append(("quote", found[0][1:-1].replace('\\"', '"')))
    return [*pieces, ("prose", rest[start:])]


def _citation(place: re.Match[str], rest: list[tuple[str, str]], declared: bool) -> Citation:
    prose = " ".join(text for kind, text in rest if kind == "prose")
    numbers = place if place["first"] else _LINES_ALONE.match(" " + prose.strip(" ,"))
    lines = None
    if numbers:
        first, last = sorted((int(numbers["first"]), int(numbers["last"] or numbers["first"])))
        lines = (first, last)
    spans = [text for kind, text in rest if kind == "code"]
    quotes = [text for kind, text in rest if kind == "quote"]
    symbol = place["symbol"] or None
    if spans and _SYMBOL.fullmatch(spans[0]) and (quotes or spans[1:] or not declared):
        symbol = spans.pop(0)
    elif bare := _BARE_SYMBOL.search(prose) if declared else _BARE_SYMBOL.match(prose.strip()):
        symbol = bare[1] or bare[2]
    return Citation(place["path"], lines, symbol, next(iter(quotes or spans), ""))
