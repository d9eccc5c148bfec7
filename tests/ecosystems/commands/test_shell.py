import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.commands.shell import Simple, split_commands
from keystone.ecosystems.commands.wrappers import unwrap


def test_keeps_variables_text_and_operators():
    assert split_commands("cd 'a b' && CI=1 npm test 2>&1 >log | tee x # done; really") == (
        Simple(("cd", "a b"), (), "cd 'a b'", "&&"),
        Simple(("npm", "test"), ("CI=1",), "CI=1 npm test 2>&1 >log", "|", ("log",)),
        Simple(("tee", "x"), (), "tee x", ""),
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ('echo "a && b" c#d', [("echo", "a && b", "c#d")]),
        ("go test $(go list ./... | grep x)", [("go", "test", "$(go list ./... | grep x)")]),
        ("a \\\n  b\nc", [("a", "b"), ("c",)]),
        ("if a; then (b); fi", [("a",), ("b",)]),
        ("cat <<END\nit's no command\nEND\nb >f c", [("cat",), ("b", "c")]),
        ("case $1 in a|b) c;; esac", [("c",)]),
    ],
)
def test_splits_as_the_shell_does(command, words):
    assert [simple.words for simple in split_commands(command)] == words


def test_what_may_never_run_is_marked():
    simples = split_commands("a; f() { b; }; for x in y; do c; done; (d)")
    assert [each.words[0] for each in simples if each.in_logic] == ["b", "c"]


@given(
    st.lists(
        st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1)), max_size=4).map(
            lambda rest: ("run", *rest)
        ),
        max_size=4,
    )
)
def test_quoted_words_come_back(commands):
    line = " && ".join(map(shlex.join, commands))
    assert [simple.words for simple in split_commands(line)] == commands


@pytest.mark.parametrize(
    "command",
    [
        "uv run --frozen --group dev python3.12 -m pytest -q",
        "timeout 60 env A=1 .venv/bin/pytest -q",
        "poetry run coverage run -m pytest -q",
    ],
)
def test_wrappers_are_seen_through(command):
    assert unwrap(tuple(command.split())) == ("pytest", "-q")
