"""Watching must not change the run: a test sees what it would see under the bare runner."""

import json
import os

import pytest

from tests.ecosystems.running.samples import go, rspec
from tests.support.javascript import Dialect
from tests.support.suites import codes, run_project

# Every project has a file of each of these, so that all their variables are in play.
OTHER_LANGUAGES = {"a.py": "", "a.js": "", "a.rb": ""}
WATCHED = ("PYTHONPATH", "NODE_OPTIONS", "RUBYOPT", "BUN_OPTIONS", "PW_TEST_REPORTER")
GIVEN = {"PYTHONPATH": "tools:lib", "NODE_OPTIONS": "--no-warnings  --trace-exit", "RUBYOPT": ""}

IN_PYTHON = """import os, subprocess, unittest
class Test(unittest.TestCase):
    def test_env(self): subprocess.run("env > seen", shell=True, env={**os.environ})
"""
IN_NODE = (
    "it('a', () => { require('child_process').execSync('env > seen', { env: process.env }); });"
)
IN_GO = 'func TestEnv(t *testing.T) { exec.Command("sh", "-c", "env > seen").Run() }'


def case(command, files, *needs):
    return pytest.param(command, files, marks=pytest.mark.toolchain(*needs), id=command)


@pytest.mark.parametrize(
    ("command", "files"),
    [
        case("python -m pytest", {"test_a.py": IN_PYTHON}),
        case("python -m unittest", {"test_a.py": IN_PYTHON}),
        case(
            "node --test",
            Dialect("", "const { it } = require('node:test');").project(IN_NODE),
            "node",
        ),
        case("npm test", Dialect("jest").project(IN_NODE), "npm", "npm:jest"),
        case("rspec", rspec.project('it("a") { system("env > seen") }'), "rspec"),
        case("go test", go.project(IN_GO, imports=["os/exec"]), "go"),
    ],
)
def test_a_tests_child_gets_the_users_variables_and_none_of_ours(tmp_path, command, files):
    root = tmp_path / "p"
    env = dict.fromkeys(WATCHED, "") | GIVEN
    run = run_project(root, OTHER_LANGUAGES | files, command, coverage=True, env=env)

    seen = dict(line.partition("=")[::2] for line in (root / "seen").read_text().splitlines())
    assert (codes(run), run.counts.passed) == ((), 1)
    assert {name: seen.get(name, "") for name in WATCHED} == env
    assert f"{os.environ['TMPDIR']}/keystone-" not in seen["PATH"]


def test_python_seems_untraced_and_is_still_measured_after_a_test_resets_the_tracer(tmp_path):
    tests = """import sys, threading, prices
def test_a():
    shown = sys.gettrace()
    assert (shown, threading.gettrace()) == (None, None)
    sys.settrace(own := lambda *_: None)
    assert sys.gettrace() is own
    sys.settrace(shown)
def test_b(): assert prices.total() and sys.gettrace() is None
"""
    files = {"test_a.py": tests, "prices.py": "def total():\n    return 1\ndef no():\n    pass\n"}
    run = run_project(tmp_path / "p", files, "python -m pytest", coverage=True)
    assert (codes(run), run.coverage.files["prices.py"].missed) == ((), {4})


@pytest.mark.parametrize(("value", "shown"), [("postgres", "postgres"), ("amber-falcon", "***")])
def test_a_parameter_is_masked_unless_the_code_spells_it_out(tmp_path, value, shown):
    test = (
        "import os, pytest, engines\n"
        "@pytest.mark.parametrize('x', [os.environ['DB_PASSWORD']])\n"
        "def test_a(x): pass\n"
    )
    files = {"test_a.py": test, "engines.py": f"ALL = {json.dumps(['postgres'])}"}
    files[".env"] = f"DB_PASSWORD={value}"
    run = run_project(tmp_path / "p", files, "python -m pytest", env={"DB_PASSWORD": value})
    assert [test.id for test in run.tests] == [f"test_a.py::test_a[{shown}]"]
