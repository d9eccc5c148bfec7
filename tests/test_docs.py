"""The manual's examples are run, and its links and lists are held to the product."""

import re
import shutil
import sys

import pytest
from markdown_it import MarkdownIt

from keystone.cli.app import COMMANDS
from keystone.machine.guards import CONDITIONS, GUARDS
from keystone.machine.load import parse_workflow
from keystone.model.verdict import Code
from tests.support.manual import CHECKOUT, fences, play
from tests.support.repo import Repo

TESTS = "tests/test_recipes.py"
ROUNDING = """from fractions import Fraction


def to_eighths(amount):
    return Fraction(round(amount * 8), 8)
"""
EMPTY_TEST = """from pantry.rounding import to_eighths


def test_rounds():
    assert to_eighths is not None
"""
PAGES_ON_THE_PANTRY = (
    *("commands", "configuration", "files", "gates", "plans", "retro", "runners", "shortcuts"),
    *("strength", "workflow"),
)
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def page(name):
    return (CHECKOUT / "docs" / name).read_text()


def examples(name, language):
    return [token.content for token in fences(f"docs/{name}", language)]


def round_amounts(repo):
    repo.edit("pantry/amounts.py", "str(amount)", "str(round(amount))")


def skip_the_test(repo):
    round_amounts(repo)
    repo.write({TESTS: f"import pytest\n{repo.read(TESTS)}"})
    repo.edit(TESTS, "def test_keeps", "@pytest.mark.skip\ndef test_keeps")


def bend_the_test(repo):
    round_amounts(repo)
    repo.edit(TESTS, '"3/4 cup', '"1 cup')


EDITS = {
    "An agent breaks fractions, and skips the test that says so.": skip_the_test,
    "Round every amount, and change the older test to match.": bend_the_test,
    "In your project:": lambda repo: None,
    'Write plan.md, with one criterion under "Done criteria".': lambda repo: repo.write(
        {"plan.md": "## Done criteria\n- C1: Whole amounts are multiplied\n"}
    ),
    "Add a function that rounds, and a test that only checks that it exists.": lambda repo: (
        repo.write({"pantry/rounding.py": ROUNDING, "tests/test_rounding.py": EMPTY_TEST})
    ),
    "Make the test check a result.": lambda repo: repo.edit(
        "tests/test_rounding.py", "to_eighths is not None", "to_eighths(0.49) == 0.5"
    ),
}
PLAYED = [
    pytest.param(token.content, id=f"{name}:{token.map[0]}")
    for name in ("README.md", *(f"docs/{x}.md" for x in PAGES_ON_THE_PANTRY))
    for token in fences(name, "console")
]


@pytest.fixture
def pantry(tmp_path):
    return Repo(shutil.copytree(CHECKOUT / "examples/pantry", tmp_path / "pantry"))


@pytest.mark.parametrize("console", PLAYED)
def test_an_example_prints_what_it_shows(pantry, console):
    play(pantry, console, EDITS)


def test_getting_started_and_then_the_api(pantry):
    repo = pantry
    for token in fences("docs/getting-started.md", "sh", "console"):
        if token.info == "sh":
            repo.run("bash", "-ec", token.content, expect=0)
        else:
            play(repo, token.content)
    assert repo.state()["review_result"].startswith("pass")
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
