import venv

import pytest

from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.errors import KeystoneError
from keystone.model.commands import Kind, Obstacle, Source
from keystone.model.config import CONFIG_FILE
from keystone.store.config import load_config
from tests.support.commands import folder_with, package, resolved

SUITES = {
    CONFIG_FILE: '[[suite]]\nfolder = "api"\nlint = "true"\n'
    '[[suite]]\nfolder = "web"\nresults = "out.xml"\n',
    "api/pytest.ini": "",
    "web/package.json": '{"scripts": {"test": "jest"}}',
    "pnpm-lock.yaml": "",
}


def suites_of(path, files, kinds, flag=None):
    folder_with(path, files)
    return resolve_suites(path, load_config(path), kinds, flag)


def test_each_source_gives_way_to_the_one_before(tmp_path, monkeypatch):
    def winner(files, flag=None):
        command = resolved(tmp_path, files, flag=flag)
        return command.source, command.declared, command.origin

    assert winner({}) == (Source.NONE, None, "")
    assert winner({"README.md": "## Tests\n\n    tox\n"}) == (Source.README, "tox", "README.md:3")
    assert winner({"Makefile": "\ntest:\n\tgo test ./...\n"}) == (
        Source.MAKEFILE,
        "make test",
        "Makefile:2",
    )
    assert winner({"go.mod": ""}) == (Source.STACK, "go test ./...", "go.mod:1")
    assert winner({"AGENTS.md": "Run `just test`"}) == (Source.DOCS, "just test", "AGENTS.md:1")
    assert winner({CONFIG_FILE: 'commands.test = "a"'}) == (Source.CONFIG, "a", f"{CONFIG_FILE}:1")
    monkeypatch.setenv("PROJECT_TEST_CMD", "b")
    assert winner({}) == (Source.ENV, "b", "PROJECT_TEST_CMD")
    assert winner({}, flag="c") == (Source.FLAG, "c", "--test-cmd")


def test_a_command_that_fails_confirmation_does_not_fall_through(tmp_path):
    command = resolved(tmp_path, {"AGENTS.md": "- Test: `make test`", "pytest.ini": ""})
    assert (command.command, command.declared) == (None, "make test")
    assert command.obstacle is Obstacle.UNDECLARED


def test_rivals_for_the_same_code_are_ambiguous_until_the_offered_line_is_used(tmp_path):
    notes = "- `npm run test:unit`\n- `npm run test:integration`"
    command = resolved(tmp_path, package() | {"AGENTS.md": notes})
    assert command.obstacle is Obstacle.AMBIGUOUS
    assert command.candidates == ("npm run test:unit", "npm run test:integration")
    line = command.fix.split("`")[1]
    assert (
        resolved(tmp_path, {CONFIG_FILE: f"[commands]\n{line}"}).declared == command.candidates[0]
    )


@pytest.mark.toolchain("npm", "go")
def test_the_builds_of_two_stacks_both_run(tmp_path):
    files = package({"build": "true"}) | {"go.mod": ""}
    assert resolved(tmp_path, files, "build").command == "npm run build && go build ./..."


def test_each_folders_linter_starts_from_the_root_and_is_confirmed(tmp_path):
    files = {"AGENTS.md": "- `cd a && make lint`\n- `cd b && make lint`", "a/Makefile": "lint:\n"}
    assert resolved(tmp_path, files, "lint").command == "cd a && make lint"
    both = resolved(tmp_path, {"b/Makefile": "lint:\n"}, "lint")
    assert both.command == "(cd a && make lint) && (cd b && make lint)"


def test_a_missing_builder_names_both_ways_out(tmp_path):
    venv.create(tmp_path / ".venv", symlinks=True)
    command = resolved(tmp_path, {"setup.py": ""}, "build")
    assert command.obstacle is Obstacle.ABSENT
    assert "pip install build" in command.fix
    assert 'build = ""' in command.fix
    assert (
        resolved(tmp_path, {CONFIG_FILE: 'commands.build = ""'}, "build").obstacle
        is Obstacle.ABSENT
    )


def test_coverage_is_never_guessed(tmp_path, monkeypatch):
    files = package({"coverage": "c8 mocha"}) | {"Makefile": "coverage:\n"}
    assert resolved(tmp_path, files, "coverage").obstacle is Obstacle.ABSENT
    monkeypatch.setenv("PROJECT_COVERAGE_CMD", "true")
    assert resolved(tmp_path, {}, "coverage").command == "true"


@pytest.mark.toolchain("npm")
def test_a_documented_script_is_kept_from_watching(tmp_path):
    files = {
        "AGENTS.md": "Run `cd ui && npm test`.",
        "ui/package.json": package({"test": "x"})["package.json"],
    }
    assert resolved(tmp_path, files).command == "cd ui && CI=true npm test"


def test_suites_resolve_in_their_own_folders(tmp_path):
    api, web = suites_of(tmp_path, SUITES, [Kind.TEST])
    assert list(api.commands) == [Kind.TEST]
    assert api.commands[Kind.TEST].origin == "api/pytest.ini:1"
    assert web.commands[Kind.TEST].declared == "CI=true pnpm run test"


def test_a_flag_replaces_the_suites_tests_and_nothing_else(tmp_path):
    [root] = suites_of(tmp_path, SUITES, [Kind.TEST], "true")
    assert (root.folder, root.result_files) == (".", ("web/out.xml",))
    suites = suites_of(tmp_path, {}, [Kind.TEST, Kind.LINT], "true")
    commands = [(s.commands[Kind.TEST].command, s.commands[Kind.LINT].command) for s in suites]
    assert commands == [("true", None), (None, "true"), (None, None)]


def test_a_ban_at_the_root_holds_in_a_suite(tmp_path):
    _, web = suites_of(tmp_path, SUITES | {"AGENTS.md": "Never run `pnpm test`."}, [Kind.TEST])
    assert web.commands[Kind.TEST].obstacle is Obstacle.FORBIDDEN


@pytest.mark.parametrize(
    ("files", "flag", "said"),
    [
        ({CONFIG_FILE: '[[suite]]\nfolder = "gone"'}, None, "gone, is missing"),
        ({"package.json": '{\n"scripts": {,}\n}'}, None, "package.json:2: not valid JSON"),
        ({"AGENTS.md": b"\n\x83e\x83X\x83g"}, None, "AGENTS.md:2: byte"),
        ({}, " ", "--test-cmd is empty"),
    ],
)
def test_bad_input_is_named(tmp_path, files, flag, said):
    with pytest.raises(KeystoneError, match=said):
        resolved(tmp_path, files, flag=flag)
