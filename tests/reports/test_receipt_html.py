import re

import pytest
from msgspec.structs import replace

from keystone.reports.receipt_html import MOST_TESTS, receipt_html
from tests.support.receipts import FAILING, GREEN, HOSTILE, NOT_PASSING, PASSING, RED, saying


def test_a_pass_is_green():
    assert '<header class="good"><h1>PASS</h1>' in receipt_html(PASSING)


@pytest.mark.parametrize("name", NOT_PASSING)
def test_what_did_not_pass_is_never_green(name):
    page = receipt_html(NOT_PASSING[name])
    assert re.search(r'<header class="(bad"><h1>FAIL|warn"><h1>BLOCKED)', page)
    assert all(reason.detail in page for reason in NOT_PASSING[name].reasons)


def test_users_text_adds_no_markup():
    hostile, plain = (receipt_html(saying(text)) for text in (HOSTILE, "plain"))
    assert re.findall("<[^>]*>", hostile) == re.findall("<[^>]*>", plain)
    assert "&lt;script&gt;x&lt;/script&gt;" in hostile


def test_a_long_list_of_tests_is_cut_short_after_its_failures():
    page = receipt_html(replace(FAILING, tests=(*[GREEN] * MOST_TESTS, RED)))
    rows = re.findall(r"<tr><td>(\w+)</td>", page)
    assert (len(rows), rows[0]) == (MOST_TESTS, "failed")
    assert f"{MOST_TESTS + 1} tests, of which the first {MOST_TESTS} are listed" in page
