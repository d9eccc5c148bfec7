"""The table is the one place that knows the ecosystems, and each declaration is sound."""

import ast
import re
import subprocess
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

import pytest
from msgspec import Struct
from msgspec.structs import asdict

import keystone
from keystone.ecosystems.protocol import Part
from keystone.ecosystems.registry import ECOSYSTEMS, SUFFIXES, is_foreign, is_test_file, names

PACKAGE = Path(keystone.__file__).parent
NEUTRAL = {"affected", "commands", "mutation", "running", "sources"}
PLAIN_WORDS = {"go", "node", "bundle", "mix", "concurrently", "build", "target"}
ALLOWED = {
    "plans/template.py": {"python"},  # an example
    "agents/hooks/shell_effects.py": {"python", "poetry"},  # ways to start Keystone itself
    "agents/git_hook.py": {"python"},  # Keystone's own
    "agents/hosts/opencode.py": {".js"},  # that agent's plugin
}

WORDS = {
    *(each.name for each in ECOSYSTEMS),
    *names(lambda each: f"{each.commands.programs} {each.commands.local_tools}"),
    *names(lambda x: f"{x.files.manifests} {x.files.installed} {x.files.installed_sign}"),
    *names(lambda x: f"{x.files.caches} {x.linting.by_file} {x.linting.obeys_fix[:4]}"),
    *names(
        lambda x: f"{x.test_code.options.runners} {x.test_code.fixtures}" if x.test_code else ""
    ),
} - {*PLAIN_WORDS, "--test"}
NAMING = re.compile(
    rf"(?<![\w-])(?:{'|'.join(map(re.escape, WORDS))})(?![\w-])"
    rf"|(?:{'|'.join(map(re.escape, SUFFIXES))})(?![\w.-])"
)


def named_in(source):
    """The ecosystems' words in a module's strings and imports. Prose may give an example."""
    tree = ast.parse(source)
    prose = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    texts = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            texts += [] if id(node) in prose else [str(node.value).replace("\\.", ".")]
        elif isinstance(node, ast.ImportFrom) and "ecosystems" in (node.module or ""):
            paths = (f"{node.module}.{alias.name}".split(".")[2] for alias in node.names)
            texts += [f"python {name}" for name in paths if name in {x.name for x in ECOSYSTEMS}]
    return {word for text in texts for word in NAMING.findall(text)}


def test_no_module_outside_ecosystems_names_one():
    found = {}
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        if not name.startswith("ecosystems/"):
            found[name] = named_in(path.read_text()) - ALLOWED.get(name, set())
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize(
    "source",
    [
        "if path.endswith('.rb'): pass",
        "SKIP = re.compile(r'go\\.mod$')",
        "run(f'cargo {verb}')",
        "from keystone.ecosystems import go",
        "from keystone.ecosystems.jvm.maven import read_maven",
    ],
)
def test_naming_one_is_noticed(source):
    assert named_in(source)


def test_each_folder_is_in_the_table():
    folders = {path.parent.name for path in PACKAGE.glob("ecosystems/*/__init__.py")}
    assert folders - NEUTRAL == {each.name for each in ECOSYSTEMS}


def parts_in(value):
    if isinstance(value, Part):
        yield value
    elif isinstance(value, Struct):
        yield from parts_in(asdict(value))
    elif isinstance(value, Mapping | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from parts_in(inner)


@pytest.mark.parametrize("ecosystem", ECOSYSTEMS, ids=lambda each: each.name)
def test_what_a_declaration_names_exists(ecosystem):
    for part in parts_in(ecosystem):
        assert callable(getattr(import_module(part.module), part.name))
    for script in ecosystem.running.watchers:
        assert (PACKAGE / "ecosystems" / ecosystem.name / "injected" / script).is_file()


@pytest.mark.parametrize("ecosystem", ECOSYSTEMS, ids=lambda each: each.name)
def test_each_module_is_declared_or_imported(ecosystem):
    """One that is neither is a feature that was never switched on."""
    folder = PACKAGE / "ecosystems" / ecosystem.name
    declared = {part.module.rpartition(".")[2] for part in parts_in(ecosystem)}
    sources = "\n".join(path.read_text() for path in folder.rglob("*.py"))
    own = rf"^ *from keystone\.ecosystems\.{ecosystem.name}\b(.*)"
    imported = set(re.findall(r"\w+", " ".join(re.findall(own, sources, re.M))))
    assert {path.stem for path in folder.glob("[!_]*.py")} - declared - imported == set()


def test_a_gate_loads_only_the_ecosystem_that_the_project_has(written):
    code = (
        "import sys; from keystone.cli.entry import main\n"
        "sys.argv[1:] = ['gate']\n"
        "try: main()\n"
        "finally: print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=written.path, capture_output=True)
    loaded = re.findall(r"keystone\.ecosystems\.(\w+)\.", done.stderr.decode())
    assert b"VERIFIED" in done.stdout
    assert set(loaded) & {each.name for each in ECOSYSTEMS} == {"python"}


@pytest.mark.parametrize(
    ("path", "foreign", "test"),
    [
        ("tests/test_a.py", False, True),
        ("web/node_modules/a/a.test.js", True, False),
        ("pkg/testdata/a_test.go", True, False),
        ("src/vendor.py", False, False),
    ],
)
def test_other_peoples_code_holds_no_tests(path, foreign, test):
    assert (is_foreign(path), is_test_file(path)) == (foreign, test)
