import pytest

from keystone.model.retro import Share
from keystone.reports.retro.words import duration, share


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "0s"), (0.042, "0.04s"), (1e-7, "0s"), (59.6, "1m"), (3725, "1h 2m"), (90000, "1d 1h")],
)
def test_a_duration_has_its_two_largest_units(seconds, text):
    assert duration(seconds) == text


def test_a_small_sample_has_no_percentage():
    assert (share(Share(3, 9)), share(Share(3, 10))) == ("3 of 9", "3 of 10 (30%)")


def test_rounding_never_claims_all_or_none():
    assert share(Share(999, 1000)).endswith("(99%)")
    assert share(Share(1, 1000)).endswith("(1%)")
