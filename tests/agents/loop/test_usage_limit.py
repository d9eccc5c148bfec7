from datetime import UTC, datetime, timedelta

import pytest

from keystone.agents.loop.usage_limit import read_usage_limit

NOW = datetime(2027, 1, 1, 14, 0, tzinfo=UTC)  # a Friday


@pytest.mark.parametrize(
    ("output", "wait"),
    [
        ("You've hit your session limit · resets 3:45pm", "1:45:00"),
        ("You’ve hit your limit · resets 1pm", "23:00:00"),
        ("You've hit your limit · resets 1:58pm", "0:00:01"),
        ("You've hit your weekly limit · resets Mon 12:00am", "2 days, 10:00:00"),
        ("You've hit your Opus limit · resets 3am (Asia/Tokyo)", "4:00:00"),
        ("You've hit your limit · resets 3am (No/Where)", "0:00:01"),
        ("ERROR: You've hit your usage limit. Upgrade, or try again at 3:45 PM.", "1:45:00"),
        ("You've hit your usage limit. Try again at Jan 2nd, 2027 3:45 PM.", "1 day, 1:45:00"),
        ("You've hit your usage limit. Try again in 2 days 17 hours.", "2 days, 17:00:00"),
        ("You've hit your usage limit. Try again later.", "0:00:01"),
        ("TerminalQuotaError: Your quota will reset after 1h2m3s.", "1:02:03"),
        ("TerminalQuotaError: no more\nSuggested retry after 90s.", "0:01:30"),
        ("Credit balance is too low", None),
        ("You've hit your usage limit. You are out of credits.", None),
        ("TerminalQuotaError: INSUFFICIENT_G1_CREDITS_BALANCE", None),
        ("FAILED test_rate_limit: try again in 5 minutes", None),
    ],
)
def test_what_the_hosts_say(output, wait):
    limit = read_usage_limit(1, output, NOW, 0)
    assert (limit and str(limit.until - NOW)) == wait


def test_the_same_words_mean_nothing_after_a_success():
    assert read_usage_limit(0, "Your quota will reset after 5s. Retrying after 5s", NOW, 0) is None


def test_with_no_time_named_the_wait_doubles_up_to_a_quarter_hour():
    waits = [read_usage_limit(75, "", NOW, count).until - NOW for count in (0, 1, 2, 5000)]
    assert waits == [timedelta(seconds=seconds) for seconds in (1, 2, 4, 900)]
