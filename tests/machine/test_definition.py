import pytest

from keystone.errors import KeystoneError
from keystone.machine.load import BUILT_IN, load_workflow, parse_workflow
from keystone.reports.mermaid import mermaid

EXTENDS = 'extends = "default"\n'
AUDIT = '[stages.audit]\nrun = "true"\n'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            '[stages.verify.routes]\nverify-pass = "ship"',
            "stages.verify.routes.verify-pass` names the unknown stage",
        ),
        (
            '[stages.verify]\nguards = ["os.getpid"]',
            "stages.verify.guards` cannot hold `os.getpid`",
        ),
        (
            '[stages.verify.routes]\nverify-ok = "review"',
            "stages.verify.routes.verify-ok` is not a known key",
        ),
        ('[stages.verify]\nrun = "true"', "stages.verify.run` is not a known key"),
        ("[stages.verfy]", "stages.verfy` is an unknown stage"),
        (
            AUDIT + 'routes = { pass = "review", fail = "implement" }',
            "stages.audit` is unreachable",
        ),
        (AUDIT + 'routes = { pass = "review" }', "stages.audit.routes.fail` is a dead end"),
        (
            AUDIT + 'routes = { pass = "audit", fail = "audit" }\n'
            '[stages.verify.routes]\nverify-fail-spec = "audit"',
            "stages.audit` is a dead end",
        ),
        ('[stages.implement.routes]\nimplement-complete = "done"', "reaches done without a review"),
        ('[stages.review.routes]\nreview-blocked = "done"', "review-blocked` reaches done"),
        (
            '[stages.review.routes]\nreview-pass = [{ to = "done", when = "friday" }]',
            "review-pass.when` cannot hold `friday`",
        ),
        ('[stages.review.routes]\nreview-pass = [{ to = "done", when = "high_risk" }]', "dead end"),
        ('remove = ["verify"]', "stages.verify` is missing"),
        ('[entry]\nincident = "triage"', "entry.incident` names the unknown stage"),
        ("version = 2", "newer"),
        ("stages = 3", "team.toml:2: `stages` must be a table"),
        ("[stages", "not valid TOML"),
    ],
)
def test_a_bad_file_is_refused_by_key(text, said):
    with pytest.raises(KeystoneError) as caught:
        parse_workflow(EXTENDS + text, "team.toml")
    assert caught.value.cause.startswith("team.toml")
    assert said in caught.value.cause


def test_lean_is_the_default_without_test_first(tmp_path):
    default, lean = (load_workflow(tmp_path, name) for name in BUILT_IN)
    assert set(default.stages) - set(lean.stages) == {"test-first"}
    assert lean.stages["verify"] == default.stages["verify"]
    assert lean.digest != default.digest


def test_the_diagram_has_every_route_and_no_hyphen_in_an_id(tmp_path):
    workflow = load_workflow(tmp_path, "default")
    edges = [line.strip() for line in mermaid(workflow).splitlines() if "-->" in line]
    assert "s3 --> s4: verify-fail-bug" in edges
    assert len(edges) == 3 + sum(len(stage.routes) for stage in workflow.stages.values())
    assert not any("-" in edge.partition(":")[0].replace("-->", "") for edge in edges)
