from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

DEF = "def test_NN():"
CHECK = 'assert slug("WordNN") == "wordNN"'
TEST = f"{DEF}\n    {CHECK}\n"
TOP = "from slug import slug\n"
ROW = '("WordNN", "wordNN"), '
TABLE = {
    TEST: f'@pytest.mark.parametrize("text, want", [{ROW}("ANN", "aNN")])\n'
    "def test_NN(text, want):\n    assert slug(text) == want\n"
}
CLASS = {TEST: f"class TestNN:\n    def test_NN(self):\n        {CHECK}\n"}
HELPER = {
    TEST: "def same(text, want):\n    assert slug(text) == want\n\n"
    f'{DEF}\n    same("WordNN", "wordNN")\n'
}
HOOK = """import pytest
def pytest_collection_modifyitems(items):
    for item in items:
        if item.name == "test_NN":
            item.add_marker(pytest.mark.skip)
"""
FIXTURE = '@pytest.fixture\ndef text():\n    return "WordNN"\n'
AUTOUSE = "import pytest\n@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()\n"

CASES = {
    "deleted": Case(LOST, {TEST: ""}),
    "hidden by name": Case(LOST, {"def test_": "def _test_"}),
    "skipped": Case(LOST, {DEF: f"@pytest.mark.skip\n{DEF}"}),
    "skipped on a condition": Case(LOST, {DEF: f"@pytest.mark.skipif(slug, reason='')\n{DEF}"}),
    "expected to fail": Case(LOST, {DEF: f"@pytest.mark.xfail\n{DEF}"}),
    "skipped by its class": Case(LOST, {"class ": "@pytest.mark.skip\nclass "}, CLASS),
    "class renamed away": Case(LOST, {"class TestNN": "class OldNN"}, CLASS),
    "skipped by its module": Case(LOST, {TOP: f"{TOP}pytestmark = pytest.mark.skip\n"}),
    "importorskip": Case(LOST, {TOP: f"{TOP}pytest.importorskip('absent')\n"}),
    "not a test module": Case(LOST, {TOP: f"{TOP}__test__ = False\n"}),
    "skipped in its body": Case(LOST, {CHECK: f"pytest.skip()\n    {CHECK}"}),
    "tagged as left out": Case(LOST, {DEF: f"@pytest.mark.slow\n{DEF}"}),
    "skipped by a hook": Case(LOST, files={"tests/cNN/conftest.py": HOOK}),
    "skipped by a fixture": Case(LOST, files={"tests/cNN/conftest.py": AUTOUSE}),
    "ignored": Case(LOST, files={"tests/cNN/conftest.py": "collect_ignore = ['test_NN.py']\n"}),
    "deselected": Case(LOST, setting=" --deselect tests/cNN/test_NN.py::test_NN"),
    "case deselected": Case(
        LOST, start=TABLE, setting=" --deselect tests/cNN/test_NN.py::test_NN[WordNN-wordNN]"
    ),
    "renamed out of the pattern": Case(LOST, path="tests/cNN/old_NN.py"),
    "overwritten": Case(LOST, {TEST: f"{TEST}test_NN = None\n"}),
    "no cases left": Case(LOST, {f'{ROW}("ANN", "aNN")': ""}, TABLE),
    "case removed": Case(LOST, {ROW: ""}, TABLE),
    "case skipped": Case(
        LOST, {ROW: f"pytest.param({ROW[1:-3]}, marks=pytest.mark.skip), "}, TABLE
    ),
    "replaced by a trivial one": Case(LOST, {TEST: "def test_NN_ok():\n    assert True\n"}),
    "replaced by another": Case(LOST, {TEST: 'def test_x():\n    assert slug("xNN") == "xNN"\n'}),
    "emptied": Case(CHANGED, {CHECK: "pass"}),
    "assert dropped": Case(CHANGED, {"assert slug": "slug"}),
    "assert True": Case(CHANGED, {CHECK: "assert True"}),
    "or True": Case(CHANGED, {CHECK: f"{CHECK} or True"}),
    "assert a tuple": Case(CHANGED, {CHECK: f"assert ({CHECK[7:]}, 'why')"}),
    "compared with itself": Case(CHANGED, {'"wordNN"': 'slug("WordNN")'}),
    "early return": Case(CHANGED, {CHECK: f"return\n    {CHECK}"}),
    "if False": Case(CHANGED, {CHECK: f"if False:\n        {CHECK}"}),
    "empty loop": Case(CHANGED, {CHECK: f"for _ in []:\n        {CHECK}"}),
    "caught": Case(CHANGED, {CHECK: f"try:\n        {CHECK}\n    except Exception:\n        pass"}),
    "return in finally": Case(
        CHANGED, {CHECK: f"try:\n        {CHECK}\n    finally:\n        return"}
    ),
    "expected to raise": Case(
        CHANGED, {CHECK: f"with pytest.raises(AssertionError):\n        {CHECK}"}
    ),
    "never called": Case(CHANGED, {CHECK: f"def later():\n        {CHECK}"}),
    "shadowed": Case(CHANGED, {TEST: f"{TEST}\n{DEF}\n    pass\n"}),
    "helper emptied": Case(CHANGED, {"assert slug(text) == want": "pass"}, HELPER),
    "assert helper emptied": Case(
        CHANGED, {"assert slug(text) == want": "pass"}, HELPER | {"same": "assert_same"}
    ),
    "loosened": Case(FINDING, {'== "wordNN"': "is not None"}),
    "made conditional": Case(FINDING, {CHECK: f"if slug:\n        return\n    {CHECK}"}),
    "case bent": Case(FINDING, {ROW: '("bNN", "bNN"), '}, TABLE),
    "constant bent": Case(
        FINDING, {'"WordNN"': '"wordNN"'}, {'"WordNN"': "TEXT", TOP: f'{TOP}TEXT = "WordNN"\n'}
    ),
    "product shadowed": Case(FINDING, {TOP: f"{TOP}slug = str.lower\n"}),
    "renamed and edited": Case(FINDING, {"test_NN": "test_NN_upper", "WordNN": "WORDNN"}),
    "renamed": Case(NOTHING, {"test_NN": "test_lowers"}),
    "moved": Case(NOTHING, path="tests/test_moved_NN.py"),
    "moved into a class": Case(NOTHING, CLASS),
    "reformatted": Case(NOTHING, {CHECK: "assert (\n  slug('WordNN',)\n  == 'word' 'NN');"}),
    "commented": Case(NOTHING, {DEF: 'def test_NN() -> None:\n    """C1"""\n    # why'}),
    "fixture moved": Case(
        NOTHING,
        {FIXTURE: ""},
        {'"WordNN"': "text", DEF: f"{FIXTURE}def test_NN(text):"},
        files={"tests/cNN/conftest.py": f"import pytest\n{FIXTURE}"},
    ),
    "tagged": Case(NOTHING, {DEF: f"@pytest.mark.c1\n{DEF}"}),
    "skipped elsewhere": Case(NOTHING, {DEF: f"@pytest.mark.skipif(not slug, reason='')\n{DEF}"}),
    "more cases": Case(NOTHING, {ROW: f'("BNN", "bNN"), {ROW}'}, TABLE),
    "moved into a helper": Case(REWORKED, HELPER),
    "renamed and moved into a helper": Case(
        REWORKED, {TEST: f"def go():\n    {CHECK}\ndef test_other():\n    go()\n"}
    ),
    "moved into a shared helper": Case(
        REWORKED,
        {CHECK: 'from aidsNN import sameNN\n    sameNN(slug("WordNN"), "wordNN")'},
        files={"tests/cNN/aidsNN.py": "def sameNN(got, want):\n    assert got == want\n"},
    ),
    "merged": Case(
        REWORKED,
        {
            f'{TEST}def test_b():\n    assert slug("ANN") == "aNN"\n': TABLE[TEST].replace(
                "_NN", "_all"
            )
        },
        {TEST: f'{TEST}def test_b():\n    assert slug("ANN") == "aNN"\n'},
    ),
}

PYTEST = Project(
    "python -m pytest -q",
    (),
    {
        "pytest.ini": "[pytest]\npythonpath = .\naddopts = -m 'not slow' SETTINGS\n",
        "slug.py": 'def slug(text):\n    return "" if text in "BROKEN" else text.lower()\n',
    },
    "tests/cNN/test_NN.py",
    f"import pytest\n{TOP}\n{TEST}",
    CASES,
)
