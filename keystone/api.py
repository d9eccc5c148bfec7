"""Keystone for Python programs. What `__all__` names is kept in every later release.

Everything else in the `keystone` package is internal, and may change at any time. Results are
plain dictionaries with the keys that the command line prints with `--json`.
"""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from keystone.errors import KeystoneError, RefusedError
from keystone.project.project import open_project
from keystone.reports.verify_json import verification_document
from keystone.stages import status as status_stage
from keystone.stages.verify import stage as verify_stage
from keystone.stages.verify.request import Request
from keystone.store.events import read_events
from keystone.store.layout import find_root
from keystone.store.records import encode

__all__ = ["KeystoneError", "RefusedError", "events", "status", "verify"]


def verify(
    root: str | os.PathLike[str] | None = None,
    *,
    plan: str | os.PathLike[str] | None = None,
    spec: str | os.PathLike[str] | None = None,
    base: str | None = None,
    test_command: str | None = None,
    evidence: Mapping[str, str] | None = None,
    coverage: bool = True,
    full: bool = False,
    prove: bool = False,
    strength: bool = False,
    use_state: bool = True,
    by: str | None = None,
) -> dict[str, Any]:
    """As `keystone verify --json`. A failing verdict is a result; bad input is an exception."""
    request = Request(
        plan=os.fspath(plan) if plan else None,
        spec=os.fspath(spec) if spec else None,
        base=base,
        test_command=test_command,
        evidence=evidence or {},
        coverage=coverage,
        full=full,
        prove=prove,
        strength=strength,
        by=by,
    )
    done = verify_stage.verify(open_project(root, use_state=use_state), request)
    return _plain(verification_document(done))


def status(root: str | os.PathLike[str] | None = None) -> dict[str, Any]:
    """As `keystone status --json`. Raises `KeystoneError` if the project has no state."""
    return _plain(status_stage.status(open_project(root)))


def events(root: str | os.PathLike[str] | None = None) -> Iterator[dict[str, Any]]:
    """The project's telemetry, oldest first, read as it is needed. Damaged lines are skipped."""
    return map(_plain, read_events(Path(find_root(root))))


def _plain(record: object) -> dict[str, Any]:
    return dict(json.loads(encode(record)))
