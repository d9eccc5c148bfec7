import pytest

from keystone.evidence.lint_debt import new_problems
from keystone.model.gates import Problem

OLD = Problem("a.py", 3, "E711 comparison on line 3", "if price == None: return 0")


@pytest.mark.parametrize(
    "now",
    [
        Problem("a.py", 9, "E711 comparison on line 9", "    if price == None: return 0"),
        Problem("b.py", 3, OLD.message, OLD.source),
        Problem("a.py", 3, OLD.message, "if prices == None: return 1"),
        Problem("a.py", 3, OLD.message, "if price == None:"),
    ],
)
def test_moved_edited_or_reformatted_is_old(now):
    assert new_problems([now], [OLD]) == []


def test_a_copy_is_new_and_is_blamed_on_the_file_that_gained_it():
    copy = Problem("b.py", 1, OLD.message, OLD.source)
    assert new_problems([copy, OLD], [OLD]) == [copy]


def test_mending_one_problem_does_not_excuse_another_of_its_kind():
    other = Problem("a.py", 20, OLD.message, "assert basket.owner == None")
    assert new_problems([other], [OLD]) == [other]
