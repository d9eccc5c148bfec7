import os

import pytest

from keystone.errors import KeystoneError
from keystone.text.files import MAX_FILE_BYTES, decode, read_text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_and_line_end_reads_the_same(encoding):
    assert decode("café\r\n完了\rend".encode(encoding), "plan.md") == "café\n完了\nend"


def test_a_legacy_encoding_is_refused_with_its_line():
    with pytest.raises(KeystoneError, match=r"plan\.md:2: byte 0xe9"):
        decode("one\ncafé".encode("latin-1"), "plan.md")


def test_a_huge_file_and_a_pipe_are_refused(tmp_path):
    (tmp_path / "huge").write_bytes(b"x" * (MAX_FILE_BYTES + 1))
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(KeystoneError, match="2 MiB"):
        read_text(tmp_path / "huge")
    with pytest.raises(KeystoneError, match="not a regular file"):
        read_text(tmp_path / "pipe")
