"""A run whose tests loaded the product from somewhere else says nothing about this checkout."""

import json

import pytest

from tests.support import shop
from tests.support.gates import config, gate, reasons
from tests.support.suites import codes, run_project

FILES = {"src/shop.py": shop.BEFORE, shop.TESTS: shop.FILES[shop.TESTS]}


def worktree(first, inside=False):
    path = first.path / "trees/task" if inside else first.path.with_name("task")
    first.git("worktree", "add", "-q", str(path))
    return type(first)(path, git=False)


@pytest.mark.parametrize("command", ["python -m pytest", "python -m pytest -n 1"])
def test_another_checkout_on_the_python_path_blocks_the_run(make_repo, command):
    first = make_repo(FILES | config(test=command))
    second = worktree(first, inside=True)
    report = gate(second, env={"PYTHONPATH": first.path / "src"})
    assert reasons(report) == ["environment"]
    assert f"{first.path}/src/shop.py" in report["blocking_reasons"][0]["detail"]
    assert reasons(gate(second, env={"PYTHONPATH": second.path / "src"})) == []


@pytest.mark.parametrize(
    "command", ["python -m pytest", "python -m shop", "python -c 'import shop'"]
)
def test_so_it_does_when_the_product_runs_as_a_program(make_repo, command):
    test = "import os\ndef test_runs(): assert os.system('python -m shop') == 0\n"
    first = make_repo({"src/shop.py": "", "test_cli.py": test})
    for path, wanted in ((worktree(first).path, True), (first.path, False)):
        run = run_project(path, {}, command, env={"PYTHONPATH": str(first.path / "src")})
        assert bool(run.other_copies) == wanted


@pytest.mark.parametrize("marker", [{}, {"src/__init__.py": ""}])
def test_a_subpackage_that_is_named_after_a_library_is_no_copy_of_it(tmp_path, marker):
    files = {"src/pluggy/__init__.py": "", "test_a.py": "import src.pluggy\ndef test_a(): pass\n"}
    assert codes(run_project(tmp_path / "p", files | marker, "python -m pytest")) == ()


def test_an_installed_copy_counts_only_while_it_is_the_same(make_repo):
    repo = make_repo(FILES | config(test="python -m pytest"))
    installed = make_repo({"site-packages/shop.py": shop.BEFORE}, git=False)
    env = {"PYTHONPATH": installed.path / "site-packages"}
    assert reasons(gate(repo, env=env)) == []
    repo.write({"src/shop.py": "raise SystemExit\n"})
    assert reasons(gate(repo, "--tier", "full", env=env)) == ["environment"]


@pytest.mark.toolchain("node", "npm")
def test_a_workspace_that_is_linked_to_another_checkout_blocks_the_run(make_repo):
    first = make_repo(
        {
            ".gitignore": "node_modules\n",
            "package.json": json.dumps({"name": "app", "scripts": {"test": "node --test"}}),
            "packages/sum/package.json": '{"name": "sum"}',
            "packages/sum/index.js": "module.exports = 3;\n",
            "sum.test.js": 'require("node:test")("sums", () => require("sum").toFixed());\n',
        }
    )
    (first.path / "node_modules").mkdir()
    (first.path / "node_modules/sum").symlink_to("../packages/sum")
    assert reasons(gate(first)) == []
    second = worktree(first)
    (second.path / "node_modules").symlink_to(first.path / "node_modules")
    assert reasons(gate(second)) == ["environment"]
