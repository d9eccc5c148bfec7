"""Python imports this at start-up, because its folder is on PYTHONPATH.

It runs in every Python process of the test command, whatever its version, so it stays small.
"""

import os
import sys

OLDEST_PYTHON = (3, 7)


def _load_the_one_we_hide():  # type: () -> None
    """Our folder leaves `sys.path`, and the environment's own `sitecustomize` takes our name."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


if sys.version_info[:2] >= OLDEST_PYTHON:
    __import__("keystone_reporter")
_load_the_one_we_hide()
