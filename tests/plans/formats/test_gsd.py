import pytest

from tests.support.plans import plan_of, texts_of

TASKS = """
<tasks>
<task type="auto">
  <action>
    - Mention `<done>` in the guide
  </action>
  <acceptance_criteria>
    - A stamp costs < 2 coins
    - REQ-01: Parcels & letters are told apart
  </acceptance_criteria>
  <done>It is merged</done>
</task>
<task type="checkpoint:human-verify"><done>The label is legible</done></task>
</tasks>
<success_criteria>
Post can be sent.
</success_criteria>
"""


def test_each_task_gives_its_criteria_or_else_its_done_line():
    assert texts_of(TASKS) == {
        "T1.1": "A stamp costs < 2 coins",
        "T1.2": "REQ-01: Parcels & letters are told apart",
        "T2.1": "The label is legible",
    }
    assert plan_of(TASKS).unread == ("<success_criteria>",)


@pytest.mark.parametrize(
    "truths",
    [
        '\n    - "It says \\"hi\\""  # why\n    - `ls`: no files',
        "\n  - 'It says \"hi\"'\n\n  # later\n  - `ls`: no\n    files",
        ' [\'It says "hi"\', "`ls`: no files"]',
    ],
)
def test_truths_in_any_yaml_style_valid_or_not(truths):
    text = f"---\nmust_haves:\n  truths:{truths}\n  artifacts:\n    - path: a.py\n---\n"
    assert texts_of(text) == {"MH1": 'It says "hi"', "MH2": "`ls`: no files"}


def test_the_closing_summary_serves_where_nothing_else_is_promised():
    text = "<task>\n</task>\n<success_criteria>Post can be sent.</success_criteria>"
    assert texts_of(text) == {"C1": "Post can be sent."}
