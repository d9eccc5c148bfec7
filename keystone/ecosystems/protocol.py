"""What an ecosystem declares about itself, in its folder's `__init__.py`.

A declaration is plain data, so that any command can afford to read them all. It names its
functions with `parts_of`, and their modules are imported only when they are first called.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from keystone.model.commands import Kind

if TYPE_CHECKING:
    from pathlib import Path

    from tree_sitter import Node

    from keystone.ecosystems.affected.protocol import Selection, Target
    from keystone.ecosystems.commands.folder import Folder
    from keystone.ecosystems.commands.protocol import Found, Problem
    from keystone.ecosystems.commands.shell import Simple
    from keystone.ecosystems.commands.wrappers import ScriptCall, Words
    from keystone.ecosystems.mutation.syntax import Syntax
    from keystone.ecosystems.running.protocol import Launch, Report
    from keystone.ecosystems.running.shims.records import Record
    from keystone.ecosystems.running.summaries import Summary
    from keystone.ecosystems.sources.protocol import Outline
    from keystone.ecosystems.sources.settings.options import Choice
    from keystone.model.results import TestResult

Names = str  # names or globs, with spaces between them
Pattern = str  # a regular expression
Env = Mapping[str, str]

TEST_FOLDER = r"(^|/)(_*(unit|integration|e2e)?[-_]?(tests?|specs?|testing)_*|e2e)/"


class Part(Struct, frozen=True):
    """A function that is imported when it is called."""

    module: str
    name: str

    def __call__(self, *arguments: Any) -> Any:
        return getattr(import_module(self.module), self.name)(*arguments)


def parts_of(package: str) -> Callable[[str], Part]:
    """With `part = parts_of(__name__)`, `part("commands.find")` is that folder's function."""
    return lambda name: Part(*f"{package}.{name}".rsplit(".", 1))


def _nothing(*_: object) -> Any:
    return None


class Files(Struct, frozen=True):
    """What its files are called. Globs are as in gitignore."""

    suffixes: tuple[str, ...]  # of source files
    manifests: Names  # a folder that has one is a project
    dependencies: Names = ""  # other files that choose the project's dependencies
    configuration: Names = ""
    entry_points: Names = ""
    frontend: Names = ""
    caches: Names = ""  # never part of the work, even when someone commits them
    installed: Names = ""  # other people's code, left out of the project while untracked
    installed_sign: Names = ""  # a file that marks such a folder, whatever it is called
    vendored: Names = ""  # code that is not the project's own, though it may be committed
    outputs: Names = ""  # folders that tools write into
    generated: Names = ""  # suffixes of files that nobody edits
    build_state: Names = ""  # goes by file times, so a copy of the project must not share it


class Tool(Struct, frozen=True):
    """A command line that we can read."""

    kind: Kind
    start: Pattern
    values: Names = ""  # options whose next word is not a file to test
    selects: Pattern = ""  # it runs only chosen tests or packages
    excludes: Pattern = ""  # it runs all but some
    needs: Pattern = ""  # without this it would watch, write or cover one folder
    does_more: bool = False  # the tests are only one of its steps


class Commands(Struct, frozen=True):
    """Finding its commands, and reading a command line without running it."""

    finders: tuple[Callable[[Folder, Kind], Found | None], ...]  # which judge from files alone
    programs: Names  # the hooks below are asked only about a command that starts one of these
    tools: tuple[Tool, ...]
    needs_manifest: bool = True
    signs: Names = ""  # files that show, as a manifest does, where its commands can run
    aliases: Mapping[Pattern, str] = {}  # other names of a program
    wrappers: Pattern = ""  # one or two words that only start the tool which follows
    wrapper_options: Names = ""  # those of their options that take a value
    search_paths: Names = ""  # starts of `NAME=value` words that change where its tools are found
    task_runners: Pattern = ""  # the words before the name of a task
    local_tools: Names = ""  # seldom on PATH, so a text that names one bare is only describing
    formatters: Pattern = ""  # command lines that rewrite files unless told only to check
    rewriting_flags: Mapping[Names, Names] = {}  # by tool
    builds: Mapping[Pattern, str] = {}  # with output sent to `{scratch}`
    scripts: Mapping[str, Names] = {}  # a file of them, and who runs them
    installs: Pattern = ""  # command lines that install packages
    install_lines: Mapping[str, str] = {}  # for a program that is missing
    # Whether a command in the first folder also checks the project in the second, below it.
    includes: Callable[[Folder, Folder], bool] = lambda *_: True
    tasks: Callable[[Folder], Iterable[Found] | None] = _nothing  # lines of its task runners' files
    script_call: Callable[[Words], ScriptCall | None] = _nothing
    # The commands that take this one's place, and those that it starts in other packages.
    stands_for: Callable[[Words, Folder], list[tuple[str, Folder]] | None] = _nothing
    also_starts: Callable[[Words, Folder], Iterable[tuple[str, Folder]] | None] = _nothing
    undeclared: Callable[[Words, Folder], Problem | None] = _nothing  # a script that is not there
    confirm: Callable[[Words, Folder, Env], Problem | None] = _nothing  # any other obstacle


class Running(Struct, frozen=True):
    """Getting results from its runners, which may hide behind `make` or a script.

    So we never guess which will start. Each prepares the one launch, mostly through the
    environment, and afterwards gives one report for each time that it started.
    """

    prepare: tuple[Callable[[Launch], Launch], ...] = ()
    collect: tuple[Callable[[Launch], Iterable[Report]], ...] = ()
    # For runners that no variable can make report: the script in `injected/` that stands before
    # these programs, and the reader of each kind of record that such a script begins.
    watchers: Mapping[str, Names] = {}
    readers: Mapping[str, Callable[[Record, Launch], Report | None]] = {}
    no_coverage: str = ""  # why those readers give none
    summaries: Mapping[str, Pattern] = {}  # by runner, with a group `text`
    read_console: Callable[[Iterable[str]], Iterable[Summary] | None] = _nothing  # harder ones
    unseen: Pattern = ""  # ways to start a runner out of our reporters' sight
    stepwise: Names = ""  # programs that run others, and stop at the first that fails
    not_installed: Pattern = ""  # what it prints when a program or a module is missing
    noise: Pattern = ""  # the start of a line that says only that something failed
    variables: Env = {}  # for every command
    withheld: Names = ""  # variables that tell a runner that it is only a worker
    environment: Callable[[dict[str, str], Path, Path], Env | None] = _nothing  # folder, root
    survey: Callable[[Collection[str]], Env | None] = _nothing  # asks it to go on past failures
    borrowed: Names = ""  # installed folders that a copy of the project may share as they are
    # Makes a copy load its own code: from the repository, its copy, the root and suites' folders.
    in_copy: Callable[[Path, Path, Path, list[Path]], Env | None] = _nothing
    # The tests that a change may affect. None runs them all, and `DoubtError` escalates.
    narrows: Pattern = ""  # the start of the commands that `select` is asked about
    select: Callable[[Target], Selection | None] = _nothing
    # Just these tests of an earlier run, by its runner. None where that runner is not ours.
    only: Callable[[Target, str, Sequence[TestResult]], Selection | None] = _nothing
    runs_documents: Pattern = ""  # in a command or in settings: documents' examples are tests
    packaging: Names = ""  # code that reads documents only to publish them


class Options(Struct, frozen=True):
    """The options that choose tests on a runner's command line."""

    runners: Names = ""
    leave_out: Names = ""
    keep_only: Names = ""
    expressions: Names = ""  # such as `not slow`
    switches: Names = ""
    take_a_file: Names = ""  # these choose nothing, though their value looks like a path


class TestCode(Struct, frozen=True):
    """Reading its tests, and the settings that choose among them, without running anything."""

    suffixes: tuple[str, ...]  # or whole names
    paths: Pattern  # of tests and their helpers
    outline: Callable[[str, str], Outline]  # from a path and its source
    syntax_tree: Callable[[str, str], Node]  # likewise
    settings: Mapping[Pattern, Callable[[str], Iterable[Choice]]] = {}
    options: Options = Options()
    mutation: Callable[[str], Syntax] | None = None  # how to break the file with this path
    inline: bool = False  # tests may stand in any source file
    focus: bytes = b""  # a pattern that each file with a focus marker matches
    focus_spans_files: Names = ""  # the runners in which a marker also hides other files' tests
    subtests: bool = False  # a run shows names, after a slash, that the source does not
    fixtures: Names = ""  # files whose fixtures reach every test below them
    loose_tests: Pattern = ""  # outside files so named, a test in no class is only a helper
    slow_tests: Pattern = ""  # paths of tests that the usual command leaves out
    # A changed file as the base had it: from its path, then, now and the base's paths.
    without_change: Callable[[str, bytes | None, bytes | None, Collection[str]], bytes | None] = (
        _nothing
    )


class Linting(Struct, frozen=True):
    by_file: Names = ""  # linters that may be given just the changed files
    fix_settings: Names = ""  # files in which `fix = true` makes a linter rewrite
    obeys_fix: str = ""  # a command that does so even behind a test or a build, unless `--no-fix`
    crashes: Pattern = ""  # the start of a line that shows that a linter broke down
    programs: Names = ""  # those in `tool_folder`, which a scratch copy may go without
    tool_folder: str = ""  # where a package's scripts find their programs
    build_folder: str = ""  # a variable that names where a linter builds
    keep_going: Callable[[Simple], str | None] = _nothing  # past the first package with a problem


class Ecosystem(Struct, frozen=True):
    name: str  # also that of its folder
    files: Files
    commands: Commands
    running: Running
    test_code: TestCode | None = None
    linting: Linting = Linting()
