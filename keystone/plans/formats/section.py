"""`FILE#HEADING`, or `--section HEADING`: whatever stands under one heading of any Markdown."""

from keystone.errors import KeystoneError
from keystone.model.plans import Plan
from keystone.plans.document import Document
from keystone.plans.formats.lists import listed_or_prose
from keystone.plans.headings import Titles
from keystone.plans.sections import find_sections
from keystone.text.clean import listed


def read(document: Document) -> Plan | None:
    if not document.part:
        return None
    sections = find_sections(document, Titles((document.part,)))
    if not sections:
        known = listed([f'"{each}"' for each in document.headings], 12) or "it has none"
        cause = f'{document.path} has no section "{document.part}".'
        raise KeystoneError(cause, f"Give `--section` one of its headings: {known}.")
    criteria = tuple(listed_or_prose(sections))
    return Plan(document.path, "markdown", criteria, document.title, document.status)
