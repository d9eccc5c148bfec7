"""What a verify is asked to do."""

from collections.abc import Mapping

from msgspec import Struct


class Request(Struct, frozen=True):
    """Paths are as the user typed them."""

    plan: str | None = None
    spec: str | None = None
    base: str | None = None
    test_command: str | None = None
    evidence: Mapping[str, str] = {}  # statements, by criterion id
    coverage: bool = True
    full: bool = False
    prove: bool = False
    strength: bool = False
    report: str | None = None
    by: str | None = None
