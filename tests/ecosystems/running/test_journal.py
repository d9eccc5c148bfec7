from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.running.journal import open_journals, read_journals
from keystone.ecosystems.running.protocol import Launch

TEST = b'{"event": "test", "name": "sells", "status": "passed"}\n'
END = b'{"event": "end"}'


@given(st.integers(0, len(TEST + END) - 1), st.binary(max_size=20))
def test_a_journal_that_is_cut_short_or_damaged_is_incomplete(tmp_path, length, noise):
    launch = open_journals(Launch("", tmp_path, tmp_path, {}, tmp_path, tmp_path / "log", False))
    path = tmp_path / "journals" / "1-1.pytest.jsonl"

    path.write_bytes(TEST + END)
    [whole] = read_journals(launch, "pytest")
    path.write_bytes((TEST + END)[:length] + b"\0" + noise)
    [damaged] = read_journals(launch, "pytest")

    assert ([test.id for test in whole.tests], whole.incomplete) == (["sells"], "")
    assert damaged.incomplete
