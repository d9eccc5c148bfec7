import pytest

from keystone.model.citations import Citation
from tests.support.plans import done


def links(lines):
    (criterion,) = done("- C1: It works\n" + lines)
    return [(link.kind.value, link.target) for link in criterion.links]


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ("  - test: `__init__ *a*  b`", [("test", "__init__ *a*  b")]),
        ("  - test: test_a_[1,2], _b_", [("test", "test_a_[1,2]"), ("test", "_b_")]),
        ("  - test: cart adds, then removes", [("test", "cart adds, then removes")]),
        ("  - tests: `a`, `b` and `c`", [("test", "a"), ("test", "b"), ("test", "c")]),
        ("  - tests:\n    - `a`\n    - `b`", [("test", "a"), ("test", "b")]),
        ("  - test: `a` (new) checks `b`", [("test", "a")]),
        ("  - run: `` echo `date` | wc ``", [("run", "echo `date` | wc")]),
        ("  - run: ls *.py *.md", [("run", "ls *.py *.md")]),
        ("  - run: `make\n    check`", [("run", "make check")]),
        ("  - run:\n    ```sh\n    cd a\n    make\n    ```", [("run", "cd a\nmake")]),
        ("  - test: TBD", []),
    ],
)
def test_values_survive_as_typed(lines, wanted):
    assert links(lines) == wanted


@pytest.mark.parametrize(
    "lines",
    [
        "  and `make clean` passes",
        "  - Run: the import twice",
        "  - Run: `make clean` and then look at `out`",
        "  - run: the tests with `make check`",
        "  - Test: log in twice",
        "  run: `make clean` must not be needed",
        "  ```\n  - run: `make clean`\n  ```",
        "  <!-- - run: `make clean` -->",
    ],
)
def test_prose_is_never_a_link(lines):
    assert links(lines) == []


def test_a_link_is_not_part_of_the_text_but_a_detail_is():
    (criterion,) = done("- Errors name:\n  - the file\n  - test: `a`\n  - the line")
    assert criterion.text == "Errors name: the file; the line"


def test_a_quote_may_be_fenced():
    (criterion,) = done(
        "- It works\n  - cite: `a.py:1-2` `f`\n    ```\n    def f():\n        pass\n    ```"
    )
    assert criterion.links[0].citation == Citation("a.py", (1, 2), "f", "def f():\n    pass")


def test_an_unreadable_citation_stays_a_link_that_proves_nothing():
    (link,) = done("- It works\n  - cite: somewhere")[0].links
    assert (link.target, link.citation) == ("somewhere", None)
