import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from keystone.reports.markup import bullets, escape, table

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("ask @org/team.", "ask `@org/team`."),
        ("#12, a/b#3 and GH-4", "`#12`, a/b`#3` and `GH-4`"),
        ("me@example.org test_a_b #fff", "me@example.org test_a_b #fff"),
        ("85.5% of it", "85.5% of it"),
        ("2026. A year", "2026\\. A year"),
    ],
)
def test_nobody_is_notified_and_plain_text_is_left_alone(text, written):
    assert escape(text) == written


@given(st.text("<>|`*_[]()!#@&;\\-+=~1. a", min_size=1, max_size=20).map(str.split).filter(bool))
def test_text_renders_as_written(words):
    text = " ".join(words)
    for lines in ([escape(text)], bullets([text]), table(["Name"], [[text]])):
        *_, inline = (token for token in PARSER.parse("\n".join(lines)) if token.children)
        assert {child.type for child in inline.children} <= {"text", "code_inline"}
        assert "".join(child.content for child in inline.children) == text
