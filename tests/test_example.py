"""The demo, and the records that a run of it left in `.keystone-example/`."""

import shutil
import sys
from pathlib import Path

from keystone import api
from keystone.store.blocks import load_baseline, load_block
from keystone.store.receipts import load_receipt, receipt_ids

CHECKOUT = Path(__file__).parents[1]
EXAMPLE = CHECKOUT / ".keystone-example"


def test_the_demo_ends_in_a_review_and_a_retro(make_repo, tmp_path):
    demo = make_repo(git=False).run(
        sys.executable, str(CHECKOUT / "examples/demo.py"), str(tmp_path / "demo"), expect=0
    )
    assert "Keystone retro" in demo.stdout
    assert "FAIL_SPEC (weak_evidence)" in demo.stdout
    assert api.status(tmp_path / "demo")["next_skill"] == "done"


def test_the_example_records_open_whole(make_repo):
    repo = make_repo()
    shutil.copytree(EXAMPLE, repo.path / ".keystone")

    repo.keystone("state", "validate")
    block = load_block(repo.path)
    assert (block.closed, len(block.seal.criteria), len(block.seal.pins)) == (True, 3, 2)
    assert len(load_baseline(repo.path, block.seal.baseline).results) == 2
    verdicts = {load_receipt(repo.path, run).result for run in receipt_ids(repo.path)}
    assert verdicts == {"fail_bug", "fail_spec", "pass"}
    assert api.status(repo.path)["last_decision"] == "review-pass"
    retro = repo.json("retro")
    assert (retro["events"], retro["damaged_lines"]) == (9, 0)


def test_the_example_has_no_absolute_path():
    texts = [path.read_text() for path in EXAMPLE.rglob("*") if path.is_file()]
    assert texts
    assert not any('"/' in text or " /" in text for text in texts)
