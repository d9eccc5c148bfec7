"""Jira's wiki markup as Markdown, so that every format that reads Markdown reads it too."""

import re

from keystone.text.patterns import regex

_MARKDOWN_FENCE = regex(r"(?ms)^ *(```|~~~).*?^ *\1")
_SIGN = regex(r"(?m)^ *(?:h[1-6]\. +\S|\{(?:code|noformat|panel)[:}]|\|\|.+\|\| *$)")
_CODE = regex(r"(?s)\{(code|noformat)(?::[^{}\n]*)?\}(.*?)\{\1\}")
_MARKS = (
    (
        r"(?m)^ *([*#-]{0,9})([*#-]) +",
        lambda m: "   " * len(m[1]) + ("1. " if m[2] == "#" else "- "),
    ),
    (r"(?m)^ *h([1-6])\. +", lambda m: "#" * int(m[1]) + " "),
    (r"(?m)^ *\{panel:(?:[^{}\n]*\|)?title=([^|{}\n]*)[^{}\n]*\}", lambda m: f"## {m[1]}"),
    (r"\{(?:panel|color|quote)(?::[^{}\n]*)?\}|(?<=[-.] )\([/x]\) ", lambda m: ""),
    (r"\{\{([^{}\n]+)\}\}", lambda m: f"`{m[1]}`"),
    (r"(?<![\w*])\*([^\s*](?:[^*\n]*[^\s*])?)\*(?![\w*])", lambda m: f"**{m[1]}**"),
    (r"\[([^\[\]|\n]+)\|[^\[\]\n]+\]", lambda m: m[1]),
    (r"(?m)^ *\|\|.+", lambda m: m[0].replace("||", "|") + "\n|" + "-|" * (m[0].count("||") - 1)),
)


def is_jira(text: str, path: str) -> bool:
    return path.lower().endswith(".jira") or bool(_SIGN.search(_MARKDOWN_FENCE.sub("", text)))


def as_markdown(text: str) -> str:
    """Code is dropped, since it is no criterion, but its lines still count."""
    text = _CODE.sub(lambda m: "\n" * m[2].count("\n") if "\n" in m[2] else f"`{m[2]}`", text)
    for pattern, markdown in _MARKS:
        text = re.sub(pattern, markdown, text)
    return text
