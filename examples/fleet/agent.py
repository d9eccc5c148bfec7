"""Stands in for a coding agent. It reads a brief on stdin, and knows the answer to three plans."""

import os
import re
import sys
from pathlib import Path

TESTS = {
    "halve": """from pantry.halving import halve


def test_c1_halves():
    assert halve("3 eggs") == "3/2 eggs"
""",
    "rename": """from fractions import Fraction

from pantry import amounts


def test_c1_has_the_new_name():
    assert amounts.to_text(Fraction(1, 2)) == "1/2"
    assert not hasattr(amounts, "show")
""",
    "total": """from pantry.shopping import total


def test_c1_adds_up():
    assert total(["1/2", "1/4"]) == "3/4"
""",
}
HALVING = """from fractions import Fraction

from pantry.recipes import scale


def halve(line: str) -> str:
    return scale(line, Fraction(1, 2))
"""
SHOPPING = """from pantry import amounts


def total(texts: list[str]) -> str:
    return amounts.{name}(sum(map(amounts.parse, texts)))
"""


def implement(plan: str) -> None:
    if plan == "halve":
        Path("pantry/halving.py").write_text(HALVING)
    elif plan == "total":
        name = "show" if "def show" in Path("pantry/amounts.py").read_text() else "to_text"
        Path("pantry/shopping.py").write_text(SHOPPING.format(name=name))
    else:
        for path in Path("pantry").glob("*.py"):
            path.write_text(path.read_text().replace("show(", "to_text("))


if __name__ == "__main__":
    [plan] = re.findall(r"criteria in plans/(\w+)\.md", sys.stdin.read())
    if os.environ["KEYSTONE_STAGE"] == "test-first":
        Path(f"tests/test_{plan}.py").write_text(TESTS[plan])
    elif os.environ["KEYSTONE_STAGE"] == "implement":
        implement(plan)
