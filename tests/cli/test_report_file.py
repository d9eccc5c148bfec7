import pytest

from keystone.stages.report import Format


@pytest.mark.parametrize("command", [("report", "--output"), ("retro", "--html")])
def test_a_report_replaces_only_a_report(implemented, command):
    implemented.keystone("verify")
    plan = implemented.read("plan.md")
    assert "not an earlier report" in implemented.keystone(*command, "plan.md", expect=1).stderr
    assert implemented.read("plan.md") == plan
    for form in Format if command[0] == "report" else ():
        implemented.keystone(*command, "out", "--format", form)
    implemented.keystone(*command, "out")
    implemented.keystone(*command, "out")
