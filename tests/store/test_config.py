import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.errors import KeystoneError
from keystone.model.commands import Kind
from keystone.model.config import CONFIG_FILE, Config, Declared, SuiteConfig
from keystone.store.config import load_config
from keystone.store.config_schema import parse_config

EVERYTHING = '''version = 1
workflow = "strict"

[commands]
lint = """
ruff check .  # [not a table]
"""
test = 'pytest -k "a or b"'
build = ""

[reports]
results = ["out/*.xml"]
coverage = "lcov.info"

[run]
timeout = 2.5
keep = 3

[plan]
headings = [
    "Critères",  # ]
]

[gate]
require = ["lint", "unit"]
critical = ["billing/"]
frontend = ["ui/"]

[review]
require_gate = true

[agents]
reserve = ["waive"]
'''


def test_reads_every_key():
    commands = {
        Kind.LINT: Declared("ruff check .  # [not a table]", f"{CONFIG_FILE}:5"),
        Kind.TEST: Declared('pytest -k "a or b"', f"{CONFIG_FILE}:8"),
        Kind.BUILD: Declared("", f"{CONFIG_FILE}:9"),
    }
    assert parse_config(EVERYTHING) == Config(
        suites=(SuiteConfig("", ".", commands, ("out/*.xml",), ("lcov.info",)),),
        workflow="strict",
        timeout=2.5,
        keep_runs=3,
        plan_headings=("Critères",),
        required_gates=("lint", "unit"),
        critical_paths=("billing/",),
        frontend_paths=("ui/",),
        review_needs_gate=True,
        reserved=("waive",),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_a_file_saved_on_windows(tmp_path, encoding):
    (tmp_path / ".keystone").mkdir()
    (tmp_path / CONFIG_FILE).write_text(EVERYTHING, encoding, newline="\r\n")
    assert load_config(tmp_path) == parse_config(EVERYTHING)


def test_no_file_gives_the_defaults_without_loading_the_parser(tmp_path):
    code = (
        "import sys, pathlib; from keystone.store.config import load_config;"
        "print(load_config(pathlib.Path()), 'tomllib' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == f"{Config()} False\n"


def test_suites_give_their_commands_directly_or_in_a_table():
    first, second = parse_config(
        '[[suite]]\nfolder = "./api/"\ntest = "a"\nresults = "r.xml"\n'
        '[[suite]]\nname = "ui"\nfolder = "web"\n[suite.commands]\ntest = "b"\n'
        '[suite.reports]\ncoverage = ["c.info"]\n'
    ).suites
    assert first == SuiteConfig(
        "api", "api", {Kind.TEST: Declared("a", f"{CONFIG_FILE}:3")}, ("r.xml",)
    )
    assert second == SuiteConfig(
        "ui", "web", {Kind.TEST: Declared("b", f"{CONFIG_FILE}:9")}, (), ("c.info",)
    )


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('[commands]\n\ntets = "x"', 3, "Did you mean `test`?"),
        ('[commands]\nunit = "x"', 2, "Did you mean `test`?"),
        ('[Commands]\ntest = "x"', 1, "Did you mean `commands`?"),
        ('test = "x"', 1, "Put `test` under [commands]"),
        ('[run]\nworkflow = "x"', 2, "at the top"),
        ("[commands]\nrun.timeout = 3", 2, "`commands.run` is not a known key"),
        ('[commands]\ntest = ["pytest"]', 2, "must be text"),
        ('[commands]\ntest = "go\xa0test"', 2, "no-break space"),
        ('[run]\ntimeout = "60"', 2, "must be a number"),
        ("[run]\ntimeout = nan", 2, "must be a number"),
        ("[run]\nkeep = true", 2, "must be a whole number"),
        ('[review]\nrequire_gate = "false"', 2, "true or false"),
        ('[gate]\nrequire = ["test"]', 2, "lint, typecheck, build, unit, e2e"),
        ("future = 1\nversion = 2", 2, "Upgrade Keystone"),
        ('[suite]\nname = "a"', 1, "[[suite]]"),
        ('[[suite]]\n[[suite]]\nname = "b"\npath = "x"', 4, "Did you mean `folder`?"),
        ('[[suite]]\nfolder = "a/../.."', 2, "outside the project"),
        ('[[suite]]\nname = "a"\n[[suite]]\nname = "a"', 4, "earlier suite"),
        ('[[suite]]\ntest = "a"\ncommands = { test = "b" }', 3, "also given at"),
        ('[[suite]]\n[commands]\ntest = "a"', 2, "[suite.commands]"),
        ("[commands]\ntest = pytest", 2, "not valid TOML"),
        ('[commands]\ntest = """open\n', 2, "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, said):
    with pytest.raises(KeystoneError) as caught:
        parse_config(text)
    assert caught.value.cause.startswith(f"{CONFIG_FILE}:{line}: ")
    assert said in f"{caught.value.cause} {caught.value.fix}"


def test_deep_nesting_is_refused():
    with pytest.raises(KeystoneError, match=r"nested|TOML"):
        parse_config("a = " + "[" * 5000 + "]" * 5000)


@given(st.lists(st.sampled_from([*EVERYTHING.split("\n"), "[[suite]]", "'''", '"a.b" = {}'])))
def test_any_shuffle_of_lines_is_read_or_refused(lines):
    with suppress(KeystoneError):
        for suite in parse_config("\n".join(lines)).suites:
            for kind, declared in suite.commands.items():
                assert lines[int(declared.origin.split(":")[1]) - 1].startswith(kind)
