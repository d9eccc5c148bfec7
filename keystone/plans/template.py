"""The plan that `plan new` writes."""

from keystone.text.clean import one_line

_BODY = """
## Done criteria

<!--
One checkable statement to a bullet. To link one to its evidence, put its id in a test's name or
docstring, or add a line under it:

- C1: Accents are folded to ASCII
  - test: `test_folds_accents`
- C2: The command prints its version
  - run: `python -m slug --version`

End a criterion with (keep) if it holds already, with (manual) if no test can show it, or with
(later) to leave it for another slice of the work.
-->

- C1: [what must be true when this work is done]
"""


def new_plan(title: str) -> str:
    """A plan that reads as unfilled until its criterion is written."""
    return f"# Plan: {one_line(title) or '[title]'}\n{_BODY}"
