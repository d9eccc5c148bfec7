"""The manual's examples are run, and its links and lists are held to the product."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from keystone.cli.app import COMMANDS
from keystone.machine.guards import CONDITIONS, GUARDS
from keystone.machine.load import parse_workflow
from keystone.model.verdict import Code
from tests.support.repo import Repo

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def page(name):
    return (CHECKOUT / "docs" / name).read_text()


def examples(name, language):
    tokens = MarkdownIt().parse(page(name))
    found = [token.content for token in tokens if token.type == "fence" and token.info == language]
    assert found
    return found


def test_getting_started_and_then_the_api(tmp_path):
    repo = Repo(shutil.copytree(CHECKOUT / "examples/pantry", tmp_path / "pantry"))
    for script in examples("getting-started.md", "sh"):
        script = re.sub(r"(?m)^(.*)  # exit (\d+)$", r"\1 && exit 1 || [ $? = \2 ]", script)
        repo.run("bash", "-ec", script, expect=0)
    assert repo.state()["review_result"] == "pass"
    [program] = examples("commands.md", "python")
    assert (
        repo.run(sys.executable, "-c", program, expect=0).stdout == "pass []\nkeystone review\n2\n"
    )


def test_the_state_examples(make_repo):
    repo = make_repo()
    [script] = examples("files.md", "sh")
    assert repo.run("bash", "-ec", script, expect=0).stdout.splitlines()[1:] == ['"high"', '"a"']


def test_the_workflow_example_and_vocabulary():
    [text] = examples("workflow.md", "toml")
    assert {"audit", "sign-off"} < set(parse_workflow(text, "workflow.toml").stages)
    assert [x for x in (*Code, *GUARDS, *CONDITIONS) if f"`{x}`" not in page("workflow.md")] == []


def test_every_command_is_listed():
    listed = re.findall(r"(?m)^\| `([a-z-]+)` \|", page("commands.md").partition("\n## ")[0])
    assert listed == [name for names in COMMANDS.values() for name in names]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    inlines = (
        child for token in MarkdownIt().parse(path.read_text()) for child in token.children or ()
    )
    targets = filter(None, (each.attrGet("href") or each.attrGet("src") for each in inlines))
    for file, _, anchor in (target.partition("#") for target in targets if "://" not in target):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]
