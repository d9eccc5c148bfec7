"""The words of a piece of Markdown, and its code spans exactly as typed."""

import re
import unicodedata
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from keystone.text.patterns import regex

# Longer text keeps its markup: the inline parser is not linear on every input.
MAX_STYLED_CHARACTERS = 5_000

_MARKUP = regex(r"[*_\[\\<&]")
_INVISIBLE = regex("[\u200b\u2060\ufeff\u00ad]")
# Japanese and Chinese are wrapped between any two characters, so a space there means nothing.
_UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_SPACE_IN_UNSPACED = regex(f"(?<={_UNSPACED}) (?={_UNSPACED})")
# CommonMark leaves `**label:**text` alone, though it is how bold is typed in those languages.
_STRAY_BOLD = regex(r"\*\*([^\s*/][^*]*[:：）」。]|[「（][^*]+)\*\*")
CODE_SPAN = regex(r"(?<!`)(`{1,40})(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_LABELLED = regex(
    r"[*_]{0,3}([^\W_][^:：*`\n]{0,60}?)(?:[*_]{1,3}(?: \([^()]{1,40}\))?)? ?[:：]"
    r"(?:[*_]{1,3}(?=[\s`]|$)|(?<=：)\*\*)?(.*)",
    re.DOTALL,
)


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """One line with no emphasis, link targets or comments. Code spans keep their backticks."""
    text = " ".join(markdown.split())
    if _MARKUP.search(text) and len(text) <= MAX_STYLED_CHARACTERS:
        text = _unstyled(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))
        text = _SPACE_IN_UNSPACED.sub("", text)
    return text


def code_spans(markdown: str) -> list[str]:
    return [_span_content(found[2]) for found in CODE_SPAN.finditer(markdown)]


def split_at_code(markdown: str) -> list[tuple[str, str]]:
    """Each code span's content with the prose before it; the last pair holds the prose left."""
    parts = CODE_SPAN.split(markdown)
    return list(zip(parts[0::3], [*map(_span_content, parts[2::3]), ""], strict=True))


def without_code(markdown: str) -> str:
    return CODE_SPAN.sub(" ", markdown)


def as_code(text: str) -> str:
    """A code span that `code_spans` reads back as `text`, which is one line."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if text[:1] in "` " or text[-1:] in "` " else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def labelled(markdown: str) -> tuple[str, str]:
    """`**Key**: value` as the lower-case key and the value as typed; else no key."""
    found = _LABELLED.match(markdown)
    return (found[1].strip().casefold(), found[2].strip()) if found else ("", markdown)


def _span_content(content: str) -> str:
    content = re.sub(r"\n[ \t]*", " ", content)
    return content[1:-1] if content[0] == content[-1] == " " and content.strip() else content


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


def _unstyled(text: str) -> str:
    tokens = _parser().parseInline(text)[0].children or []
    return " ".join("".join(_words(tokens, at) for at in range(len(tokens))).split())


def _words(tokens: list[Token], at: int) -> str:
    token = tokens[at]
    if token.type == "code_inline":
        return as_code(token.content)
    if token.type == "html_inline":
        return " " if re.match(r"<!--|<br\b", token.content) else token.content
    if token.markup == "__":  # `__init__` is a name, not bold
        inside = tokens[at + token.nesting].content
        return "__" if re.fullmatch("[a-z_]+", inside) and inside not in ("when", "then") else ""
    return _STRAY_BOLD.sub(r"\1", token.content)
