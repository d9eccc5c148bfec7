import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.gates.lint.output import read_problems

FILES = {"a.py", "my dir/b.ts"}


def read(output):
    return [str(found) for found in read_problems(output, lambda x: x if x in FILES else None)]


@pytest.mark.parametrize(
    ("output", "problems"),
    [
        ("\x1b[1ma.py\x1b[0m:3:1: E1 bad", ["a.py:3: E1 bad"]),
        ("vet: a.py:3:1: bad", ["a.py:3: bad"]),
        ("[ERROR] a.py:[3,1] bad", ["a.py:3: bad"]),
        ("my dir/b.ts(3,1): error TS1: bad", ["my dir/b.ts:3: error TS1: bad"]),
        ("web lint: my dir/b.ts\nweb lint:   3:1  error  bad", ["my dir/b.ts:3: error bad"]),
        ("error: bad\n --> a.py:3:1\nnote: defined here\n --> a.py:1:1", ["a.py:3: error: bad"]),
        ("would reformat a.py\n[warn] a.py", ["a.py: is not formatted"] * 2),
        ("3 | x = 'a.py:3: quoted'", []),
        ("a.py:3:in `load': crashed", []),
        ("started at 10:30:01 on b.py:3: elsewhere", []),
    ],
)
def test_forms(output, problems):
    assert read(output) == problems


PIECES = st.sampled_from([*FILES, *":(),[] \n|", "3", "9" * 30, " --> ", "::error file=", "²", "x"])


@given(st.lists(PIECES | st.text(max_size=3), max_size=30).map("".join))
def test_noise_never_hides_a_problem_or_names_another_file(noise):
    problems = read(f"{noise}\n\na.py:7:1: bad")
    assert problems[-1] == "a.py:7: bad"
    assert all(problem.startswith(tuple(FILES)) for problem in problems)
