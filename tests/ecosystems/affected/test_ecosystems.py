"""Each ecosystem's selection, run for real. `base` is used by `user`, and `other` by nothing."""

import json

import pytest

from tests.support.gates import SHOP, config, gate, link_node_modules, touch


def check_selection(repo, module, unused):
    """The module's last line has a `1` that the one affected test needs."""
    touch(repo, unused)
    assert " unit=n.a " in gate(repo)["memo"]
    repo.edit(module, "1", "2")
    report = gate(repo)
    assert (report["tier"], report["tests"]) == ("light", {"passed": 0, "failed": 1, "skipped": 0})


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": "test:\n\tpython -m pytest tests\n"} | config(test="make test"),
        {"conftest.py": "def pytest_ignore_collect():\n    return False\n"},
    ],
)
def test_pytest(make_repo, files):
    repo = make_repo(SHOP | files | {"shop/unused.py": ""})
    check_selection(repo, "shop/price.py", "shop/unused.py")


def test_unittest(make_repo):
    case = "import unittest\n{}\nclass T(unittest.TestCase):\n    def test(self): assert {}\n"
    repo = make_repo(
        {
            "base.py": "ONE = 1\n",
            "unused.py": "",
            "test_user.py": case.format("import base", "base.ONE == 1"),
            "test_other.py": case.format("", "True"),
        }
    )
    check_selection(repo, "base.py", "unused.py")


@pytest.mark.toolchain("node_modules")
@pytest.mark.parametrize(
    ("script", "export", "take"),
    [
        ("jest", "module.exports =", "const one = require('./{}');"),
        ("vitest run --globals", "export default", "import one from './{}';"),
    ],
)
def test_javascript(make_repo, script, export, take):
    files = {
        "package.json": json.dumps({"scripts": {"test": script}}),
        "base.js": f"{export} 1;\n",
        "unused.js": "",
        "user.js": f"{take.format('base')}\n{export} one;\n",
        "user.test.js": f"{take.format('user')}\ntest('one', () => expect(one).toBe(1));\n",
        "other.test.js": "test('other', () => {});\n",
    }
    check_selection(link_node_modules(make_repo(files)), "base.js", "unused.js")


@pytest.mark.toolchain("go")
def test_go(make_repo):
    test = 'package {}\n\nimport "testing"\n\nfunc TestIt(t *testing.T) {{ {} }}\n'
    files = {
        "go.mod": "module m\n",
        "base/base.go": "package base\n\nconst One = 1\n",
        "unused/unused.go": "package unused\n",
        "user/user.go": 'package user\n\nimport "m/base"\n\nvar One = base.One\n',
        "user/user_test.go": test.format("user", "if One != 1 { t.Fail() }"),
        "other/other_test.go": test.format("other", ""),
    }
    check_selection(make_repo(files | config(lint="")), "base/base.go", "unused/unused.go")


@pytest.mark.toolchain("cargo")
def test_cargo(make_repo):
    sources = {
        "base": "pub const ONE: i32 = 1;\n",
        "unused": "",
        "user": "#[test]\nfn one() { assert_eq!(base::ONE, 1); }\n",
        "other": "#[test]\nfn other() {}\n",
    }
    files = {"Cargo.toml": f"[workspace]\nmembers = {json.dumps([*sources])}\n"}
    for name, source in sources.items():
        manifest = f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n'
        needs = '[dependencies]\nbase = { path = "../base" }\n' * (name == "user")
        files |= {f"{name}/Cargo.toml": manifest + needs, f"{name}/src/lib.rs": source}
    repo = make_repo(files | {".gitignore": "target\nCargo.lock\n"})
    check_selection(repo, "base/src/lib.rs", "unused/src/lib.rs")
