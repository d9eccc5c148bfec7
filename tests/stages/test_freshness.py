import pytest

from tests.support import shop


def test_what_expires_a_pass_and_what_does_not(implemented):
    implemented.keystone("verify")
    implemented.edit("plan.md", "[ ] C1", "[x] C1")
    implemented.write({"plan.md": implemented.read("plan.md") + "\n## Trace\n\nA note.\n"})
    implemented.write({"shop.py": shop.RIGHT, ".keystone/config.toml": "[run]\nkeep = 5\n"})
    implemented.commit()
    implemented.keystone("check")
    assert implemented.json("status")["evidence"] == "fresh"

    edits = {
        "shop.py": shop.RIGHT + "# a comment\n",
        "new.txt": "",
        "plan.md": shop.PLAN + "- C3: More\n",
        "test_contract.md": "| Criterion | Test |\n|---|---|\n| C1 | `test_multiplies` |\n",
        ".keystone/config.toml": '[commands]\ntest = "pytest -k bulk"\n',
    }
    for name, text in edits.items():
        implemented.write({name: text})
        assert "changed" in implemented.keystone("check", expect=3).stderr
        assert implemented.json("status")["next_skill"] == "verify"
        implemented.git("checkout", "--", ".")
        implemented.git("clean", "-qf")
    implemented.keystone("check", expect=3, env={"PROJECT_TEST_CMD": "pytest -k bulk"})
    implemented.keystone("review", "approve")


def test_a_result_set_by_hand_is_a_claim(implemented):
    implemented.keystone("state", "set", "verify_result", "pass", "last_decision", "verify-pass")
    assert implemented.json("status")["evidence"] == "claim"
    implemented.keystone("review", "approve", expect=3)


@pytest.mark.parametrize("text", ["{", '{"version": 2}'])
def test_a_damaged_or_newer_record_is_named_and_kept(implemented, text):
    implemented.write({".keystone/block.json": text})
    assert "block.json" in implemented.keystone("verify", expect=1).stderr
    assert implemented.read(".keystone/block.json") == text


def test_the_config_can_ask_review_for_a_full_gate(implemented):
    implemented.write({".keystone/config.toml": "[review]\nrequire_gate = true\n"})
    implemented.keystone("verify")
    assert "verify --full" in implemented.keystone("review", "approve", expect=3).stderr
    implemented.keystone("gate", "--tier", "full")
    implemented.keystone("review", "approve")
