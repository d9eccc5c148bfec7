"""What counts as checking the product."""

import pytest

from keystone.model.baseline import Pin
from tests.support.changes import compared, kinds
from tests.support.sources import parsed

FILE = "tests/test_cafe.py"
COPY = {"tests/simple.py": "def sign(text):\n    return text\n"}
TEST = "from cafe import sign\ndef test_sign():\n    assert sign('a') == 'A'\n"


@pytest.mark.parametrize(
    ("path", "source", "wanted"),
    [
        (FILE, "def test_a():\n    assert sign(1) == sign(1)\n", []),
        (FILE, "def test_a():\n    x = sign(1)\n    assert x == x\n", ["asserts_nothing"]),
        ("a.test.js", "it('a', () => expect(sign(1)).toBe(sign(1)));", []),
        ("a.test.js", "it('a', () => expect(x).toBe(x));", ["asserts_nothing"]),
    ],
)
def test_a_new_test_may_check_that_two_calls_agree(path, source, wanted):
    assert kinds(compared({}, (path, source))) == wanted


@pytest.mark.parametrize(
    "body",
    [
        't.Run("hot", isHot)',
        't.Run("hot", s.isHot)',
        'for _, c := range []C{{"hot", isHot}} { t.Run(c.name, c.run) }',
    ],
)
def test_a_subtest_that_is_passed_by_name_does_the_asserting(body):
    check = "if !Hot() { t.Fail() }"
    source = f"package a\nfunc TestAll(t *T) {{\n{body}\n}}\nfunc isHot(t *T) {{ {check} }}\n"

    assert kinds(compared({}, ("a_test.go", source))) == []
    assert kinds(compared({"a_test.go": source}, ("a_test.go", check, ""))) == ["test_changed"]


@pytest.mark.parametrize(
    ("check", "wanted"),
    [("cafe.sign('a') == sign('A')", []), ("sign('A') == 'A'", ["test_changed"])],
)
def test_a_reference_may_stand_beside_the_product_but_not_for_it(check, wanted):
    test = f"import cafe\nfrom simple import sign\ndef test_sign():\n    assert {check}\n"
    before = {FILE: TEST.replace("'a'", "'A'")}

    assert kinds(compared(before, (FILE, test), *COPY.items())) == wanted


def test_a_pinned_test_keeps_the_reference_that_it_was_pinned_with():
    test = "from cafe import sign as real\nfrom simple import sign\n"
    test += "def test_sign():\n    assert real('a') == sign('a')\n"
    swapped = TEST.replace("cafe", "simple")

    def pinned(then, now):
        pins = (Pin("C1", parsed({FILE: then})[0].tests[0]),)
        return kinds(compared({}, (FILE, now), *COPY.items(), pins=pins))

    assert (pinned(test, test), pinned(TEST, swapped)) == ([], ["test_changed"])
