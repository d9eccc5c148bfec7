import pytest

from keystone.evidence.citations import check_citation
from keystone.model.citations import Citation, Standing

CODE = "def pay():  \r\n    return total\r\n\r\ndef refund():\r\n    return total\r\n"


@pytest.mark.parametrize(
    ("lines", "symbol", "quote", "standing", "found_at"),
    [
        ((1, 2), "pay", "def pay():\n    return total \n", Standing.HOLDS, None),
        ((1, 1), None, "def pay():\n    return total", Standing.HOLDS, None),
        ((5, 5), None, "return total", Standing.HOLDS, None),
        (None, None, "def refund", Standing.HOLDS, None),
        ((1, 2), None, "def refund", Standing.DRIFTED, 4),
        ((80, 90), None, "def refund", Standing.DRIFTED, 4),
        ((1, 2), None, "def pay():\nreturn total", Standing.GONE, None),
        ((1, 2), None, "return Total", Standing.GONE, None),
        ((4, 5), "Cart.refund()", "", Standing.HOLDS, None),
        ((4, 6), None, "", Standing.GONE, None),
        ((1, 2), "cancel", "", Standing.GONE, None),
    ],
)
def test_standing(lines, symbol, quote, standing, found_at):
    citation = Citation("cart.py", lines, symbol, quote)
    checked = check_citation(citation, CODE)
    assert (checked.citation, checked.standing, checked.found_at) == (citation, standing, found_at)


def test_a_file_that_is_gone():
    assert check_citation(Citation("cart.py"), None).standing is Standing.GONE
