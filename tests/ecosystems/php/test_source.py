"""Pest's closures and PHPUnit's attributes. Its annotations are tried on the real runner."""

import pytest

from keystone.evidence.matching import match_sources
from tests.support.sources import parsed, result

FILE = "tests/PricesTest.php"
CHECK = "function () { expect(double(2))->not->toBe(5); }"


def only_test(source):
    [file] = parsed({FILE: f"<?php\n{source}"})
    [test] = file.tests
    return test


def test_a_closure_has_its_groups_and_checks():
    test = only_test(f"describe('prices', function () {{\n// C1\nit('doubles', {CHECK}); }});")
    assert (test.groups, test.name, len(test.assertions)) == (("prices",), "it doubles", 1)
    assert "C1" in test.labels


@pytest.mark.parametrize(
    ("modifier", "field", "is_set"),
    [
        ("->skip()", "skip", True),
        ("->skip('later')", "skip", True),
        ("->todo()", "skip", True),
        ("->skip(PHP_OS === $other, 'why')", "skip", False),
        ("->skipOnWindows()", "markers", True),
        ("->only()", "focused", True),
        ("->throws(Exception::class)", "inverted", True),
        ("->with([1, 2])", "rows", True),
    ],
)
def test_modifiers(modifier, field, is_set):
    assert bool(getattr(only_test(f"test('a', {CHECK}){modifier};"), field)) == is_set


def test_an_expectation_with_no_matcher_asserts_nothing():
    assert not only_test("test('a', fn () => expect(double(2)));").assertions


def test_a_higher_order_test_is_not_empty():
    test = only_test("arch('is strict')->expect('App')->toUseStrictTypes();")
    assert test.assertions
    assert not test.skip


def test_attributes_mark_a_test_and_give_its_rows():
    test = only_test(
        """class PricesTest extends TestCase {
        #[Test, DataProvider('rows')]
        #[Group('slow')]
        public function doubles(int $price): void { static::assertSame(2, double($price)); }
        public static function rows(): iterable { yield 'one' => [1]; yield [2]; } }"""
    )
    assert (test.name, len(test.rows), len(test.markers)) == ("doubles", 2, 1)


@pytest.mark.parametrize(
    ("source", "reported"),
    [
        ("class PricesTest extends TestCase { function test_adds_tax() {} }", "Adds tax"),
        (f"it('adds tax', {CHECK});", "__pest_evaluable_it_adds_tax"),
    ],
)
def test_pests_own_names_lead_to_the_source(source, reported):
    assert match_sources([result(f"{FILE}::{reported}")], parsed({FILE: f"<?php\n{source}"}))
