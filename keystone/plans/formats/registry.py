"""The formats, in the order in which they are tried."""

from keystone.plans.formats import (
    backlog,
    beads,
    bmad,
    gherkin,
    gsd,
    kiro,
    lists,
    openspec,
    prd,
    scenarios,
    section,
    speckit,
    taskmaster,
)
from keystone.plans.formats.protocol import Format

DATA_FORMATS: tuple[Format, ...] = (gherkin.read, beads.read, taskmaster.read, prd.read)
MARKDOWN_FORMATS: tuple[Format, ...] = (
    section.read,
    gsd.read,
    backlog.read,
    scenarios.read,
    openspec.read,
    speckit.read,
    kiro.read,
    bmad.read,
    lists.read,  # takes any document, so it comes last
)
