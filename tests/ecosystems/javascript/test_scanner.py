import pytest

from tests.support.sources import parsed


@pytest.mark.parametrize(
    ("body", "asserts"),
    [
        ('t.test("inner", function (st) { st.deepEqual(f(1), [1]); });', True),
        ('t.test("inner", s2t => { s2t.ok(f(1)); });', True),
        ('t.test("inner", () => { rows.forEach((row) => row.has(1)); });', False),
    ],
)
def test_a_subtests_context_asserts_under_any_name(body, asserts):
    [file] = parsed({"a.test.js": f'test("outer", (t) => {{ {body} }});\n'})
    [inner] = (test for test in file.tests if test.name == "inner")
    assert bool(inner.assertions) == asserts
