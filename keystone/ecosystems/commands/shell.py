"""Splitting a shell command into its simple commands, without running anything."""

import re
from dataclasses import dataclass

_QUOTED = r"""'[^']*'|"(?:\\.|[^\\"])*+"|\\."""
_SUBSTITUTION = r"`[^`]*`|\$\((?:[^()]|\([^()]*\))*+\)|\$\{[^{}]*\}"
_TOKEN = re.compile(
    r"(?P<blank>[ \t\r]+|\\\n|#[^\n]*)"
    r"|(?P<redirect>&>>?|\d{0,2}(?:<<<|<<-?|>>|[<>][&|]?))"
    r"|(?P<operator>&&|\|\||\|&|[;&|()\n])"
    rf"|(?P<word>(?:{_QUOTED}|{_SUBSTITUTION}|[^ \t\r\n;&|()<>])++)",
    re.S,
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_KEYWORDS = frozenset({"if", "then", "else", "elif", "while", "until", "do", "!", "{"})


@dataclass(frozen=True)
class Simple:
    """One program with its arguments, unquoted and without redirections."""

    words: tuple[str, ...]
    variables: tuple[str, ...] = ()  # the `NAME=value` words in front
    text: str = ""  # as written
    then: str = ""  # the operator after it, such as `&&`, `|` or `;`


def split_commands(command: str) -> tuple[Simple, ...]:
    """The simple commands in order. Substitutions stay unexpanded inside their words."""
    found = []
    tokens: list[re.Match[str]] = []
    for token in _TOKEN.finditer(command):
        if token.lastgroup == "operator":
            found.append(_simple(tokens, token[0].replace("\n", ";")))
            tokens = []
        elif token.lastgroup != "blank" and (tokens or token[0] not in _KEYWORDS):
            tokens.append(token)
    found.append(_simple(tokens, ""))
    return tuple(simple for simple in found if simple.words or simple.variables)


def is_assignment(word: str) -> bool:
    return _ASSIGNMENT.match(word) is not None


def is_literal(word: str) -> bool:
    """Whether the shell would leave this word as it is."""
    return not re.search(r"[$`*?\[{]|^~", word)


def _simple(tokens: list[re.Match[str]], then: str) -> Simple:
    words: list[str] = []
    variables: list[str] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.lastgroup == "word" and not (before and before.lastgroup == "redirect"):
            leading = not words and is_assignment(token[0])
            (variables if leading else words).append(
                re.sub(_QUOTED, _unquote, token[0], flags=re.S)
            )
    text = tokens[0].string[tokens[0].start() : tokens[-1].end()] if tokens else ""
    return Simple(tuple(words), tuple(variables), text, then)


def _unquote(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "\\":
        return text[1].strip("\n")
    return text[1:-1] if text[0] == "'" else re.sub(r'\\([$`"\\])', r"\1", text[1:-1])
