"""Expressions whose outcome the code under test has no say in."""

import re

from keystone.text.patterns import regex
from keystone.text.words import words_of

_LITERAL = regex(r"""-?\d[\w.]*|true|false|nil|null|undefined|:\w+|"[^"#]*"|'[^']*'""")
_FALSE = {"false", "nil", "null", "undefined", "0"}
# The words of the assertions that frameworks provide. A project's own may well take only literals.
_STANDARD_WORDS = {
    *("assert", "expect", "require", "t", "that", "to", "be", "is", "should", "must", "debug"),
    *("ok", "true", "truthy", "pass", "defined", "not", "null", "nil"),
    *("eq", "eql", "equal", "equals", "same", "strict", "deep"),
}


def truth(condition: str) -> bool | None:
    """From the text of one expression; `x || true` and `false && x` are known too."""
    bare = "".join(condition.split())
    while bare.startswith("(") and bare.endswith(")"):
        bare = bare[1:-1]
    if _LITERAL.fullmatch(bare):
        return bare not in _FALSE
    if bare.startswith("!") and _LITERAL.fullmatch(bare[1:]):
        return bare[1:] in _FALSE
    if bare.startswith("true||") or bare.endswith("||true"):
        return True
    if "||" not in bare and (bare.startswith("false&&") or bare.endswith("&&false")):
        return False
    return _comparison(bare)


def _comparison(bare: str) -> bool | None:
    sides = re.split(r"([=!]==?)", bare)
    if len(sides) != 3:
        return None
    left, operator, right = sides
    if _LITERAL.fullmatch(left) and _LITERAL.fullmatch(right):
        return (left == right) == operator.startswith("=")
    return operator.startswith("=") if left == right and "(" not in left else None


def cannot_fail(names: list[str], operands: list[str]) -> bool:
    """For an assertion such as `expect(1).toBe(1)`, given its names and its operands' text."""
    words = {word for name in names for word in words_of(name)}
    if not operands or not words <= _STANDARD_WORDS:
        return "pass" in words
    compares = not words.isdisjoint(("eq", "eql", "equal", "equals", "same", "be", "is"))
    if all(map(_LITERAL.fullmatch, operands)):
        return compares or "false" not in operands  # `assert(false)` is a way to fail
    if len(operands) > 1 and operands[0] == operands[1]:
        return "not" not in words
    return not _LITERAL.fullmatch(operands[0]) and truth(operands[0]) is True
