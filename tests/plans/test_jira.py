import pytest

from tests.support.plans import texts_of


@pytest.mark.parametrize(
    "text",
    [
        "h3. Acceptance Criteria\n* *Maps* fold\n** twice\n* {{north}} is up\nh3. Later\n* Globes",
        "h3. Acceptance Criteria\n# Maps fold\n## twice\n{code}\n# no\n{code}\n# {{north}} is up",
        "{panel:title=Acceptance Criteria}\n- (/) Maps fold\n-- twice\n- {{north}} is up\n{panel}",
        "*Acceptance Criteria*\n||#||Criterion||\n|1|[Maps|a] fold; twice|\n|2|{{north}} is up|",
    ],
)
def test_wiki_markup_reads_as_its_markdown_would(text):
    assert texts_of(text) == {"C1": "Maps fold; twice", "C2": "`north` is up"}


def test_markdown_that_quotes_the_markup_stays_markdown():
    text = "```\nh2. Sample\n```\n# Acceptance criteria\n- Maps fold\n# Later\n- Globes"
    assert texts_of(text) == {"C1": "Maps fold"}
