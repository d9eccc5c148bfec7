"""What each stack makes of a project's files."""

import os
import subprocess

import pytest

from tests.support.commands import package, resolved

PYTEST = {"pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n'}
LIBRARY = {"pyproject.toml": "[build-system]\n"}
PLAIN_TEST = "def test_a():\n    assert 1\n"
UNIT_TEST = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"
JEST = package({"test": "jest"})
GEMS = {"Gemfile": "", "Gemfile.lock": "    minitest (5)\n    rubocop (1)\n", "test/a_test.rb": ""}
FLUTTER = {"pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter\n"}
PLAYWRIGHT = {"playwright.config.ts": ""}
TYPESCRIPT = package(devDependencies={"typescript": "5"})

CASES = [
    ("test", "CI=true npm run test", JEST),
    ("test", "CI=true pnpm run test", JEST | {"pnpm-lock.yaml": ""}),
    ("test", "CI=true bun run test", JEST | {"bun.lockb": ""}),
    (
        "test",
        "CI=true yarn run test",
        package({"test": "x"}, packageManager="yarn@4") | {"bun.lock": ""},
    ),
    ("test", None, package({"test": 'echo "Error: no test specified" && exit 1'})),
    ("build", "npm run build", package({"build": "tsc"})),
    ("lint", "npm run lint:check", package({"lint": "biome check --write", "lint:check": "x"})),
    (
        "lint",
        "npx --no-install eslint .",
        package(devDependencies={"eslint": "9"}) | {"eslint.config.js": ""},
    ),
    ("typecheck", "npx --no-install tsc --noEmit", TYPESCRIPT | {"tsconfig.json": "{}"}),
    ("typecheck", None, TYPESCRIPT | {"tsconfig.json": '{"files": [], "references": []}'}),
    ("e2e", None, package({"e2e": "cypress run"})),
    ("e2e", "CI=true npm run e2e", package({"e2e": "x"}) | PLAYWRIGHT),
    (
        "e2e",
        "CI=true npm run e2e",
        package({"e2e": "x"}, devDependencies={"@playwright/test": "1"}) | PLAYWRIGHT,
    ),
    ("test", "python -m pytest", PYTEST),
    ("test", "uv run pytest", PYTEST | {"uv.lock": ""}),
    ("test", "poetry run pytest", PYTEST | {"poetry.lock": ""}),
    ("test", "python -m pytest", {"conftest.py": ""}),
    ("test", "python -m pytest", {"tests/test_a.py": UNIT_TEST, "tests/test_b.py": PLAIN_TEST}),
    ("test", "python -m unittest discover", {"test_a.py": UNIT_TEST}),
    ("test", "python -m unittest discover -s tests", {"tests/test_a.py": UNIT_TEST}),
    ("test", "python manage.py test", {"manage.py": "DJANGO_SETTINGS_MODULE", "app/tests.py": ""}),
    ("test", None, {"requirements.txt": "flask  # no pytest\n", ".venv/test_a.py": PLAIN_TEST}),
    ("lint", "ruff check --no-fix .", {"pyproject.toml": "[tool.ruff.lint]\n"}),
    ("lint", "flake8", {"setup.cfg": "[flake8]\n"}),
    ("lint", None, PYTEST),
    ("typecheck", "mypy", {"pyproject.toml": '[tool.mypy]\nstrict = true\nfiles = "a"\n'}),
    ("typecheck", "mypy src", {"mypy.ini": "[mypy]\n", "src/a.py": ""}),
    ("typecheck", "uv run pyright", {"pyrightconfig.json": "{}", "uv.lock": ""}),
    ("build", "python -m build", LIBRARY),
    ("build", "uv build", LIBRARY | {"uv.lock": ""}),
    ("build", None, PYTEST),
    ("build", None, {"pyproject.toml": "[tool.poetry]\npackage-mode = false\n[build-system]\n"}),
    ("test", "go test ./...", {"go.mod": "", "tools/test_gen.py": PLAIN_TEST}),
    ("lint", "go vet ./...", {"go.mod": ""}),
    ("lint", "make lint", {"go.mod": "", "Makefile": "lint:\n\tstaticcheck\n"}),
    ("test", "cargo test --workspace", {"Cargo.toml": "[workspace]\n"}),
    ("lint", None, {"Cargo.toml": "[package]\n"}),
    ("lint", "cargo clippy", {"Cargo.toml": "[lints.clippy]\n"}),
    ("test", "bundle exec rspec", {"Gemfile": "", "Gemfile.lock": "    rspec-core (3.12.0)\n"}),
    ("test", "bundle exec rake test", GEMS),
    ("test", "bin/rails test", GEMS | {"bin/rails": ""}),
    ("lint", "bundle exec rubocop", GEMS | {".rubocop.yml": ""}),
    ("build", None, GEMS),
    (
        "build",
        "bundle exec rake build",
        GEMS | {"a.gemspec": "", "Rakefile": 'require "bundler/gem_tasks"'},
    ),
    ("test", "flutter test", FLUTTER | {"test/ui/a_test.dart": ""}),
    ("test", None, FLUTTER),
    ("build", "dart analyze", {"pubspec.yaml": "environment:\n  sdk: ^3.0.0\n"}),
    ("test", "mvn test", {"pom.xml": ""}),
    ("build", "./mvnw compile", {"pom.xml": "", "mvnw": ""}),
    ("test", "gradle test", {"build.gradle": ""}),
    ("build", "./gradlew assemble", {"settings.gradle.kts": "", "gradlew": ""}),
]


@pytest.mark.parametrize(("kind", "command", "files"), CASES)
def test_the_command_follows_from_the_files(tmp_path, kind, command, files):
    assert resolved(tmp_path, files, kind).declared == command


def test_a_script_is_cited_by_its_line(tmp_path):
    files = {"package.json": '{\n"name": "test",\n"scripts": {\n"test": "true"\n}}'}
    assert resolved(tmp_path, files).origin == "package.json:4"


@pytest.mark.toolchain("npm", "npm:eslint")
def test_a_fixing_lint_script_reports_and_leaves_the_file_alone(tmp_path):
    (tmp_path / "node_modules").symlink_to(os.environ["NODE_MODULES"])
    files = package({"lint": "eslint --fix a.js"}) | {
        "eslint.config.js": 'module.exports = [{rules: {"prefer-const": "error"}}]',
        "a.js": "let a = 1;\n",
    }
    command = resolved(tmp_path, files, "lint").command
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert "prefer-const" in done.stdout
    assert (tmp_path / "a.js").read_text() == files["a.js"]
