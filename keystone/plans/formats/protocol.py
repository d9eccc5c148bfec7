"""What a format provides."""

from collections.abc import Sequence
from typing import Protocol

from keystone.model.plans import Criterion, Plan
from keystone.plans.document import Document


class Format(Protocol):
    def __call__(self, document: Document, /) -> Plan | None:
        """The plan, or None if the document is of another kind. Ids may be left empty."""


def markdown_plan(document: Document, format: str, criteria: Sequence[Criterion]) -> Plan | None:
    """None without criteria, so that a document which only resembles a format is read on."""
    if not criteria:
        return None
    return Plan(document.path, format, tuple(criteria), document.title, document.status)
