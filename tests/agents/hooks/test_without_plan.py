import re

import pytest

from tests.support import shop
from tests.support.hosts import edit, hook, refusal

SKIP = "@pytest.mark.skip\ndef test_multiplies"


@pytest.fixture
def begin(make_repo):
    def begin(files=None):
        repo = make_repo(shop.FILES | (files or {}))
        repo.keystone("install", "claude")
        repo.commit()
        return repo, hook(repo, "claude", "start")

    return begin


def follow(repo, reason, expect):
    return repo.keystone(*re.search("`keystone (.*?)`", reason)[1].split(), expect=expect).stdout


def test_an_edit_of_code_needs_a_green_gate(begin):
    repo, context = begin()
    assert "`keystone gate`" in context["hookSpecificOutput"]["additionalContext"]
    edit(repo, {"README.md": "A shop\n"})
    assert refusal(repo) is None
    edit(repo, {"shop.py": shop.BREAKS_OLD})
    follow(repo, refusal(repo), expect=10)
    assert "test_multiplies" in refusal(repo)
    edit(repo, {"shop.py": shop.RIGHT, shop.TESTS: shop.FILES[shop.TESTS] + shop.NEW_TEST})
    repo.keystone("gate")
    assert refusal(repo) is None
    repo.write({"shop.py": shop.BREAKS_OLD})  # a person, while the agent only answers a question
    assert refusal(repo) is None


def test_a_skipped_test_is_caught_even_once_committed(begin):
    repo, _ = begin()
    skipping = shop.FILES[shop.TESTS].replace("def test_multiplies", SKIP)
    edit(repo, {"shop.py": shop.BREAKS_OLD, shop.TESTS: skipping})
    repo.commit()
    repo.keystone("gate")
    reason = refusal(repo)
    assert "test_multiplies" in reason
    follow(repo, reason, expect=10)
    assert refusal(repo)


def test_older_failures_do_not_hold_it_and_new_ones_do(begin):
    checker = "echo 'old.py:1: no type'; grep -q 'if count else' shop.py && echo new; exit 1"
    repo, _ = begin(
        {
            "tests/test_old.py": "def test_old():\n    assert 1 == 2\n",
            "types.sh": checker,
            ".keystone/config.toml": '[commands]\ntypecheck = "sh types.sh"\n',
        }
    )
    edit(repo, {"shop.py": shop.RIGHT})
    assert "not new" in follow(repo, refusal(repo), expect=10)
    assert refusal(repo) is None
    for code in (shop.BREAKS_OLD.replace(" if count else 0", ""), f"{shop.RIGHT}# if count else"):
        edit(repo, {"shop.py": code})
        assert "not new" not in repo.keystone("gate", expect=10).stdout
        assert refusal(repo)


def test_one_line_turns_it_off(begin):
    repo, context = begin({".keystone/config.toml": "[agents]\nrequire_gate = false\n"})
    edit(repo, {"shop.py": shop.BREAKS_OLD})
    assert (context, refusal(repo)) == (None, None)
