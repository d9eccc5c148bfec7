import json
import os
import subprocess
import sys
import sysconfig

import pytest

from tests.support import shop
from tests.support.shop import add_test, reasons

FAILS, PASSES, UNKNOWN = "fails without the change", "passes without the change", "could not prove"
CANNOT_LOAD = "does not load without the change"
VACUOUS = "def test_c3_small():\n    assert total(10, 1) == 10\n"
PLAN = shop.PLAN + "- C3: Small orders get a gift\n"


def proofs(report):
    return {each["id"]: each["proof"] for each in report["criteria"]}


def stamps(repo):
    files = (path for path in repo.path.rglob("*") if ".git" not in path.parts)
    return {path: path.lstat().st_mtime_ns for path in files}


def with_installed(repo, folder):
    """Gives the project a `.venv` that imports from `folder`, as an editable install does."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    [packages] = repo.path.glob(".venv/lib/*/site-packages")
    (packages / "shop.pth").write_text(f"{folder}\n{sysconfig.get_path('purelib')}\n")


def test_only_evidence_that_fails_without_the_change_proves_it(written):
    before = stamps(written)
    assert proofs(written.json("verify", "--prove")) == {"C1": FAILS, "C2": PASSES}
    assert stamps(written) == before

    written.write({"plan.md": PLAN})
    add_test(written, VACUOUS)
    written.commit()
    assert "--base" in written.keystone("verify", "--prove", expect=12).stdout
    report = written.json("verify", "--prove", "--base", "HEAD~1", expect=11)
    assert (reasons(report), proofs(report)["C3"]) == (["no_coverage"], PASSES)


def test_an_editable_install_is_redirected(make_repo):
    repo = make_repo(
        {"pytest.ini": "", "lib/shop.py": shop.BEFORE, shop.TESTS: shop.FILES[shop.TESTS]}
    )
    with_installed(repo, repo.path / "lib")
    gift = "from gifts import GIFT\n\n\ndef test_c3_gift():\n    assert GIFT\n"
    repo.write({"plan.md": PLAN, "lib/shop.py": shop.RIGHT, "lib/gifts.py": "GIFT = 1\n"})
    repo.write({"tests/test_gifts.py": gift})
    add_test(repo)
    assert proofs(repo.json("verify", "--prove")) == {"C1": FAILS, "C2": PASSES, "C3": CANNOT_LOAD}


def test_a_copy_installed_elsewhere_cannot_be_proved(make_repo):
    installed = make_repo({"shop.py": shop.RIGHT}, git=False)
    repo = make_repo(
        {"pytest.ini": "", "lib/shop.py": shop.BEFORE, shop.TESTS: shop.FILES[shop.TESTS]}
    )
    with_installed(repo, installed.path)
    repo.write({"plan.md": shop.PLAN, "lib/shop.py": shop.RIGHT})
    add_test(repo)
    report = repo.json("verify", "--prove", expect=12)
    assert proofs(report)["C1"] == UNKNOWN


def test_a_failure_that_only_the_copy_causes_proves_nothing(written):
    written.write({".gitignore": "dist/\n", "dist/built": ""})
    written.edit(shop.TESTS, "total(10, 10) == 90", "os.path.isdir('dist')")
    assert proofs(written.json("verify", "--prove", expect=12))["C1"] == UNKNOWN


@pytest.mark.toolchain("node")
def test_a_linked_workspace_is_redirected(make_repo):
    test = (
        "require('node:test')('C1 is two', () => require('node:assert').equal(require('lib'), 2))"
    )
    manifest = json.dumps({"scripts": {"test": "node --test"}})
    repo = make_repo(
        {
            "package.json": manifest,
            "lib/index.js": "module.exports = 1",
            ".gitignore": "node_modules",
        }
    )
    (repo.path / "node_modules").mkdir()
    os.symlink("../lib", repo.path / "node_modules/lib")
    repo.write({"lib/index.js": "module.exports = 2", "a.test.js": test})
    repo.write({"plan.md": "## Done criteria\n- C1: It is two\n"})
    assert proofs(repo.json("verify", "--prove")) == {"C1": FAILS}


@pytest.mark.toolchain("cargo")
def test_tests_that_share_a_file_with_the_code_are_kept(make_repo):
    manifest = '[package]\nname = "two"\nversion = "1.0.0"\nedition = "2021"\n'
    repo = make_repo({"Cargo.toml": manifest, "src/lib.rs": "pub fn two() -> u8 { 1 }\n"})
    tests = (
        "#[cfg(test)]\nmod tests {\n#[test]\nfn c1_is_two() { assert_eq!(super::two(), 2); }\n}\n"
    )
    repo.write({"src/lib.rs": "pub fn two() -> u8 { 2 }\n" + tests})
    repo.write({"plan.md": "## Done criteria\n- C1: It is two\n"})
    assert proofs(repo.json("verify", "--prove")) == {"C1": FAILS}
