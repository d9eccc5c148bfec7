"""Giving tests the environment that they would have had without us."""

from __future__ import annotations

import os
import sys

from . import COVERAGE, JOURNALS

ADDED = "KEYSTONE_RUN_ADDED"
OUR_FOLDER = os.path.dirname(os.path.dirname(__file__))


def hide() -> dict[str, str]:
    """Takes our entries out of `os.environ`. Returns the values that were changed."""
    before = {name: os.environ.pop(name) for name in (JOURNALS, ADDED) if name in os.environ}
    added = before.get(ADDED, f"PYTHONPATH|{os.pathsep}|{OUR_FOLDER}")
    for name, between, entry in (line.split("|", 2) for line in added.splitlines()):
        if entry in os.environ.get(name, ""):
            before.setdefault(name, os.environ[name])
            value, ours = between + os.environ.pop(name) + between, between + entry + between
            while ours in value:
                value = value.replace(ours, between)
            if value[1:-1]:
                os.environ[name] = value[1:-1]
    if COVERAGE in os.environ and hasattr(sys, "monitoring"):
        follow_children()
    return before


def follow_children() -> None:
    """A Python that inherits our environment loads us. One that is given its own does not.

    Unlike `os.environ`, which tests read and copy, `putenv` reaches only the first kind.
    """
    paths = (OUR_FOLDER, os.environ.get("PYTHONPATH"))
    os.putenv("PYTHONPATH", os.pathsep.join(filter(None, paths)))
