import os
import subprocess
import sys

from keystone.plans.locate import find_contract, find_plan, likely_plans


def write(root, *paths):
    for age, path in enumerate(paths):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
        os.utime(root / path, (age, age))


def test_the_stated_path_comes_first_if_it_exists(tmp_path):
    write(tmp_path, "docs/mine.md", "plan.md", ".keystone/plan.md")
    assert find_plan(tmp_path, "docs/mine.md") == "docs/mine.md"
    assert find_plan(tmp_path, "docs/gone.md") == "plan.md"


def test_any_letter_case_but_never_a_folder(tmp_path):
    write(tmp_path, "plan.md/x", ".keystone/Writing-Plan.MD", "TEST_CONTRACT.md")
    assert find_plan(tmp_path, None) == ".keystone/Writing-Plan.MD"
    assert find_contract(tmp_path, None, None) == "TEST_CONTRACT.md"


def test_nothing_there(tmp_path):
    assert (find_plan(tmp_path, None), likely_plans(tmp_path)) == (None, ())


def test_likely_plans_newest_first(tmp_path):
    write(
        tmp_path, "specs/1/spec.md", ".kiro/specs/a/requirements.md", "docs/spec/a.conformance.md"
    )
    assert likely_plans(tmp_path) == (".kiro/specs/a/requirements.md", "specs/1/spec.md")


def test_imports_nothing_heavy():
    code = (
        "import sys, keystone.plans.locate; print({'dataclasses', 'markdown_it'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
