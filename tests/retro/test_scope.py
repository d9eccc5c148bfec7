import pytest

from keystone.errors import KeystoneError, UsageError
from keystone.retro.scope import Label, OneBlock, find_block, parse_period
from keystone.store.events import History
from tests.support.history import NOW, Log


@pytest.mark.parametrize(
    ("since", "until", "start", "end", "before"),
    [
        ("7d", None, "2026-02-22T00:00:00Z", None, "2026-02-15T00:00:00Z"),
        ("2W", "12h", "2026-02-15T00:00:00Z", "2026-02-28T12:00:00Z", "2026-02-01T12:00:00Z"),
        (
            "2026-02-03",
            "2026-02-03",
            "2026-02-03T00:00:00Z",
            "2026-02-04T00:00:00Z",
            "2026-02-02T00:00:00Z",
        ),
        (None, "2026-02-03T10:00+01:00", None, "2026-02-03T09:00:00Z", None),
        ("0001-01-02", None, "0001-01-02T00:00:00Z", None, "0001-01-01T00:00:00Z"),
        ("2030-01-01", None, "2030-01-01T00:00:00Z", None, None),
    ],
)
def test_dates_times_and_ages(since, until, start, end, before):
    labels = parse_period(since, until, NOW).labels()
    assert labels == (Label(start, end), before and Label(before, start))


@pytest.mark.parametrize(
    ("since", "until", "said"),
    [
        ("last week", None, "--since: 'last week' is not a date"),
        ("", None, "--since: '' is not a date"),
        (None, "2026-02-30", "--until: '2026-02-30' is not a date"),
        ("99999999999w", None, "outside the calendar"),
        ("1d", "2d", "is not before"),
    ],
)
def test_a_bad_period_is_named(since, until, said):
    with pytest.raises(UsageError, match=said):
        parse_period(since, until, NOW)


def test_a_period_holds_its_first_moment_and_not_its_end(tmp_path):
    log = Log(tmp_path, "2026-02-02T23:59").add("bug", 0).add("pass", 1).add("spec", 24 * 60)
    retro = log.retro("2026-02-03", "2026-02-03")
    assert (retro.figures.events, retro.figures.verify["pass"], retro.before.events) == (1, 1, 1)


def test_a_block_is_found_by_id_part_or_last(tmp_path):
    log = Log(tmp_path)
    first, second = log.block("A").id, log.block("B").id

    def find(wanted):
        return find_block(History([tmp_path]).batches(), wanted)

    assert find(first) == OneBlock(first, None)
    assert find(second[-6:]) == find("last") == OneBlock(second, first)
    with pytest.raises(KeystoneError, match="part of 2 block ids"):
        find("2026")
    with pytest.raises(KeystoneError, match="no block nope") as raised:
        find("nope")
    assert second in raised.value.fix
