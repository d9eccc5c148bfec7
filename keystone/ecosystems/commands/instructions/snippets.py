"""The pieces of code in a Markdown document, each with the words around it."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.commands.instructions.files import Document
from keystone.text.patterns import regex

MAX_SNIPPET_CHARACTERS = 400
MAX_CONTEXT_CHARACTERS = 300

CODE = "\0"  # stands for another code span in a snippet's sentence

_SHELLS = regex(r"|(?:ba|z|fi)?sh|shell.*|console|terminal|text|txt|plain(?:text)?")
_HTML_COMMENT = regex(r"<!--.*?(?:-->|\Z)", re.S)
_SENTENCE_END = regex(r"(?<!e\.g)(?<!i\.e)[.!?;]\s|[。！？；]|(?<=\0)\n(?=[A-Z❌✅])")
_LEAD = regex(r"\W{0,6}(?:\S{1,20}\s+){0,5}\S{0,20}")
_PLAIN_COMMAND = regex(r"([^:：]{1,40}[:：]) *([\w./-]+ [ -~]+)")
_TRAILING_COMMENT = regex(r"""((?:'[^']*'|"[^"]*"|\S#|[^#])*+)(?:#(.*))?""")


class Snippet(Struct, frozen=True):
    code: str
    origin: str
    before: str = ""  # the start of its sentence, or the comment above it
    after: str = ""  # the rest of its sentence or table row, or the comment beside it
    intro: str = ""  # the paragraph that leads into its list, table or fence
    nearby: str = ""  # the code spans of its sentence
    headings: tuple[str, ...] = ()
    fence: int | None = None  # the same for the lines of one code block
    listed: bool = True  # in a fence, a list or a table, not in running prose


def snippets_in(document: Document) -> list[Snippet]:
    text = _HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), document.text)
    text = re.sub("[\xa0\u202f\u3000]", " ", text)  # as pasted from a web page
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(text)
    headings: dict[str, str] = {}
    intros: dict[int, str] = {}  # the latest paragraph at each depth
    found: list[Snippet] = []
    for index, token in enumerate(tokens):
        opener = tokens[index - 1]
        if token.type == "inline" and opener.type == "heading_open":
            headings = {tag: title for tag, title in headings.items() if tag < opener.tag}
            headings[opener.tag], intros = token.content[:MAX_CONTEXT_CHARACTERS], {}
            continue
        depth = token.level - (token.type == "inline")
        if token.type in ("list_item_open", "inline"):
            intros = {level: words for level, words in intros.items() if level < depth}
        context = Snippet("", document.shown, headings=tuple(headings.values()))
        context = replace(context, intro=intros[max(intros)] if intros else "")
        if token.type in ("fence", "code_block"):
            found += _in_fence(token, replace(context, fence=index))
            intros.pop(depth, None)
        elif token.type == "tr_open":
            found += _in_row(tokens, index, context)
        elif token.type == "inline" and opener.type == "paragraph_open":
            found += _in_paragraph(token, replace(context, listed=depth > 1))
            intros[depth] = token.content[-MAX_CONTEXT_CHARACTERS:]
    return [snippet for snippet in found if 0 < len(snippet.code) <= MAX_SNIPPET_CHARACTERS]


def _in_fence(token: Token, context: Snippet) -> Iterator[Snippet]:
    if not _SHELLS.fullmatch("".join(token.info.lower().split()[:1])):
        return
    lines = token.content.split("\n")
    prompted = any(line.lstrip().startswith("$ ") for line in lines)
    start = _line(token) + (token.type == "fence")
    comment = pending = ""
    for number, line in enumerate(lines, start):
        line = line.strip()[: MAX_SNIPPET_CHARACTERS + MAX_CONTEXT_CHARACTERS]
        if not line or line.startswith("#"):
            comment = line.lstrip("# ")
        elif pending or not prompted or line.startswith("$ "):  # else it is a command's output
            start = start if pending else number
            pending += re.sub(r"^[$%>❯] +", "", line)
            if pending.endswith("\\"):
                pending = pending[:-1].rstrip()[:MAX_SNIPPET_CHARACTERS] + " "
                continue
            parts = _TRAILING_COMMENT.match(pending)
            code, beside = parts.groups("") if parts else (pending, "")
            origin, pending = f"{context.origin}:{start}", ""
            yield replace(context, code=code.strip(), origin=origin, before=comment, after=beside)


def _in_row(tokens: list[Token], start: int, context: Snippet) -> Iterator[Snippet]:
    end = next(index for index in range(start, len(tokens)) if tokens[index].type == "tr_close")
    cells = [_flatten(token) for token in tokens[start:end] if token.type == "inline"]
    others = " | ".join(text for text, _ in cells if not text.startswith(CODE))
    for text, spans in cells:
        for snippet in _in_text(text, spans, _line(tokens[start]), context):
            yield replace(snippet, after=f"{snippet.after} | {others}"[:MAX_CONTEXT_CHARACTERS])


def _in_paragraph(token: Token, context: Snippet) -> Iterator[Snippet]:
    text, spans = _flatten(token)
    yield from _in_text(text, spans, _line(token), context)
    if not spans and (plain := _PLAIN_COMMAND.fullmatch(text)):
        origin = f"{context.origin}:{_line(token)}"
        yield replace(context, code=plain[2], origin=origin, before=plain[1], listed=False)


def _in_text(text: str, spans: list[str], line: int, context: Snippet) -> Iterator[Snippet]:
    position = 0
    for index, code in enumerate(spans):
        previous, position = position, text.index(CODE, position) + 1
        line += text.count("\n", previous, position)
        start = max(0, position - MAX_CONTEXT_CHARACTERS)
        before = _SENTENCE_END.split(text[start : position - 1])[-1]
        after = _SENTENCE_END.split(text[position - 1 : position + MAX_CONTEXT_CHARACTERS])[0][1:]
        leads = context.listed and not previous and _LEAD.fullmatch(text, 0, position - 1)
        labelled = len(before.split()) <= 8 and before.rstrip().endswith((":", "："))
        yield replace(
            context,
            code=code.removeprefix("$ "),
            origin=f"{context.origin}:{line}",
            before=before.replace("\n", " "),
            after=after.replace("\n", " "),
            nearby=" ".join(spans[index - before.count(CODE) : index + after.count(CODE) + 1]),
            listed=bool(leads) or labelled or text == CODE,
        )


def _flatten(token: Token) -> tuple[str, list[str]]:
    """The text without markup, with `CODE` for each code span, and the spans."""
    marks = {"code_inline": CODE, "softbreak": "\n", "hardbreak": "\n"}
    children = token.children or []
    text = "".join(marks.get(child.type, child.content) for child in children)
    return text, [child.content.strip() for child in children if child.type == "code_inline"]


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1
