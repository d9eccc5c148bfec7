"""Generated projects of a given size, and the two environments that they are measured in."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Sample, measure

CHECKOUT = Path(__file__).parents[1]
TESTS_PER_FILE = 50
FILES_PER_FOLDER = 100

_FUNCTION = """
def step_{n}(items):
    total = 0
    for item in items:
        total += item if item % 2 else {n}
    return total
"""
_TEST = """
def test_step_{n}():
    assert module.step_{n}([1, 2, 3]) == 4 + {n}
"""
_TABLE = """
@pytest.mark.parametrize("number", range({rows}))
def test_step_{n}(number):
    assert module.step_{n}([2 * number + 1]) == 2 * number + 1
"""


@dataclass(frozen=True)
class Bench:
    """Keystone in an environment of its own, as pipx installs it, and pytest in another."""

    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "keystone/bin/python"

    @property
    def env(self) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "PYTHON"))}
        project = self.folder / "pytest"
        return inherited | {
            "PATH": f"{project}/bin{os.pathsep}{os.environ['PATH']}",
            "VIRTUAL_ENV": str(project),
        }

    def install(self, python: str) -> None:
        pins = ("--constraint", CHECKOUT / "requirements-dev.txt")
        for name, packages in (("keystone", [CHECKOUT]), ("pytest", ["pytest", "pytest-cov"])):
            subprocess.run([python, "-m", "venv", self.folder / name], check=True)
            pip = [self.folder / name / "bin/python", "-m", "pip", "install", "--quiet"]
            subprocess.run([*pip, *pins, *packages], check=True, stdout=sys.stderr)

    def run(self, project: Path, *argv: str | Path, stdin: bytes = b"") -> Sample:
        return measure(argv, project, self.env, stdin)

    def keystone(self, project: Path, *words: str, stdin: bytes = b"") -> Sample:
        return self.run(project, self.python.with_name("keystone"), *words, stdin=stdin)

    def project(self, tests: int, criteria: int = 4, files: int = 0, parameters: int = 0) -> Path:
        """A block that is ready to verify. With `parameters`, its first test runs that often."""
        root = self.folder / f"project-{tests}-{criteria}-{files}-{parameters}"
        if root.exists():
            return root
        sources = _suite(tests, parameters) | {
            f"data/{n // FILES_PER_FOLDER}/{n}.txt": f"{n % 1000}\n" for n in range(files)
        }
        links = (
            f"- C{n + 1}: Step {n} adds up\n  - test: `test_step_{n}`\n" for n in range(criteria)
        )
        sources["plan.md"] = "## Done criteria\n" + "".join(links)
        for name, text in sources.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        who = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
        for words in (("init", "-q"), ("add", "-A"), (*who, "commit", "-qm", "Start")):
            self.run(root, "git", *words)
        self.keystone(root, "init", "--workflow", "lean")
        self.keystone(root, "plan", "approve")
        with (root / "app/module_0.py").open("a") as changed:
            changed.write("\nCHANGED = True\n")
        self.keystone(root, "implement", "done")
        return root


def _suite(tests: int, parameters: int) -> dict[str, str]:
    sources = {
        "pytest.ini": "[pytest]\npythonpath = .\ntestpaths = tests\n",
        ".gitignore": "__pycache__/\n.coverage\n",
        "app/__init__.py": "",
    }
    for first in range(0, tests, TESTS_PER_FILE):
        numbers = range(first, min(first + TESTS_PER_FILE, tests))
        sources[f"app/module_{first}.py"] = "\n".join(_FUNCTION.format(n=n) for n in numbers)
        imports = f"import pytest\n\nfrom app import module_{first} as module\n"
        cases = (
            (_TABLE if parameters and not n else _TEST).format(n=n, rows=parameters)
            for n in numbers
        )
        sources[f"tests/test_module_{first}.py"] = "\n".join((imports, *cases))
    return sources
