"""Where we read Markdown as its author meant it, and not as CommonMark would render it."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from keystone.text.patterns import regex

MAX_DEPTH = 20

_FRONT_MATTER = regex(r"\s*---[ \t]*\n(?=[#\w\"'].*\n)((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?=\n|\Z)")
_FIELD = regex(r"^([\w-]+)[ \t]*[:：][ \t]*(.*)", re.MULTILINE)
_WIDE_INDENT = regex(r"^[ \t\u00a0\u3000]+", re.MULTILINE)
_TYPED_BULLET = regex(
    r"^([ \t]*)(?:[•・●○◦▪■‣－＊][ \t\u00a0\u3000]*|[-*+–][\u00a0\u3000]|– |-(?=\[[ xX]\])"
    r"|(?=(?:[☐☑☒□]|\[[ xX]\] ))□?)",
    re.MULTILINE,
)
_TYPED_NUMBER = regex(
    r"^([ \t]*)[(（]?(\d{1,4})"
    r"(?:[．、）](?!\d)[ \u3000]?|\)[ \t]|\.[\u00a0\u3000]|\.(?=[\u3040-\u9fff]))",
    re.MULTILINE,
)
_INSERTED_NUMBER = regex(r"^(?=\d{1,3}[a-h]\. )", re.MULTILINE)
_TYPED_HEADING = regex(r"^(#{1,6}(?=[\u00a0\u3000])|#{2,6}(?=[^\W\d]))[\u00a0\u3000]?", re.M)
_LONE_TAGS = regex(r"(?:</?(?:details|div|section|p|br|a)\b[^<>]*>\s*)+$", re.IGNORECASE)
_LABEL_LINE = regex(
    r"\*\*[^*]+(?:[:：]\*\*|\*\*\s*(?:[:：]|$|[(（][^()]*[)）][:：]?\s*$))"
    r"|[^\Wa-z\d][^\s`]*(?: [^\s`]+){0,3}[:：]\s*$"
    r"|\**(?:[A-Z]{1,4}-?\d+(?:[.-]\d+)*\**[:：]|(?:AC-?)?\d+\.\d+\.?\**\s)"
)
_NUMBERED_LINE = regex(r"\d{1,3}\. ")


def normalise(text: str) -> str:
    """`\\n` line ends and no byte-order mark, for text that did not come through `read_text`."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def front_matter(text: str) -> dict[str, str]:
    """The top-level `key: value` pairs, by lower-case key. Real files are often not valid YAML."""
    found = _FRONT_MATTER.match(text)
    return {
        key.lower(): value.partition(" #")[0].strip().strip("\"'")
        for key, value in _FIELD.findall(found[1] if found else "")
    }


def tidy(text: str) -> str:
    """The same lines, with front matter blanked and word processors' bullets made Markdown's."""
    found = _FRONT_MATTER.match(text)
    if found and _FIELD.match(re.sub(r"(?m)^#.*\n", "", found[1])):
        text = "\n" * found[0].count("\n") + text[found.end() :]
    text = _WIDE_INDENT.sub(lambda m: m[0].replace("\u00a0", " ").replace("\u3000", "  "), text)
    text = _TYPED_BULLET.sub(r"\1- ", text)
    text = _TYPED_NUMBER.sub(lambda m: f"{m[1]}{int(m[2])}. ", text)
    text = _INSERTED_NUMBER.sub("- ", text)
    return _TYPED_HEADING.sub(r"\1 ", text)


def tokenize(text: str) -> list[Token]:
    return _parser().parse(text)


@cache
def _parser() -> MarkdownIt:
    # Past its own limit the parser drops text silently, so ours must be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_DEPTH + 8}).enable("table")
    # An indented list is a list, and `[x]: done` is not a link definition.
    parser.disable(["code", "reference", "inline", "text_join"])
    rules = parser.block.ruler
    rules.at("html_block", _skip_markup, {"alt": ["paragraph", "blockquote"]})
    rules.before("lheading", "label", _ends_paragraph, {"alt": ["paragraph", "blockquote"]})
    return parser


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _skip_markup(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Skip comments and lone tags. CommonMark would also swallow the list that follows a tag."""
    text = _text_of(state, line)
    if text.startswith("<!--"):
        start = state.bMarks[line]
        if "last_comment_end" not in state.env:
            state.env["last_comment_end"] = state.src.rfind("-->")
        if state.env["last_comment_end"] < start:
            return False
        if not silent:
            close = state.src.index("-->", start)
            if close < state.eMarks[line] and not text.rstrip().endswith("-->"):
                return False
            state.line = min(line + state.src.count("\n", start, close) + 1, end)
        return True
    if not _LONE_TAGS.match(text):
        return False
    if not silent:
        state.line = line + 1
    return True


def _ends_paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """At the margin, a label or a list that starts at `4.` needs no blank line before it."""
    if not silent or state.sCount[line] > 0:
        return False
    text = _text_of(state, line)
    return bool(_LABEL_LINE.match(text) or (state.blkIndent == 0 and _NUMBERED_LINE.match(text)))
