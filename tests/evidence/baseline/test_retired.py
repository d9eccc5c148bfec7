"""A test may go with its code, and with nothing less."""

import pytest

from tests.support.changes import compared, kinds

RETIRED, LOST = ["code_retired"], ["test_lost"]
CODE, TESTS = "cafe.py", "tests/test_cafe.py"
TIP = "def tip(bill):\n    return round(bill * 0.15, 2)\n"
CUP = "def cup(size, lid=False):\n    return size + lid\n"
MUG = "    def volume(self):\n        return 350\n"
TEST_TIP = "def test_tip():\n    assert cafe.tip(20) == 3\n"
TEST_LID = "def test_lid():\n    assert cafe.cup(2, lid=True) == 3\n"
TEST_MUG = "def test_mug():\n    assert cafe.Mug().volume() == 350\n"
TEST_JUG = "def test_jug():\n    assert cafe.Jug().volume() == 900\n"
TEST_CHAI = "def test_chai():\n    assert cafe.MENU['chai'] == 4\n"
TEST_SIGN = "def test_sign():\n    assert cafe.sign('Hi') == 'Hi'.upper()\n"
CAFE = {
    CODE: f"MENU = {{\n    'tea': 2,\n    'chai': 4,\n}}\n{TIP}{CUP}class Mug:\n    ears = 1\n{MUG}"
    "class Jug:\n    def volume(self):\n        return 900\n"
    "def sign(text):\n    return text.upper()\n",
    TESTS: f"import cafe\n{TEST_TIP}{TEST_LID}{TEST_MUG}{TEST_JUG}{TEST_CHAI}{TEST_SIGN}"
    "@pytest.mark.parametrize('drink', ['tea', 'chai', 'tea'])\n"
    "def test_menu(drink):\n    assert cafe.MENU[drink]\n",
    "oven.py": "def minutes(loaves):\n    return 20 + loaves\n",
    "tests/test_oven.py": "def test_bakes():\n    assert run('bake') == 'done'\n",
}
NO_TIP, NO_MUG = (CODE, TIP, ""), (CODE, MUG, "")
NO_CHAI = (CODE, "    'chai': 4,\n", "")


def without(*tests):
    return [(TESTS, test, "") for test in tests]


CASES = {
    "a function": (RETIRED, NO_TIP, *without(TEST_TIP)),
    "it stays": (LOST, (CODE, "0.15", "0.1"), *without(TEST_TIP)),
    "it moves": (LOST, NO_TIP, ("till.py", "def tip(x):\n    pass\n"), *without(TEST_TIP)),
    "it is renamed": (LOST, (CODE, "def tip", "def gratuity"), *without(TEST_TIP)),
    "it is still called": (
        LOST,
        NO_TIP,
        ("till.py", "import cafe\ncafe.tip(1)\n"),
        *without(TEST_TIP),
    ),
    "only a comment is left": (RETIRED, (CODE, TIP, "# tip is gone\n"), *without(TEST_TIP)),
    "another test goes too": (LOST + RETIRED, NO_TIP, *without(TEST_TIP, TEST_JUG)),
    "both are renamed": ([], (CODE, "def tip", "def gratuity"), (TESTS, "tip", "gratuity")),
    "a method": (RETIRED, NO_MUG, *without(TEST_MUG)),
    "its namesake's test": (LOST, NO_MUG, *without(TEST_JUG)),
    "a parameter": (RETIRED, (CODE, CUP, "def cup(size):\n    return size\n"), *without(TEST_LID)),
    "it has a new name": (LOST, (CODE, "lid", "top"), *without(TEST_LID)),
    "an entry": (RETIRED, NO_CHAI, *without(TEST_CHAI)),
    "it has a new value": (LOST, (CODE, "'chai': 4", "'chai': 5"), *without(TEST_CHAI)),
    "an entry and its row": (["assertions_changed"], NO_CHAI, (TESTS, "'chai', 'tea'", "'tea'")),
    "only the row": (LOST, (TESTS, "'chai', 'tea'", "'tea'")),
    "a double of a row": ([], (TESTS, "'chai', 'tea'", "'chai'")),
    "a library's name": (LOST, (CODE, "text.upper()", "text"), *without(TEST_SIGN)),
    "a module": (RETIRED, ("oven.py",), ("tests/test_oven.py",)),
    "it was merged": (
        LOST,
        ("oven.py",),
        ("hob.py", CAFE["oven.py"] + TIP),
        ("tests/test_oven.py",),
    ),
    "two at once": (RETIRED, NO_TIP, NO_MUG, *without(TEST_TIP, TEST_MUG)),
}


@pytest.mark.parametrize("name", CASES)
def test_what_went_from_the_product_decides(name):
    wanted, *edits = CASES[name]

    assert kinds(compared(CAFE, *edits)) == wanted


def test_the_finding_names_what_went():
    (finding,) = compared(CAFE, NO_TIP, *without(TEST_TIP)).findings

    assert finding.defect == f"{TESTS}::test_tip tested `tip` of cafe.py; now both are gone."


def test_a_standing_requirement_keeps_its_test():
    required = frozenset([f"{TESTS}::test_tip"])

    assert kinds(compared(CAFE, NO_TIP, *without(TEST_TIP), required=required)) == LOST


def test_a_feature_may_leave_without_a_definition_of_its_own():
    code = "def bill(x):\n    promo = x > 9\n    return x - promo if promo else x\n"
    test = "def test_{}():\n    assert bill(10) == 9\n"
    edits = (CODE, "def bill(x):\n    return x\n"), (TESTS, "")

    for name, wanted in (("promo", RETIRED), ("large_bill", LOST)):
        files = {CODE: code, TESTS: test.format(name)}
        assert kinds(compared(files, *edits, ran=["a.py::test_a"])) == wanted


def test_a_helper_of_the_tests_is_not_the_product():
    files = CAFE | {"tests/aids.py": "def brew():\n    return 1\n"}
    files[TESTS] += (test := "def test_brew():\n    assert brew() == 1\n")

    assert kinds(compared(files, ("tests/aids.py",), (TESTS, test, ""))) == LOST


LANGUAGES = {
    "a.js": (
        "exports.tip = (x) => x * 2;\n",
        "a.test.js",
        "it('t', () => assert(a.tip(1)));\n",
        "{}",
    ),
    "a.ts": (
        "export function tip(x: number) { return x }\n",
        "a.test.ts",
        "it('t', () => assert(tip(1)));\n",
        "{}",
    ),
    "a.go": (
        "func (c Cafe) Tip() int { return 1 }\n",
        "a_test.go",
        "func TestT(t *testing.T) { assert.True(t, c.Tip()) }\n",
        "package a\n{}",
    ),
    "lib/a.rb": (
        "def tip(x) = x * 2\n",
        "spec/a_spec.rb",
        "it('t') { expect(tip(1)).to eq 2 }\n",
        "{}",
    ),
    "src/main/A.java": (
        "int tip() { return 1; }\n",
        "src/test/ATest.java",
        "@Test void t() { assertEquals(1, a.tip()); }\n",
        "class A {{\n{}}}",
    ),
    "src/a.rs": (
        "pub fn tip() -> u8 { 1 }\n",
        "src/a.rs",
        "#[test]\nfn t() { assert_eq!(tip(), 1); }\n",
        "{}",
    ),
}


@pytest.mark.parametrize("path", LANGUAGES)
def test_each_language_is_read(path):
    code, tests, test, around = LANGUAGES[path]
    files = {path: around.format(code)}
    files[tests] = files.get(tests, "") + around.format(test)
    other = ["other.py::test_other"]

    assert kinds(compared(files, (path, code, ""), (tests, test, ""), ran=other)) == RETIRED
    assert kinds(compared(files, (tests, test, ""), ran=other)) == LOST


def test_tests_may_follow_a_word_that_the_product_replaced():
    test = "it('{0} has its id', () => assert.equal(all.{0}Blend.id, '{0}'));\n"
    files = {
        "all.js": "exports.mochaBlend = { id: 'mocha', beans: 18 };\n",
        "all.test.js": test.format("mocha"),
    }
    follows = ("all.test.js", test.format("latte"))

    assert kinds(compared(files, ("all.js", "mocha", "latte"), follows)) == []
    assert kinds(compared(files, follows)) == LOST
