from tests.support import shop

RAISES = shop.RIGHT.replace("price * count * 9 // 10", "price * count * 9 // 0")


def test_diagnose_shows_each_failure_and_takes_a_judgement(implemented):
    implemented.keystone("diagnose", "bug", "--cause", "too early", expect=3)
    implemented.write({"shop.py": RAISES})
    for _ in range(2):
        implemented.keystone("verify", expect=10)

    [failure] = implemented.json("diagnose")["failures"]
    assert failure["criteria"] == ["C1"]
    assert failure["changed_lines"][0] == "shop.py:3: return price * count * 9 // 0"
    assert (failure["at_baseline"], failure["earlier_failures"]) == ("absent", 1)
    assert implemented.json("diagnose", "unknown", "--cause", "?")["next_skill"] == "diagnose"
    assert (
        implemented.json("diagnose", "spec", "--cause", "no tenth")["next_skill"] == "writing-plan"
    )
    assert implemented.events()[-1]["reclassified"] is True
    assert "cause: no tenth" in implemented.keystone("next").stdout


def test_after_a_failed_verify_every_command_points_the_same_way(implemented):
    implemented.write({"shop.py": RAISES})
    implemented.keystone("verify", expect=10)
    for command in ("status", "next"):
        assert implemented.keystone(command).stdout.startswith("stage: diagnose")
    assert implemented.json("review")["commands"][0] == "keystone diagnose"


def test_an_incident_starts_at_diagnose_and_then_needs_a_plan(make_repo):
    repo = make_repo(shop.FILES)
    assert repo.json("init", "--entry-mode", "incident")["next_skill"] == "diagnose"
    assert repo.json("diagnose", "bug", "--cause", "rounding")["next_skill"] == "writing-plan"


def test_review_shows_the_change_and_its_evidence_and_can_reject(implemented):
    implemented.keystone("review", "reject", "--reason", "too early", expect=3)
    implemented.write({"shop.py": shop.RIGHT + "\n\ndef refund():\n    return 0\n"})
    shop.add_test(implemented, "def test_hollow():\n    total(1, 1)\n")
    implemented.keystone("verify")

    shown = implemented.keystone("review").stdout
    for part in (
        "shop.py +6 -0",
        "test_c1_bulk passed",
        "shop.py:8",
        "asserts nothing",
        "full gate",
    ):
        assert part in shown
    assert (
        implemented.json("review", "reject", "--reason", "drop refund")["next_skill"] == "implement"
    )
    assert "rejected: drop refund" in implemented.keystone("implement").stdout
