WORKFLOW = """
extends = "default"

[stages.verify.routes]
verify-pass = "audit"

[stages.audit]
run = "test -e .keystone/audited"
routes = { pass = "sign-off", fail = "implement" }

[stages.sign-off]
wait = true
brief = "Ask the owner."
routes = { pass = "review", fail = "implement" }
"""


def test_added_stages_stand_between_verify_and_review(implemented):
    repo = implemented
    repo.write({".keystone/workflow.toml": WORKFLOW})
    repo.keystone("init", "--workflow", ".keystone/workflow.toml")
    repo.keystone("stage", "run", "audit", expect=3)
    assert repo.json("verify")["next_skill"] == "audit"

    assert repo.json("stage", "run", "audit", expect=10)["next_skill"] == "implement"
    repo.keystone("implement", "done")
    assert "stage run audit" in repo.keystone("review", "approve", expect=3).stderr
    repo.keystone("stage", "approve", "audit", expect=3)

    repo.write({".keystone/audited": ""})
    repo.keystone("stage", "run", "audit")
    assert "Ask the owner." in repo.keystone("next").stdout
    assert "stage approve sign-off" in repo.keystone("review", "approve", expect=3).stderr
    repo.keystone("stage", "approve", "sign-off", "--by", "owner")
    assert repo.json("review", "approve")["next_skill"] == "done"
    assert [e["actor"] for e in repo.events() if e["skill"] == "sign-off"] == ["owner"]


def test_a_bad_workflow_creates_no_state(make_repo):
    repo = make_repo({"team.toml": 'extends = "default"\n[stages.verify]\nguards = ["luck"]\n'})
    assert "luck" in repo.keystone("init", "--workflow", "team.toml", expect=1).stderr
    assert not (repo.path / ".keystone").exists()
