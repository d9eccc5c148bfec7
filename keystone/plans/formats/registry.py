"""The formats, in the order in which they are tried."""

from keystone.plans.formats import (
    backlog,
    bmad,
    gherkin,
    kiro,
    lists,
    openspec,
    prd,
    scenarios,
    speckit,
)
from keystone.plans.formats.protocol import Format

FORMATS: tuple[Format, ...] = (
    gherkin.read,
    prd.read,
    backlog.read,
    scenarios.read,
    openspec.read,
    speckit.read,
    kiro.read,
    bmad.read,
    lists.read,  # takes any document, so it comes last
)
