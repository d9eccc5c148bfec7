import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.system import logs

SECRETS = ("open\nsesame", "sesame", "aaaaab")


def written(chunks, secrets=()):
    file = io.BytesIO()
    writer = logs.LogWriter(file, secrets)
    for chunk in chunks:
        writer.write(chunk)
    writer.finish()
    return file.getvalue()


@given(st.lists(st.sampled_from([*SECRETS, "a", "ses", "open", "\n"])), st.integers(1, 12))
def test_masking_does_not_depend_on_where_chunks_end(words, size):
    data = "".join(words).encode()
    log = written((data[at : at + size] for at in range(0, len(data), size)), SECRETS)
    assert log == written([data], SECRETS)
    assert not any(secret.encode() in log for secret in SECRETS)


def test_a_long_log_keeps_both_ends(monkeypatch):
    monkeypatch.setattr(logs, "MAX_HEAD_BYTES", 3)
    monkeypatch.setattr(logs, "MAX_TAIL_BYTES", 2)
    log = written([b"ab", b"cd", b"ef", b"gh"])
    assert log == b"abc\n[keystone: 3 bytes of output left out]\ngh"


@pytest.mark.parametrize(
    ("output", "first_error"),
    [
        ("> tsc\na.ts(1,2): error TS2304: no name\nnpm error code 2", "a.ts(1,2): error TS2304"),
        ("Traceback (most recent call last):\n  raise E\nValueError: bad", "ValueError: bad"),
        ("make: ruff: No such file or directory\nmake: *** [lint] Error 127", "make: ruff: No"),
        ("a.c:1:1: warning: unused\na.c:2:1: error: no type", "a.c:2:1: error"),
        ("checking errors.py\nthe build failed\nbye", "the build failed"),
    ],
)
def test_the_first_error_passes_over_wrappers_and_warnings(tmp_path, output, first_error):
    (tmp_path / "log").write_text(output)
    assert logs.telling_lines(tmp_path / "log")[0].startswith(first_error)
