from tests.support.hosts import files, hook


def context(repo):
    return hook(repo, "claude", "start")["hookSpecificOutput"]["additionalContext"]


def test_it_gives_the_stage_the_open_criteria_and_the_next_command(approved):
    approved.write({".keystone/config.toml": '[agents]\nreserve = ["waive"]\n'})
    before = files(approved)
    text = context(approved)
    for expected in ("Stage: test-first", "C1: Ten or more", "`keystone test-first`", "plan waive"):
        assert expected in text
    assert hook(approved, "cursor", "start") == {"additional_context": text}
    assert files(approved) == before


def test_criteria_that_passed_are_not_open(implemented):
    implemented.keystone("verify", "--no-coverage")
    text = context(implemented)
    assert "`keystone review`" in text
    assert "C1" not in text


def test_a_long_plan_still_takes_a_few_lines(make_repo):
    criteria = "".join(f"- C{n}: {'word ' * 200}\n" for n in range(1, 60))
    repo = make_repo({"plan.md": f"# Plan\n\n## Done criteria\n{criteria}"})
    repo.keystone("init")
    repo.keystone("plan", "approve")
    text = context(repo)
    assert "and 54 more" in text
    assert len(text) < 1000
