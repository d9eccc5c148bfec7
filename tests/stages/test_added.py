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
EARLY = """
extends = "lean"
stages.writing-plan.routes.block-defined = "sign-off"
stages.implement.routes.implement-complete = "lint"
stages.sign-off = { wait = true, routes = { pass = "implement", fail = "writing-plan" } }
stages.lint = { run = "true", routes = { pass = "verify", fail = "implement" } }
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


def test_an_early_stage_cannot_be_passed_by_and_a_command_runs_again_after_an_edit(written):
    written.write({".keystone/workflow.toml": EARLY})
    written.keystone("init", "--workflow", ".keystone/workflow.toml")
    written.keystone("plan", "approve", "--controlled-exception", "tests exist")
    written.keystone("stage", "reject", "sign-off", "--reason", "not yet")
    assert "sign-off" in written.keystone("verify", expect=12).stdout

    for words in ("stage approve sign-off", "implement done", "stage run lint"):
        written.keystone(*words.split())
    written.write({"notes.txt": "an edit"})
    written.keystone("verify")
    assert "stage run lint" in written.keystone("review", "approve", expect=3).stderr
    written.keystone("stage", "run", "lint")
    written.keystone("review", "approve")


def adopt(repo, stages):
    repo.write({".keystone/workflow.toml": f'extends = "lean"\n{stages}'})
    repo.keystone("init", "--workflow", ".keystone/workflow.toml")


def test_a_stage_after_review_runs_only_on_the_reviewed_code(implemented):
    routes = 'stages.review.routes = { review-pass = "ship", review-pass-with-risks = "ship" }\n'
    ship = 'stages.ship = { run = "true", routes = { pass = "done", fail = "implement" } }'
    adopt(implemented, routes + ship)
    implemented.keystone("verify")
    implemented.keystone("review", "approve")
    implemented.write({"notes.txt": "an edit"})
    assert "keystone verify" in implemented.keystone("stage", "run", "ship", expect=3).stderr
    implemented.keystone("verify")
    assert "keystone review" in implemented.keystone("stage", "run", "ship", expect=3).stderr
    implemented.keystone("review", "approve")
    implemented.commit()
    assert implemented.json("stage", "run", "ship")["next_skill"] == "done"


def test_every_block_waits_for_the_entry_stage(written):
    kickoff = (
        'stages.kickoff = { wait = true, routes = { pass = "writing-plan", fail = "kickoff" } }'
    )
    adopt(written, f'entry.from-scratch = "kickoff"\n{kickoff}')
    assert "stage approve kickoff" in written.keystone("plan", "approve", expect=3).stderr
    for words in ("stage approve kickoff", "plan approve", "implement done", "verify"):
        written.keystone(*words.split())
    written.keystone("review", "approve")
    assert "stage approve kickoff" in written.keystone("plan", "approve", expect=3).stderr
    written.keystone("stage", "approve", "kickoff")
    written.keystone("plan", "approve")
