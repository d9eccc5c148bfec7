import json

import pytest

from tests.support.gates import config, gate, link_node_modules, reasons, touch

DEBT = "import os\n\n\ndef same(a):\n    return a == None\n"
RUFF = {"ruff.toml": 'lint.select = ["E", "F"]\n', "old.py": DEBT, "other.py": "import re\n"}
CLIPPY = config(lint="cargo clippy -- -D warnings") | {
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn a() -> i32 {\n    return 1;\n}\n",
    ".gitignore": "target\nCargo.lock\n",
}
NO_TODO = "import sys\nif 'TODO' in open('old.py').read():\n    sys.exit('there is work left')\n"


def lint(repo):
    report = gate(repo, "--only", "lint")
    return report["verdict"], report["gates"]["lint"]["detail"]


def check_scoping(repo, file, comment, new_problem, said):
    """Debt that moves down passes, and one more problem fails."""
    repo.write({file: f"{comment}\n{repo.read(file)}"})
    verdict, detail = lint(repo)
    assert verdict == "VERIFIED" and "older problem" in detail
    repo.write({file: repo.read(file) + new_problem})
    verdict, detail = lint(repo)
    assert verdict == "NOT VERIFIED" and detail.startswith(f"{file}:") and said in detail
    assert "more)" not in detail and repo.git("status", "--porcelain") == f"M {file}"


@pytest.mark.parametrize(
    "command",
    [
        "ruff check .",
        "ruff check --output-format=grouped",
        "ruff check --output-format=github $(git ls-files '*.py')",
        pytest.param("flake8", marks=pytest.mark.toolchain("flake8")),
        "! grep -n -e None -e missing *.py",
    ],
)
def test_python_linters_and_any_file_and_line(make_repo, command):
    repo = make_repo(RUFF | config(lint=command))
    check_scoping(repo, "old.py", "# moved", "\n\nprint(missing)\n", "missing")


@pytest.mark.toolchain("eslint")
def test_eslint(make_repo):
    files = {
        "package.json": json.dumps({"scripts": {"lint": "eslint ."}}),
        "eslint.config.js": "module.exports = [{rules: {'no-var': 2, eqeqeq: 2, semi: 1}}];\n",
        "my src/old.js": "var a = 1;\n",
        "clean.js": "",
    }
    repo = link_node_modules(make_repo(files | {".gitignore": "node_modules\n"}))
    touch(repo, "clean.js")
    assert lint(repo) == ("VERIFIED", "the changed files are clean")
    repo.commit()
    repo.write({"my src/old.js": "a\n" + repo.read("my src/old.js")})  # only a warning
    assert lint(repo)[0] == "VERIFIED"
    repo.write({"my src/old.js": repo.read("my src/old.js") + "a == 2;\n"})
    verdict, detail = lint(repo)
    assert verdict == "NOT VERIFIED" and detail.startswith("my src/old.js:3") and "eqeqeq" in detail


@pytest.mark.toolchain("go")
def test_go_vet(make_repo):
    old = 'package m\n\nimport "fmt"\n\nfunc A() { fmt.Printf("%d", "a") }\n'
    repo = make_repo({"go.mod": "module m\n", "p/old.go": old})
    check_scoping(repo, "p/old.go", "// moved", "\nfunc B(b int) { b = b }\n", "self-assignment")


@pytest.mark.toolchain("cargo", "cargo-clippy")
def test_clippy(make_repo):
    repo = make_repo(CLIPPY)
    new = "pub fn b(v: &[i32]) -> bool {\n    v.len() == 0\n}\n"
    check_scoping(repo, "src/lib.rs", "// moved", new, "length comparison")


@pytest.mark.toolchain("cargo", "cargo-clippy")
def test_debt_in_a_library_does_not_keep_clippy_from_its_binary(make_repo):
    repo = make_repo(CLIPPY)
    repo.write({"src/main.rs": "fn main() {\n    return;\n}\n"})
    verdict, detail = lint(repo)
    assert verdict == "NOT VERIFIED" and detail.startswith("src/main.rs:2")


def test_debt_stays_old_in_a_renamed_file_and_under_a_new_rule(make_repo):
    repo = make_repo(RUFF | {"ruff.toml": 'lint.select = ["F"]\n'})
    repo.git("rm", "-q", "old.py")
    repo.write({"pkg/new.py": DEBT, "ruff.toml": RUFF["ruff.toml"]})
    assert lint(repo) == ("VERIFIED", "nothing new since HEAD (3 older problems)")


def test_a_commit_does_not_make_a_refused_problem_old(make_repo):
    repo = make_repo(RUFF)
    repo.write({"new.py": "import json\n"})
    assert lint(repo)[0] == "NOT VERIFIED"
    repo.commit()
    assert lint(repo)[0] == "NOT VERIFIED"


@pytest.mark.parametrize("setting", ["fix", "fix-only"])
def test_nothing_is_fixed_whatever_the_settings_say(make_repo, setting):
    files = {"ruff.toml": f"{setting} = true\n", "Makefile": "lint:\n\truff check .\n"}
    repo = make_repo(RUFF | files | config(lint="make lint"))
    repo.write({"new.py": "import json\n"})
    assert lint(repo)[0] == "NOT VERIFIED"
    assert (repo.read("new.py"), repo.git("status", "--porcelain")) == (
        "import json\n",
        "?? new.py",
    )


def test_nor_when_the_settings_lie_above_the_project(make_repo):
    files = {"sub/a.py": ""} | {f"sub/{x}": text for x, text in config(lint="ruff check").items()}
    repo = make_repo(files | {"ruff.toml": "fix = true\n"})
    repo.write({"sub/a.py": "import json\n"})
    assert gate(repo, "--only", "lint", "--project-root", "sub")["verdict"] == "NOT VERIFIED"
    assert repo.read("sub/a.py") == "import json\n"


def test_another_gate_that_would_start_a_fixing_ruff_is_refused(make_repo):
    makefile = "lint:\n\truff check --no-fix .\nbuild: lint\n\ttrue\n"
    repo = make_repo(RUFF | {"ruff.toml": "fix-only = true\n", "Makefile": makefile})
    [reason] = gate(repo, "--only", "build")["blocking_reasons"]
    assert "`--no-fix-only`" in reason["fix"] and repo.git("status", "--porcelain") == ""
    repo.edit("Makefile", "--no-fix", "--no-fix-only --exit-zero")
    assert gate(repo, "--only", "build")["verdict"] == "VERIFIED"


def test_mending_the_last_error_does_not_make_old_warnings_new(make_repo):
    files = {"a.txt": "warning: vague\nerror: wrong\n"}
    repo = make_repo(files | config(lint="! grep -Hn : a.txt"))
    repo.write({"a.txt": "warning: vague\n"})
    assert lint(repo) == ("VERIFIED", "nothing new since HEAD (1 older problem)")


@pytest.mark.parametrize("command", ["make lint", "sh lint.sh"])
def test_old_debt_in_one_linter_does_not_hide_the_next(make_repo, command):
    files = {
        "Makefile": "lint:\n\t@echo linting\n\truff check .\n\truff format --check .\n",
        "lint.sh": "set -e\nruff check .\nruff format --check .\n",
    }
    repo = make_repo(RUFF | files | config(lint=command))
    repo.write({"new.py": "x = 1\n"})
    assert lint(repo)[0] == "VERIFIED"
    repo.write({"new.py": "x=1\n"})
    verdict, detail = lint(repo)
    assert verdict == "NOT VERIFIED" and detail.startswith("new.py")


@pytest.mark.parametrize(
    "command",
    [
        "ruff check --config missing.toml",
        "ruff check .; python -c 'raise OSError'",
        "ruff check .; kill -9 $$",
        "if ruff check .; then ruff format --check .; else exit 1; fi",
    ],
)
def test_a_linter_that_may_not_have_finished_is_inconclusive(make_repo, command):
    repo = make_repo(RUFF | config(lint=command))
    touch(repo, "old.py")
    assert reasons(gate(repo, "--only", "lint")) == ["run_incomplete"]


def test_output_without_lines_fails_only_if_the_base_passes(make_repo):
    repo = make_repo({"old.py": ""} | config(lint="python check.py"))
    repo.write({"check.py": NO_TODO, "old.py": "# TODO\n"})
    assert lint(repo)[0] == "NOT VERIFIED"


def test_a_project_below_the_top_of_its_repository(make_repo):
    repo = make_repo({f"sub/{name}": text for name, text in RUFF.items()})
    touch(repo, "sub/old.py")
    assert gate(repo, "--only", "lint", "--project-root", "sub")["verdict"] == "VERIFIED"
