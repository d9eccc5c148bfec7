import os
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.text.local_paths import path_hider

ROOT = "/srv/my work/app"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f'File "{ROOT}/src/a.py", line 3', 'File "src/a.py", line 3'),
        (f"cd {ROOT} && make", "cd . && make"),
        (f"ran in {ROOT}.", "ran in .."),
        (f"file://{ROOT}/a.js:3", "file://a.js:3"),
        ("/usr/bin/env python", "…/env python"),
        ("cc -I/usr/bin/x", "cc -I…/x"),
        ("PATH=/usr/bin:/usr/bin/x", "PATH=…:…/x"),
    ],
)
def test_a_local_path_is_hidden(text, shown):
    assert path_hider(ROOT)(text) == shown


def test_a_path_that_is_gone_is_hidden_under_the_home_and_temporary_folders():
    for folder in (os.path.expanduser("~"), tempfile.gettempdir()):
        assert path_hider(ROOT)(f"no {folder}/gone/client/data.csv") == "no …/data.csv"


@pytest.mark.parametrize(
    "text",
    [
        "test_route[/api/users/1]",
        "GET /home/about-us",
        "src/usr/bin/a.py",
        "https://example.com/usr/bin",
        f"{ROOT}-two/a.py",
        "3/4 and/or 1 / 2",
    ],
)
def test_what_only_looks_like_one_is_kept(text):
    assert path_hider(ROOT)(text) == text


@given(st.lists(st.sampled_from([ROOT, "/", "usr", "bin", " ", ":", ".", "\0", "a" * 300])))
def test_any_text_is_accepted_and_never_grows(parts):
    text = "".join(parts)
    assert len(path_hider(ROOT)(text)) <= len(text)
