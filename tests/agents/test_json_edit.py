import json

from hypothesis import given
from hypothesis import strategies as st

from keystone.agents.json_edit import append, remove

VALUES = st.recursive(
    st.none() | st.integers() | st.text('{}[]",:\\ é\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=8,
)
INDENTS = st.sampled_from([None, 0, 2, "\t"])


@given(st.lists(VALUES, max_size=3), VALUES, VALUES, INDENTS)
def test_removing_undoes_appending(items, other, added, indent):
    text = json.dumps({"list": items, "other": other}, indent=indent)
    longer = append(text, ("list",), added)
    assert json.loads(longer) == {"list": [*items, added], "other": other}
    assert remove(longer, ("list", len(items))) == text
    assert json.loads(remove(longer, ("list",))) == {"other": other}


def test_it_follows_the_indentation_and_the_line_ends():
    text = '{\r\n\t"a": [1, 1.0e3]\r\n}'
    expected = '{\r\n\t"a": [1, 1.0e3],\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'
    assert append(text, (), [2], "b") == expected
