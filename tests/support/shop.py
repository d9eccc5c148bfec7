"""A small project, and one block of work on it: orders of ten or more get a discount."""

TESTS = "tests/test_shop.py"
BEFORE = "def total(price, count):\n    return price * count\n"
RIGHT = """def total(price, count):
    if count >= 10:
        return price * count * 9 // 10
    return price * count
"""
OFF_BY_ONE = RIGHT.replace(">= 10", "> 10")
BREAKS_OLD = "def total(price, count):\n    return price * count * 9 // 10 if count else 0\n"

OLD_TEST = "def test_multiplies():\n    assert total(50, 2) == 100\n"
KEPT_TEST = "def test_empty_order():\n    assert total(50, 0) == 0\n"
NEW_TEST = "def test_c1_bulk():\n    assert total(10, 10) == 90\n"

PLAN = """# Plan: bulk discount

## Done criteria
- [ ] C1: Ten or more items cost a tenth less
- [ ] C2: An empty order is free (keep)
  - test: `test_empty_order`
"""
FILES = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": BEFORE,
    TESTS: f"import os\n\nimport pytest\n\nfrom shop import total\n\n\n{OLD_TEST}\n\n{KEPT_TEST}",
}


def add_test(repo, source=NEW_TEST):
    repo.write({TESTS: f"{repo.read(TESTS)}\n\n{source}"})


def reasons(report):
    return [each["reason"] for each in report["blocking_reasons"]]


def findings(report):
    return [each["kind"] for each in report["findings"]]


def results(report):
    return {each["id"]: each["result"] for each in report["criteria"]}
