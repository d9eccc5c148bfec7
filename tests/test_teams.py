"""Each recipe of docs/teams.md is played as it is written, and must print what the page shows."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.manual import play
from tests.support.repo import Repo

PAGE = (Path(__file__).parents[1] / "docs/teams.md").read_text()
RECIPES = dict(re.findall(r"(?ms)^## ([^\n]+)\n(?:(?!^## ).)*?^```console\n(.*?)^```", PAGE))
C3 = "- C3: No total is negative"
FLOORED = shop.RIGHT.replace("return price * count\n", "return max(price * count, 0)\n")
OTHERS_TEST = "from shop import total\n\n\ndef test_c1_one():\n    assert total(7, 1) == 7\n"


@pytest.fixture(scope="module")
def pushed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    repo = Repo(folder / "author", shop.FILES | {".gitignore": "__pycache__/\n"})
    repo.keystone("init")
    repo.commit()
    repo.git("clone", "-q", "--bare", ".", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    repo.git("fetch", "-q")
    repo.git("switch", "-qc", "discount")
    repo.write({"plan.md": shop.PLAN})
    repo.keystone("plan", "approve")
    shop.add_test(repo)
    repo.keystone("test-first")
    repo.commit()
    repo.git("push", "-qu", "origin", "discount")
    return folder


@pytest.fixture
def author(pushed, tmp_path):
    return Repo(shutil.copytree(pushed, tmp_path / "team") / "author", git=False)


def clone_of(author, branch="discount"):
    author.git("clone", "-q", "-b", branch, "../remote.git", "../colleague")
    return Repo(author.path.with_name("colleague"), git=False)


def on_main(repo, change):
    repo.git("switch", "-q", "main")
    change(repo)
    repo.commit()
    repo.git("switch", "-q", "-")


def replace_a_test(repo):
    repo.edit(shop.TESTS, shop.OLD_TEST, "")
    repo.write({"tests/test_one.py": OTHERS_TEST})


def bend(repo):
    repo.write({"shop.py": shop.BEFORE})
    repo.edit(shop.TESTS, "== 90", "== 100")


EDITS = {
    "Fill in the hotfix's plan.": lambda repo: repo.edit(
        "plans/no-negative.md", "[what must be true when this work is done]", "No total is negative"
    ),
    "On main, a colleague replaces a test.": lambda repo: on_main(repo, replace_a_test),
    "Write the discount.": lambda repo: repo.write({"shop.py": shop.RIGHT}),
    "In a colleague's new clone of the branch:": clone_of,
    "Back in the author's clone:": lambda repo: Repo(repo.path.with_name("author"), git=False),
    'Add "C3: No total is negative (later)" to the plan.': lambda repo: repo.write(
        {"plan.md": f"{shop.PLAN}{C3} (later)\n"}
    ),
    "Remove (later) from C3.": lambda repo: repo.edit("plan.md", " (later)", ""),
    "Write a test for C3.": lambda repo: shop.add_test(
        repo, "def test_c3_floor():\n    assert total(-5, 1) == 0\n"
    ),
    "Write the code for C3.": lambda repo: repo.write({"shop.py": FLOORED}),
    "Bend the pinned test, so that it passes without the discount.": bend,
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe(author, recipe):
    play(author, RECIPES[recipe], EDITS)


def test_what_main_brings_is_not_shown_as_mine_and_is_then_held(author):
    on_main(author, replace_a_test)
    author.git("merge", "-q", "--no-edit", "--no-commit", "main")
    author.write({"shop.py": shop.RIGHT})
    author.keystone("implement", "done")
    report = author.json("verify", "--no-coverage")
    assert report["findings"] == []
    assert "test_c1_one" not in str(report["criteria"])
    changed = {each["path"]: each["removed"] for each in author.json("review")["changes"]}
    assert changed == {"plan.md": 0, "shop.py": 0, shop.TESTS: 0}

    author.commit()
    author.git("rm", "-q", "tests/test_one.py")
    assert shop.reasons(author.json("verify", "--no-coverage", expect=10)) == ["test_lost"]


@pytest.mark.parametrize("through", ["main", "side"])
def test_a_loss_of_my_own_stays_mine_when_a_merge_brings_it_back(author, through):
    if through == "side":
        author.git("switch", "-qc", "side")
    author.write({"shop.py": shop.RIGHT})
    author.edit(shop.TESTS, shop.OLD_TEST, "")
    author.commit()
    if through == "main":
        author.git("switch", "-q", "main")
        author.git("merge", "-q", "discount")
        author.write({"README.md": "# shop\n"})
        author.commit()
    author.git("switch", "-q", "discount")
    author.git("merge", "-q", "--no-ff", "--no-edit", through)
    author.keystone("implement", "done")
    assert shop.reasons(author.json("verify", "--no-coverage", expect=10)) == ["test_lost"]


def test_pull_requests_with_plans_of_their_own(make_repo):
    """No state anywhere, as in CI."""
    repo = make_repo(shop.FILES)
    ci = ("verify", "--no-state", "--no-coverage", "--base", "main")
    repo.git("switch", "-qc", "first")
    repo.write({"plans/bulk.md": shop.PLAN, "shop.py": shop.RIGHT})
    shop.add_test(repo)
    repo.keystone("plan", "link", "C2", "test_multiplies", "--plan", "plans/bulk.md")
    repo.keystone("plan", "waive", "test_multiplies", "--reason", "it may go")
    repo.commit()
    assert shop.results(repo.json(*ci)) == {"C1": "PASS", "C2": "PASS"}
    repo.git("branch", "-f", "main")

    repo.write({"README.md": "# shop\n"})
    assert "this change has no plan; 3 passed" in repo.keystone(*ci).stdout
    repo.write({"plans/other.md": "## Done criteria\n- C1: It ships\n- C2: It is wrapped\n"})
    assert set(shop.results(repo.json(*ci, expect=11)).values()) == {"NO_COVERAGE"}

    repo.git("clean", "-qf")
    repo.write({"plans/bulk.md": f"{shop.PLAN}{C3}\n"})
    report = repo.json(*ci, expect=11)
    assert shop.results(report) == {"C1": "PASS", "C2": "PASS", "C3": "NO_COVERAGE"}

    repo.git("checkout", "-q", ".")
    repo.edit(shop.TESTS, shop.OLD_TEST, "")
    assert shop.reasons(repo.json(*ci, expect=10)) == ["test_lost"]


def test_the_pre_push_hook_guards_the_branches_that_the_config_names(author):
    author.keystone("install", "git")
    author.commit()
    assert "[push] branches" in author.run("git", "push", expect=1).stderr
    [setting] = re.findall(r"(?s)```toml\n(.*?)```", PAGE)
    author.write({".keystone/config.toml": setting})
    author.git("push", "-q")
    for ref in ("main", "refs/heads/release/1", "refs/tags/v1"):
        assert (
            "was not pushed" in author.run("git", "push", "origin", f"HEAD:{ref}", expect=1).stderr
        )
