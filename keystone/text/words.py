"""The words in a name, in whichever style it is written."""

from keystone.text.patterns import regex

# `TestC1Joins` and `test_c1_joins` both hold the word `c1`; `abc1`, `c10` and `c1a` do not.
WORD = regex(r"(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)(?:\d[a-z\d]*)?|\d[a-z\d]*|[^\W\da-zA-Z_]+")

# Chinese and Japanese have no spaces, so each of their characters stands alone.
_PART = regex(r"\d+|[^\d\u3040-\u9fff]+|.")
_CHECKING = regex(
    "(check|expect|ensure|require|must|should|compare|approve|unwrap|fail|test)s?"
    "|verif(y|ies)|validate|(fn)?match(es)?|snapshot|golden"
)
_TOO_PLAIN = {"expect", "require", "test", "match"}


def words_of(name: str) -> list[str]:
    """`parsesHTML5Fast` and `parses_html_5_fast` have the same words."""
    return [part for word in WORD.findall(name) for part in _PART.findall(word.lower())]


def sounds_like_check(name: str) -> bool:
    """Whether a function that we cannot read is likely to fail a test by itself."""
    return name not in _TOO_PLAIN and any(map(_CHECKING.fullmatch, words_of(name)))
