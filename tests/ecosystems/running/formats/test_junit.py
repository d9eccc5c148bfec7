import pytest

from keystone.ecosystems.running.formats.junit import read_junit
from keystone.ecosystems.running.formats.sources import Sources
from keystone.model.results import Frame
from tests.support.launches import launch_in

JAVA = "src/test/java/shop/CartTest.java"
SOURCES = dict.fromkeys([f"a/{JAVA}", f"b/{JAVA}", "tests/test_cart.py", "tests/Cart.php"], "")


def read_case(tmp_path, case):
    report = f'<testsuites xmlns="urn:x"><testsuite name="all">{case}</testsuite></testsuites>'
    launch = launch_in(tmp_path, SOURCES | {"b/target/out.xml": report})
    (test,) = read_junit(launch.root / "b/target/out.xml", Sources(launch)).tests
    return test


@pytest.mark.parametrize(
    ("attributes", "body", "status", "message"),
    [
        ("", "<system-out>FAILED</system-out>", "passed", ""),
        ("", '<flakyFailure message="once"/>', "passed", ""),
        ("", '<failure message="first&#10;second"/>', "failed", "first"),
        ("", "<error>\n  boom\n</error>", "failed", "boom"),
        ("", '<skipped/><error type="Teardown"/>', "failed", "Teardown"),
        ("", '<skipped type="todo" message="soon"/><failure/>', "skipped", "soon"),
        ('status="notrun"', "", "skipped", ""),
        ('status="fail"', "", "failed", ""),
    ],
)
def test_outcome(tmp_path, attributes, body, status, message):
    test = read_case(tmp_path, f'<testcase name="t" {attributes}>{body}</testcase>')
    assert (test.status, test.message) == (status, message)


@pytest.mark.parametrize(
    ("attributes", "test_id"),
    [
        ('classname="shop.CartTest$Empty"', f"b/{JAVA}::CartTest::Empty::t[1]"),
        ('classname="tests.test_cart.TestCart"', "tests/test_cart.py::TestCart::t[1]"),
        ('classname="tests.test_cart"', "tests/test_cart.py::t[1]"),
        ('classname="Cart" file="/container/app/tests/Cart.php"', "tests/Cart.php::Cart::t[1]"),
        ('classname="Unknown.Thing" file="../outside"', "Unknown.Thing::t[1]"),
        ("", "all::t[1]"),
    ],
)
def test_identity(tmp_path, attributes, test_id):
    test = read_case(tmp_path, f'<testcase name="t[1]" time="1,200.5" {attributes}/>')
    assert (test.id, test.name, test.duration) == (test_id, "t", 1200.5)


def test_trace_keeps_only_the_lines_of_the_reports_own_module(tmp_path):
    trace = "at org.junit.Assert.fail(Assert.java:89)\nat app//shop.CartTest$1.run(CartTest.java:7)"
    test = read_case(tmp_path, f'<testcase name="t"><failure>{trace}</failure></testcase>')
    assert test.trace == (Frame(f"b/{JAVA}", 7),)


def test_ignored_class_is_not_mistaken_for_an_interrupted_run(tmp_path):
    test = read_case(tmp_path, '<testcase name="" classname="shop.CartTest"><skipped/></testcase>')
    assert test.status == "skipped"
