import pytest

from keystone.agents.hooks.tool_calls import only_reads


@pytest.mark.parametrize("command", ["", "ls -l 2>&1 | wc", "cd a && git log; cat b 2>/dev/null"])
def test_these_only_read(command):
    assert only_reads(command)


@pytest.mark.parametrize(
    "command", ["cat a > b", "echo $(make)", "ls\nrm a", "git stash", "git diff --output=a", "./x"]
)
def test_these_may_write(command):
    assert not only_reads(command)
