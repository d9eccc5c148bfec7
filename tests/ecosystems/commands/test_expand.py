from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.commands.expand import MAX_LOOKUPS, expand
from tests.support.commands import folder_with, package

MAKEFILE = """RUN ?= uv run
ARGS := -q
ifdef FIX
ARGS += --fix
endif
.PHONY: all lint
all: lint test
lint: ; @$(RUN) ruff check $(ARGS)
test: lint  ## the tests
\t-$(RUN) pytest \\
\t  $$EXTRA
\t$(MAKE) -C web unit
"""


def expanded(path, files, command):
    steps = expand(command, folder_with(path, files))
    return [(step.folder.shown("."), " ".join(step.simple.words)) for step in steps]


def test_a_script_brings_its_hooks_and_passes_arguments_to_its_last_command(tmp_path):
    files = package({"pretest": "tsc", "test": "a && npm run b --", "b": "jest"})
    steps = expanded(tmp_path, files, "npm test --silent -- -i")
    assert steps == [(".", "tsc"), (".", "a"), (".", "jest -i")]


def test_lists_of_scripts_are_followed(tmp_path):
    files = package({"lint": "run-p lint:*", "lint:js": "eslint .", "lint:js:fix": "x"})
    assert expanded(tmp_path, files, "yarn lint") == [(".", "eslint .")]


def test_a_target_brings_its_prerequisites_once(tmp_path):
    files = {"Makefile": MAKEFILE, "web/Makefile": "unit:\n\tcd src && jest\n"}
    assert expanded(tmp_path, files, "make -j 2 RUN=") == [
        (".", "ruff check -q"),
        (".", "pytest $EXTRA"),
        ("web/src", "jest"),
    ]


def test_an_unknown_call_stays(tmp_path):
    assert expanded(tmp_path, {}, "make a; npm run b") == [(".", "make a"), (".", "npm run b")]


def test_a_cycle_ends(tmp_path):
    files = package({"a": " && ".join(["npm run a"] * 9)})
    assert 0 < len(expanded(tmp_path, files, "npm run a")) < 10 * MAX_LOOKUPS


@given(st.lists(st.sampled_from([*MAKEFILE.split("\n"), "A = $(A) $(A)", "\t$(A)", "define X"])))
def test_any_makefile_expands_to_something(tmp_path, lines):
    steps = expand("true; make", folder_with(tmp_path, {"Makefile": "\n".join(lines)}))
    assert steps[0].simple.words == ("true",)
