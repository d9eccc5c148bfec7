"""What a format provides."""

from typing import Protocol

from keystone.model.plans import Plan
from keystone.plans.document import Document


class Format(Protocol):
    def __call__(self, document: Document, /) -> Plan | None:
        """The plan, or None if the document is of another kind. Ids may be left empty."""
