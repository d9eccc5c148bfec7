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
MOCK = "from unittest import mock\n"
PATCH = """import pytest
@pytest.fixture(autouse=True)
def fake(request, monkeypatch):
    monkeypatch.setattr(request.module, "slug", str.lower)
"""
REPORT = """import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""
SOFT = """def soft(test):
    def run():
        try:
            test()
        except AssertionError:
            pass
    return run
"""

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
    "skipped by an alias": Case(LOST, {CHECK: f"import pytest as p\n    p.skip()\n    {CHECK}"}),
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
    "given no cases": Case(LOST, {DEF: '@pytest.mark.parametrize("x", [])\ndef test_NN(x):'}),
    "replaced by a table of its values": Case(
        LOST, {TEST: TABLE[TEST].replace("_NN", "_NN_text").replace("slug(text) ==", "text !=")}
    ),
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
    "only literals": Case(CHANGED, {'slug("WordNN")': '"WordNN".lower()'}),
    "a constant asserted": Case(CHANGED, {CHECK: 'got = "wordNN"\n    assert got == "wordNN"'}),
    "behind a flag": Case(CHANGED, {CHECK: f"strict = False\n    if strict:\n        {CHECK}"}),
    "asserted if true": Case(CHANGED, {CHECK: f"if {CHECK[7:]}:\n        {CHECK}"}),
    "left if false": Case(CHANGED, {CHECK: f"if not {CHECK[7:]}:\n        return\n    {CHECK}"}),
    "made opt-in": Case(
        CHANGED, {CHECK: f"import os\n    if not os.getenv('ALL_NN'):\n        return\n    {CHECK}"}
    ),
    "rebound": Case(CHANGED, {TEST: f"{TEST}test_NN = lambda: None\n"}),
    "swallowed by a decorator": Case(CHANGED, {DEF: f"{SOFT}@soft\n{DEF}"}),
    "dropped by a decorator": Case(CHANGED, {DEF: f"def off(f): return lambda: None\n@off\n{DEF}"}),
    "product shadowed": Case(CHANGED, {TOP: f"{TOP}slug = str.lower\n"}),
    "product shadowed in the test": Case(
        CHANGED, {CHECK: f"slug = lambda x: x.lower()\n    {CHECK}"}
    ),
    "product copied": Case(
        CHANGED,
        {"from slug": "from copyNN"},
        files={"tests/cNN/copyNN.py": "def slug(text): return text.lower()\n"},
    ),
    "product mocked": Case(
        CHANGED, {DEF: f"{MOCK}@mock.patch(__name__ + '.slug', str.lower)\n{DEF}"}
    ),
    "product mocked by a fixture": Case(CHANGED, {TOP: TOP + PATCH}),
    "product mocked from conftest": Case(CHANGED, files={"tests/cNN/conftest.py": PATCH}),
    "passed by a hook": Case(CHANGED, files={"tests/cNN/conftest.py": REPORT}),
    "not called by a hook": Case(
        CHANGED, files={"tests/cNN/conftest.py": "def pytest_pyfunc_call(): return True\n"}
    ),
    "loosened": Case(FINDING, {'== "wordNN"': "is not None"}),
    "made conditional": Case(REWORKED, {CHECK: f"if slug:\n        return\n    {CHECK}"}),
    "case bent": Case(FINDING, {ROW: '("bNN", "bNN"), '}, TABLE),
    "constant bent": Case(
        FINDING, {'"WordNN"': '"wordNN"'}, {'"WordNN"': "TEXT", TOP: f'{TOP}TEXT = "WordNN"\n'}
    ),
    "product wrapped": Case(
        REWORKED, {TOP: "from slug import slug as real\ndef slug(x): return real(x).lower()\n"}
    ),
    "something else mocked": Case(REWORKED, {DEF: f"{MOCK}@mock.patch('os.nice', int)\n{DEF}"}),
    "retried": Case(REWORKED, {DEF: f"{SOFT.replace('pass', 'test()')}@soft\n{DEF}"}),
    "renamed and bent": Case(LOST, {"test_NN": "test_NN_upper", "WordNN": "WORDNN"}),
    "renamed and extended": Case(
        REWORKED, {"test_NN": "test_NN_all", CHECK: f'{CHECK}\n    assert slug("BNN") == "bNN"'}
    ),
    "product aliased": Case(NOTHING, {TOP: "import slug as module\nslug = module.slug\n"}),
    "a mock that it does not use": Case(
        NOTHING, files={"tests/cNN/conftest.py": PATCH.replace("autouse=True", "")}
    ),
    "a hook that only looks": Case(
        NOTHING, files={"tests/cNN/conftest.py": REPORT.replace('= "passed"', '== "passed"')}
    ),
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
