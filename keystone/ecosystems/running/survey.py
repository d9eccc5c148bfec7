"""Asking for a run that goes on past failures, for baselines and for red-before-green.

Only pytest needs asking, since it runs nothing at all when one file cannot be imported. Other
runners take no options from the environment that we could safely add, and run as declared.
"""

import os
import shlex
from collections.abc import Collection

MOST_NAMES = 200


def survey_env(names: Collection[str] = ()) -> dict[str, str]:
    """With `names`, other tests need not run."""
    options = ["--continue-on-collection-errors", "--maxfail=0"]
    if 0 < len(names) <= MOST_NAMES and all(name.isidentifier() for name in names):
        options += ["-k", " or ".join(sorted(names))]
    return {"PYTEST_ADDOPTS": f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.join(options)}"}
