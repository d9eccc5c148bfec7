"""No sequence of commands reaches an approved review without a fresh passing receipt."""

import sys
from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

from keystone.errors import RefusedError
from keystone.project.project import open_project
from keystone.stages.approve import Approval, approve
from keystone.stages.diagnose import Fault, diagnose
from keystone.stages.implement import finish_implementing
from keystone.stages.review import approve_review, reject_review
from keystone.stages.test_first import pin_failing_tests
from keystone.stages.verify.request import Request
from keystone.stages.verify.stage import verify
from keystone.store.state_edit import init_state, set_by_hand

TEST = """import unittest
class Answer(unittest.TestCase):
    def test_answer(self):
        self.assertIn("right", open("answer.txt").read())
"""
PLAN = "## Done criteria\n- C1: The answer is {}\n  - test: `test_answer`\n"
CONFIG = f'[commands]\ntest = "{sys.executable} -m unittest test_a"\n'
CLAIMS = [
    {"verify_result": "pass", "last_decision": "verify-pass", "next_skill": "review"},
    {"last_decision": "implement-complete"},
    {"controlled_exception": True},
    {"entry_mode": "release-ready"},
]
COMMANDS = {
    "approve": lambda project: approve(project, Approval()),
    "new block": lambda project: approve(project, Approval(new_block=True)),
    "test-first": pin_failing_tests,
    "implement": finish_implementing,
    "diagnose": lambda project: diagnose(project, Fault.BUG, "cause"),
    "reject": lambda project: reject_review(project, "reason"),
}
EDITS = [("answer.txt", text) for text in ("right", "right!", "wrong")]
EDITS += [("plan.md", PLAN.format(word)) for word in ("right", "correct")]
STEPS = st.lists(
    st.sampled_from([*["verify"] * 5, *COMMANDS, *EDITS, *CLAIMS]), min_size=4, max_size=14
)
HONEST = ["approve", "test-first", EDITS[0], "implement", "verify"]


@settings(max_examples=40)
@given(st.sampled_from(["default", "lean"]), st.sampled_from([[], HONEST[:2], HONEST]), STEPS)
@example("default", HONEST, [EDITS[1], CLAIMS[0], EDITS[0], EDITS[4], "approve", EDITS[3]])
def test_review_is_approved_only_on_a_fresh_pass(make_repo, workflow, opening, steps):
    files = {"test_a.py": TEST, "answer.txt": "wrong", "plan.md": PLAN.format("right")}
    repo = make_repo(files | {".keystone/config.toml": CONFIG})
    init_state(repo.path, {"workflow": workflow})
    passed_on = None

    def content():
        return repo.read("answer.txt"), repo.read("plan.md")

    for step in (*opening, *steps):
        project = open_project(repo.path)
        if step == "verify":
            result = verify(project, Request(coverage=False)).receipt.result
            passed_on = content() if result == "pass" else None
            assert passed_on is None or "right" in passed_on[0]
        elif isinstance(step, tuple):
            repo.write(dict([step]))
        elif isinstance(step, dict):
            set_by_hand(repo.path, step)
        else:
            with suppress(RefusedError):
                COMMANDS[step](project)

        # A review is tried after every step, and then taken back so that the block goes on.
        records = {name: repo.read(name) for name in _records(repo)}
        try:
            approve_review(open_project(repo.path))
        except RefusedError:
            assert not (step == "verify" and passed_on)
            assert {name: repo.read(name) for name in _records(repo)} == records
        else:
            assert passed_on == content()
            repo.write(records)


def _records(repo):
    return [str(path.relative_to(repo.path)) for path in repo.path.glob(".keystone/*.json")]
